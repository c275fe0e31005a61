"""The pages that show results on a board: one run step by step, and where the party is hurt."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any
from uuid import UUID

from campaigns.models import Member
from campaigns.web.fragments import Region
from encounters.board.drawing import svg_number
from encounters.board.maps import pyramid_for
from encounters.board.stills import still_regions
from encounters.rehearsal.job import Run
from encounters.rehearsal.models import Rehearsal
from encounters.rehearsal.reels import scene_at
from encounters.rehearsal.showing import show_beats
from encounters.state.history import EARLIER_ENTRIES
from encounters.state.table import Table
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet
from rules.rehearsal.heat import Square
from rules.rehearsal.statistics import Share

SHADES = 5
LETTERS = "ABCDEF"  # of the worst spots. Numbers would be taken for places
APART = 2  # inches between two of the spots that are listed


def show_step(
    viewer: Member, row: Rehearsal, run: Run, step: int, names: Mapping[str, str], party: Collection[str]
) -> dict[str, Any]:
    """Return what the replay's page needs to show a run after so many steps. `party` are the ids of its figures."""
    (board_id, scene), ruleset = scene_at(run.frames, step), viewer.campaign.ruleset
    first = max(step - 1 - EARLIER_ENTRIES, 0)
    side = next(each.side for each in scene.figures.values() if each.id in party)
    return _board(viewer, row, board_id, scene, side) | {
        "step": step,
        "last": len(run.frames),
        "move": scene.move,
        "entries": show_beats(run, first, step, row, names),
        "sides": [_show_side(ruleset, scene, each) for each in scene.sides if scene.members(each)],
        "words": ruleset.words,
    }


def _board(viewer: Member, row: Rehearsal, board_id: str, scene: AnyScene, party: str) -> dict[str, Any]:
    regions = still_regions(viewer.campaign, row.encounter_id, scene, party, _picture(viewer, board_id, scene))
    return {"campaign_id": viewer.campaign_id, "encounter_id": row.encounter_id, "regions": regions}


def _picture(viewer: Member, board_id: str, scene: AnyScene) -> str:
    """Return the tiles of a board's map, if it has one and is still the size that it was."""
    encounter = viewer.campaign.encounters.filter(pk=UUID(board_id), map__isnull=False).first() if board_id else None
    if not (encounter and scene.board):
        return ""
    table = Table(encounter)
    is_same = (table.board.width, table.board.height) == (scene.board.width, scene.board.height)
    return pyramid_for(viewer, table) if is_same else ""


def _show_side(ruleset: RuleSet, scene: AnyScene, side: str) -> dict[str, Any]:
    figures = [
        {
            "name": each.name,
            "badges": ruleset.display.badges(each, scene.rules),
            "gauges": ruleset.display.gauges(each, scene.rules),
            "out": not ruleset.tactics.can_fight(scene, each),
        }
        for each in scene.members(side)
    ]
    return {"name": scene.sides[side].name, "figures": figures, "standing": sum(not each["out"] for each in figures)}


def show_heat(
    viewer: Member, row: Rehearsal, board_id: str, scene: AnyScene, party: str, heat: Sequence[Square], runs: int
) -> dict[str, Any]:
    """Return a board as it was at the start, shaded by how often the party was hurt in each square of it."""
    shown, most, spots = _board(viewer, row, board_id, scene, party), heat[0].hurt if heat else 1, _worst_spots(heat)
    squares = [
        {
            "x": each.x,
            "y": each.y,
            "shade": 1 + (each.hurt * SHADES - 1) // most,
            "ring": svg_number(0.12 + 0.28 * (each.lost / most) ** 0.5) if each.lost else "",
        }
        for each in heat
    ]
    listed = [
        {"letter": letter, "x": each.x, "y": each.y, "hurt": Share(each.hurt, runs), "lost": Share(each.lost, runs)}
        for letter, each in zip(LETTERS, spots, strict=False)
    ]
    if scene.board:
        shown["regions"]["pins"] = Region("encounters/rehearsal/heat_marks.html", {"squares": squares, "spots": listed})
    return shown | {
        "spots": listed,
        "shades": range(1, SHADES + 1),
        "most": Share(most, runs),
        "runs": f"{runs:,}",
        "worst_harm": viewer.campaign.ruleset.tactics.harms[-1],
    }


def _worst_spots(heat: Sequence[Square]) -> list[Square]:
    """Return the worst squares, less those that are beside a worse one."""
    spots: list[Square] = []
    for square in heat:
        if len(spots) < len(LETTERS) and all(
            max(abs(square.x - each.x), abs(square.y - each.y)) >= APART for each in spots
        ):
            spots.append(square)
    return spots
