"""The questions that planning and acting share."""

from collections.abc import Iterator, Sequence

from rules.engine.fields import Field, Option, Pick, figure_options
from rules.mythus.fight.suggesting import likely_foe
from rules.mythus.figure.condition import out_of_fight, victim_of
from rules.mythus.rulebook import total
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.allowed import why_not_move
from rules.mythus.turn.moves import FREEING, Move
from rules.refusal import Refusal

OCCASIONAL = (*FREEING, "hold", "sticky", "block", "break_away", "pick_up")  # listed only once they are in question
NUMBERS_HELP = "BAC is the chance in 100, before armour and the like make it FAC. SF is the segments that it takes."


def describe_move(move: Move) -> str:
    """Describe a move's numbers, as in "BAC 52, SF 1, 2D6"."""
    parts = [f"BAC {total(move.bac)}"] if move.bac else []
    parts.append(f"SF {move.step.sf}")
    if move.damage:
        parts.append(str(move.damage))
    if move.stun:
        parts.append("stuns")
    if move.kind == "grab":
        parts.append("leads to holds")
    return ", ".join(parts)


def target_field(scene: Scene, actor: Figure) -> Iterator[Field]:
    """Ask whom the move is against, listing foes who can still fight first."""
    others = [figure for figure in scene.figures.values() if figure.id != actor.id and figure.status.fate != "dead"]
    others.sort(key=lambda each: (bool(out_of_fight(each, scene.rules)), not scene.are_foes(actor.side, each.side)))
    foe = likely_foe(scene, actor, actor.stance.plan[0].target if actor.stance.plan else "")
    needed = any(not other.hidden for other in others)
    yield Pick("target", "Against", foe or (None if needed else ""), required=needed, options=figure_options(others))


def move_options(
    scene: Scene, actor: Figure, known: dict[str, Move], target_id: str, earlier: Sequence[Move] = ()
) -> tuple[Option, ...]:
    """Return the moves as options, with the possible ones first. `earlier` are those planned before."""
    victim = victim_of(scene, actor.id)
    found = []
    for move in known.values():
        reason = why_not_move(scene, actor, move, target_id, earlier)
        is_in_question = (move.kind in FREEING and actor.stance.held) or (
            move.kind == "hold" and victim and victim.id == target_id
        )
        if not reason or move.kind not in OCCASIONAL or is_in_question:
            found.append(Option(move.key, move.name, reason, hint=describe_move(move)))
    return tuple(sorted(found, key=lambda option: bool(option.why_not)))


def checked_move(
    scene: Scene,
    actor: Figure,
    known: dict[str, Move],
    key: str,
    target_id: str,
    field: str,
    earlier: Sequence[Move] = (),
) -> Move:
    """Return the move with this key, or refuse it, blaming `field`."""
    if key not in known:
        raise Refusal(f"{actor.name} has no such weapon or technique to hand.", field)
    if reason := why_not_move(scene, actor, known[key], target_id, earlier):
        raise Refusal(f"{known[key].name}: {reason}", field)
    return known[key]
