"""The card as a form, and a form's answers as a card."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, get_args

import msgspec

from rules.engine.briefs import TEMPER_HELP, TEMPERS
from rules.engine.explain import capital
from rules.engine.fields import Field, Number, Option, Pick, Picks, Text, Texts, Toggle, Values, options
from rules.morval.cards.notation import limits
from rules.morval.cards.reading import ME_LINE, read_weapon
from rules.morval.cards.writing import write_weapon
from rules.morval.figure.arms import weapon_row
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import UNLISTED, Armour, Band, Card, CardWeapon, Nature, Rank, write_bands
from rules.refusal import Refusal

# The fields that have no bearing on a fight.
PEACEFUL = frozenset({"description", "align", "speaks", "reads", "weaknesses", "notes"})
UNLISTED_ARMS = "A weapon that the tables lack"
FOLDED = frozenset({UNLISTED_ARMS, "Magic"})  # the sections that start closed

_ANOTHER = Option(UNLISTED, "Named below")
_BAND = re.compile(r"(\d{1,2})\s*(?:[\"”″“]|''|in\b)?[\s:]*(?<!\d)(\d{1,2})\s*\+?")


def card_fields(card: Card, rules: Rulebook) -> list[Field]:
    """Return the editor's fields, filled in from the card."""
    values = msgspec.structs.asdict(card) | {"missile_bands": write_bands(card.missile_bands)}
    values |= weapon_values(card, rules)
    return [
        msgspec.structs.replace(field, section=section, default=values[field.name])
        for section, fields in _sections(card, rules)
        for field in fields
    ]


def weapon_values(card: Card, rules: Rulebook) -> dict[str, Any]:
    """Return what the editor's fields for melee weapons hold for this card."""
    others = tuple(write_weapon(line, card, rules) for line in card.other_weapons)
    return msgspec.structs.asdict(card.weapons[0]) | {"other_weapons": others}


def card_from(values: Values, rules: Rulebook) -> Card:
    """Return the card that the editor's answers describe, or refuse answers that contradict each other."""
    bands = read_bands(values["missile_bands"], "missile_bands")
    card = msgspec.convert(
        {**values, "temper": values["temper"] or "", "missile_bands": bands, "other_weapons": ()}, Card
    )
    _check_unlisted(card)
    card = msgspec.structs.replace(card, other_weapons=_read_other_weapons(values["other_weapons"], card, rules))
    if card.collapsed < card.tired:
        raise Refusal(f"A figure cannot collapse at {card.collapsed}, before it tires at {card.tired}.", "collapsed")
    if card.crippled < card.wounded:
        raise Refusal(f"C cannot be less than W, which is {card.wounded}.", "crippled")
    if card.dead < card.crippled:
        raise Refusal(f"D cannot be less than C, which is {card.crippled}.", "dead")
    if not card.missile and (card.missile_bands or card.missile_strike is not None):
        raise Refusal("Choose a missile weapon, or clear its ranges and strike.", "missile")
    return card


def _temper_help(card: Card) -> str:
    return f"{TEMPER_HELP} If blank, this card is {msgspec.structs.replace(card, temper='').usual_temper}."


def _check_unlisted(card: Card) -> None:
    """Refuse an unlisted weapon that lacks what the tables would have given, and a listed one that has it."""
    traits = (card.weapon_name, card.first_round, card.foe_parry, card.two_handed, card.natural)
    if card.weapon == UNLISTED and not card.weapon_name:
        raise Refusal("Give the weapon a name.", "weapon_name")
    if card.weapon != UNLISTED and any(traits):
        raise Refusal(f"Choose “{_ANOTHER.label}” as the weapon, or clear its name and what goes with it.", "weapon")
    if card.missile != UNLISTED and (card.missile_name or card.missile_ammunition):
        raise Refusal(f"Choose “{_ANOTHER.label}”, or clear the missile weapon's name and ammunition.", "missile")
    if card.missile == UNLISTED:
        for field in ("missile_name", "missile_bands", "missile_strike"):
            if getattr(card, field) in ("", (), None):
                raise Refusal("A missile weapon that the tables lack needs a name, ranges and a strike.", field)


def _read_other_weapons(lines: Sequence[str], card: Card, rules: Rulebook) -> tuple[CardWeapon, ...]:
    if len(lines) >= limits.MAX_WEAPONS:
        raise Refusal(f"A card has no more than {limits.MAX_WEAPONS} melee weapons.", "other_weapons")
    weapons = [card.weapons[0]]
    for text in lines:
        try:
            line = read_weapon(text, card, rules)
        except Refusal as fault:
            raise Refusal(capital(fault.message.removeprefix("Line 1: ")), "other_weapons") from None
        if any(each.key == line.key for each in weapons):
            raise Refusal(f"{weapon_row(line, rules).name} is on the card twice.", "other_weapons")
        weapons.append(line)
    return tuple(weapons[1:])


def read_bands(text: str, field: str) -> tuple[Band, ...]:
    """Read ranges such as `5" 5+, 10" 6+`. A refusal is shown beside `field`."""
    if _BAND.sub("", text).strip(" ,;."):
        raise Refusal('Write each range with the number that hits, as in 5" 5+, 10" 6+.', field)
    bands = tuple(Band(int(inches), int(hits_on)) for inches, hits_on in _BAND.findall(text))
    reaches = [band.inches for band in bands]
    if reaches != sorted(set(reaches) - {0}):
        raise Refusal("Each range must be longer than the one before.", field)
    return bands


def _row_options(rows: Mapping[str, Any], section: str, rules: Rulebook, kept: tuple[str, ...]) -> tuple[Option, ...]:
    """Return a table's rows as options: those in use, and those that the card already has."""
    return options({key: row.name for key, row in rows.items() if key in kept or rules.in_use(section, key)})


def _literal_options(kind: Any) -> tuple[Option, ...]:
    return options({value: value.capitalize() for value in get_args(kind) if value})


def _sections(card: Card, rules: Rulebook) -> Iterator[tuple[str, list[Field]]]:
    yield (
        "Who",
        [
            Text(
                "description",
                "Description",
                help="A knight, hero or ranger is known by the word.",
                required=False,
                limit=120,
            ),
            Pick("nature", "Kind", options=_literal_options(Nature)),
            Pick("rank", "Rank", required=False, options=_literal_options(Rank)),
            Pick("armour", "Armour", options=_literal_options(Armour)),
            Number("size", "Size in cubits", low=0),
            Text("align", "Alignment", required=False, limit=20),
            Toggle("long_gown", "Long gown"),
        ],
    )
    yield (
        "Body and nerve",
        [
            Number("move", "Mo: inches a move", low=0),
            Number("tired", "Fa: tired at", low=1),
            Number("collapsed", "Fa: collapsed at", low=1),
            Number("tr", "TR: resists terror"),
            Number("sr", "SR: resists spells"),
            Number("ob", "Ob: easy jump", low=0, decimals=2),
            Number("wounded", "W: wounded at", low=1),
            Number("crippled", "C: crippled at", low=1),
            Number("dead", "D: dead at", low=1),
        ],
    )
    yield (
        "Melee",
        [
            Pick(
                "weapon", "Weapon", options=(*_row_options(rules.weapons, "weapons", rules, (card.weapon,)), _ANOTHER)
            ),
            Number("basic_melee", "Basic rating"),
            Number("weapon_melee", "Weapon's rating"),
            Number("melee", "Me: both together"),
            Number("strike", "Strike"),
            Number("stun", "Stun", required=False),
            Number("breach", "Breach", required=False),
            Texts(
                "other_weapons",
                "Other weapons",
                help=f"One to a line: a name from the tables, or as in {ME_LINE}.",
                required=False,
                long=True,
            ),
        ],
    )
    yield (
        "Shield",
        [
            Number("parry_melee", "Parries blows on", help="Blank without a shield.", required=False, low=0),
            Number("parry_missile", "Parries missiles on", required=False, low=0),
            Number("shield_strength", "Shield's strength", low=0),
        ],
    )
    missiles = _row_options(rules.missiles, "missiles", rules, (card.missile,))
    yield (
        "Missile",
        [
            Pick("missile", "Missile weapon", required=False, options=(*missiles, _ANOTHER)),
            Text("missile_bands", "Ranges", help='As in 5" 5+, 10" 6+. Blank for the table\'s.', required=False),
            Number("missile_strike", "Missile strike", help="Blank for the table's.", required=False),
        ],
    )
    yield (
        UNLISTED_ARMS,
        [
            Text("weapon_name", "Melee weapon's name", required=False, limit=limits.MAX_NAME_LENGTH),
            Number("first_round", "First round"),
            Number("foe_parry", "To a foe's parry"),
            Toggle("two_handed", "Two-handed"),
            Toggle("natural", "Part of the body"),
            Text("missile_name", "Missile weapon's name", required=False, limit=limits.MAX_NAME_LENGTH),
            Text(
                "missile_ammunition",
                "Its ammunition",
                help="Blank if thrown.",
                required=False,
                limit=limits.MAX_NAME_LENGTH,
            ),
        ],
    )
    yield (
        "Presence",
        [
            Number("ci", "CI: charm"),
            Number("tc", "TC: coercion"),
            Number("terror", "Terror inflicted", low=0),
            Number("neuserk", "Neuserk: attacks within", low=0),
            Number("dark_sight", "Sees in the dark, inches", low=0),
            Pick("temper", "Temper", help=_temper_help(card), required=False, options=options(TEMPERS)),
            Toggle("magic_terror", "Its terror is magical"),
        ],
    )
    yield (
        "Magic",
        [
            Number("magic_level", "Level", low=0),
            Number("mpu_per_move", "MPU a move", low=0),
            Number("mpu_max", "Most MPU held", low=0),
            Picks(
                "spells",
                "Spells learnt",
                required=False,
                options=_row_options(rules.spells, "spells", rules, card.spells),
            ),
        ],
    )
    yield (
        "Tongues, skills and notes",
        [
            Texts("speaks", "Speaks", required=False),
            Texts("reads", "Reads", required=False),
            Texts("skills", "Skills", help="One to a line, as in Tracker +2.", required=False, long=True),
            Texts("weaknesses", "Weaknesses", help="One to a line.", required=False, long=True),
            Text("notes", "Notes", required=False, limit=4000, long=True),
        ],
    )
