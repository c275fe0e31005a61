"""What the referee's board shows of each figure's orders and awareness."""

from msgspec import Struct

from campaigns.web.fragments import Region
from encounters.board.drawing import path_of, svg_number, svg_point
from encounters.play.roster import show_orders
from encounters.state.table import Table
from rules.board.geometry import Point
from rules.engine.scene import AnyFigure

SIGNS = {"alerted": "?", "hunting": "!"}


class Mark(Struct, frozen=True):
    """The tag on one token."""

    at: str
    radius: str
    duty: str  # blank for a squad's follower that has its leader's
    awareness: str
    sign: str


def order_marks(table: Table) -> Region:
    """Return the region with a tag for each figure, the patrols' paths, and a line from each figure to its post."""
    scene, gate = table.scene, table.ruleset.play.gate
    figures = [each for each in scene.figures.values() if each.at and not gate.is_visibly_out(each, scene.rules)]
    leaders = {(each.side, each.brief.squad): each.brief.duty for each in figures if each.brief.leads}
    marks, paths, ties = [], [], []
    posts: list[Point] = []
    for figure in figures:
        assert figure.at
        brief, awareness = figure.brief, show_orders(table, figure.id).awareness
        follows = not brief.leads and leaders.get((figure.side, brief.squad)) == brief.duty
        if brief.duty or awareness in SIGNS:
            radius = svg_number(table.ruleset.board.radius(figure))
            duty = "" if follows else brief.duty
            marks.append(Mark(svg_point(figure.at), radius, duty, awareness, SIGNS.get(awareness, "")))
        if brief.duty == "patrol":
            paths.append(path_of([brief.places], closed=len(brief.places) > 2))
            posts.extend(brief.places)
        elif not follows and (goal := _goal(table, figure)) and goal != figure.at:
            ties.append((figure.at, goal))
            if not brief.whom:
                posts.append(goal)
    context = {
        "marks": marks,
        "paths": sorted(set(paths)),
        "ties": path_of(ties),
        "posts": sorted(set(map(svg_point, posts))),
    }
    return Region("encounters/board/order_marks.html", context)


def _goal(table: Table, figure: AnyFigure) -> Point | None:
    """Return where a figure's orders would have it be."""
    if ward := table.scene.figures.get(figure.brief.whom):
        return ward.at
    if figure.brief.places:
        return figure.brief.places[-1]
    return figure.mind.post if figure.brief.duty in ("guard", "sleep", "ambush") else None
