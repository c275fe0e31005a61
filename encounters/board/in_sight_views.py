"""The board in words: what one figure sees, nearest first, for those who use the keyboard or cannot see the map."""

from collections.abc import Iterator
from math import atan2, pi
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from msgspec import Struct

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import access_viewer, campaign_view
from encounters.board.services import laid_board
from encounters.board.tokens import tokens_for
from encounters.state.table import Table
from rules.board.geometry import Point, along, inches, towards
from rules.board.state import GOODS, TRAP
from rules.engine.scene import AnyFigure
from rules.interface.sight import sight_of

BEARINGS = ("east", "south-east", "south", "south-west", "west", "north-west", "north", "north-east")
IN_FRONT = 0.2  # inches from a door, where it is looked for, since it hides its own middle


class Sighting(Struct, frozen=True):
    """A figure or a door, as one figure sees it."""

    inches: float
    bearing: str
    name: str
    about: str
    element: str  # the id of what stands for it on the board


@campaign_view("member", "GET")
def in_sight(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """List what one of the viewer's figures sees, of what the viewer may know."""
    viewer = access_viewer(request, member)
    table, figure_id = Table.of(viewer, encounter_id), request.GET.get("figure", "")
    context = {}
    if figure_id:
        if figure_id not in table.controlled_by(viewer):
            raise NotFound
        laid_board(table)
        figure = table.scene[figure_id]
        found = {"Figures": _figures(viewer, table, figure), "Doors": _drawings(viewer, table, figure, "line")}
        if figure.at and (things := list(_drawings(viewer, table, figure, "spot"))):
            found["Things"] = iter(things)
        lists = {title: sorted(each, key=lambda one: one.inches) for title, each in found.items()} if figure.at else {}
        context = {"name": figure.name, "lists": lists}
    return render(request, "encounters/board/in_sight.html", context)


def _sighting(figure: AnyFigure, at: Point, name: str, about: str, element: str) -> Sighting:
    assert figure.at
    turn = atan2(at[1] - figure.at[1], at[0] - figure.at[0]) / (2 * pi)
    return Sighting(inches(figure.at, at), BEARINGS[round(turn * 8) % 8], name, about, element)


def _figures(viewer: Member, table: Table, figure: AnyFigure) -> Iterator[Sighting]:
    seen = sight_of(table.ruleset.board, table.scene).seen_by_any([figure])
    for token in tokens_for(viewer, table, movable=False):
        if token.id != figure.id and token.id in seen and (at := table.scene[token.id].at):
            yield _sighting(figure, at, token.name, token.about, f"token-{token.id}")


def _drawings(viewer: Member, table: Table, figure: AnyFigure, shape: str) -> Iterator[Sighting]:
    """Yield the doors, which are lines, or the chests, heaps and traps, which are spots."""
    assert figure.at
    reader, sight = reader_of(viewer), table.shown_sight
    knowledge, kinds = sight.knowledge_of(reader), table.ruleset.board.kinds_by_key(table.campaign.rules)
    vision = sight_of(table.ruleset.board, table.scene)
    for door in (knowledge.board if knowledge else table.board).features:
        kind = kinds[door.kind]
        if door.shape != shape or not (kind.opens or kind.holds or kind.key == TRAP):
            continue
        middle = along(door.points[0], door.points[-1], 0.5)
        in_front = towards(middle, figure.at, IN_FRONT)
        if vision.sees_point(figure, in_front) and reader.is_among(sight.of_place(in_front)):
            state = "open" if door.open else "shut"
            if table.ruleset.board.is_broken(table.scene, door):
                state = "breached"
            elif kind.key == TRAP:
                state = "harmless" if door.open else "set"
            elif kind.key == GOODS:
                state = "on the ground"
            yield _sighting(figure, middle, door.name or kind.label, state, f"feature-{door.id}")
