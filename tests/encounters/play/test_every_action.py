"""Each action of the rule set, through the panel."""

import random

from campaigns.models import Entry
from encounters.models import State
from encounters.state.table import Table
from rules.morval.ruleset import ACTIONS
from rules.refusal import Refusal
from tests.bad_input import BAD
from tests.encounters.chance import choices, legal_order, order_form, read_order
from tests.encounters.secrecy.stages import set_among_things
from tests.state import game_state, last_entry

NEED_SIDES = {"morale", "too_far_away"}
NEED_A_BOARD = {"open_chest", "take", "drop", "pick_lock", "disarm_trap"}
PAGES_OWN_FIELDS = {"actor", "action", "move", "stamp", "form_id", "do", "key", "csrfmiddlewaretoken"}


def one_of_each(member, table):
    rng, found = random.Random(0), {}
    for action, actor in choices(member, table) * 20:
        if action.key not in found and (made := legal_order(rng, member, table, action, actor)):
            found[action.key] = actor, *made
    return found


def test_every_action_is_carried_out_logged_and_undone(stage, referee, player):
    found = one_of_each(referee.member, Table.of(referee.member, stage.pk))
    assert set(found) == set(ACTIONS) - NEED_A_BOARD - (NEED_SIDES if stage.state == State.BETWEEN else set())

    carry_out_and_undo(stage, referee, player, found)


def test_so_is_every_action_that_needs_a_board(referee, player, fight, will):
    referee.post("board", fight, width=30, height=20)
    set_among_things(referee, fight, will)
    found = one_of_each(referee.member, Table.of(referee.member, fight.pk))

    carry_out_and_undo(fight, referee, player, {key: found[key] for key in NEED_A_BOARD})


def carry_out_and_undo(stage, referee, player, found):
    before, streams = game_state(), [referee.watch(stage), player.watch(stage)]

    for key, (actor, answers, order, _) in found.items():
        referee.act(stage, actor, key, **answers)

        entry = last_entry()
        assert (entry.kind, entry.story["rule"]) == (key, order.command.rule)
        assert not PAGES_OWN_FIELDS & set(answers)
        referees, players = (stream.next() for stream in streams)
        assert str(entry.uuid) in referees
        assert "<b>{" not in referees + players
        if entry.data["rulings"]:
            assert "unseen" not in referee.get("overrule", entry).text, key
        assert referee.post("undo", entry, through=entry.uuid).status == 204
        assert game_state() == before, key


def test_a_player_is_refused_every_action_of_the_referees_and_every_figure_of_anothers(stage, referee, player):
    table = Table.of(referee.member, stage.pk)
    own, entries = table.controlled_by(player.member), Entry.objects.count()
    found = one_of_each(referee.member, table).items()
    forbidden = [data for key, (actor, _, _, data) in found if ACTIONS[key].referee_only or actor not in own]
    assert len(forbidden) > 20

    for data in forbidden:
        assert player.post("panel", stage, **dict(data.lists()), do="throw").status == 409
    assert Entry.objects.count() == entries


def test_bad_input_in_any_field_of_any_action_is_refused_or_harmless(stage, referee):
    member = referee.member
    table = Table.of(member, stage.pk)
    rng = random.Random(0)
    for key, (actor, answers, _, data) in one_of_each(member, table).items():
        for name in answers:
            for field, bad in zip((name, name, name, f"shown.{name}"), rng.sample(BAD, 4), strict=True):
                spoilt = data.copy()
                spoilt[field] = bad.decode(errors="replace") if isinstance(bad, bytes) else bad
                try:
                    command = read_order(member, table, spoilt).command
                except Refusal as refusal:
                    form = order_form(member, table, ACTIONS[key], actor, spoilt, submitted=True)
                    assert refusal.message or form.errors  # noqa: PT017
                else:
                    assert "\0" not in str(getattr(command, name, ""))
