"""Where a blow lands, what gets through the armour, and what that does."""

from collections.abc import Hashable, Mapping
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rules.dice.sources import Die, Tally
from rules.engine.explain import Modifier, Verdict
from rules.engine.mending import UNMENDED
from rules.mythus.checks.joss import spend_joss
from rules.mythus.figure.armour import protection, wear_down, worn
from rules.mythus.figure.condition import joss_left, out_of_fight, terms_for, thresholds
from rules.mythus.figure.effects import CLOCK
from rules.mythus.rulebook import Rulebook, modifiers, total
from rules.mythus.state.card import Card
from rules.mythus.state.status import Figure, Play
from rules.mythus.tables import HARMS, LOCATIONS
from rules.mythus.turn.moves import Move

NO_LIMIT = 10**9
WARDED = ("ultra", "super")


class Blow(Struct, frozen=True):
    """A hit's damage, after armour and location."""

    damage: int
    location: str = ""
    harm: str = ""  # blank where armour played no part
    force: int = 0  # as it met the armour


def damage_bands(target: Figure) -> Mapping[str, tuple[int, int]]:
    """Return the least and the most damage that give each outcome, from unhurt to dying."""
    return _damage_bands(target.card, target.status.damage)


@lru_cache(4096)
def _damage_bands(card: Card, taken: int) -> Mapping[str, tuple[int, int]]:
    found, most = {}, NO_LIMIT
    ahead = {state: least - taken for state, least in thresholds(card).items()}
    for state, least in {**ahead, "hurt": 1}.items():
        if 1 <= least <= most:
            found[state], most = (least, most), least - 1
    return {"unhurt": (0, 0), **dict(reversed(found.items()))}


def band_of(target: Figure, damage: int) -> str:
    """Return the outcome that this much more damage gives."""
    return next(state for state, (_, most) in damage_bands(target).items() if damage <= most)


def harm_verdict(target_id: str, band: str, *, success: bool) -> Verdict:
    return Verdict(band, "{who} is hit but unhurt" if band == "unhurt" else f"{{who}} is {band}", target_id, success)


@lru_cache(1024)
def location_of(roll: int, rules: Rulebook) -> str:
    return next((location for location in list(LOCATIONS)[:-1] if roll <= rules.number("location", location)), "non")


def roll_location(play: Play, by: str, target_id: str, *, aim: bool = False) -> str:
    """Roll the strike location. Either side's Joss moves it one step, and is spent only if it does."""
    order, rules = list(LOCATIONS), play.rules
    face = play.roll(Die(100, 1, "strike location", by), lambda roll: location_of(roll, rules))
    location = location_of(face.value, rules)
    play.show("strike location", by, (face,), note=LOCATIONS[location])
    if aim and location != order[0]:
        location = order[order.index(location) - 1]
        spend_joss(play, by, 1)
    target = play[target_id]
    if target.status.wards and location in WARDED and joss_left(target) and not out_of_fight(target, rules):
        location = order[order.index(location) + 1]
        spend_joss(play, target_id, 1)
    return location


@lru_cache(8192)
def through_armour(
    rolled: int, armour: int, location: str, harm: str, rules: Rulebook
) -> tuple[Blow, tuple[Modifier, ...]]:
    """Apply armour and the location's multiplier in the house's order. Return the blow and its terms."""
    if rolled <= 0:
        return Blow(0, location, harm), ()
    times = rules.number("multiplier", location)
    label, absorbed = f"{LOCATIONS[location]}, ×{times}", f"armour against {HARMS.get(harm, '')}"
    if rules.option("order") == "armour":
        force, left = rolled, max(0, rolled - armour)
        terms = modifiers((absorbed, left - rolled), (label, left * (times - 1)))
    else:
        force = rolled * times
        terms = modifiers((label, force - rolled), (absorbed, -min(armour, force)))
    return Blow(rolled + total(terms), location, harm, force), terms


def absorb(play: Play, target_id: str, rolled: int, location: str, harm: str) -> Blow:
    """Put rolled damage through the target's armour, and show the sum."""
    armour = protection(worn(play[target_id], play.rules), location, harm)
    blow, terms = through_armour(rolled, armour, location, harm, play.rules)
    force = Modifier("blow", max(rolled, 0))
    play.show("damage taken", target_id, (), force, *terms, note=LOCATIONS[location], outward=True)
    return blow


def strike(play: Play, actor_id: str, target_id: str, move: Move, *, special: bool, aim: bool) -> Blow:
    """Roll a hit's location and damage. A Special Success does the most that its dice can."""
    assert move.dice
    location = roll_location(play, actor_id, target_id, aim=aim)
    added = (*move.plus, *terms_for(play[actor_id], play.rules, "damage"))
    target, plus, last = play[target_id], total(added), move.dice.count - 1
    harm = "" if move.technique.sacrifice else move.harm
    armour = protection(worn(target, play.rules), location, harm)

    outcomes: dict[int, str] = {}

    def outcome(rolled: int) -> str:
        if rolled not in outcomes:
            blow = through_armour(rolled + plus, armour, location, harm, play.rules)[0]
            outcomes[rolled] = band_of(target, blow.damage)
        return outcomes[rolled]

    def fold(so_far: int, index: int, value: int) -> Hashable:
        return outcome(so_far + value) if index == last else so_far + value

    if special:
        most = Modifier(f"the most on {move.dice}", move.dice.count * move.dice.sides)
        rolled = play.show("damage", actor_id, (), most, *added)
    else:
        faces = play.roll_all(move.dice.dice("damage", actor_id), Tally(0, fold))
        rolled = play.show("damage", actor_id, faces, *added)
    return absorb(play, target_id, rolled, location, harm)


def clamp_to_band(blow: Blow, target: Figure, band: str) -> Blow:
    """Return the nearest blow that gives the outcome, for when the referee has overruled the dice."""
    least, most = damage_bands(target)[band]
    return replace(blow, damage=min(max(blow.damage, least), most))


def suffer(play: Play, target_id: str, blow: Blow) -> None:
    """Apply a blow to the target and its armour. One who was spared is at risk again."""
    if blow.harm:
        wear_down(play, target_id, blow.location, blow.harm, blow.force)
    if blow.damage:
        status = play[target_id].status
        fate = "dead" if status.fate == "dead" else "alive"
        play.set_status(target_id, damage=status.damage + blow.damage, fate=fate, mending=UNMENDED)
        CLOCK.note_hurt(play, target_id)


def calls_for_stun(blow: Blow, rules: Rulebook) -> bool:
    """Return whether the blow calls for a stun roll by striking an Ultra-Vital location."""
    return blow.location == "ultra" and blow.damage > 0 and rules.option("ultra_stun") == "stun"
