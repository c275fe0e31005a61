"""What the board shows for a selected figure: how far it can go, and its deeds. A page's stream keeps it fresh."""

from typing import Any
from uuid import UUID

import shapely
from msgspec import msgpack

from campaigns.caching import Cache
from campaigns.models import Member
from encounters.board.drawing import path_of, svg_point
from encounters.board.knowing import known_scene, own_figure, walker_for
from encounters.state.places import party_figures
from encounters.state.table import Table
from encounters.table.deed_showing import show_deeds
from encounters.table.panel.asking import select_actors
from encounters.table.panel.parsing import PanelRequest
from encounters.table.showing import table_for
from rules.engine.scene import AnyFigure


def show_options(viewer: Member, table: Table, figure_id: str, *, gait: str = "", door: str = "") -> dict[str, Any]:
    """Return a figure's reach and its deeds on the foes in view, or only its deeds on one door or other thing."""
    figure = own_figure(viewer, table, figure_id)
    assert figure.at
    return {
        "figure": figure.id,
        "start": svg_point(figure.at),
        "move": table.encounter.move,
        "may_type": viewer.may_type_dice,
        "outlines": [] if door else _outlines(viewer, table, figure, gait),
        "deeds": show_deeds(viewer, table, figure.id, door),
    }


def _outlines(viewer: Member, table: Table, figure: AnyFigure, gait: str) -> list[dict[str, str]]:
    """Outline the ground that a figure can still get to in this move, at the gait asked for and at a run."""
    if not table.in_play or (table.at_ease and figure in party_figures(table)):
        return []
    outlines = []
    for budget, area in walker_for(viewer, table, known_scene(viewer, table), figure.id).reach(gait):
        rings = (shapely.get_coordinates(ring)[:-1].tolist() for ring in shapely.get_rings(shapely.get_parts(area)))
        outlines.append({"key": budget.key, "label": budget.label, "d": path_of(rings, closed=True)})
    return outlines


def streamed_options(encounter_id: UUID, viewer: Member, cache: Cache, remembered: bytes) -> dict[str, Any]:
    """Return the options, at the usual gait, of the figure that a page's panel shows, or nothing if it has none."""
    table = table_for(viewer, encounter_id, cache)
    asked, _ = msgpack.decode(remembered, type=tuple[PanelRequest, str])
    actors = select_actors(viewer, table, asked.actors)
    if len(actors) != 1 or actors[0] not in table.controlled_by(viewer):
        return {}
    if not (table.board.laid and table.scene[actors[0]].at):
        return {}
    return show_options(viewer, table, actors[0], gait=next(iter(table.ruleset.board.gaits), ""))
