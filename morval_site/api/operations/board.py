"""The board: reading it, measuring and making moves, deeds, and an adventure's walks and exits."""

from typing import Any
from uuid import UUID

from msgspec.structs import asdict
from ninja.params.functions import Query

from encounters.adventures import walking
from encounters.board import dragging, moving
from encounters.board.dragging import Drag
from encounters.board.drawing import rings_of
from encounters.board.knowing import own_figure
from encounters.board.lighting import lighting_for
from encounters.board.scenery import Drawing, Grip, clouds_for, drawings_for
from encounters.board.services import laid_board
from encounters.board.tokens import tokens_for
from encounters.play import exits
from encounters.play.offers import not_by_all
from encounters.state.table import Table
from encounters.table.deed_showing import show_deeds
from encounters.table.deeds import DeedRequest, do_deed
from morval_site.api.operations.commands import carry_out, carry_out_with_notices
from morval_site.api.operations.declaring import ENCOUNTER, Operations, Request
from morval_site.api.schemas import board as schemas
from rules.board.geometry import Point

router = Operations(tags=["The board"])

FIGURE: Any = Query(..., description="One of yours that is on the board.")
X: Any = Query(..., description="Inches from the left.", ge=-10_000, le=10_000)
Y: Any = Query(..., description="Inches from the top.", ge=-10_000, le=10_000)
GAIT: Any = Query("", description="One of the board's `gaits`.")
DOOR: Any = Query("", description="A drawing's id, for the deeds on that door or thing instead.")


@router.read(ENCOUNTER + "/board", schemas.Board)
def read_board(request: Request, campaign_id: UUID, encounter_id: UUID) -> Any:
    """Read the board, as far as you know it."""
    viewer = request.member
    table = Table.of(viewer, encounter_id)
    board, lighting = laid_board(table), lighting_for(viewer, table)
    tokens = (each for each in tokens_for(viewer, table, movable=viewer.is_referee or table.in_play) if each.at)
    return {
        "width": board.width,
        "height": board.height,
        "move": table.encounter.move,
        "gaits": table.ruleset.board.gaits,
        "tokens": [asdict(each) | {"at": table.scene[each.id].at} for each in tokens],
        "drawings": [_show_drawing(drawing, grip) for drawing, grip in drawings_for(viewer, table)],
        "clouds": list(clouds_for(viewer, table)),
        "in_view": None if lighting.in_view is None else rings_of(lighting.in_view),
        "explored": rings_of(lighting.explored.area) if board.sight and lighting.explored is not None else None,
        "dark": rings_of(lighting.dark),
        "lit": [rings_of(light.lit) for light in lighting.lights],
    }


def _show_drawing(drawing: Drawing, grip: Grip | None) -> dict[str, Any]:
    if grip is None:
        return asdict(drawing) | {"works": ""}
    return asdict(drawing) | {"id": grip.id, "label": grip.label, "works": grip.works}


@router.read(ENCOUNTER + "/board/route", schemas.Route)
def measure_move(
    request: Request,
    campaign_id: UUID,
    encounter_id: UUID,
    figure: UUID = FIGURE,
    x: float = X,
    y: float = Y,
    gait: str = GAIT,
) -> Any:
    """Measure a move without making it."""
    drag = Drag(str(figure), (x, y), gait, chosen=True)
    return dragging.plan(request.member, Table.of(request.member, encounter_id), drag)


@router.command(ENCOUNTER + "/board/move")
def move_figure(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Going) -> Any:
    """Move a figure.

    It finds its way round what you know of, and goes as far as it can.
    """

    def move(key: UUID) -> list[str]:
        moved = moving.move(request.member, key, encounter_id, _drag(body))
        rest = moved.next.why_not if moved.next else ""
        return [moved.notice, rest, not_by_all(moved.stayed) if moved.stayed else ""]

    return carry_out_with_notices(request, body, move)


@router.command(ENCOUNTER + "/board/walk")
def walk(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Walking) -> Any:
    """Walk any distance, while an adventure is at ease."""
    by, drag = request.member, _drag(body)
    return carry_out_with_notices(
        request, body, lambda key: [walking.walk(by, key, encounter_id, drag, together=body.together)]
    )


def _drag(body: schemas.Going) -> Drag:
    group = tuple(map(str, body.group))
    return Drag(str(body.figure), _point(body.to), body.gait, _point(body.start), body.move, group, chosen=True)


def _point(place: list[float]) -> Point:
    return float(place[0]), float(place[1])


@router.read(ENCOUNTER + "/board/deeds", schemas.Deeds)
def list_deeds(request: Request, campaign_id: UUID, encounter_id: UUID, figure: UUID = FIGURE, door: str = DOOR) -> Any:
    """List a figure's deeds, with their odds.

    A deed is a move and what it leads to: a charge, a shot, or opening a door.
    """
    table = Table.of(request.member, encounter_id)
    doer = own_figure(request.member, table, str(figure))
    return {"start": doer.at, "move": table.encounter.move, "deeds": show_deeds(request.member, table, doer.id, door)}


@router.command(ENCOUNTER + "/board/deeds")
def take_deed(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Doing) -> Any:
    """Do a deed."""
    asked = DeedRequest(
        figure=str(body.figure),
        key=body.key,
        target=body.target,
        door=body.door,
        start=_point(body.start),
        move=body.move,
        guard=body.guard,
        typed=body.real_dice,
    )
    return carry_out_with_notices(request, body, lambda key: [do_deed(request.member, key, encounter_id, asked)])


@router.command(ENCOUNTER + "/exits/{uuid:exit_id}")
def take_exit(request: Request, campaign_id: UUID, encounter_id: UUID, exit_id: UUID, body: schemas.Leaving) -> Any:
    """Take an exit to another board of an adventure."""
    who = str(body.figure or "")
    return carry_out(request, body, lambda key: exits.take(request.member, key, encounter_id, exit_id, who))
