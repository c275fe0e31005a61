"""Keeping a rehearsed fight so that it can be watched: the scene at its start, and then what each step changed."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from campaigns.database.json_values import as_json
from encounters.play.cues import unseen_cues
from encounters.rehearsal.job import Frame, Snapshot
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.ruleset import RuleSet
from rules.rehearsal.stage import Moment


def frames_of(ruleset: RuleSet, like: Snapshot, moments: Sequence[Moment]) -> list[Frame]:
    """Return a frame for each beat of a log. `like` is any snapshot of the same campaign."""
    frames, last = [], None
    for moment in moments:
        scene, cues = moment.play.scene, unseen_cues(ruleset, moment.command, moment.play)
        if last and last.board_id == moment.board_id and last.play.scene.figures.keys() == scene.figures.keys():
            frames.append(replace(_changes(last.play.scene, scene), cues=cues))
        else:
            frames.append(Frame(scene.move, cues, whole=like.of(scene), board_id=moment.board_id))
        last = moment
    return frames


def _changes(before: AnyScene, after: AnyScene) -> Frame:
    figures = {key: _differences(before[key], each) for key, each in after.figures.items() if each != before[key]}
    frame = Frame(after.move, figures=figures, ground=None if after.ground == before.ground else as_json(after.ground))
    was, now = before.board, after.board
    if not (was and now) or was is now:
        return frame
    drawn = tuple(each for each in now.features if was.find(each.id) != each)
    return replace(frame, drawn=drawn, gone=tuple(each.id for each in was.features if not now.find(each.id)))


def _differences(before: AnyFigure, after: AnyFigure) -> dict[str, Any]:
    names = (name for name in after.__struct_fields__ if getattr(after, name) != getattr(before, name))
    return {name: as_json(getattr(after, name)) for name in names}


def scene_at(frames: Sequence[Frame], step: int) -> tuple[str, AnyScene]:
    """Return the id of the board and the scene after so many steps, from 1."""
    first = max(index for index in range(step) if frames[index].whole)
    snapshot = frames[first].whole
    assert snapshot
    figures, ground, board = {each["id"]: each for each in snapshot.figures}, snapshot.ground, snapshot.board
    features = {each.id: each for each in board.features} if board else {}
    for frame in frames[first + 1 : step]:
        figures |= {key: figures[key] | changed for key, changed in frame.figures.items()}
        ground = ground if frame.ground is None else frame.ground
        features |= {each.id: each for each in frame.drawn}
        for feature_id in frame.gone:
            del features[feature_id]
    board = board and replace(board, features=tuple(features.values()))
    scene = replace(snapshot, figures=list(figures.values()), ground=ground, board=board).scene()
    return frames[first].board_id, replace(scene, move=frames[step - 1].move)
