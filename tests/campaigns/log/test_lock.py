"""One change at a time, on real connections."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from uuid import uuid4

import psycopg
import pytest
from django.db import connection

from campaigns.log import recording
from campaigns.log.changes import column_changes
from campaigns.log.story import plain_story
from campaigns.models import Campaign, Entry
from campaigns.services import SETTINGS_ENTRY
from characters.belongings.services import change_purse
from encounters.play import services
from rules.refusal import Refusal
from tests.state import everything_stored, fresh

pytestmark = pytest.mark.django_db(transaction=True)


@contextmanager
def another_connection():
    with psycopg.connect(**connection.get_connection_params(), autocommit=True) as other:
        yield other


def race(monkeypatch, *runners):
    """Each decides and then waits, for the other to decide too or to queue for the lock. Returns how many succeed."""
    decided, apply = [], recording.apply

    def apply_late(*args):
        decided.append(threading.get_ident())
        with another_connection() as other:
            while len(decided) < 2 and not other.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone():
                pass
        return apply(*args)

    def run(runner):
        try:
            with suppress(Refusal):
                return bool(runner())
            return False
        finally:
            connection.close()

    with monkeypatch.context() as patch, ThreadPoolExecutor(2) as pool:
        patch.setattr(recording, "apply", apply_late)
        return sum(pool.map(run, runners))


def test_a_double_click_counts_once_because_of_the_lock(referee, knight, monkeypatch):
    def click_twice():
        key = uuid4()
        assert race(monkeypatch, *[lambda: change_purse(referee.member, key, knight.pk, 10, "")] * 2) == 2
        return Entry.objects.filter(key=key).count()

    assert click_twice() == 1
    assert fresh(knight).coins == 10

    monkeypatch.setattr(recording, "_lock", lambda campaign_id: Campaign.objects.get(pk=campaign_id))
    assert click_twice() == 2


def test_two_tabs_end_a_move_once_and_spend_the_last_coin_once(referee, fight, knight, monkeypatch):
    assert race(monkeypatch, *[lambda: services.end_move(referee.member, uuid4(), fight.pk, 1)] * 2) == 1
    assert fresh(fight).move == 2

    change_purse(referee.member, uuid4(), knight.pk, 1, "")
    assert race(monkeypatch, *[lambda: change_purse(referee.member, uuid4(), knight.pk, -1, "")] * 2) == 1
    assert fresh(knight).coins == 0


def test_only_what_is_saved_is_announced(referee, campaign):
    def rename(member):
        yield recording.Outcome(
            SETTINGS_ENTRY, plain_story("Renamed"), column_changes(member.campaign, name="The Fens")
        )

    def rename_and_refuse(member):
        yield from rename(member)
        raise Refusal("No.")

    before = everything_stored()
    with another_connection() as listener:
        listener.execute(f"LISTEN {recording.CHANNEL}")
        with pytest.raises(Refusal):
            recording.record(referee.member, uuid4(), rename_and_refuse)
        assert everything_stored() == before
        connection.cursor().execute(f"NOTIFY {recording.CHANNEL}, 'so far'")
        recording.record(referee.member, uuid4(), rename)

        assert [each.payload for each in listener.notifies(stop_after=2, timeout=30)] == ["so far", str(campaign.pk)]


def test_a_busy_campaign_answers_with_a_notice_and_holds_up_no_other(referee, player, outsider, campaign, monkeypatch):
    monkeypatch.setattr(recording, "LOCK_TIMEOUT", "20ms")
    outsider.campaign = outsider.member.campaign

    with another_connection() as other, other.transaction():
        other.execute("SELECT 1 FROM campaigns_campaign WHERE id = %s FOR NO KEY UPDATE", [campaign.pk])
        pages = [referee.post("change-member", player.member, change="remove"), referee.post("encounters", name="A")]
        assert outsider.post("encounters", name="A").status == 302

    for page in pages:
        assert (page.status, page.html) == (409, "The campaign is busy and nothing was changed. Try again.")
        assert page.response["Content-Type"].startswith("text/plain")
