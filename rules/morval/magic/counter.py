"""Counter Spell, against the cost and margin of the spell that it is to undo."""

from collections.abc import Iterator
from math import ceil, dist

from rules.board.geometry import Point, towards
from rules.engine.explain import Modifier, Verdict
from rules.engine.needs import Aim, Reach
from rules.engine.secrecy import UNKNOWN_CAUSE, countable
from rules.morval.magic.active_spells import ActiveSpell, active_spells, end_spell
from rules.morval.magic.attempt import Attempt
from rules.morval.magic.command import CastCommand
from rules.morval.magic.last_spell import last_spells, seen_to_be_struck, take_back
from rules.morval.magic.outcome import tell_failure
from rules.morval.state.effect import Area
from rules.morval.state.status import LastSpell
from rules.morval.terms import Scene, d6, d10
from rules.refusal import Refusal

JUST_CAST = "just_cast"
COUNTERED = Verdict("countered", "the spell is countered", success=True)
STANDS = Verdict("stands", "the spell stands")


def counter(attempt: Attempt) -> None:
    """Throw to counter a spell and, on a success, end it and take back what it did in this move."""
    play, command, caster = attempt.play, attempt.command, attempt.caster
    active, last = _spell_to_counter(play.scene, command)
    if known := active or last:
        mpu, margin = known.casting.mpu, known.casting.margin
        against = [known.casting.caster]
        if active and active.spell.resisted:
            against += active.bearers
        if known.unexplained:  # or the sum would show to whoever reads the caster's card, and so point to the caster
            against.append(UNKNOWN_CAUSE)
    else:
        mpu, margin, against = command.their_mpu or 0, command.their_margin or 0, []
        if command.their_margin is None:
            margin = play.throw(d6("unknown margin", caster.id))
    needs = play.show("to counter", caster.id, (), *_total_needed(attempt, mpu, margin), against=against)
    die = d10(f"casting {attempt.name}", caster.id)
    total = play.throw(die, Modifier("MPU put in", command.amount), *attempt.modifiers(), needs=needs, against=against)
    if play.settle(COUNTERED if total >= needs else STANDS, lambda: (COUNTERED, STANDS)) == STANDS:
        tell_failure(attempt)
        return
    if known is None:
        attempt.tell("{who} counters the spell just cast, with {spell}")
        play.say("The referee takes back what the spell that {who} countered did", who=caster)
        return
    cause = UNKNOWN_CAUSE if known.unexplained else known.casting.caster
    if cause not in (UNKNOWN_CAUSE, *play.scene.figures):
        cause = ""
    spell = attempt.rules.spells.get(known.casting.spell)
    name = spell.name if spell else "a spell"
    play.tell("{who} counters {other}", who=caster, other=name, caused_by=cause, outward="{who} counters a spell")
    if active:
        end_spell(play, active)
    if last:
        take_back(play, last)


def aims_of_counter(scene: Scene, command: CastCommand) -> Iterator[Aim]:
    """Yield what must be in range: the spell's caster or else its effect. Only what is in view counts."""
    active, last = _spell_to_counter(scene, command)
    if (known := active or last) is None:
        return
    actor, reach = scene[command.actor], Reach(command.chosen_spell(scene).inches)
    ids = list(active.bearers) if active else []
    if last:
        ids += [each.id for each in seen_to_be_struck(scene, last)]
    if not known.unexplained:
        ids.append(known.casting.caster)
    figures = countable(scene[each] for each in ids if each in scene.figures)
    aims = [Aim("undo", reach, figure=each.id) for each in figures]
    if last:
        aims += [Aim("undo", reach, feature=obstacle.id) for obstacle in last.obstacles]
    if active and active.area and active.area.obstacle:
        aims.append(Aim("undo", reach, feature=active.area.obstacle))
    elif active and active.area and active.area.at and actor.at:
        aims.append(Aim("undo", reach, point=_nearest_part(active.area, actor.at)))
    within = [each for each in aims if not command.gate.measure(scene, actor, each)]
    yield from (within or aims)[:1]


def _nearest_part(cloud: Area, place: Point) -> Point:
    assert cloud.at
    return towards(cloud.at, place, min(cloud.across / 2, dist(cloud.at, place)))


def _spell_to_counter(scene: Scene, command: CastCommand) -> tuple[ActiveSpell | None, LastSpell | None]:
    """Return what is still at work of the spell to be countered, and all that it did if it was cast in this move."""
    if command.undo == JUST_CAST:
        if command.their_mpu is None:
            raise Refusal("Say how many MPU the spell cost.", "their_mpu")
        return None, None
    just_cast = last_spells(scene)
    for active in active_spells(scene):
        if active.key == command.undo:
            return active, next((each for each in just_cast.values() if is_same_casting(active, each)), None)
    if command.undo in just_cast:
        return None, just_cast[command.undo]
    raise Refusal("That spell is no longer at work." if command.undo else "Choose a spell to counter.", "undo")


def is_same_casting(active: ActiveSpell, last: LastSpell) -> bool:
    """Whether the two come from the same casting."""
    return (active.casting.caster, active.casting.serial) == (last.casting.caster, last.casting.serial)


def _total_needed(attempt: Attempt, mpu: int, margin: int) -> list[Modifier]:
    """Return the parts of the total that a counter must reach.

    A whole number reaches the unrounded target exactly when it reaches the target rounded up.
    """
    per_cent = attempt.rules.number("casting", "counter")
    of, base = ("both", mpu + margin) if attempt.rules.option("counter_target") == "sum" else ("the MPU", mpu)
    added = Modifier(f"{per_cent}% of {of}, rounded up", ceil(base * per_cent / 100))
    return [Modifier("its MPU", mpu), Modifier("its margin", margin), added]
