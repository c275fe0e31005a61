"""The short cuts taken for speed give what the long way would."""

import asyncio
import gzip
import zlib
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.safestring import mark_safe

from campaigns.live.asgi import _compressing
from campaigns.live.updates import Update
from campaigns.live.views import WATCHER
from campaigns.log.changes import RowStore, column_changes
from campaigns.log.reading import PAGE, newest_first
from campaigns.models import Entry
from campaigns.web import fragments
from characters.models import Character
from encounters.state import loading


def columns(row):
    return row and {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_a_compiled_query_gives_the_rows_that_the_orm_does(fight, django_assert_num_queries):
    def read(rows):
        return [
            [columns(each) for each in (row, row.character, row.character.type, row.character.party)] for row in rows
        ]

    with django_assert_num_queries(1):
        compiled = read(loading.figures(fight.pk))

    assert compiled == read(fight.figures.all())
    assert {bool(kind) for _, _, kind, _ in compiled} == {True, False}


def test_rows_changed_together_each_get_their_own_values(will, miste, django_assert_num_queries):
    ruleset = will.campaign.ruleset
    changes = [
        *column_changes(will, name="100%s 'Will'", party_id=None),
        *column_changes(miste, coins=7, status={"a": None}),
    ]

    with django_assert_num_queries(2):
        RowStore(Character).apply(changes, ruleset)

    stored = [
        Character.objects.values_list("name", "party", "coins", "status").get(pk=each.pk) for each in (will, miste)
    ]
    assert stored == [("100%s 'Will'", None, will.coins, will.status), (miste.name, miste.party_id, 7, {"a": None})]


def test_text_is_never_served_the_fragment_of_markup_that_is_spelt_the_same():
    assert "<i>" in fragments.fragment("log/die.html", {"die": {"value": mark_safe("<i>")}})
    assert "<i>" not in fragments.fragment("log/die.html", {"die": {"value": "<i>"}})


def test_a_fragment_refuses_what_its_key_could_not_hold(will):
    with pytest.raises(TypeError):
        fragments.fragment("characters/card.html", {"card": will})


def test_each_compressed_event_can_be_read_as_soon_as_it_is_sent():
    sent, events = [], [b"data: one\n\n", b"data: two\n\n" * 9000]

    async def keep(message):
        sent.append(message.get("body", b""))

    async def stream():
        send = _compressing({WATCHER: None}, keep)
        await send({"type": "http.response.start", "headers": []})
        for event in events:
            await send({"type": "http.response.body", "body": event, "more_body": True})
        await send({"type": "http.response.body"})

    with ThreadPoolExecutor() as apart:  # a browser test may have left an event loop running in this thread
        apart.submit(asyncio.run, stream()).result()

    assert list(filter(None, map(zlib.decompressobj(wbits=31).decompress, sent))) == events
    assert gzip.decompress(b"".join(sent)) == b"".join(events)


def test_a_spent_form_that_asks_for_its_panel_gets_a_fresh_one(player, fight, will, bandits):
    form = player.order(fight, will, "engage", targets=bandits[0])

    answer = player.send(form.url, form.fields | {"do": "throw"})
    after = player.send(form.url, form.fields | {"spent": ""}).form("stamp")

    assert answer.html == '<input type="hidden" name="spent">'
    assert after.fields["form_id"] != form.fields["form_id"]
    assert after.fields["action"] == ["engage"]


def test_more_players_pages_take_no_more_queries(referee, player, fight, will):
    def queries(pages):
        watchers = [person.watch(fight).watcher for person in (referee, *[player] * pages)]
        referee.act(fight, will, "set_status", fatigue=pages)
        with CaptureQueriesContext(connection) as made:
            assert all(Update(fight.campaign_id, watchers).events())
        return len(made)

    referee.act(fight, will, "set_status", fatigue=2)
    assert queries(1) == queries(3)


@pytest.mark.parametrize("more", [0, PAGE, PAGE + 1, 11 * PAGE + 1])
def test_a_log_read_in_batches_has_every_entry_once(referee, more):
    Entry.objects.bulk_create(
        Entry(campaign=referee.campaign, author=referee.member, key=uuid4(), kind="x", for_everyone=True, story={})
        for _ in range(more)
    )
    entries = Entry.objects.filter(kind="x")

    assert list(newest_first(entries)) == list(entries.order_by("-id"))
