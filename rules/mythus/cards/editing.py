"""The persona editor's questions, and the card that their answers make."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from rules.engine.briefs import TEMPER_HELP, TEMPERS
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Texts, Toggle, Values, options
from rules.mythus.cards import rows
from rules.mythus.cards.skill_fields import skill_fields, skills_from
from rules.mythus.cards.stat_lines import LIMITS
from rules.mythus.figure import armour, schooling
from rules.mythus.figure.items import item_name
from rules.mythus.figure.skills import MARTIAL_ARTS, martial_arts
from rules.mythus.martial.own_techniques import read_design, write_design
from rules.mythus.rulebook import Rulebook
from rules.mythus.state.card import (
    ATTRIBUTES,
    MAX_ATTRIBUTE,
    MAX_NAME_LENGTH,
    MAX_NOTES_LENGTH,
    MAX_STEEP,
    TRAITS,
    Card,
    Skill,
    SubArea,
    WeaponRow,
    spelt_out,
)
from rules.mythus.tables import AREAS, HARMS, LOCATIONS, Piece, Technique
from rules.refusal import Refusal

PEACEFUL = frozenset({"description", "sec", "notes", "printed_averages", "related_areas"})
PERSONA, MARTIAL, TECHNIQUES = "Persona", "Martial Arts", "Techniques"
ARMS, OWN_ARMS, OVERRIDES = "Weapons and armour", "Arms that are not in the tables", "In place of the formulas"
FOLDED = frozenset({OWN_ARMS, OVERRIDES})
PROTECTION_HELP = f"{', '.join(HARMS.values())}. The last may be left off."


def card_fields(card: Card, rules: Rulebook) -> list[Field]:
    return [
        *_persona_fields(card),
        *skill_fields(card, rules),
        *_martial_fields(card, rules),
        *_arms_fields(card, rules),
        *_overrides_fields(card),
    ]


def arms_values(card: Card, rules: Rulebook) -> Values:
    """Return what the fields that concern weapons and armour hold."""
    return {field.name: field.default for field in (*_arms_fields(card, rules), *_overrides_fields(card))}


def _limited_number(name: str, label: str, value: int | None, help_text: str, section: str) -> Number:
    low, high = LIMITS[label]
    return Number(name, label, value, help_text, section, required=False, low=low, high=high)


def _persona_fields(card: Card) -> Iterator[Field]:
    yield Text("description", "Description", card.description, section=PERSONA, required=False, limit=MAX_NAME_LENGTH)
    yield Text(
        "sec", "SEC", card.sec, "Socio-Economic Class: 4, or a range such as 1-6.", PERSONA, required=False, limit=7
    )
    help_text = "Luck: a number, or dice such as 1D6-3 to roll for each copy."
    yield Text("joss", "Joss", card.joss_dice or str(card.joss), help_text, PERSONA, required=False, limit=12)
    yield _limited_number("heka", "Heka", card.heka, "Magical energy.", PERSONA)
    yield _limited_number("perception", "Perception bonus", card.perception, "Added to every attack's chance.", PERSONA)
    yield _limited_number("dark_sight", "Dark sight", card.dark_sight, "Yards seen with no light.", PERSONA)
    help_text = f"{TEMPER_HELP} If blank, this persona is {replace(card, temper='').usual_temper}."
    yield Pick("temper", "Temper", card.temper, help_text, PERSONA, required=False, options=options(TEMPERS))
    yield Text("notes", "Notes", card.notes, section=PERSONA, required=False, limit=MAX_NOTES_LENGTH, long=True)
    for name in ATTRIBUTES:
        help_text = spelt_out(name).removeprefix(f"{name}, ")
        yield Number(name, name, card[name], help_text, TRAITS[name[0]], low=0, high=MAX_ATTRIBUTE)


def _martial_sub_areas(card: Card) -> dict[int, SubArea]:
    """Return the sub-areas of Martial Arts that the card lists, by their numbers."""
    arts = martial_arts(card)
    if arts is None:
        return {}
    by_name = {sub_area.name: sub_area for sub_area in arts.sub_areas}
    return {area: by_name[name] for area, name in AREAS.items() if name in by_name}


def _martial_fields(card: Card, rules: Rulebook) -> Iterator[Field]:
    arts = martial_arts(card)
    chosen = _martial_sub_areas(card)
    areas = tuple(Option(str(area), name) for area, name in AREAS.items())
    yield Toggle("martial", "Has the Martial Arts K/S area", arts is not None, section=MARTIAL)
    help_text = "Blank for a beginner's."
    yield Number(
        "martial_steep",
        "STEEP",
        arts.steep if arts else None,
        help_text,
        MARTIAL,
        required=False,
        low=0,
        high=MAX_STEEP,
    )
    yield _limited_number(
        "related_areas", "Related areas", card.related_areas, "K/S areas that the referee counts.", MARTIAL
    )
    help_text = f"Up to {rules.number('skills', 'areas')}, besides those that a hand-to-hand K/S area opens."
    yield Picks(
        schooling.FIELD_OF_AREAS,
        "Sub-areas",
        tuple(map(str, chosen)),
        help_text,
        MARTIAL,
        required=False,
        options=areas,
    )
    help_text = f"A specialist has {rules.number('skills', 'unchosen')}% of STEEP in each sub-area that is not ticked."
    special = next((str(area) for area, each in chosen.items() if each.specialised), "")
    yield Pick("specialised", "Specialised in", special, help_text, MARTIAL, required=False, options=areas)
    learnt = schooling.learnt(card, rules)
    yield from _assumption_fields(card, rules)
    for area, name in AREAS.items():
        options = tuple(
            Option(key, technique.name, hint=_hint(technique))
            for key, technique in rules.techniques.items()
            if technique.area == area
            and technique.kind not in ("block", "kata")
            and (technique.filled_in or key in card.techniques)
        )
        known = tuple(option.value for option in options if option.value in learnt)
        yield Picks(f"techniques_{area}", name, known, section=TECHNIQUES, required=False, options=options)
    weapons = tuple(
        Option(key, weapon.name) for key, weapon in rules.weapons.items() if weapon.style or key in card.katas
    )
    help_text = f"Each costs {rules.techniques[schooling.KATA].cost} of Weapon Styles."
    katas = tuple(key for key in card.katas if key in rules.weapons)
    yield Picks("katas", "Kata", katas, help_text, TECHNIQUES, required=False, options=weapons)
    if card.designs:
        own = tuple(Option(write_design(design), design.name, hint=_hint(design)) for design in card.designs)
        kept, help_text = tuple(each.value for each in own), "One that is unticked is forgotten."
        yield Picks("designs", "Masters' own techniques", kept, help_text, TECHNIQUES, required=False, options=own)


def _assumption_fields(card: Card, rules: Rulebook) -> Iterator[Field]:
    """Ask if a brawler's techniques follow STEEP. The answer holds the assumed ticks, to detect a change."""
    if keys := " ".join(schooling.assumed(card, rules)):
        choices = (Option(keys, "What STEEP buys first"), Option("ticked", "Those ticked"))
        default, help_text = "ticked" if card.techniques else keys, "Once a tick is changed, it knows those ticked."
        yield Pick("assumed", "Knows", default, help_text, TECHNIQUES, options=choices)


def _techniques_from(values: Values) -> tuple[str, ...]:
    """Return the ticked techniques, or none for a brawler whose techniques go on following STEEP."""
    ticked = tuple(key for area in AREAS for key in values[f"techniques_{area}"] or ())
    as_assumed = set(ticked) == set((values.get("assumed") or "").split())
    return () if as_assumed and not values["martial"] else ticked


def _hint(technique: Technique) -> str:
    return ", ".join(
        filter(None, [f"costs {technique.cost or 0}", technique.damage, "stuns" if technique.stun else ""])
    )


def _arms_fields(card: Card, rules: Rulebook) -> Iterator[Field]:
    usual = {
        weapon.name: rows.read_weapon(weapon.name, (), rules) for weapon in rules.weapons.values() if weapon.damage
    }
    plain = tuple(row.name for row in card.weapons if usual.get(row.name) == row)
    weapons = tuple(Option(name, name, hint=f"{row.damage}, SF {row.sf}") for name, row in usual.items())
    help_text = "Arms count while they are in the kit. Any weapon there can be used, listed here or not."
    yield Picks("usual_weapons", "Weapons", plain, help_text, ARMS, required=False, options=weapons)
    own = card.own_armour
    outfit = tuple(item for item in card.armour if not own or item != own.name)
    names = dict.fromkeys([*(piece.name for piece in rules.armour.values()), *outfit])
    yield Picks(
        "armour", "Armour", outfit, section=ARMS, required=False, options=tuple(Option(name, name) for name in names)
    )
    own_rows = (row for row in card.weapons if row.name not in plain)
    lines = tuple(" ".join(rows.weapon_cells(row, row.bonus, row.bac)).strip() for row in own_rows)
    help_text = (
        "One to a line: a name such as Exceptional long sword, or name, WP, SF, type, damage, bonus, BAC, Con and Dur,"
        f" as in {rows.WEAPON_EXAMPLE}. A dash leaves bonus or BAC to the formula."
    )
    yield Texts("weapons", "Other weapons", lines, help_text, OWN_ARMS, required=False, limit=160, long=True)
    yield Text(
        "own_name",
        "Name of the armour",
        own.name if own else "",
        section=OWN_ARMS,
        required=False,
        limit=MAX_NAME_LENGTH,
    )
    for location, label in LOCATIONS.items():
        row = rows.write_numbers(own.rows[location]) if own else ""
        help_text = PROTECTION_HELP if location == "ultra" else ""
        yield Text(f"own_{location}", label, row, help_text, OWN_ARMS, required=False, limit=60)
    yield Number(
        "own_sfp", "SF penalty", own.sfp if own else None, section=OWN_ARMS, required=False, low=-999, high=999
    )
    yield Toggle("own_worn", "It is being worn", own is None or own.name in card.armour, section=OWN_ARMS)


def _overrides_fields(card: Card) -> Iterator[Field]:
    yield _limited_number("move", "Move", card.move, "Yards in a BT. Blank for P.", OVERRIDES)
    yield _limited_number(
        "averaged_armour", "Averaged armour", card.averaged_armour, "Blank for the mean of its table.", OVERRIDES
    )
    chosen = _martial_sub_areas(card)
    for area, name in AREAS.items():
        steep = chosen[area].steep if area in chosen else None
        yield Number(
            f"steep_{area}", f"STEEP in {name}", steep, section=OVERRIDES, required=False, low=0, high=MAX_STEEP
        )
    help_text = "Four numbers, shown beside the true ones and never used."
    printed = rows.write_numbers(card.printed_averages)
    yield Text(
        "printed_averages", "Armour averages as printed", printed, help_text, OVERRIDES, required=False, limit=24
    )


@contextmanager
def _blaming_field(field: str) -> Iterator[None]:
    """Make any refusal raised within name this field."""
    try:
        yield
    except Refusal as fault:
        raise Refusal(fault.message, field) from None


def _martial_skill(card: Card, values: Values, rules: Rulebook) -> tuple[Skill, ...]:
    chosen = {*(values[schooling.FIELD_OF_AREAS] or ()), values["specialised"]}
    sub_areas = tuple(
        SubArea(name, values["specialised"] == str(area), values[f"steep_{area}"])
        for area, name in AREAS.items()
        if str(area) in chosen or values[f"steep_{area}"] is not None
    )
    steep = values["martial_steep"]
    if values["martial"]:
        return (Skill(MARTIAL_ARTS, schooling.starting_steep(card, rules) if steep is None else steep, sub_areas),)
    if sub_areas or steep is not None:
        raise Refusal("Tick this, or clear the STEEP and sub-areas of Martial Arts.", "martial")
    return ()


def _own_armour(values: Values, rules: Rulebook) -> Piece | None:
    typed = {location: text for location in LOCATIONS if (text := values[f"own_{location}"])}
    if not typed:
        if values["own_name"]:
            raise Refusal("Give its protection in at least one location, or clear its name.", "own_ultra")
        return None
    table = {
        location: rows.read_protection(typed.get(location, "0 0 0 0 0 0"), f"own_{location}") for location in LOCATIONS
    }
    return Piece(item_name(rows.tidy(values["own_name"] or "") or "Armour", rules), table, values["own_sfp"] or 0)


def card_from(values: Values, rules: Rulebook) -> Card:
    """Build the card from the editor's answers, refusing one that the rules do not allow."""
    card = draft_from(values, rules)
    armour.check_outfit(armour.pieces(card.armour, card, rules), card, rules, "armour")
    schooling.check(card, rules)
    return rows.normalised(card, rules)


def draft_from(values: Values, rules: Rulebook) -> Card:
    """Build the card as it is typed, whether or not the rules allow it."""
    joss, joss_dice = rows.read_joss(rows.tidy(values["joss"] or ""))
    with _blaming_field("skills"):
        skills = skills_from(values)
    weapons: list[WeaponRow] = []
    with _blaming_field("weapons"):
        for line in (*(values["usual_weapons"] or ()), *(values["weapons"] or ())):
            weapons.append(rows.read_weapon(rows.tidy(line), weapons, rules))
    own, averages = _own_armour(values, rules), values["printed_averages"]
    outfit = tuple(values["armour"] or ())
    if own and values["own_worn"]:
        outfit = (own.name, *outfit)
    card = Card(
        description=values["description"] or "",
        attributes=tuple(values[name] for name in ATTRIBUTES),
        sec=rows.read_sec(rows.tidy(values["sec"] or "")),
        joss=joss,
        joss_dice=joss_dice,
        heka=values["heka"] or 0,
        move=values["move"],
        perception=values["perception"] or 0,
        dark_sight=values["dark_sight"] or 0,
        temper=values["temper"] or "",
        skills=tuple(skills),
        related_areas=values["related_areas"] or 0,
        techniques=_techniques_from(values),
        katas=tuple(values["katas"] or ()),
        designs=tuple(map(read_design, values.get("designs") or ())),
        weapons=tuple(weapons),
        armour=outfit,
        own_armour=own,
        printed_averages=rows.read_numbers(averages, "printed_averages", 4, 4) if averages else (),
        averaged_armour=values["averaged_armour"],
        notes=values["notes"] or "",
    )
    return replace(card, skills=card.skills + _martial_skill(card, values, rules))
