"""What a figure could do about each foe now: plan its CT against it or, when its turn has come, attack it."""

from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from rules.engine.explain import capital
from rules.engine.resolve import check
from rules.interface.deeds import Deed
from rules.interface.walker import Walker
from rules.mythus.fight.acting import Act
from rules.mythus.fight.distance import out_of_reach, step_up
from rules.mythus.fight.planning import Plan, describe_plan
from rules.mythus.fight.suggesting import likely_plan, suggestions
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.allowed import why_not_move
from rules.mythus.turn.moves import Move, moves
from rules.refusal import Refusal


def deeds(walker: Walker, foes: Sequence[Figure]) -> Iterator[Deed]:
    """Yield a deed on each foe with the figure's likeliest move, and another if it has something to throw at it."""
    scene, figure = walker.scene, walker.figure
    walker.survey(foes)
    known = moves(figure, scene.rules)
    missile = max((move for move in known.values() if move.ranges), key=lambda move: move.worth, default=None)
    for foe in foes:
        plan = _likeliest(scene, figure, known, foe)
        if not plan:
            reason = Act.why_not(scene, figure) or f"{figure.name} has no attack left in this CT."
            yield Deed(key=Act.key, words=f"Attack {foe.name}", target=foe.id, why_not=reason)
            continue
        yield _deed(walker, foe, plan)
        is_far = bool(out_of_reach(scene, figure, plan[0], foe.id))
        if missile and is_far and not plan[0].ranges and not why_not_move(scene, figure, missile, foe.id):
            yield _deed(walker, foe, [missile])


def _likeliest(scene: Scene, figure: Figure, known: dict[str, Move], foe: Figure) -> list[Move]:
    """Return the plan to declare or, once initiative is thrown, the one move to make next."""
    if figure.stance.start is None:
        return likely_plan(scene, figure, foe.id)
    planned = known.get(figure.stance.plan[0].move) if figure.stance.plan else None
    if planned and not why_not_move(scene, figure, planned, foe.id):
        return [planned]
    return suggestions(scene, figure, foe.id, 1)


def _deed(walker: Walker, foe: Figure, plan: list[Move]) -> Deed:
    scene, figure, move = walker.scene, walker.figure, plan[0]
    act = Act(actor=figure.id, using=move.key, target=foe.id)
    if figure.stance.start is None:
        words = f"plan {describe_plan(plan)} against {foe.name}"
        command: Act | Plan = Plan.of(figure.id, foe.id, [each.key for each in plan], habit=False)
    else:
        words, command = f"attack {foe.name} with {move.name}", act
    key, hoped = "shoot" if move.ranges else "fight", "hurts" if move.dice else "works"
    deed = Deed(key=key, words=capital(words), target=foe.id, command=command, attack=act, hoped=hoped)
    if far := out_of_reach(scene, figure, move, foe.id):
        step, why_not = step_up(walker, foe, move)
        if step is None:
            return replace(deed, why_not=why_not or f"{foe.name} is {far}.")
        deed, scene = replace(deed, words=f"Close in and {words}", step=step), step.foreseen(scene)
    try:
        check(command, scene)
        summary = act.summary(scene)
    except Refusal as refusal:
        return replace(deed, why_not=refusal.message)
    is_apart = not (foe.stance.held or foe.stance.sticking or figure.stance.held or figure.stance.sticking)
    stance = replace(foe.stance, start=None if foe.stance.start is None else 0, moved=0, foe="")
    alike = msgspec.msgpack.encode((move.key, foe.card, foe.status, foe.kit, stance)) if is_apart else None
    return replace(deed, circumstances=(summary,), scene=scene, alike=alike)
