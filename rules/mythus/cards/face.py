"""A persona as it is shown, and where it departs from the formulas."""

from collections.abc import Iterator

from rules.cards import Advice
from rules.display import CardFace, Stat
from rules.explain import listed, signed
from rules.mythus import armour
from rules.mythus.card import ASPECTS, CATEGORIES, TRAITS, Card
from rules.mythus.cards import rows
from rules.mythus.martial import builder
from rules.mythus.rulebook import Rulebook
from rules.mythus.skills import martial_arts
from rules.mythus.tables import AREAS, AVERAGED_HARMS, HARMS, LOCATIONS

WEAPON_HELP = (
    "BAC is the Basic Attack Chance; then the damage and its type (Pierce, Cut or Blunt), the Speed Factor, the Weapon"
    " Points within BAC, and what it is made of, with its durability."
)


def card_face(card: Card, rules: Rulebook) -> CardFace:
    def trait(name: str) -> Stat:
        return Stat(name, str(card[name]), f"The {TRAITS[name]} trait: the sum of its two categories.")

    stats = (
        *map(trait, TRAITS),
        Stat("WL", str(card.wl), "Wound Level. With this much damage the persona is dazed."),
        Stat("CL", str(card.cl), "Critical Level. With this much damage the persona is helpless."),
        Stat("RL", str(card.rl(rules)), "Recovery Level, taken off each stun roll."),
        Stat("EL", f"{card.el('M')}/{card.el('S')}", "Effect Levels, Mental and Spiritual."),
        Stat("Move", str(card.yards), "Yards in a Battle Turn."),
        Stat("Joss", card.joss_dice or str(card.joss), "Luck, spent to ease a roll or move a hit."),
        *[Stat("Heka", str(card.heka), "Magical energy.")] * bool(card.heka),
    )
    lines = (*_attributes(card), *_skills(card, rules), *_weapons(card, rules), *_armour(card, rules))
    return CardFace(card.description, f"SEC {card.sec}" * bool(card.sec), stats, lines, card.notes)


def _attributes(card: Card) -> Iterator[Stat]:
    for trait, name in TRAITS.items():
        own = [each for each in CATEGORIES if each[0] == trait]
        text = ", ".join(
            f"{each} {card[each]} ({'/'.join(str(card[each + aspect]) for aspect in ASPECTS)})" for each in own
        )
        yield Stat(name, text, f"{listed([CATEGORIES[each] for each in own])}, each with Capacity, Power and Speed.")


def _skills(card: Card, rules: Rulebook) -> Iterator[Stat]:
    arts = martial_arts(card)
    if texts := [
        f"{each.name} {each.steep}"
        + f" ({', '.join(map(rows.write_sub_area, each.sub_areas))})" * (bool(each.sub_areas) and each is not arts)
        for each in card.skills
    ]:
        yield Stat("K/S", "; ".join(texts), "Knowledge/Skill areas, each with its STEEP: the chance of a Hard roll.")
    for area, budget in builder.budgets(card, rules).items():
        names = [rules.techniques[key].name for key in budget.techniques]
        katas = listed([rules.weapons[key].name for key in card.katas if key in rules.weapons])
        if text := ", ".join(
            f"Kata ({katas})" if name == rules.techniques[builder.KATA].name else name for name in names
        ):
            yield Stat(f"{AREAS[area]} {budget.steep}", text, f"Techniques that cost {budget.spent} of this STEEP.")


def _weapons(card: Card, rules: Rulebook) -> Iterator[Stat]:
    for row in card.weapons:
        bonus, bac = rows.bonus_and_bac(card, row, rules)
        damage = f"{row.damage}{signed(bonus) * bool(bonus)} {rows.harm_letters(row.harms)}"
        parts = [f"BAC {bac}", damage, f"SF {row.sf}", f"WP {row.wp}{row.wp_note}", f"{row.con} {row.dur}".strip()]
        yield Stat(row.name, ", ".join(filter(None, parts)), WEAPON_HELP)


def _armour(card: Card, rules: Rulebook) -> Iterator[Stat]:
    outfit = armour.pieces(card.armour, card, rules)
    if not outfit:
        return
    names = listed([each.name for each in outfit])
    text = f"{names}; SFP {armour.sf_penalty(outfit)}; averaged {armour.averaged(outfit, card)}"
    yield Stat("Armour", text, "SFP is added to initiative. Averaged armour hampers martial arts, on either side.")
    for index, (location, name) in enumerate(LOCATIONS.items()):
        cells = armour.cells(outfit, location)
        average, shown = armour.average(cells), cells if cells[-1] else cells[:AVERAGED_HARMS]
        printed = card.printed_averages[index] if card.printed_averages else average
        text = f"{'/'.join(map(str, shown))}, Avg {average}".replace("-", "−") + f" (printed {printed})" * (
            printed != average
        )
        yield Stat(
            location.capitalize(), text, f"{name}: protection against {'/'.join(list(HARMS.values())[: len(shown)])}."
        )


def advice(card: Card, rules: Rulebook) -> list[Advice]:
    found = [
        Advice(name, f"{name} is {card[name]}, above its Capacity of {card[category + 'Cap']}.")
        for category in CATEGORIES
        for name in (category + "Pow", category + "Spd")
        if card[name] > card[category + "Cap"]
    ]
    if card.move is not None:
        found.append(Advice("move", f"Move is {card.move}. P gives {card['P']}.", card["P"]))
    if (arts := martial_arts(card)) and arts.steep < (least := builder.starting_steep(card, rules)):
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
        right = rows.write_numbers([armour.average(armour.cells(outfit, each)) for each in LOCATIONS])
        printed = rows.write_numbers(card.printed_averages)
        text = f"The armour's averages are printed as {printed}. Its rows give {right}, which are used."
        found.append(Advice("printed_averages", text))
    return found + [Advice(fault.field or "", fault.message) for fault in builder.faults(card, rules)]
