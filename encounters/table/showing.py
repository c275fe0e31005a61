"""The table's live regions, each built from listed fields of what one viewer may know."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from msgspec import Struct

from campaigns.caching import Cache
from campaigns.live.open_pages import show_online
from campaigns.log import undoing
from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.fragments import Region, shape_of
from characters.amendments.services import waiting_for_referee
from characters.amendments.showing import show_proposals
from encounters.access import check_open_to
from encounters.board.revealing import prompts_of
from encounters.board.showing import board_regions
from encounters.board.tokens import Face, faces_for
from encounters.foes.services import why_not_playable
from encounters.models import UnfinishedThrow
from encounters.play import real_dice
from encounters.play.consent import names_for, others_to_play
from encounters.play.done import may_set_pace
from encounters.play.due import digest, due_for
from encounters.play.offers import MAX_SELECTED
from encounters.play.roster import ShownFigure, show_sides, show_timeline
from encounters.state.table import Table
from encounters.table.adventure import adventure_regions, menu_context
from encounters.table.awaiting import show_awaited
from encounters.table.turns import is_awaited
from encounters.table.unrefereed import unrefereed_context
from rules.engine.actions import Action, Due, FigureAction
from rules.engine.explain import roll_call
from rules.engine.secrecy import UNSEEN, label_for, name_for, sees

MAX_BUTTONS = 12


class RosterRow(Struct, frozen=True):
    """A figure in the roster, with its token's face if there is a board."""

    figure: ShownFigure
    face: Face | None
    shape: str  # a digest of those, by which the page passes over a row that has not changed


def table_for(viewer: Member, encounter_id: UUID, cache: Cache) -> Table:
    """Return the table, loaded only once for all the viewers who share the cache."""
    table = cache(("table", encounter_id), lambda: Table.of(viewer, encounter_id))
    check_open_to(viewer, table.encounter)
    return table


def regions(viewer: Member, encounter_id: UUID, cache: Cache, *, query: str = "") -> dict[str, str | Region]:
    """Return each of the page's live regions by name. `query` carries a referee's `?as=` into the links."""
    table = table_for(viewer, encounter_id, cache)
    common = {
        "campaign_id": viewer.campaign_id,
        "encounter_id": encounter_id,
        "move": table.encounter.move,
        "is_referee": viewer.is_referee,
        "in_play": table.in_play,
        "query": query,
        "words": table.ruleset.words,
    }
    head, due = _head_context(viewer, table) | unrefereed_context(viewer, table), due_for(viewer, table)
    awaited = {"awaited": show_awaited(viewer, table)}
    head |= awaited | {"may_set_pace": table.encounter.under_way and may_set_pace(viewer, table.encounter)}
    contexts = {
        "head": head | {"your_turn": is_awaited(viewer, table, due), "at_ease": table.at_ease},
        "menu": head | menu_context(viewer, table),
        "due": _due_context(viewer, table, due) | awaited,
        "roster": _roster_context(viewer, table),
    }
    drawn = {name: Region(f"encounters/table/{name}.html", common | each) for name, each in contexts.items()}
    return {
        **drawn,
        **adventure_regions(viewer, table, common),
        **board_regions(viewer, table, query=query),
        "online": show_online(viewer, cache),
    }


def _head_context(viewer: Member, table: Table) -> dict[str, Any]:
    """Return the encounter's name and date, and for the referee what Undo and Redo would act on."""
    encounter = table.encounter
    context: dict[str, Any] = {"name": encounter.name, "state": encounter.state, "date": table.campaign.date}
    if viewer.is_referee:
        last = undoing.last_action(encounter.pk)
        this_move = undoing.first_of_move(encounter.pk, encounter.move)
        whole_move = this_move or (last and undoing.first_of_move(encounter.pk, last.move or 0))
        redo = undoing.redoable_undo(encounter.pk)
        context |= {
            "undo": last.uuid if last and last.kind != "start" else None,
            "undo_move": whole_move and (whole_move.uuid, whole_move.move),
            "redo": redo and redo.uuid,
            "why_not_played": why_not_playable(table),
            "plays_at_end_move": encounter.plays_at_end_move,
        }
    return context


def _due_context(viewer: Member, table: Table, due: Sequence[Due]) -> dict[str, Any]:
    can_settle_all = viewer.is_referee and any(item.routine and item.choices for item in due)
    throws = (show_throw(viewer, table, each) for each in table.unfinished_throws)
    return {
        "due": [show_due(table, each) for each in due],
        "prompts": prompts_of(table) if viewer.is_referee else [],
        "finale": None if table.between_fights else table.scene.progress.finale,
        "all_due": digest(table, due) if can_settle_all else "",
        "timeline": show_timeline(viewer, table) if table.encounter.under_way else (),
        "playing_on": _playing_on(viewer, table),
        "throws": [each for each in throws if each],
        "proposals": show_proposals(viewer, waiting_for_referee(viewer.campaign_id)) if viewer.is_referee else [],
    }


def _playing_on(viewer: Member, table: Table) -> str:
    """Return what a move that is being played for the viewer waits for, if there is one."""
    own = [each for each in table.unfinished_moves if viewer.is_referee or each.author_id == viewer.pk]
    lots = {each.lot for each in own if each.move == table.encounter.move}
    if any(throw.lot in lots for throw in table.unfinished_throws):
        return "The move goes on by itself once the dice are in."
    if lots and not table.ruleset.play.by_timeline and (players := others_to_play(table, viewer)):
        return f"Playing by orders: the rest waits for {names_for(viewer, table, players)}."
    return f"Playing by orders: they act as their turns come in this {table.ruleset.words.turn}." if lots else ""


def show_due(table: Table, due: Due) -> dict[str, Any]:
    """Show an item from `due_for`."""
    shown = {
        "key": due.key,
        "text": due.text,
        "choices": [choice.label for choice in due.choices],
        "may_finish": due.may_finish and not table.encounter.adventure_id,
        "has_odds": _has_odds(due),
        "asks": due.asks,
    }
    return shown | {"shape": shape_of((shown, table.encounter.move))}


def _has_odds(due: Due) -> bool:
    if not due.choices:
        return False
    command = due.choices[0].command
    return command.throws and command.has_odds


def show_throw(viewer: Member, table: Table, throw: UnfinishedThrow) -> dict[str, Any] | None:
    """Show an unfinished throw to the referee, whoever began it, and whoever must give its next die."""
    owns_die, is_author = real_dice.owns_die(viewer, table, throw), throw.author_id == viewer.pk
    if not owns_die and not is_author:
        return None
    cast, reader = table.shown_cast, reader_of(viewer)
    command, die = real_dice.command_of(table, throw), real_dice.next_die(throw)
    faces = [
        face
        for face in real_dice.fallen_faces(throw)
        if viewer.is_referee or (not face.die.secret and face.die.by and sees(reader, cast, face.die.by))
    ]
    shown = {
        "id": throw.pk,
        "step": real_dice.step_of(throw),
        "title": _throw_title(viewer, table, command),
        "faces": [{"sides": face.die.sides, "value": face.value, "typed": face.typed} for face in faces],
        "outdated": real_dice.is_outdated(table, throw),
        "may_finish": viewer.is_referee or is_author,
    }
    if owns_die:
        others = []
        if viewer.may_type_dice and not shown["outdated"]:
            others = real_dice.dice_wanted_from(viewer, table, throw)[1:]
        shown["die"] = {
            "sides": die.sides,
            "purpose": die.purpose,
            "whose": name_for(reader, cast, die.by) if die.by else "",
            "may_type": viewer.may_type_dice,
            "then": [name_for(reader, cast, each.by) if each.by else f"D{each.sides}" for each in others],
            "values": tuple(die.faces) if die.sides <= MAX_BUTTONS else (),
        }
    return shown


def _throw_title(viewer: Member, table: Table, command: Action) -> str:
    if not isinstance(command, FigureAction):
        return command.label
    cast, reader = table.shown_cast, reader_of(viewer)
    if not sees(reader, cast, command.actor):
        return UNSEEN.capitalize()
    actors = roll_call([name_for(reader, cast, each) for each in command.actors])
    whom = roll_call([name_for(reader, cast, each) for each in command.aimed_at if each in cast])
    title = f"{actors}: {command.label}"
    return f"{title} · {whom}" if whom else title


def show_ground(viewer: Member, table: Table) -> list[str]:
    """Return what lies in the scene, such as smoke, as far as the viewer can tell."""
    cast, reader = table.shown_cast, reader_of(viewer)
    notes = table.ruleset.display.ground_notes(table.scene)
    labels = (label_for(reader, cast, table.shown_sight, each.text, each.sign) for each in notes)
    return [label for label in labels if label]


def _roster_context(viewer: Member, table: Table) -> dict[str, Any]:
    faces = faces_for(viewer, table) if table.scene.board else {}
    return {
        "may_select_several": len(table.controlled_by(viewer)) > 1,
        "most_selected": MAX_SELECTED,
        "sides": [
            (side, [_roster_row(each, faces.get(each.id)) for each in side.figures])
            for side in show_sides(viewer, table)
        ],
        "ground": show_ground(viewer, table),
        "notes": table.encounter.notes if viewer.is_referee else "",
    }


def _roster_row(figure: ShownFigure, face: Face | None) -> RosterRow:
    return RosterRow(figure, face, shape_of((figure, face)))
