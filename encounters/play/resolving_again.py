"""Running a logged action again with the dice that it threw, to see whether another scene would have changed it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.log.lists import by_id
from campaigns.models import Entry
from encounters.state.table import Table
from rules.adventure.happening import action_named
from rules.board.state import Board
from rules.dice.sources import Face, KeptDice, TypedDice
from rules.engine.actions import Action, FigureAction
from rules.engine.explain import Ruling
from rules.engine.fields import Field, Number, Pick
from rules.engine.resolve import resolve
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet


def action_of(entry: Entry, ruleset: RuleSet) -> type[Action] | None:
    """Return the action that made an entry, or None if no resolver did."""
    if "command" not in entry.data:
        return None
    board = ruleset.board
    others = {each.key: each for each in (ruleset.play.finish, board.step, board.work_door, board.leave)}
    return action_named(ruleset, entry.kind) or others.get(entry.kind)


def faces_of(entry: Entry) -> list[Face]:
    return msgspec.convert(entry.data.get("faces", []), list[Face])


def rulings_of(entry: Entry) -> list[Ruling]:
    return msgspec.convert(entry.data.get("rulings", []), list[Ruling])


def resolves_the_same(entry: Entry, action: type[Action], was: Table, would_be: Table) -> bool:
    """Return whether the action is due, asked, thrown and told alike on both tables, and changes them alike.

    It is run on both, rather than compared with the log, so that a later version's wording makes no difference.
    """
    scenes = was.scene_for(action), would_be.scene_for(action)
    # Between fights, the figure that differs may since have left the table for an encounter.
    if scenes[0] == scenes[1] and not was.between_fights:
        return True
    try:
        command = msgspec.convert(entry.data["command"], action)
        one, other = (_result(entry, command, scene) for scene in scenes)
        return one == other and _is_asked_alike(command, *scenes) and not _is_no_longer_due(command, was, would_be)
    except Exception:
        # It is refused, it wants another die, or it is too old to run. None of these shows that it would stand.
        return False


def _result(entry: Entry, command: Action, scene: AnyScene) -> object:
    """Resolve the command with the entry's dice and verdicts, and return all that it told, threw and changed."""
    verdicts = {index: ruling.verdict for index, ruling in enumerate(rulings_of(entry))}
    play = resolve(command, scene, KeptDice(faces_of(entry), TypedDice()), verdicts)
    after = play.scene
    effects = dict(_differences(_surroundings(scene), _surroundings(after)))
    if after.board is not scene.board:
        effects |= _differences(*_changed_parts(scene.board, after.board), "board")
    for figure_id in play.touched | play.minded:
        old, new = scene[figure_id], after[figure_id]
        effects |= _differences(as_json(replace(old, kit={})), as_json(replace(new, kit={})), figure_id)
        gained = Counter(new.kit)
        gained.subtract(old.kit)
        effects |= {(figure_id, "kit", item): count for item, count in gained.items() if count}
    return play.headline, play.details, play.faces, effects


def _surroundings(scene: AnyScene) -> Any:
    return as_json({"sides": scene.sides, "ground": scene.ground})


def _changed_parts(before: Board | None, after: Board | None) -> Any:
    """Return two boards as they are stored, without the drawings that they share."""
    assert before
    assert after
    shared = set(map(id, before.features)) & set(map(id, after.features))
    return [
        as_json(replace(board, features=tuple(each for each in board.features if id(each) not in shared)))
        for board in (before, after)
    ]


def _differences(before: Any, after: Any, *path: str) -> Iterator[tuple[tuple[str, ...], object]]:
    """Yield the path of each part of a stored value that differs, with what it becomes."""
    if before == after:
        return
    old, new = by_id(before), by_id(after)
    if old is not None and new is not None:
        before, after = old, new
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from _differences(before.get(key), after.get(key), *path, key)
    else:
        yield path, after


def _is_asked_alike(command: Action, was: AnyScene, would_be: AnyScene) -> bool:
    """Return whether the form would have led to the same command.

    A form reads the scene too: it offers only what is possible, and proposes answers such as the higher ground.
    """
    asked, would_ask = (_questions(command, scene) for scene in (was, would_be))
    for name, field in asked.items():
        answer = getattr(command, name, None)
        if answer is None or name not in would_ask:
            continue
        if _allows(field, answer) and not _allows(would_ask[name], answer):
            return False
        # Whom to take on is the player's choice, whoever the form put first.
        picks_figures = isinstance(field, Pick) and any(option.about for option in field.options)
        if not picks_figures and answer == field.default != would_ask[name].default:
            return False
    return True


def _questions(command: Action, scene: AnyScene) -> dict[str, Field]:
    """Return by name the fields that the command's form would have on this scene."""
    values: dict[str, Any] = {}
    actor = [scene[command.actor]] if isinstance(command, FigureAction) else []
    asked = {}
    for field in command.fields(scene, *actor, values):  # type: ignore[attr-defined]
        answer = getattr(command, field.name, None)
        asked[field.name] = field
        values[field.name] = field.default if answer is None else answer
    return asked


def _allows(field: Field, answer: Any) -> bool:
    if isinstance(field, Pick) and answer:
        offered = {option.value for option in field.options if not option.why_not}
        return offered.issuperset(answer if isinstance(answer, tuple) else [answer])
    if isinstance(field, Number):
        return bool(field.low <= answer <= field.high)
    return True


def _is_no_longer_due(command: Action, was: Table, would_be: Table) -> bool:
    """Return whether the rules called for the command, and would not have."""
    keys = {due.key for due in was.due if not due.in_turn and any(each.command == command for each in due.choices)}
    return bool(keys) and keys.isdisjoint(due.key for due in would_be.due)
