"""The card as a form, and a form's answers as a card."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, get_args

import msgspec

from rules.fields import Field, Number, Option, Pick, Picks, Text, Texts, Toggle, Values, options
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Armour, Band, Card, Nature, Rank
from rules.refusal import Refusal

PEACEFUL = frozenset({"description", "align", "speaks", "reads", "weaknesses", "notes"})

_BAND = re.compile(r"(\d{1,2})\s*(?:[\"”″“]|''|in\b)?[\s:]*(?<!\d)(\d{1,2})\s*\+?")


def card_fields(card: Card, rules: Rulebook) -> list[Field]:
    values = msgspec.structs.asdict(card) | {"missile_bands": write_bands(card.missile_bands)}
    return [
        msgspec.structs.replace(field, section=section, default=values[field.name])
        for section, fields in _sections(card, rules)
        for field in fields
    ]


def card_from(values: Values, rules: Rulebook) -> Card:
    bands = read_bands(values["missile_bands"], "missile_bands")
    card = msgspec.convert({**values, "missile_bands": bands}, Card)
    if card.collapsed < card.tired:
        raise Refusal(f"A figure cannot collapse at {card.collapsed}, before it tires at {card.tired}.", "collapsed")
    if card.crippled < card.wounded:
        raise Refusal(f"C cannot be less than W, which is {card.wounded}.", "crippled")
    if card.dead < card.crippled:
        raise Refusal(f"D cannot be less than C, which is {card.crippled}.", "dead")
    if not card.missile and (card.missile_bands or card.missile_strike is not None):
        raise Refusal("Choose a missile weapon, or clear its ranges and strike.", "missile")
    return card


def write_bands(bands: tuple[Band, ...]) -> str:
    return ", ".join(f'{band.inches}" {band.hits_on}+' for band in bands)


def read_bands(text: str, field: str) -> tuple[Band, ...]:
    if _BAND.sub("", text).strip(" ,;."):
        raise Refusal('Write each range with the number that hits, as in 5" 5+, 10" 6+.', field)
    bands = tuple(Band(int(inches), int(hits_on)) for inches, hits_on in _BAND.findall(text))
    reaches = [band.inches for band in bands]
    if reaches != sorted(set(reaches) - {0}):
        raise Refusal("Each range must be longer than the one before.", field)
    return bands


def _named(rows: Mapping[str, Any], section: str, rules: Rulebook, kept: tuple[str, ...]) -> tuple[Option, ...]:
    return options({key: row.name for key, row in rows.items() if key in kept or rules.in_use(section, key)})


def _choices(kind: Any) -> tuple[Option, ...]:
    return options({value: value.capitalize() for value in get_args(kind) if value})


def _sections(card: Card, rules: Rulebook) -> Iterator[tuple[str, list[Field]]]:
    yield (
        "Who",
        [
            Text("description", "Description", required=False, limit=120),
            Pick("nature", "Kind", options=_choices(Nature)),
            Pick("rank", "Rank", required=False, options=_choices(Rank)),
            Pick("armour", "Armour", options=_choices(Armour)),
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
            Pick("weapon", "Weapon", options=_named(rules.weapons, "weapons", rules, (card.weapon,))),
            Number("basic_melee", "Basic rating"),
            Number("weapon_melee", "Weapon's rating"),
            Number("melee", "Me: both together"),
            Number("strike", "Strike"),
            Number("stun", "Stun", required=False),
            Number("breach", "Breach", required=False),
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
    missiles = _named(rules.missiles, "missiles", rules, (card.missile,))
    yield (
        "Missile",
        [
            Pick("missile", "Missile weapon", required=False, options=missiles),
            Text("missile_bands", "Ranges", help='As in 5" 5+, 10" 6+. Blank for the table\'s.', required=False),
            Number("missile_strike", "Missile strike", help="Blank for the table's.", required=False),
        ],
    )
    yield (
        "Presence",
        [
            Number("ci", "CI: charm"),
            Number("tc", "TC: coercion"),
            Number("terror", "Terror inflicted", low=0),
            Number("neuserk", "Neuserk: attacks within", low=0),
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
                "spells", "Spells learnt", required=False, options=_named(rules.spells, "spells", rules, card.spells)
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
