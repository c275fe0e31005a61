"""The bookkeeping at the end of a move."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from rules.engine.explain import Modifier
from rules.morval.chapters import CHAPTERS
from rules.morval.figure.condition import condition_as_felt
from rules.morval.figure.effects import CLOCK
from rules.morval.figure.engagement import disengage_the_fallen
from rules.morval.figure.fatigue import exertion_cost, fatigue_words, tire, tire_mount
from rules.morval.figure.harm import suffer_strike
from rules.morval.figure.mount import set_mount
from rules.morval.magic.active_spells import say_of_area
from rules.morval.magic.repertoire import mpu_left
from rules.morval.measuring.distances import in_contact
from rules.morval.state.effect import Area, Effect
from rules.morval.terms import ROUNDS_A_MOVE, Figure, Play, Scene


def end_move(play: Play, *, hours_pass: bool = False) -> None:
    """Run every chapter's upkeep, settle fatigue, MPU and costs, run effects down, and begin the next move."""
    for chapter in CHAPTERS:
        for upkeep in chapter.upkeep:
            upkeep(play)
    disengage_the_fallen(play)
    for figure in list(play.scene.figures.values()):
        if figure.id in play.spared:
            _clear_the_move(play, figure)
            continue
        if figure.status.harm != "dead":
            charged = CLOCK.charged(figure, play.rules, hours_pass=hours_pass) if figure.status.effects else ()
            _tire_or_rest(play, figure, charged)
            _regain_mpu(play, figure)
            for effect in charged:
                _pay(play, figure.id, effect)
        CLOCK.end_move(play, figure.id)
        if figure.stance.recent_foes:
            _forget_old_foes(play, figure)
        _clear_the_move(play, figure)
    disengage_the_fallen(play)
    run_down_areas(play, "rounds", ROUNDS_A_MOVE)
    run_down_areas(play, "moves", 1)
    play.advance(moves=1)


def _pay(play: Play, figure_id: str, effect: Effect) -> None:
    """Take what a condition costs in one move."""
    condition, figure = play.rules.conditions[effect.condition], play[figure_id]
    if figure.status.harm == "dead":
        return
    if condition.fatigue_cost:
        tire(play, figure_id, condition.fatigue_cost)
    if condition.mpu_cost:
        spent = figure.status.mpu_spent + condition.mpu_cost
        play.set_status(figure_id, mpu_spent=min(max(spent, 0), figure.card.mpu_max))
    if condition.strike_cost is not None:
        label = condition_as_felt(figure, play.rules, effect.condition).label
        suffer_strike(play, play[figure_id], Modifier(label, condition.strike_cost))


def _tire_or_rest(play: Play, figure: Figure, charged: Sequence[Effect]) -> None:
    """Charge a strenuous move, or give a point back for an idle one, to the figure and to its mount.

    There is no rest while a condition drains fatigue, or the two would cancel out.
    """
    stance = figure.stance
    is_drained = bool(charged) and any(play.rules.conditions[each.condition].fatigue_cost > 0 for each in charged)
    if stance.exerted:
        tire(play, figure.id, exertion_cost(play.rules))
    elif figure.status.fatigue and not (is_drained or stance.acted or stance.moved or stance.rounds or stance.foes):
        tire(play, figure.id, -play.rules.number("time", "rest"))
    if stance.mount.ran:
        tire_mount(play, figure.id, exertion_cost(play.rules))
        set_mount(play, figure.id, ran=False)
    elif figure.status.mount_fatigue and not (figure.status.mounted and (stance.moved or stance.foes)):
        tire_mount(play, figure.id, -play.rules.number("time", "rest"))


def _regain_mpu(play: Play, figure: Figure) -> None:
    if spent := figure.status.mpu_spent:
        play.set_status(figure.id, mpu_spent=max(min(spent, figure.card.mpu_max) - figure.card.mpu_per_move, 0))


def _forget_old_foes(play: Play, figure: Figure) -> None:
    """Forget all past foes but those in contact in this move. One still touching counts for the next too."""
    scene, kept = play.scene, []
    for foe, move in figure.stance.recent_foes:
        if foe in scene.figures and in_contact(scene, figure, scene[foe]):
            kept.append((foe, scene.move + 1))
        elif move >= scene.move:
            kept.append((foe, move))
    if tuple(kept) != figure.stance.recent_foes:
        play.set_stance(figure.id, recent_foes=tuple(kept))


def _clear_the_move(play: Play, figure: Figure) -> None:
    """Clear the part of a stance that lasts only for one move."""
    stance = figure.stance
    if stance.rounds or stance.acted or stance.moved or stance.exerted or stance.move_marks or stance.last_spell:
        play.set_stance(
            figure.id,
            rounds=0,
            acted="",
            moved=False,
            exerted=False,
            covered=(),
            straight_run=None,
            move_marks=(),
            last_spell=None,
        )


def run_down_areas(play: Play, clock: Literal["rounds", "moves", "hours"], by: int) -> None:
    """Take time off the spells that lie on the ground, and end those that run out."""
    areas = play.scene.ground.areas
    if not any(area.clock == clock for area in areas):
        return
    kept: list[Area] = []
    for area in areas:
        if area.clock != clock:
            kept.append(area)
        elif area.left > by:
            kept.append(replace(area, left=area.left - by))
        else:
            say_of_area(play, area, "has run its course", "clears")
    play.set_ground(areas=tuple(kept))


def mpu_words(figure: Figure) -> str:
    return f"{mpu_left(figure)} of {figure.card.mpu_max} MPU"


def say_numbers(play: Play, before: Scene) -> None:
    """Say one private line for each figure whose fatigue or MPU differ from what they were."""
    for figure_id in play.touched:
        figure, was = play[figure_id], before[figure_id].status
        numbers = [fatigue_words(figure)] if figure.status.fatigue != was.fatigue else []
        if figure.status.mpu_spent != was.mpu_spent:
            numbers.append(mpu_words(figure))
        if numbers:
            play.say("{who}: {numbers}", who=figure, numbers=", ".join(numbers), gives_away=[figure_id])


def snapshot(play: Play) -> Scene:
    """Return a copy of the scene as it stands, since the play's own goes on changing."""
    return replace(play.scene, figures=play.scene.figures.copy())
