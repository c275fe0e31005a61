"""What belongs with an adventure though it is kept elsewhere in the campaign: tables, and handouts."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q

from campaigns.journal.models import JournalPage, Kind
from encounters.models import Encounter, Place, PreparedTable, PreparedTrigger
from encounters.state.prepared_copies import ids_in, tables_named_in


def tables_of(boards: Sequence[Encounter]) -> list[PreparedTable]:
    """Return the boards' own tables, and those of the campaign that anything on them throws on."""
    if not boards:
        return []
    own = list(PreparedTable.objects.filter(encounter__in=boards, deleted=False).values_list("pk", flat=True))
    found = tables_named_in(boards[0].campaign_id, [own, *_holding_effects(boards)])
    return sorted(found, key=lambda each: each.created_at)


def handouts_of(boards: Sequence[Encounter], tables: Sequence[PreparedTable]) -> list[JournalPage]:
    """Return the pages that an effect hands out, and the handouts that a place links to."""
    if not boards:
        return []
    named = ids_in([*_holding_effects(boards), *(each.definition for each in tables)])
    linked = ids_in(list(Place.objects.filter(encounter__in=boards, deleted=False).values_list("ties", flat=True)))
    pages = JournalPage.objects.filter(campaign=boards[0].campaign_id, deleted=False)
    return list(pages.filter(Q(pk__in=named) | Q(pk__in=linked, kind=Kind.HANDOUT)))


def _holding_effects(boards: Sequence[Encounter]) -> list[Any]:
    triggers = PreparedTrigger.objects.filter(encounter__in=boards, deleted=False)
    return list(triggers.values_list("definition", flat=True))
