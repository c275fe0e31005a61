"""How drawings are logged, cached, undone and limited."""

import json
import random
from uuid import uuid4

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from campaigns.log import undoing
from campaigns.log.changes import apply
from encounters.board import limits
from encounters.models import Drawing
from encounters.state import drawing_store
from encounters.state.draft import Draft
from encounters.state.drawings import NO_DRAWINGS
from encounters.state.history import table_after
from encounters.state.table import Table
from rules.refusal import Refusal
from tests import factories
from tests.encounters.boards import draw, place_of, put, redraw, walls
from tests.state import drawings_of, fresh, game_state, last_entry


def board_of(encounter):
    return Table(fresh(encounter)).board


def undo(referee, entry):
    return undoing.undo(referee.member, uuid4(), entry.uuid, undoing.latest_action_id(entry))[0]


def test_changes_lead_to_any_list_of_drawings_and_back():
    rng, pool, drawings = random.Random(1), walls(8), NO_DRAWINGS
    for _ in range(200):
        wanted = tuple(replace(each, open=rng.random() < 0.3) for each in rng.sample(pool, rng.randrange(9)))
        changes = drawings.changes_to(wanted, "encounter")
        before, drawings = drawings, drawings.after(changes)

        assert drawings.features == wanted
        assert drawings.after([each.inverse() for each in reversed(changes)]).features == before.features


def test_a_map_is_one_small_entry_that_is_undone_redone_and_replayed(referee, field):
    old, new = walls(300), walls(300)
    first = redraw(referee.member, field, old)
    before = game_state()
    second = redraw(referee.member, field, new)
    assert table_after(fresh(field), first).board.features == old

    undone = undo(referee, second)
    assert game_state() == before
    undoing.redo(referee.member, uuid4(), undone.uuid)
    referee.post("feature", field, new[7].id, points="1 1,2 2")

    assert [each["id"] for each in drawings_of(field)] == [each.id for each in new]
    for entry in (second, undone, last_entry()):
        assert len(json.dumps([entry.changes, entry.story, entry.data])) < 2000


def test_a_drawing_that_is_brought_back_lies_where_it_lay(referee, field):
    ids = [draw(referee, field, kind, "1 1,9 1,9 9") for kind in ("marsh", "paved")]
    referee.post("feature", field, ids[1], rub_out="yes")
    rubbed_out = last_entry()
    ids.append(draw(referee, field, "ford", "1 1,9 1,9 9"))

    undo(referee, rubbed_out)

    assert [each.id for each in board_of(field).features] == [each["id"] for each in drawings_of(field)] == ids


def test_an_unchanged_board_is_neither_loaded_nor_built_again(referee, player, field):
    redraw(referee.member, field, walls(30))
    board = board_of(field)

    with CaptureQueriesContext(connection) as queries:
        player.post("chat", field, text="Hello")
        referee.post("end-move", field, move=1)

    assert board_of(field) is board
    assert not [each for each in queries if Drawing._meta.db_table in each["sql"]]


def test_the_board_that_a_draft_made_is_the_one_that_later_requests_get(referee, field):
    redraw(referee.member, field, walls(2))
    table, draft = Table(fresh(field)), Draft()
    draft.set_board(table, replace(table.board, features=walls(3)))

    apply(draft.changes, table.ruleset)

    assert board_of(field) is table.board


def test_another_process_fetches_only_what_has_changed(referee, field):
    first, second, third = walls(3)
    redraw(referee.member, field, (first, second, third))
    [(version, held)] = drawing_store._cached_versions(field.pk).items()
    referee.post("feature", field, first.id, rub_out="yes")
    referee.post("feature", field, second.id, points="1 1,2 2")
    drawing_store._cache.put(str(field.pk), {version: held})

    moved, untouched = board_of(field).features

    assert moved == replace(second, points=((1, 1), (2, 2)))
    assert untouched is held.features[2]
    drawing_store._cache.put(str(field.pk), {"forgotten": NO_DRAWINGS})
    assert board_of(field).features == (moved, third)


def test_what_was_never_saved_is_never_served(referee, field):
    saved = walls(2)
    redraw(referee.member, field, saved)
    with transaction.atomic():
        redraw(referee.member, field, walls(3))
        assert len(board_of(field).features) == 3
        transaction.set_rollback(True)
    table = Table(fresh(field))
    Draft().set_board(table, replace(table.board, features=()))
    assert board_of(field).features == saved

    door = draw(referee, field, "door", "1 1,1 2")
    assert [each.id for each in board_of(field).features] == [saved[0].id, saved[1].id, door]


def test_a_board_is_refused_past_its_limits(referee, laid, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEGMENTS", 3)
    monkeypatch.setattr(limits, "MAX_SHAPES", 1)
    redraw(referee.member, laid, walls(3))
    draw(referee, laid, "trap", "1 1")

    with pytest.raises(Refusal, match=r"holds 3 straight pieces .* would have 4"):
        redraw(referee.member, laid, walls(4))
    assert "holds 1 areas" in referee.post("draw", laid, kind="trap", points="2 2")
    monkeypatch.setattr(limits, "MAX_SEGMENTS", 1)
    assert referee.post("feature", laid, drawings_of(laid)[0]["id"], rub_out="yes").status == 204


def test_undoing_the_end_of_a_move_leaves_what_was_drawn_since(referee, field):
    referee.post("end-move", field, move=1)
    ended = last_entry()
    door = draw(referee, field, "door", "1 1,1 2")

    undo(referee, ended)

    assert (fresh(field).move, [each["id"] for each in drawings_of(field)]) == (1, [door])


def test_the_editor_undoes_and_redoes_before_the_start(referee, laid, will, bandits, bandit_type):
    def state():
        return drawings_of(laid), place_of(laid, will), Table(fresh(laid)).scene[str(bandits[2].pk)].hidden

    states = [state()]
    draw(referee, laid, "veil", "18 0,30 20")
    states.append(state())
    put(referee, laid, will, "2 2")
    states.append(state())
    factories.add_figures(referee.member, laid, bandit_type)

    for step, index in (("undo", 1), ("undo", 0), ("redo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1)):
        assert referee.post(f"board-{step}", laid).status == 204
        assert state() == states[index]

    assert [hidden for *_, hidden in states] == [False, True, True]
    assert len(Table(fresh(laid)).figures) == 7
    draw(referee, laid, "door", "1 1,1 2")
    assert "no change to the board to redo" in referee.post("board-redo", laid)


def test_in_play_the_editor_undoes_only_changes_to_the_board(referee, field):
    draw(referee, field, "door", "1 1,1 2")
    referee.post("board-undo", field)
    assert drawings_of(field) == []
    referee.post("board-redo", field)
    assert len(drawings_of(field)) == 1

    referee.post("end-move", field, move=1)
    assert "no change to the board to undo" in referee.post("board-undo", field)


def test_a_board_that_was_laid_in_play_is_copied_without_what_figures_did(referee, player, fight, will):
    referee.post("board", fight, width=30, height=20)
    door = draw(referee, fight, "door", "5.6 4,5.6 6")
    put(referee, fight, will, "5 5")
    player.post("door", fight, door, open="true")
    assert drawings_of(fight)[0]["open"]

    referee.post("encounter-step", fight, step="copy")

    [copied] = drawings_of(fight.campaign.encounters.get(name__endswith="(copy)"))
    assert not copied.get("open")


def test_a_breach_in_a_long_wall_is_undone_whole(referee, field, knight, dice):
    wall = draw(referee, field, "inner_wall", "5.6 0,5.6 20")
    referee.get("feature", field, wall).form("strength").send(strength=1)
    before = game_state()
    dice(9)
    referee.act(field, knight, "breach", waive=True)
    assert len(drawings_of(field)) == 3

    undo(referee, last_entry())

    assert game_state() == before
