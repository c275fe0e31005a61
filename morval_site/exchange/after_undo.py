"""Checks what an imported entry's changes leave behind, on an undo or a redo, as the import's own rows were checked."""

from collections import defaultdict
from collections.abc import Sequence

import msgspec
from django.db import connection
from django.db.models import Q

from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, Set
from campaigns.log.imported import damaged_log_refusal
from campaigns.models import Campaign
from characters.models import Item
from encounters.state import drawings
from morval_site.exchange import playable
from morval_site.exchange.archive import Damaged
from morval_site.exchange.entries import KITS, STORES
from morval_site.exchange.shapes import row_shape
from morval_site.exchange.tables import campaign_rows, rows_of

MAX_STATUS_NUMBER = 10**9


def check_changed(campaign: Campaign, changes: Sequence[Change]) -> None:
    """Refuse the changes, which have just been applied, if they leave anything that could not be played."""
    connection.check_constraints()
    subjects: defaultdict[str, set[str]] = defaultdict(set)
    for change in changes:
        subjects["encounter" if change.store == drawings.STORE else change.store].add(change.subject)
    try:
        _check_status_numbers(campaign, changes)
        _check_shapes(campaign, subjects)
        if any(each.store == "campaign" and each.field != "hour" for each in changes):
            playable.check_campaign(campaign)
        else:
            _check_play(campaign, subjects)
    except Damaged as damage:
        raise damaged_log_refusal(damage.cause) from None


def _check_status_numbers(campaign: Campaign, changes: Sequence[Change]) -> None:
    final = {(each.subject, each.field): each.after for each in changes if isinstance(each, Set)}
    for (_, field), value in final.items():
        column, _, key = field.partition(".")
        minimum = -MAX_STATUS_NUMBER if key in campaign.ruleset.stored.signed_status else 0
        if column == "status" and isinstance(value, int) and not minimum <= value <= MAX_STATUS_NUMBER:
            raise Damaged("a status", f"“{key}” cannot be {value}.")


def _check_shapes(campaign: Campaign, subjects: dict[str, set[str]]) -> None:
    for store, ids in subjects.items():
        model, affected = (
            (Item, Q(owner__in=ids) | Q(party__in=ids)) if store in KITS else (STORES[store], Q(pk__in=ids))
        )
        with playable.catching_rule_failures(f"the table {store}"):
            for row in rows_of(campaign_rows(model, campaign).filter(affected)):
                msgspec.convert(as_json(row), row_shape(model, campaign.ruleset_key))


def _check_play(campaign: Campaign, subjects: defaultdict[str, set[str]]) -> None:
    """Check the calendar, and the characters and encounters that the changes touch."""
    playable.check_calendar(campaign)
    changed = subjects["character"]
    characters = campaign.characters.filter(Q(pk__in=changed) | Q(type__in=changed, card=None))
    playable.check_people(campaign, characters)
    affected = Q(pk__in=subjects["encounter"]) | Q(pk__in=characters.values("engaged_in"))
    affected |= Q(sides__in=subjects["side"]) | Q(figures__in=subjects["figure"])
    for encounter in campaign.encounters.filter(pk__in=campaign.encounters.filter(affected).values("pk")):
        playable.check_encounter(encounter)
