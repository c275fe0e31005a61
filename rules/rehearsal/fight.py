"""A whole fight: every figure is played by the tactics, move after move, until one camp is left."""

from collections.abc import Collection, Iterable, Sequence
from math import dist, inf

from msgspec import Struct

from rules.engine.scene import AnyFigure, AnyScene
from rules.rehearsal.guiding import FindSecretDoors, towards_foes
from rules.rehearsal.stage import Stage
from rules.tactics.senses import has_left

PATIENCE = 25  # moves for which a party that sees no foe goes on looking, while it comes no nearer to one


class FightEnding(Struct, frozen=True):
    """How a rehearsed fight ended."""

    standing: frozenset[str]  # the sides that hold the field or, if it is undecided, are still in the fight
    length: int
    decided: bool = True


def is_contested(scene: AnyScene, sides: Collection[str]) -> bool:
    """Return whether any two of these sides are enemies."""
    return len(sides) > 1 and any(scene.are_foes(one, other) for one in sides for other in sides)


def in_the_fight(stage: Stage) -> list[AnyFigure]:
    """Return the figures that are neither down, routed nor gone."""
    scene, can_fight = stage.scene, stage.ruleset.tactics.can_fight
    return stage.history.recall(
        scene,
        "in the fight",
        lambda: [each for each in scene.figures.values() if not has_left(each) and can_fight(scene, each)],
    )


def by_lot(stage: Stage) -> list[str]:
    """Return everyone's ids, side by side. The rules leave open which side goes first in a tie, so a lot decides."""
    sides = list(stage.scene.sides)
    stage.random.shuffle(sides)
    return [each.id for side in sides for each in stage.scene.members(side)]


def fight(stage: Stage, seekers: Sequence[str]) -> FightEnding:
    """Play a fight to its end. Whenever they see no foe, the `seekers` go and look for one."""
    order, side = by_lot(stage), stage.scene[next(iter(stage.party))].side
    length, fruitless, nearest = 0, 0, inf
    while True:
        was_quiet = is_quiet(stage)
        if was_quiet:
            _seek(stage, seekers)
        began, busy = stage.scene, stage.play_move(order)
        standing = frozenset([each.side for each in in_the_fight(stage)])
        if not is_contested(began, standing):
            return FightEnding(standing, length + 1)
        ours = frozenset(each for each in standing if began.are_friendly(side, each))
        if not (ours or busy):  # those who have beaten the party leave one another alone
            return FightEnding(standing, length)
        if not (was_quiet and is_quiet(stage)):  # moves spent in looking are no part of a fight's length
            length, fruitless, nearest = length + 1, 0, inf
            if length >= stage.ruleset.tactics.max_turns:
                return FightEnding(standing, length, decided=False)
            stage.end_move()
            continue
        stage.end_move()
        gap = _gap_to_foes(stage, side)
        fruitless, nearest = (0, gap) if gap < nearest - 1 else (fruitless + 1, nearest)
        is_stuck = busy.isdisjoint(stage.party) and is_unchanged(began, stage.scene, began.figures)
        if (is_stuck or fruitless >= PATIENCE) and seekers and (doors := _secret_doors(stage)):
            stage.do(FindSecretDoors(doors=doors))
            fruitless = 0
        elif fruitless >= PATIENCE or (is_stuck and not busy):  # the foes that are left are out of reach
            return FightEnding(ours, length) if length else FightEnding(standing, length, decided=False)


def _gap_to_foes(stage: Stage, side: str) -> float:
    """Return the inches from the party to its nearest foe, as the crow flies."""
    standing = in_the_fight(stage)
    ours = [each.at for each in standing if each.at and each.id in stage.party]
    theirs = [each.at for each in standing if each.at and stage.scene.are_foes(side, each.side)]
    return min((dist(one, other) for one in ours for other in theirs), default=inf)


def is_quiet(stage: Stage) -> bool:
    """Return whether the party is under orders, is still on its feet, and is hunting nobody."""
    ours = [each for each in in_the_fight(stage) if each.id in stage.party]
    return bool(ours) and all(each.brief.duty and each.mind.awareness != "hunting" for each in ours)


def _seek(stage: Stage, seekers: Sequence[str]) -> None:
    scene, standing = stage.scene, in_the_fight(stage)
    if able := [each.id for each in standing if each.id in seekers]:
        foes = (each for each in standing if scene.are_foes(scene[able[0]].side, each.side))
        if command := towards_foes(scene, able, foes):
            stage.do(command)


def is_unchanged(before: AnyScene, after: AnyScene, figure_ids: Iterable[str]) -> bool:
    """Return whether a move has done nothing for some figures: none of them rests, calms down or searches about."""
    pairs = ((before[each], after[each]) for each in figure_ids)
    return all(was.status == now.status and was.mind == now.mind and not now.mind.lead for was, now in pairs)


def _secret_doors(stage: Stage) -> tuple[str, ...]:
    board, kinds = stage.scene.board, stage.ruleset.board.kinds_by_key(stage.scene.rules)
    return tuple(each.id for each in board.lines if each.hidden and kinds[each.kind].opens) if board else ()
