"""The next thing to happen in a fight."""

from collections.abc import Iterator

from rules.engine.actions import Choice, Due
from rules.engine.explain import count
from rules.mythus.fight.acting import Act, Break
from rules.mythus.fight.distance import close_in, is_refused_for_reach, left_off_the_board, out_of_reach
from rules.mythus.fight.planning import Forgo, Initiative, Plan, describe_plan, waiting_on_referee
from rules.mythus.fight.suggesting import likely_foe, likely_plan, suggestions
from rules.mythus.figure.condition import pace
from rules.mythus.state.status import Figure, Scene
from rules.mythus.turn.allowed import aimed_at, why_not_move
from rules.mythus.turn.moves import Move, moves
from rules.mythus.turn.timeline import Beat, awaiting_initiative, first_action, segment_name


def fight_dues(scene: Scene) -> Iterator[Due]:
    """Yield any break to decide, and then the missing plans or, once all are in, the next action."""
    for victim in scene.figures.values():
        if (held := victim.stance.held) and held.at_mercy:
            text = f"{scene[held.by].name}'s {held.name} can maim {victim.name}"
            choices = (Choice("Break", Break(actor=held.by)), Choice("Spare", Break(actor=held.by, spare=True)))
            yield Due(
                f"break-{victim.id}",
                text,
                (held.by, victim.id),
                choices,
                (held.by,),
                routine=False,
                order=15,
                default=1,
            )
    waiting = awaiting_initiative(scene)
    yield from (_plan_due(scene, figure) for figure in waiting if figure.played)
    if own := waiting_on_referee(scene):
        text = f"Initiative for {own[0].name if len(own) == 1 else count(len(own), 'figure')}"
        key = "initiative:unseen" if own[0].hidden else "initiative"
        yield Due(key, text, tuple(each.id for each in own), (Choice("Throw", Initiative()),), order=20)
    if waiting:
        return
    # Those in sight never wait for a hidden figure's turn, since the wait would betray it.
    if first := first_action(scene.figures.values(), scene.rules):
        yield _action_due(scene, first)
        in_sight = (each for each in scene.figures.values() if not each.hidden)
        if scene[first.who].hidden and (seen := first_action(in_sight, scene.rules)):
            yield _action_due(scene, seen)


def _plan_due(scene: Scene, figure: Figure) -> Due:
    """Ask a player for a plan, offering the likeliest."""
    target = likely_foe(scene, figure)
    choices = [Choice("Only defend", Plan(actor=figure.id))]
    if plan := likely_plan(scene, figure, target):
        command = Plan.of(figure.id, target, [move.key for move in plan], habit=False)
        choices.insert(0, Choice(f"{describe_plan(plan)} against {scene[target].name}", command))
    text = f"{figure.name} plans CT {scene.move}"
    return Due(
        f"plan-{figure.id}",
        text,
        (figure.id, target),
        tuple(choices),
        (figure.id,),
        routine=False,
        order=25,
        default=-1,
    )


def _action_due(scene: Scene, beat: Beat) -> Due:
    """Offer what was planned or, where that has become impossible, the best that can be done instead."""
    assert beat.step
    figure = scene[beat.who]
    known, target = moves(figure, scene.rules), likely_foe(scene, figure, beat.step.target)
    planned = known.get(beat.step.move)
    if planned and planned.kind == "pick_up" and is_refused_for_reach(scene, figure, planned, target):
        planned = None
    offered = _moves_to_offer(scene, figure, planned, target)
    hold_back, key = Choice("Hold back", Forgo(actor=figure.id)), f"{figure.id}-{len(figure.stance.done)}"
    foe_id = aimed_at(figure, offered[0], target) if offered else ""
    text, about = f"{segment_name(beat.segment)}: {figure.name}", [figure.id]
    if foe_id:
        text += f" against {scene[foe_id].name}"
        about.append(foe_id)
    possible = [move for move in offered if not is_refused_for_reach(scene, figure, move, target)]
    choices = [Choice(move.name, Act(actor=figure.id, using=move.key, target=target)) for move in possible]
    # A player whose plan has gone wrong chooses afresh.
    routine = not figure.played or offered == [planned] or not offered
    if foe_id and (far := out_of_reach(scene, figure, offered[0], target)):
        stride = close_in(scene, figure, scene[foe_id], offered[0])
        refused = offered[0] not in possible
        if stride:
            choices.insert(0, Choice("Close in", stride))
        # Nobody moves a player's figure unasked, or opens a door for any.
        spent = figure.stance.moved >= pace(figure, scene.rules)
        routine = not figure.played and (stride is not None or (spent and refused))
        text, key = f"{text}, {far}", f"{key}-far-{figure.stance.moved}"
    if foe_id and (absent := left_off_the_board(figure, scene[foe_id])):
        text, routine = f"{text}, but {absent.name} is not on the board", False
    return Due(
        f"act-{key}",
        text,
        tuple(about),
        (*choices, hold_back),
        (figure.id,),
        routine,
        order=50,
        in_turn=True,
        default=-1,
    )


def _moves_to_offer(scene: Scene, figure: Figure, planned: Move | None, target_id: str) -> list[Move]:
    """Return the planned move alone, or the best in its place. A hold whose Grab has failed suggests another Grab."""
    if planned and not why_not_move(scene, figure, planned, target_id):
        return [planned]
    known = moves(figure, scene.rules)
    best, grab = suggestions(scene, figure, target_id), known.get("grab")
    if planned and planned.kind == "hold" and grab and not why_not_move(scene, figure, grab, target_id):
        return [grab, *(move for move in best[:-1] if move.kind != "grab")]
    return best
