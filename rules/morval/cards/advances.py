"""What experience buys."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rules.engine.explain import signed
from rules.interface.advancement import Advance, Advancement
from rules.morval.cards import formulas
from rules.morval.dealings.traits import read_traits
from rules.morval.rulebook import Rulebook
from rules.morval.state.card import Band, Card, write_bands
from rules.text.folding import name_key

ARMS, BODY, PRESENCE, SKILLS = "Arms", "Body and nerve", "Presence", "Skills and magic"
BEST_SHOT = 1  # to hit on, so that a 0 still misses
_RATING = re.compile(r"[+\-−–] ?\d\d?(?!\d)")


def advances(card: Card, rules: Rulebook) -> list[Advance]:
    """Return the next step in each thing that the card has, and that the house table has a price for."""
    tr_limit = formulas.tr(card, rules) + _limit("tr", rules)
    found = [
        _melee(card, rules),
        *_aim(card, rules),
        _stamina(card, rules),
        _one_more("tr", "TR, against terror", BODY, card, tr_limit, rules),
        _one_more("sr", "SR, against spells", BODY, card, _limit("sr", rules), rules),
        _one_more("ci", "CI, charm", PRESENCE, card, _limit("ci", rules), rules),
        _one_more("tc", "TC, coercion", PRESENCE, card, _limit("tc", rules), rules),
        *_skills(card, rules),
        *_magic(card, rules),
    ]
    return [each for each in found if each.cost > 0]


def _cost(row: str, rules: Rulebook) -> int:
    return rules.number("advance_costs", row)


def _limit(row: str, rules: Rulebook) -> int:
    return rules.number("advance_limits", row)


def _at_limit(now: int, limit: int) -> str:
    return "Experience takes it no higher." if now >= limit else ""


def _rise(now: int) -> str:
    return f"{signed(now)} → {signed(now + 1)}"


def _one_more(field: str, label: str, group: str, card: Card, limit: int, rules: Rulebook) -> Advance:
    now = getattr(card, field)
    grown = replace(card, **{field: now + 1})
    return Advance(field, label, _rise(now), _cost(field, rules), grown, _at_limit(now, limit), group)


def _melee(card: Card, rules: Rulebook) -> Advance:
    lines = (replace(each, basic_melee=each.basic_melee + 1, melee=each.melee + 1) for each in card.weapons)
    now, grown = card.basic_melee, card.with_weapons(*lines)
    why_not = _at_limit(now, _limit("melee", rules))
    return Advance("melee", "Basic Me", _rise(now), _cost("melee", rules), grown, why_not, ARMS)


def _aim(card: Card, rules: Rulebook) -> Iterator[Advance]:
    listed = rules.missiles.get(card.missile)
    bands = card.missile_bands or (listed.bands if listed else ())
    if not bands:
        return
    better = tuple(Band(band.inches, max(band.hits_on - 1, BEST_SHOT)) for band in bands)
    gained = listed.bands[0].hits_on - bands[0].hits_on if listed else 0
    why_not = _at_limit(gained, _limit("aim", rules)) or _at_limit(BEST_SHOT, bands[0].hits_on)
    change = f"{write_bands(bands)} → {write_bands(better)}"
    yield Advance("aim", "Aim", change, _cost("aim", rules), replace(card, missile_bands=better), why_not, ARMS)


def _stamina(card: Card, rules: Rulebook) -> Advance:
    grown = replace(card, tired=card.tired + 1, collapsed=card.collapsed + formulas.collapsed(1, rules))
    change = f"{card.tired}/{card.collapsed} → {grown.tired}/{grown.collapsed}"
    why_not = _at_limit(card.tired, _limit("stamina", rules))
    return Advance("stamina", "Fa, stamina", change, _cost("stamina", rules), grown, why_not, BODY)


def _skills(card: Card, rules: Rulebook) -> Iterator[Advance]:
    """Yield an advance for each skill whose line has one signed number, which is its rating."""
    for index, line in enumerate(card.skills):
        traits = read_traits([line])
        if len(traits) != 1 or len(_RATING.findall(line)) != 1 or not traits[0].name or not traits[0].modifier:
            continue
        name, now = traits[0].name, traits[0].modifier
        raised = _RATING.sub(f"{now + 1:+d}", line)
        grown = replace(card, skills=(*card.skills[:index], raised, *card.skills[index + 1 :]))
        why_not = _at_limit(now, _limit("skill", rules))
        yield Advance(f"skill:{name_key(name)[:60]}", name, _rise(now), _cost("skill", rules), grown, why_not, SKILLS)


def _magic(card: Card, rules: Rulebook) -> Iterator[Advance]:
    if not (now := card.magic_level):
        return
    a_level = replace(card, magic_level=1)
    grown = replace(
        card,
        magic_level=now + 1,
        sr=card.sr + 1,
        mpu_per_move=card.mpu_per_move + formulas.mpu_per_move(a_level, rules),
        mpu_max=card.mpu_max + formulas.mpu_max(a_level, rules),
    )
    why_not = _at_limit(now, _limit("magic", rules))
    yield Advance("magic", "Level of magic", f"{now} → {now + 1}", _cost("magic", rules), grown, why_not, SKILLS)


ADVANCEMENT = Advancement("experience", "experience", advances, "advancement")
