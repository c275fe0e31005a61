"""Every entry is of a registered kind, and an import is known by its marker."""

from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.core.exceptions import ImproperlyConfigured

from campaigns.log.filters import headings
from campaigns.log.imported import is_imported
from campaigns.log.kinds import EntryKind, LogFilter, declared_kinds, is_final
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Entry
from rules.registry import RULE_SETS
from tests.morval_site.exchange.files import exported
from tests.morval_site.exchange.test_campaigns import imported
from tests.state import last_entry

# What logs already hold.
STORED = {
    "talk": "chat roll",
    "goods": "kit purse gift split loot artefact trade haggle hire wages merchant",
    "cards": "card newcomer request assignment archive portrait private_notes party",
    "board": "step door",
    "staging": "start pause finish arrange",
    "undoing": "undo redo cancel",
    "time": "calendar session",
    "campaign": "people settings house_rules journal import",
}


@pytest.mark.parametrize("ruleset_key", RULE_SETS)
def test_every_stored_kind_is_under_its_filter(ruleset_key):
    for name, keys in STORED.items():
        assert {f"kind:{key}" for key in keys.split()} <= set(headings(ruleset_key)[name].tags)


def test_only_undoing_and_what_has_its_own_page_is_final():
    final = set(filter(is_final, declared_kinds()))

    assert final == {"undo", "redo", "prepare", "pause", "house_rules", "refereeing", "pace", "held"}


@pytest.mark.parametrize("key", ["no_such_action", "undo"])
def test_an_unregistered_kind_cannot_be_recorded(referee, key):
    kind, logged = EntryKind(key, LogFilter.BY_ACTION_GROUP), Entry.objects.count()

    with pytest.raises(ImproperlyConfigured):
        record(referee.member, uuid4(), lambda member: [Outcome(kind, plain_story("Something happens"))])

    assert Entry.objects.count() == logged


def test_a_kind_cannot_be_declared_once_the_apps_are_ready():
    with pytest.raises(ImproperlyConfigured, match="entry_writers"):
        EntryKind("weather", LogFilter.TIME)


def test_a_key_cannot_be_declared_twice(monkeypatch):
    monkeypatch.setattr(apps, "ready", False)

    with pytest.raises(ImproperlyConfigured, match="twice"):
        EntryKind("chat", LogFilter.TIME)


@pytest.mark.parametrize("marker_kind", ["import", "people"], ids=["today", "as 0.2.0 logged it"])
def test_only_the_entries_before_an_imports_marker_count_as_imported(referee, will, marker_kind):
    referee.post("purse", will, amount=5, direction="in")
    there = imported(referee, exported(referee))
    campaign = there.campaign
    from_file = last_entry(campaign=campaign, kind="purse")
    assert campaign.entries.filter(kind="import").update(kind=marker_kind) == 1
    import_module("campaigns.migrations.0006_import_entries").give_imports_their_own_kind(apps, None)
    there.post("purse", campaign.characters.get(name=will.name), amount=1, direction="in")
    played = last_entry(campaign=campaign, kind="purse")

    assert [is_imported(campaign.pk, entry.uuid) for entry in (from_file, played)] == [True, False]


def test_a_departure_is_not_taken_for_an_old_import(referee, player, will):
    referee.post("purse", will, amount=5, direction="in")
    player.post("leave")

    assert last_entry().kind == "people"
    assert not is_imported(referee.campaign.pk, last_entry(kind="purse").uuid)
