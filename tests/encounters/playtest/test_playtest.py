"""Playtesting an adventure from its page."""

from uuid import uuid4

import pytest

from encounters.adventures import services as adventures
from encounters.board.setting_out import set_out
from encounters.playtest import services
from encounters.rehearsal.models import Rehearsal
from tests import factories
from tests.campaigns.jobs.running import run_tasks
from tests.encounters.adventuring import add_place, build_mill
from tests.state import everything_stored


@pytest.fixture
def mill(referee, party, will, bandit_type, monkeypatch):
    monkeypatch.setattr(services, "RUNS", 3)
    mill = build_mill(referee.member, party)
    factories.add_figures(referee.member, mill.cellar, bandit_type, 5)
    set_out(referee.member, uuid4(), mill.cellar.pk, "rest", (5, 7))
    return mill


def ask(referee, mill, **answers):
    return referee.get("playtest", mill.adventure).form("route").send(**answers)


def test_a_playtest_changes_nothing_and_shows_where_the_party_is_hurt(referee, player, mill):
    before = everything_stored()

    assert ask(referee, mill, route="1 2, 3", seed=5).status == 302
    assert "Waiting its turn" in referee.get("playtest", mill.adventure)
    assert "The Mill: Waiting its turn" in referee.get("rehearsal", mill.yard)
    run_tasks()

    row, page = Rehearsal.objects.get(state="done"), referee.get("playtest", mill.adventure)
    assert everything_stored() == before
    assert "3 runs with seed 5" in page
    assert "2 Zzstairs 100%" in page
    assert "changed since" not in page
    assert "3 Zzfoot" in referee.get("playtest-heat", mill.adventure, row, mill.cellar)
    assert referee.get("playtest-heat", mill.adventure, row, mill.yard).status == 404
    assert "sets out on The Mill" in referee.get("watch-playtest", mill.adventure, row, "worst")
    assert player.get("watch-playtest", mill.adventure, row, "worst").status == 404
    add_place(referee.member, mill.yard, "Shed", (5, 2))
    assert "changed since" in referee.get("playtest", mill.adventure)


def test_what_cannot_be_playtested_is_refused_with_its_cause(referee, mill):
    form = referee.get("playtest", mill.adventure).form("route")

    assert "No place has the key “9”" in form.send(route="1, 9")
    assert "Name from 1 to" in form.send(route=", ,")
    adventures.start(referee.member, uuid4(), mill.adventure.pk)
    assert "This adventure has started" in form.send(route="1")
    assert not Rehearsal.objects.exists()
