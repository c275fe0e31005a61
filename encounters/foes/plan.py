"""The plan of a move as the referee is shown it: for each figure, its reasons in words and its arrows."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import dist

from msgspec import Struct

from campaigns.models import Member
from encounters.board.drawing import path_of, svg_point
from encounters.foes.knowing import known_to_player_of
from encounters.foes.lineup import PLAYED, Part, lineup_of
from encounters.play.roster import show_orders
from encounters.state.table import Table
from rules.board.geometry import Point, towards
from rules.engine.scene import AnyFigure
from rules.interface.autopilot import Decision
from rules.interface.step import Step

MAX_TARGETS = 12  # that a figure's list offers. Any other is picked on the board


class ShownPart(Struct, frozen=True):
    """One figure's part in the plan."""

    id: str
    name: str
    reasons: str
    orders: str  # that it is played by, if it is a player's
    chosen: str  # the value of the chosen option
    options: list[tuple[str, str]]
    is_idle: bool  # it does nothing, as it was told to
    is_stuck: bool
    way: str  # SVG paths
    strikes: str
    end: str  # the point at which its reasons are written
    radius: str


class Arrows(Struct):
    """The way that a figure goes, and a line from where it then stands to whom it last aims at."""

    way: list[Point]
    strike: tuple[Point, Point] | None = None


def show_plan(member: Member, table: Table, parts: Mapping[str, Part]) -> list[ShownPart]:
    """Return the part of each figure that is not out of the fight, in the roster's order."""
    lineup, scene = lineup_of(member, table, parts), table.scene
    knows = partial(known_to_player_of, table, lineup)
    assert table.ruleset.autopilot
    decisions = table.ruleset.autopilot.preview(lineup.briefed(scene), lineup.figures, knows)
    steps: defaultdict[str, list[Decision]] = defaultdict(list)
    for decision in decisions:
        steps[decision.figure].append(decision)
    arrows = _arrows(table, decisions)
    gate = table.ruleset.play.gate
    standing = [each for each in scene.figures.values() if not gate.is_visibly_out(each, scene.rules)]
    foes = {side: [each for each in standing if scene.are_foes(side, each.side)] for side in scene.sides}
    return [
        _show_part(table, each, parts[each.id], steps[each.id], arrows[each.id], foes[each.side])
        for each in standing
        if each.id in parts
    ]


def _show_part(
    table: Table, figure: AnyFigure, part: Part, steps: Sequence[Decision], arrows: Arrows, foes: list[AnyFigure]
) -> ShownPart:
    way, strikes = arrows.way, [arrows.strike] if arrows.strike else []
    reasons = ", then ".join(dict.fromkeys(each.reason for each in steps))
    is_stuck = any(each.cannot_obey for each in steps)
    return ShownPart(
        id=figure.id,
        name=figure.name,
        reasons=reasons or _without_steps(table, part),
        orders=show_orders(table, figure.id).words if figure.played else "",
        chosen=as_value(part),
        options=list(_options(figure, part, foes)),
        is_idle=part == PLAYED
        and bool(steps)
        and not (figure.played or is_stuck or any(each.command for each in steps)),
        is_stuck=is_stuck,
        way=path_of([way]) if len(way) > 1 else "",
        strikes=path_of(strikes),
        end=svg_point(way[-1]) if way else "",
        radius=f"{table.ruleset.board.radius(figure):g}",
    )


def _without_steps(table: Table, part: Part) -> str:
    if part.kind == "out":
        return "is left out"
    return "acts when its turn comes" if table.ruleset.play.by_timeline else "has nothing more to do"


def _arrows(table: Table, decisions: Sequence[Decision]) -> dict[str, Arrows]:
    scene = table.scene
    arrows = {each.id: Arrows([each.at] if each.at else []) for each in scene.figures.values()}
    for decision in decisions:
        own, target = arrows.get(decision.figure), arrows.get(decision.target)
        if own and isinstance(decision.command, Step):
            own.way += [*decision.command.via, decision.command.to]
        if own and target and own.way and target.way and own.way[-1] != target.way[-1]:
            short_of_middle = table.ruleset.board.radius(scene[decision.target]) / 2
            own.strike = own.way[-1], towards(target.way[-1], own.way[-1], short_of_middle)
    return arrows


def _options(figure: AnyFigure, part: Part, foes: list[AnyFigure]) -> Iterator[tuple[str, str]]:
    yield from (("play", "As planned"), ("out", "Leave out"), ("hold", "Hold"))
    here = figure.at or (0, 0)
    for foe in sorted(foes, key=lambda each: (each.id != part.target, dist(each.at or here, here)))[:MAX_TARGETS]:
        yield f"target:{foe.id}", f"Attack {foe.name}"
    if part.place:
        yield as_value(part), "Go to the place picked"
    yield "pick", "Pick on the board…"


def as_value(part: Part) -> str:
    """Write a part as the page sends it back."""
    return f"place:{svg_point(part.place)}" if part.place else f"target:{part.target}" if part.target else part.kind
