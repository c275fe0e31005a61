"""What an open page is sent."""

import re
from uuid import uuid4

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.live.models import OpenPage
from campaigns.log import talk
from campaigns.log.reading import PAGE
from campaigns.models import Entry
from tests.driver import Stream, words
from tests.state import last_entry


def say(person, place, *texts):
    for text in texts:
        talk.say(person.member, uuid4(), place.pk, text)


def repeat(entry, times):
    values = Entry.objects.filter(pk=entry.pk).values()[0] | {"id": None}
    Entry.objects.bulk_create(Entry(**values | {"uuid": uuid4()}) for _ in range(times))


def test_an_action_between_the_page_and_its_stream_arrives_once(referee, player, fight):
    say(referee, fight, "Before the page")
    cursor = player.get("table", fight).response.context["cursor"]
    say(referee, fight, "In the gap")

    stream = Stream(player, f"{player.url('table-stream', fight)}?after={cursor}")

    assert (stream.first.count("In the gap"), stream.first.count("Before the page")) == (1, 0)
    assert stream.next() == ""


def test_a_page_from_before_an_upgrade_is_reloaded_and_sent_nothing_else(player, fight):
    def first_event(**query):
        url = player.url("table-stream", fight)
        return player.client.get(url, query, headers={"Accept": "text/event-stream"}).content.decode()

    static_url = re.search('name="static-url" content="(.+?)"', player.get("table", fight).html)[1]

    for stale in (first_event(), first_event(static="/static/0123456789ab/")):
        assert 'http-equiv="refresh"' in stale
        assert "live-head" not in stale
    current = first_event(static=static_url)
    assert 'http-equiv="refresh"' not in current
    assert "live-head" in current


def test_a_browser_that_missed_notices_catches_up_from_its_last_event(referee, player, fight, bandits):
    stream = player.watch(fight)
    say(referee, fight, "Heard")
    last = re.search(r"^id: (.+)$", stream.next(), re.MULTILINE)[1]
    say(referee, fight, "Missed")
    referee.end_move(fight)

    again = words(Stream(player, player.url("table-stream", fight), **{"Last-Event-ID": last}).first)

    assert "Heard" not in again
    assert again.index("Missed") < again.index("Move 1 ends")
    assert "Move 2" in again


def test_a_page_whose_last_entry_is_no_longer_its_viewers_has_its_log_replaced(referee, player, fight):
    say(referee, fight, "Aloud", "/secret d6")
    cursor = referee.get("table", fight).response.context["cursor"]
    referee.post("change-member", player.member, change="hand-over")

    stream = Stream(referee, f"{referee.url('table-stream', fight)}?after={cursor}")

    assert re.findall(r'"(\w+):#log"', stream.first) == ["innerHTML"]
    assert ("Aloud" in stream.first, "rolls" in stream.first) == (True, False)
    say(player, fight, "Later")
    assert re.findall(r'"(\w+):#log"', stream.next()) == ["beforeend"]


def test_a_long_absence_gets_the_newest_page(referee, player, fight):
    stream = player.watch(fight)
    say(referee, fight, "Oldest", "Newer")
    repeat(last_entry(), PAGE)

    event = stream.next()

    assert (event.count("Newer"), event.count("Oldest")) == (PAGE, 0)
    earlier = player.open(re.search(r'/c/[^"]+/log/\?before=[\w-]+', event)[0])
    assert "Oldest" in earlier


def test_a_long_run_of_secrets_sends_a_player_only_what_is_not_secret(referee, player, fight):
    stream = player.watch(fight)
    say(referee, fight, "/secret d6")
    secret = last_entry()
    repeat(secret, PAGE)
    assert stream.next() == ""

    say(referee, fight, "Aloud")
    repeat(secret, PAGE)
    event = stream.next()
    assert "Aloud" in event
    assert "begins" not in event


def test_a_users_text_cannot_pose_as_part_of_an_event(referee, player, fight):
    stream = referee.watch(fight)
    say(player, fight, "one\n\nid: two\revent: three")

    event, panel = stream.next().removesuffix("\n\n").split("\n\n")
    first, *rest = re.split("\r|\n", event)

    assert first == f"id: {last_entry().uuid}"
    assert all(line.startswith("data: ") for line in rest)
    assert re.fullmatch("event: panel\ndata: [^\r\n]+", panel)


def test_a_stream_ends_with_its_sign_in(player, other_player):
    streams = player.watch(), other_player.watch()
    assert [each.next() for each in streams] == ["", ""]

    player.client.logout()
    other_player.user.set_password("another one")
    other_player.user.save()

    assert [each.next() for each in streams] == [None, None]


def test_the_home_page_follows_the_party(referee, player, will, miste):
    stream = player.watch()

    referee.get("edit-card", miste).form("name").send(name="Madame Fog")

    assert "Madame Fog" in stream.next()


def test_pages_are_no_dearer_with_ten_thousand_entries(referee, player, fight, will, monkeypatch):
    monkeypatch.setattr("morval_site.home.news.MAX_UNREAD", 100)  # so that the news says it is cut short both times

    def measure():
        found = []
        for person in (referee, player):
            for route in (("table", fight), ("character", will), ("home",), ("table-stream", fight)):
                person.member.campaign.members.update(seen_until=0)
                OpenPage.objects.all().delete()
                with CaptureQueriesContext(connection) as queries:
                    found.append((len(person.get(*route).html), len(queries)))
        return found

    assert referee.client
    assert player.client
    referee.act(fight, will, "set_status", fatigue=1)
    repeat(last_entry(), 100)
    few = measure()
    columns = ", ".join(field.column for field in Entry._meta.fields if field.name not in ("id", "uuid"))
    connection.cursor().execute(
        f"INSERT INTO campaigns_entry (uuid, {columns}) SELECT gen_random_uuid(), {columns} "
        "FROM campaigns_entry, generate_series(1, 9900) WHERE id = %s",
        [last_entry().pk],
    )

    assert measure() == few
