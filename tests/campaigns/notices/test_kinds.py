"""Who is told what, and when nobody is."""

from datetime import UTC, datetime, time, timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from django.utils import timezone

from campaigns.calendar.services import set_next_session
from campaigns.log.talk import say
from campaigns.models import Campaign, Member, Role
from campaigns.notices import kinds
from campaigns.notices.kinds import Kind, Message
from campaigns.notices.models import Notice, Preferences
from campaigns.notices.outbox import notify
from campaigns.notices.quiet import end_of_quiet
from campaigns.notices.sessions import remind_of_sessions
from characters.models import Proposal
from rules.mythus.ruleset import MYTHUS
from tests.notices import choose, deliver, subscribe
from tests.state import last_entry

HOUR = 60 * 60


def titles(device):
    return [each["title"].removesuffix(" · The Marches") for each in device.got]


def whisper(by, text):
    say(by.member, uuid4(), uuid4(), f"/w {text}")


def test_a_whisper_goes_only_to_its_hearer_and_only_once_asked_for(referee, player, other_player, push_service):
    whisper(player, "Olga before she asked")
    rheas, pips, olgas = (subscribe(each, push_service) for each in (referee, player, other_player))
    whisper(player, "Olga the key is under the mat")
    say(player.member, uuid4(), uuid4(), "for all to hear")
    deliver(0)

    [told] = olgas.got
    assert (told["title"], told["body"]) == ("Pip whispers to you · The Marches", "the key is under the mat")
    assert "under the mat" in other_player.open(told["path"])
    assert rheas.got == pips.got == []


def test_nothing_comes_of_a_rollback_of_a_kind_since_unticked_or_to_someone_since_removed(
    referee, player, other_player, push_service
):
    pips, olgas = subscribe(player, push_service), subscribe(other_player, push_service)
    with transaction.atomic():
        whisper(referee, "Pip rolled back")
        transaction.set_rollback(True)
    assert not Notice.objects.exists()

    whisper(referee, "Pip, Olga: too late")
    choose(player, push_kinds=["turn"])
    Member.objects.filter(pk=other_player.member.pk).update(removed_at=timezone.now())
    deliver()

    assert (Notice.objects.count(), pips.got, olgas.got) == (2, [], [])


def test_a_request_is_announced_to_the_referee_and_its_answer_to_the_player(referee, player, will, push_service):
    rheas, pips = subscribe(referee, push_service), subscribe(player, push_service)
    player.post("kit", will, item="Rope", count=1)
    deliver(5)
    assert rheas.got == []
    deliver()
    referee.post("proposal", Proposal.objects.get(), approve="yes")
    deliver()

    assert titles(rheas) == ["Pip asks to change Wide Will's kit"]
    assert titles(pips) == ["Rhea approves a change to Wide Will's kit"]
    assert "Rope" in pips.got[0]["body"]
    assert rheas.got[0]["path"] == will.get_absolute_url()


def test_a_new_persona_in_mythus_is_a_request_too(campaign, referee, player, push_service):
    Campaign.objects.update(ruleset_key="mythus")
    text = MYTHUS.cards.write("Ned", MYTHUS.cards.ready_made()[0].card, {}, MYTHUS.rulebook({}))
    rheas, pips = subscribe(referee, push_service), subscribe(player, push_service)
    player.get("paste").form("text").send(text=text).form("text").send(confirm="yes")
    deliver()
    referee.post("admit", campaign.characters.get(applying=True))
    deliver()

    assert titles(rheas) == ["Pip asks to add Ned"]
    assert titles(pips) == ["Rhea declines the new character Ned"]
    assert player.open(pips.got[0]["path"]).status == 200


def test_a_request_that_is_settled_in_time_is_not_announced_nor_an_answer_that_is_undone(
    referee, player, will, fight, push_service
):
    rheas, pips = subscribe(referee, push_service), subscribe(player, push_service)
    player.post("kit", will, item="Rope", count=1)
    referee.post("proposal", Proposal.objects.get())
    referee.undo(last_entry())
    player.post("proposal", Proposal.objects.get())
    deliver()

    assert rheas.got == pips.got == []
    assert set(Notice.objects.values_list("kind", "state")) == {("request", "withdrawn"), ("answer", "withdrawn")}


def test_a_referee_who_has_become_a_player_is_not_told_of_a_request(referee, player, will, push_service):
    rheas = subscribe(referee, push_service)
    player.post("kit", will, item="Rope", count=1)
    Member.objects.filter(pk=referee.member.pk).update(role=Role.PLAYER)
    deliver()

    assert rheas.got == []


def test_a_redo_brings_back_what_its_undo_withdrew(referee, player, will, bandits, fight, push_service):
    pips = subscribe(player, push_service)
    referee.act(fight, will, "fight", targets=bandits[0])
    entry = last_entry()
    notify(Kind.ANSWER, [player.member.pk], key="once", path="/", entry=entry)
    referee.undo(entry)
    deliver()
    assert pips.got == []

    referee.post("redo", last_entry())
    deliver()
    assert len(pips.got) == 1


def test_a_key_counts_once_but_a_withdrawn_notice_can_hold_again(player, push_service, monkeypatch):
    pips, holds = subscribe(player, push_service), []
    monkeypatch.setitem(kinds._writers, Kind.TURN, lambda notice, reader: Message("Your turn") if holds else None)
    for _ in range(3):
        notify(Kind.TURN, [player.member.pk], key="move 1", path="/")
        notify(Kind.TURN, [player.member.pk], key="move 1", path="/")
        deliver()
        holds.append(True)

    assert titles(pips) == ["Your turn"]


def test_the_next_session_is_told_in_the_readers_zone_and_again_a_day_ahead(referee, player, campaign, push_service):
    pips = subscribe(player, push_service, time_zone="America/New_York")
    set_next_session(referee.member, uuid4(), datetime(2090, 7, 1, 12, 0, tzinfo=UTC))
    set_next_session(referee.member, uuid4(), datetime(2090, 7, 2, 23, 30, tzinfo=UTC))
    remind_of_sessions()
    deliver()
    set_next_session(referee.member, uuid4(), None)
    deliver()
    when = "Sunday 2 July at 19:30 (America/New York)"
    assert titles(pips) == [f"The next session is on {when}", f"The session of {when} is called off"]

    campaign.next_session = timezone.now() + timedelta(hours=23)
    campaign.save()
    for _ in range(2):
        remind_of_sessions()
        deliver()
    assert len(pips.got) == 3


def test_quiet_hours_delay_a_notice_until_they_end_or_are_changed(referee, player, push_service):
    pips, now = subscribe(player, push_service), timezone.now()
    start, end = ((now + timedelta(hours=9 + hours)).strftime("%H:%M") for hours in (-1, 2))
    choose(player, quiet_from=start, quiet_until=end, time_zone="Asia/Tokyo")
    whisper(referee, "Pip in the night")
    deliver(1.9 * HOUR)
    assert pips.got == []
    deliver(2.1 * HOUR)
    assert len(pips.got) == 1

    whisper(referee, "Pip again")
    deliver()
    assert len(pips.got) == 1
    choose(player, quiet_from="", quiet_until="")
    deliver()
    assert len(pips.got) == 2


@pytest.mark.parametrize(
    ("start", "end", "now", "ends"),
    [
        (22, 7, "2027-01-10T21:59", None),
        (22, 7, "2027-01-10T22:00", "2027-01-11T07:00"),
        (22, 7, "2027-01-11T06:59", "2027-01-11T07:00"),
        (22, 7, "2027-01-11T07:00", None),
        (9, 17, "2027-07-01T08:00", "2027-07-01T16:00"),
        (22, 7, "2027-03-27T23:00", "2027-03-28T06:00"),  # the clocks go forward
        (22, 1.5, "2027-03-28T00:30", "2027-03-28T01:30"),  # to a time that they skip
        (22, 1.5, "2027-10-31T01:10", "2027-10-31T01:30"),  # in the hour that comes twice
    ],
)
def test_the_end_of_quiet_hours_in_london(start, end, now, ends):
    hours = {"quiet_from": time(start), "quiet_until": time(int(end), int(end % 1 * 60))}
    found = end_of_quiet(Preferences(**hours, time_zone="Europe/London"), datetime.fromisoformat(f"{now}Z"))

    assert found == (ends and datetime.fromisoformat(f"{ends}Z"))
