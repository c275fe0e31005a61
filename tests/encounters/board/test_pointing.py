"""Pointing at the board."""

import json

import msgspec
import pytest

from campaigns.live import hub
from campaigns.live.signals import read_notice
from tests.driver import Stream
from tests.state import everything_stored


@pytest.fixture
def heard(monkeypatch):
    """Returns what each of these streams is sent of the signals so far, which pass through the hub as notices do."""
    sent = []
    monkeypatch.setattr("encounters.board.pointing_views.send_signal", sent.append)
    monkeypatch.setattr(hub, "_wake", lambda campaign_id: None)

    def heard(*streams):
        monkeypatch.setattr(hub, "_streams", {sent[0].campaign_id: [hub.Stream(each.watcher) for each in streams]})
        for signal in sent:
            hub._hear(read_notice(msgspec.json.encode(signal).decode()))
        events = [each.next() or "" for each in streams]
        return [
            [json.loads(line[6:]) for line in each.splitlines() if line.startswith('data: {"at')] for each in events
        ]

    return heard


def test_everyone_at_the_table_sees_a_pointing_and_nothing_is_stored(referee, player, field, between_fights, heard):
    streams = referee.watch(field), Stream(referee, referee.url("shared-stream", field)), referee.watch(between_fights)
    before = everything_stored()

    assert player.post("point", field, at="99 4", gather="yes").status == 204
    referee.post("point", field, at="3 4", gather="yes")

    theirs = {"at": [30, 4], "who": str(player.member), "gather": False}
    ours = {"at": [3, 4], "who": str(referee.member), "gather": True}
    assert heard(*streams) == [[theirs, ours], [theirs, ours], []]
    assert everything_stored() == before


@pytest.mark.parametrize("at", ["", "1 1,2 2", "nan 1", "here"])
def test_a_pointing_needs_one_place(player, field, at):
    assert player.post("point", field, at=at).status == 409
