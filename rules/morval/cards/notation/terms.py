"""The terms of the notation. A space in a pattern is an optional space or line break.

A group is named after the value that it gives, which is mostly a field of the card.
"""

import re
from collections.abc import Iterable

from rules.morval.cards.notation.source import QUOTED

Term = re.Pattern[str]
Found = re.Match[str]

_DIGITS = r"\d++(?:\.\d++)?+"
_IS = r"\.? [:=]? "
_INCHES = r"""(?: (?:"|''|'|in(?:ch(?:es)?|s)?\b))?"""
_MARGIN = r" [-:=]? "
_ARMOUR = r" armou?r(?:ed)?"


def term(pattern: str) -> Term:
    """Compile a pattern that may neither begin nor end inside a word."""
    return re.compile(rf"(?<!\w)(?:{pattern})(?:(?<!\w)|(?!\w))".replace(" ", r"\s?"), re.IGNORECASE)


def _number(name: str) -> str:
    return rf"(?P<{name}>(?:[+-] )?{_DIGITS})"


def _or_none(name: str) -> str:
    return rf"(?P<{name}>(?:[+-] )?{_DIGITS}|none)"


def match_first(terms: Iterable[Term], text: str, start: int, end: int) -> Found | None:
    """Return the match of the first of these terms that matches at `start`."""
    for each in terms:
        if found := each.match(text, start, end):
            return found
    return None


def matched_values(found: Found) -> dict[str, str]:
    """Return the groups that matched, by field. `size_2` is a second way of writing `size`."""
    return {re.sub(r"_\d$", "", name): text for name, text in found.groupdict().items() if text is not None}


STAT = term(
    rf"Mo(?:ve)?{_IS}{_number('move')}{_INCHES}"
    rf"|Fa(?:tigue)?{_IS}{_number('tired')}(?: [/\\-] {_number('collapsed')}|(?! [/\\-]))"
    rf"|(?:TR|Terror Resistance){_IS}{_number('tr')}"
    rf"|(?:SR|Spell Resistance){_IS}{_number('sr')}"
    rf"|W / C / D{_IS}{_number('wounded_2')} / {_number('crippled_2')} / {_number('dead_2')}"
    rf"|D / C / W{_IS}{_number('dead_3')} / {_number('crippled_3')} / {_number('wounded_3')}"
    rf"|(?!D(?:6|10) (?:(?:[+-] )?\d|move|round|hour|to\b|for\b))D{_MARGIN}(?P<dead>{_DIGITS})"
    rf"|C{_MARGIN}(?P<crippled>{_DIGITS})"
    rf"|W{_MARGIN}(?P<wounded>{_DIGITS})"
    rf"|Ob(?: [:=]|\.(?!\d))? (?P<ob>-?(?:\d++(?:[.,]\d++)?+|\.\d++)){_INCHES}"
)
STAT_LABELS = {"move": "Mo", "tired": "Fa", "tr": "TR", "sr": "SR", "dead": "D", "crippled": "C", "wounded": "W"}
DIE = term(r"D(?:6|10)")

ARMOUR = term(
    rf"(?:in\s|wears\s|armou?r : )?(?:(?P<armour>light|medium|heavy|plate)(?:ly clad|{_ARMOUR})?"
    rf"|(?P<armour_2>un|no){_ARMOUR})"
)
GOWN = term(r"(?:in\s(?:a\s)?)?(?P<long_gown>long gown)")
SHORT_RANK = term(r"(?P<rank>Lea|Off|Ind|Fol|Nid)")
RANK = term(r"(?:rank : )?(?P<rank>leader|officer|independent|follower|nidderling|no rank)")
NATURE = term(r"(?<!wild\s)(?P<nature>woman|female|man|male|beast|steed|undead)")
WILD_BEAST = term(r"wild beast")  # stays in the description
WORDS = (ARMOUR, GOWN, SHORT_RANK, RANK, NATURE)  # these are also plain English

# How a stat line opens, even if its first values cannot be read.
STAT_LINE_START = term(
    r"(?:Lea|Off|Ind|Fol|Nid) ,|(?:(?:leader|officer|independent|follower|nidderling) , )?(?:Mo|Fa|TR|SR)(?=[\s:=])"
)

SIZE = term(rf"(?:size{_IS})?{_number('size')} cubits?(?: size)?|size{_IS}{_number('size_2')}")
TERROR = term(
    rf"(?:(?P<magic_terror>magic(?:al)?) |natural )?(?:Terror (?:Infliction(?: Value)?)?|TI){_IS}{_number('terror')}"
)
# These can stand anywhere on a card, its heading included.
TRAITS = (
    SIZE,
    TERROR,
    term(rf"(?:TC|Terror Coercion){_IS}{_number('tc')}"),
    term(rf"(?:CI|Charm Influence){_IS}{_number('ci')}"),
    term(rf"Neuserk{_IS}{_number('neuserk')}{_INCHES}(?: \( Distance at which it will attack \))?"),
    term(rf"(?:Dark (?:sight|vision)|Sees in (?:the )?dark){_IS}{_number('dark_sight')}{_INCHES}"),
    term(rf"Temper{_IS}(?P<temper>cautious|steady|reckless|beast)"),
    term(rf"Align(?:ment)?\b{_IS}(?P<align>[^\W\d_]++|{QUOTED})"),
    term(
        rf"{_number('magic_level')} (?:st|nd|rd|th) level(?: magic(?:ian)?)?"
        rf"|level {_number('magic_level_2')} magic(?:ian)?|magic level{_IS}{_number('magic_level_3')}"
    ),
    term(rf"{_number('mpu_per_move')} MPUs? (?:per|a|each|/) move"),
)
MPU_MAX = term(rf"max(?:imum)?(?: MPU)?{_IS}{_number('mpu_max')}(?: MPUs?)?")

MELEE = term(
    rf"Me{_IS}(?:{_number('basic_melee')} (?:\+ (?=-))?(?=[+-]|\d++ =){_number('weapon_melee')}"
    rf"(?: = {_number('melee')})?|{_number('melee_2')})(?! (?:=|[+-] \d))"
)
STRIKE = term(rf"(?P<fixed>fixed )?(?:strike(?: value)?|St){_IS}{_number('strike')}")
STUN = term(rf"stun{_IS}{_or_none('stun')}")
BREACH = term(rf"breach{_IS}{_or_none('breach')}")
SHIELD = term(
    rf"(?:(?:Shield [,:]? )?Parry{_IS}(?:Melee{_IS}{_or_none('parry_melee')} \+?|{_number('parry')} \+?)"
    rf"(?: [,;]? Missiles?{_IS}{_or_none('parry_missile')} \+?)?|Shield(?! [,:]? Parry))"
    rf"(?: [,;]? strength{_IS}{_number('shield_strength')})?"
)
BAND = term(rf"(?P<fixed>fixed )?(?P<inches>{_DIGITS}){_INCHES} (?P<hits_on>-?{_DIGITS}) \+")
NO_MISSILE = term(r"no missile weapon")
MOUNTED = term(
    rf"(?:\( )?(?:(?:if |when )?mounted{_IS}{_number('mounted')}|(?P<mounted_2>[+-] \d++) (?:if |when )?mounted)"
    r"(?: \))?"
)
# A gloss repeats something from the weapon tables. It is part of the card only for a melee weapon that they lack.
WEAPON_TRAITS = ("first_round", "foe_parry", "two_handed", "natural")
WEAPON_GLOSSES = (
    term(rf"(?:1st|first) round {_number('first_round')}|{_number('first_round_2')} (?:1st|first) round"),
    term(rf"shield parries {_number('foe_parry')}"),
    term(r"(?P<two_handed>(?:two|2)[\s-]?handed(?!\x20[^\W\d])|(?:needs|takes) both hands)"),
    term(r"(?P<natural>natural weapon)"),
)
MISSILE_GLOSSES = (
    term(rf"{_number('rested')} (?:to hit )?if (?:weapon )?rested"),
    term(r"fired (?P<every>alternate|every third) moves?"),
)
GLOSSES = (*WEAPON_GLOSSES, *MISSILE_GLOSSES)

COINS = term(
    r"(?:(?:Has|Purse|Money|Coins|Cash)(?: :)? |(?:&|and|with) )?(?P<amount>\d++(?:[.,]\d++)*+) "
    r"(?P<coin>(?:(?:gilden|gold) )?pezz[oi]s?|(?:silver )?florin[si]?|(?:copper )?pfenni[gs]*+"
    r"|(?:gold|silver|copper)(?: (?:pieces?|coins?))?|gp|sp|cp|fl|pz)"
)

LABEL = term(
    r"(?:(?P<speaks>Speaks|Languages?(?= :))|(?P<reads>Reads)|(?P<weaknesses>Weakness(?:es)?)"
    r"|(?P<skill>Skill(?= :))|(?P<skills>(?:Skills|Abilities)(?= :))|(?P<notes>Notes?(?= :))"
    r"|(?P<spells>Spells?(?= :))|(?P<kit>Carries|(?:Kit|Equipment|Gear)(?= :))"
    r"|(?P<weapon>Weapon(?= :))|(?P<missile>Missile weapon(?= :))|(?P<ammunition>Ammunition(?= :)))(?: :)?"
)
HAS = term(r"Has(?: :)?")
SKILL = term(
    r"[^\W\d_]++(?:[\s'-][^\W\d_]++){0,3}?\s\+\d{1,2}(?!\.\d| if)"
    r"|(?:can )?swim(?:s|mer|ming)?|lock[\s-]?pick(?:ing|er)|track(?:ing|er)|(?:plant|substance) identifying"
)

# What is notation wherever it stands, so that it ends a phrase even when lines have been joined.
UNMISTAKABLE = term(
    r"Me [:=]? [+-]? \d++|Weakness(?:es)?|(?:Speaks|Reads|Skills?|Notes?|Spells|Kit) :|(?-i:Speaks|Reads|SPEAKS|READS)"
    r"|Shield Parry|Align\s\w|(?:Magic )?Terror Infliction|Neuserk|(?:TC|CI) \+?\d|\d(?:st|nd|rd|th) level"
    r"|Dark sight \d|Temper [:=]? (?:cautious|steady|reckless|beast)"
)
