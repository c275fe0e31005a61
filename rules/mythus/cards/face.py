"""A persona as it is shown, and where it departs from the formulas."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rules.engine.briefs import TEMPER_HELP
from rules.engine.display import CardFace, CardTable, Stat
from rules.engine.explain import listed
from rules.interface.cards import Advice
from rules.mythus.amount import read_amount
from rules.mythus.cards import rows
from rules.mythus.figure import armour, schooling
from rules.mythus.figure.arms import weapon_attacks, weapon_steep
from rules.mythus.figure.items import weapon_named
from rules.mythus.figure.skills import martial_arts
from rules.mythus.martial.own_techniques import write_design
from rules.mythus.rulebook import Rulebook, total
from rules.mythus.state.card import ASPECTS, ATTRIBUTES, CATEGORIES, TRAITS, Card, WeaponRow
from rules.mythus.tables import AREAS, HARMS, LOCATIONS, Piece
from rules.mythus.turn.moves import martial_move

ATTACKS = Stat("Atk/CT", "", "Attacks in a Critical Turn. A half is one more in every other CT.")
WEAPON_COLUMNS = (
    Stat("Weapon", ""),
    Stat("BAC", "", "Basic Attack Chance: STEEP, Weapon Points and any bonus for Perception."),
    Stat("Damage", "", "With every bonus, and its type: Pierce, Cut or Blunt."),
    ATTACKS,
    Stat("SF", "", "Speed Factor: the segments that an attack takes."),
    Stat("WP", "", "Weapon Points, which are part of BAC."),
    Stat("Dur", "", "What it is made of, metal or wood, and its durability."),
)


def card_face(card: Card, rules: Rulebook) -> CardFace:
    def trait(name: str) -> Stat:
        return Stat(name, str(card[name]), f"The {TRAITS[name]} trait: the sum of its two categories.")

    stats = [
        *map(trait, TRAITS),
        Stat("WL", str(card.wl), "Wound Level. With this much damage the persona is dazed."),
        Stat("CL", str(card.cl), "Critical Level. With this much damage the persona is helpless."),
        Stat("RL", str(card.rl(rules)), "Recovery Level, taken off each stun roll."),
        Stat("EL", f"{card.el('M')}/{card.el('S')}", "Effect Levels, Mental and Spiritual."),
        Stat("Move", str(card.yards), "Yards in a Battle Turn."),
        Stat("Joss", card.joss_dice or str(card.joss), "Luck, spent to ease a roll or move a hit."),
    ]
    if card.heka:
        stats.append(Stat("Heka", str(card.heka), "Magical energy."))
    if card.temper:
        stats.append(Stat("Temper", card.temper, TEMPER_HELP))
    if card.dark_sight:
        stats.append(Stat("Dark sight", str(card.dark_sight), "Yards that it sees on a board with no light."))
    outfit = armour.pieces(card.armour, card, rules)
    lines = (*_skill_lines(card, rules), *_outfit_line(card, outfit))
    every = (
        _attribute_table(card),
        _weapon_table(card, rules),
        _technique_table(card, rules),
        _armour_table(card, outfit),
    )
    tables = tuple(each for each in every if each.rows)
    return CardFace(card.description, f"SEC {card.sec}" if card.sec else "", tuple(stats), lines, card.notes, tables)


def card_numbers(card: Card, rules: Rulebook) -> dict[str, int]:
    """Return the traits, categories and attributes, and each K/S area's STEEP, by name."""
    return {name: card[name] for name in (*TRAITS, *CATEGORIES, *ATTRIBUTES)} | {
        skill.name: skill.steep for skill in card.skills
    }


def _attribute_table(card: Card) -> CardTable:
    first = Stat("Attribute", "", "Capacity, Power and Speed in each category, and their total.")
    aspects = {**ASPECTS, "": "Total"}
    return CardTable(
        (first, *(Stat(key, "", name) for key, name in CATEGORIES.items())),
        tuple((name, *(str(card[category + aspect]) for category in CATEGORIES)) for aspect, name in aspects.items()),
    )


def _skill_lines(card: Card, rules: Rulebook) -> Iterator[Stat]:
    arts = martial_arts(card)
    texts = []
    for skill in card.skills:
        text = f"{skill.name} {skill.steep}"
        if skill.sub_areas and skill is not arts:
            text += f" ({', '.join(map(rows.write_sub_area, skill.sub_areas))})"
        texts.append(text)
    if texts:
        yield Stat("K/S", "; ".join(texts), "Knowledge/Skill areas, each with its STEEP: the chance of a Hard roll.")
    katas = listed([rules.weapons[key].name for key in card.katas if key in rules.weapons])
    names = {key: technique.name for key, technique in rules.techniques.items()} | {schooling.KATA: f"Kata ({katas})"}
    names |= {schooling.design_key(design): design.name for design in card.designs}
    for area, budget in schooling.budgets(card, rules).items():
        if text := ", ".join(names[key] for key in budget.techniques):
            yield Stat(f"{AREAS[area]} {budget.steep}", text, f"Techniques that cost {budget.spent} of this STEEP.")
    for design in card.designs:
        yield Stat("Own technique", write_design(design), "Designed by a master, and approved by the referee.")


def _weapon_table(card: Card, rules: Rulebook) -> CardTable:
    def cells(row: WeaponRow) -> tuple[str, ...]:
        bonus, bac = rows.bonus_and_bac(card, row, rules)
        dice = read_amount(row.damage)
        damage = f"{replace(dice, plus=dice.plus + bonus)} {rows.harm_letters(row.harms)}"
        weapon = weapon_named(row.name, card, rules)
        assert weapon
        attacks = _write_attacks(weapon_attacks(weapon_steep(card, weapon, rules), rules))
        wp, made_of = f"{row.wp}{row.wp_note}", f"{row.con} {row.dur}".strip()
        return row.name, str(bac), damage, attacks, str(row.sf), wp, made_of

    return CardTable(WEAPON_COLUMNS, tuple(map(cells, card.weapons)))


def _write_attacks(attacks: float) -> str:
    return f"{attacks:g}".replace(".5", "½")


def _technique_table(card: Card, rules: Rulebook) -> CardTable:
    """Return each technique's numbers, for the persona's own page and for paper. At the table, the panel gives them."""
    known = schooling.repertoire(card, rules).items()
    found = (martial_move(card, key, each, rules) for key, each in known if each.kind != "kata")
    return CardTable(
        (Stat("Technique", ""), Stat("BAC", ""), Stat("Damage", ""), ATTACKS, Stat("SF", ""), Stat("Reach", "")),
        tuple(
            (
                each.name,
                str(total(each.bac)),
                ", ".join(filter(None, [str(each.damage or ""), "stuns" if each.stun else ""])),
                _write_attacks(min(each.step.pool, each.step.cap or each.step.pool)),
                str(each.step.sf),
                f'{each.reach:g}"',
            )
            for each in found
        ),
        needs_whole_page=True,
    )


def _outfit_line(card: Card, outfit: Sequence[Piece]) -> Iterator[Stat]:
    if outfit:
        names = listed([piece.name for piece in outfit])
        text = f"{names}; SFP {armour.sf_penalty(outfit)}; averaged {armour.averaged(outfit, card)}"
        yield Stat("Armour", text, "SFP is added to initiative. Averaged armour hampers martial arts, on either side.")


def _armour_table(card: Card, outfit: Sequence[Piece]) -> CardTable:
    cells = [armour.cells(outfit, location) for location in LOCATIONS] if outfit else []
    width = rows.harm_columns(cells)
    table = []
    for index, (location, row) in enumerate(zip(LOCATIONS, cells, strict=False)):
        average = armour.average(row)
        printed = card.printed_averages[index] if card.printed_averages else average
        numbers = (*map(str, row[:width]), str(average) if printed == average else f"{average} ({printed})")
        table.append((location.capitalize(), *(each.replace("-", "−") for each in numbers)))
    columns = (
        Stat("Armour", "", f"Damage absorbed at each location: {listed(list(LOCATIONS.values()))}."),
        *(Stat(name, "") for name in list(HARMS.values())[:width]),
        Stat("Avg", "", "The mean of the six. One in brackets is as printed, and is not used."),
    )
    return CardTable(columns, tuple(table))


def advice(card: Card, rules: Rulebook) -> list[Advice]:
    """Return each way in which the card departs from the formulas or the rules."""
    found = [
        Advice(name, f"{name} is {card[name]}, above its Capacity of {card[category + 'Cap']}.")
        for category in CATEGORIES
        for name in (category + "Pow", category + "Spd")
        if card[name] > card[category + "Cap"]
    ]
    if card.move is not None:
        found.append(Advice("move", f"Move is {card.move}. P gives {card['P']}.", card["P"]))
    if (arts := martial_arts(card)) and arts.steep < (least := schooling.starting_steep(card, rules)):
        found.append(
            Advice("martial_steep", f"Martial Arts is {arts.steep}. This persona would start with {least}.", least)
        )
    for row in card.weapons:
        bonus, bac = rows.by_formula(card, row, rules)
        if row.bac not in (None, bac):
            found.append(Advice("weapons", f"{row.name}: BAC is {row.bac}. STEEP and WP give {bac}."))
        if row.bonus not in (None, bonus):
            found.append(
                Advice("weapons", f"{row.name}: the bonus is {row.bonus:+d}. PMPow and skill give {bonus:+d}.")
            )
    if card.printed_averages:
        outfit = armour.pieces(card.armour, card, rules)
        right = rows.write_numbers([armour.average(armour.cells(outfit, location)) for location in LOCATIONS])
        printed = rows.write_numbers(card.printed_averages)
        text = f"The armour's averages are printed as {printed}. Its rows give {right}, which are used."
        found.append(Advice("printed_averages", text))
    return found + [Advice(fault.field or "", fault.message) for fault in schooling.faults(card, rules)]
