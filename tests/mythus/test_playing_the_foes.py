"""Play the foes, by the timeline."""

from uuid import uuid4

import pytest

from campaigns.models import Entry
from characters.standing_orders import leave_orders
from encounters.models import UnfinishedMove
from rules.dice.sources import Dice, Face
from tests.encounters.boards import put
from tests.encounters.foes.playing import play_foes
from tests.state import fresh, last_entry


class Misses(Dice):
    """Every attack misses, and one figure has the worst initiative."""

    def __init__(self, slow):
        self.slow = str(slow.pk)

    def face(self, die):
        return Face(die, 95 if die.sides == 100 else die.sides if die.by == self.slow else 1)


@pytest.fixture
def lane(referee, ilse, watchmen, fight, monkeypatch):
    dice = Misses(watchmen[1])
    monkeypatch.setattr("encounters.play.services.server_dice", lambda: dice)
    referee.post("board", fight, width=30, height=20)
    referee.post("foes-switch", fight, switch="waits_for_dice")
    for who, point in zip((ilse, *watchmen), ("2 2", "3 2", "2 3"), strict=True):
        put(referee, fight, who, point)
    return fight


def settle_own(player, encounter):
    """Take the first choice of whatever is due of the player. Return whether there was anything."""
    page = player.get("table", encounter)
    return 'name="due"' in page.html and page.form("due").send(choice=0).status == 204


def attackers(encounter):
    acts = Entry.objects.filter(place=encounter.pk, kind="act", undone=False).order_by("id")
    return [each.data["command"]["actor"] for each in acts]


def test_the_foes_wait_for_a_players_segment_and_go_on_after_it(referee, player, lane, ilse, watchmen):
    play_foes(referee, lane)
    assert attackers(lane) == []
    assert "as their turns come" in referee.get("table", lane)
    assert "as their turns come" not in player.get("table", lane)

    while settle_own(player, lane):
        pass
    order = attackers(lane)
    assert set(order) == {str(each.pk) for each in (ilse, *watchmen)}
    assert order[-1] == str(watchmen[1].pk)
    assert "Everyone has acted" in referee.get("table", lane)
    referee.end_move(lane)
    assert not UnfinishedMove.objects.exists()


def test_with_the_switch_each_ct_begins_with_their_initiative_and_an_undo_stops_them(referee, lane):
    referee.post("foes-switch", lane, switch="plays_at_end_move", on=True)
    referee.end_move(lane)
    assert (fresh(lane).move, last_entry().move, UnfinishedMove.objects.get().move) == (2, 2, 2)

    referee.get("table", lane).button("/undo/").send()
    assert (last_entry().kind, UnfinishedMove.objects.count()) == ("undo", 0)


def test_an_absent_players_persona_fights_by_its_standing_orders(referee, player, lane, ilse, watchmen):
    leave_orders(player.member, uuid4(), ilse.pk, {"duty": "advance"})
    put(referee, lane, ilse, "8 2")

    play_foes(referee, lane)

    assert set(attackers(lane)) == {str(each.pk) for each in (ilse, *watchmen)}
    assert "Everyone has acted" in referee.get("table", lane)
