"""An encounter as it stood after one of its entries. Only the log's changes are read: no rule runs again."""

from collections import Counter, defaultdict
from typing import Any

import msgspec
from django.db.models import Model, Q, QuerySet
from django.http import Http404
from msgspec.structs import replace

from campaigns.log.changes import Add, Change, Set
from campaigns.log.reading import entries_for
from campaigns.log.undoing import TURNING_KINDS
from campaigns.models import Entry, Member
from encounters.models import Encounter, State
from encounters.table import Table


def start_of(encounter: Encounter) -> Entry | None:
    return Entry.objects.filter(place=encounter.pk, kind="start", undone=False).order_by("id").last()


def steps_for(viewer: Member, encounter: Encounter) -> QuerySet[Entry]:
    start = start_of(encounter)
    if encounter.state != State.FINISHED or start is None:
        raise Http404
    standing = entries_for(viewer).filter(place=encounter.pk, id__gte=start.pk, undone=False)
    return standing.exclude(kind__in=(*TURNING_KINDS, "pause")).order_by("id")


def as_it_stood(encounter: Encounter, entry: Entry) -> Table:
    """Every later change is turned back on rows that are never saved.

    Working backwards also covers those who arrived after the start. An undone entry and its undo cancel out, so
    both are passed over.
    """
    loaded = Encounter.objects.get(pk=encounter.pk)
    loaded.campaign = encounter.campaign
    table = Table(loaded)
    sides = list(loaded.sides.all())
    figures = list(table.rows.values())
    models: list[Model] = [loaded, *sides, *figures, *(row.character for row in figures)]
    rows = {(row._meta.model_name, str(row.pk)): row for row in models}
    later = Entry.objects.filter(
        Q(place=encounter.pk) | Q(subjects__overlap=[encounter.pk, *table.rows]),
        campaign_id=encounter.campaign_id,
        id__gt=entry.pk,
        undone=False,
    ).exclude(kind__in=TURNING_KINDS)
    gained: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for changes in later.order_by("-id").values_list("changes", flat=True):
        for change in reversed(msgspec.convert(changes, list[Change])):
            if isinstance(change, Set) and (row := rows.get((change.store, change.subject))):
                _turn_back(row, change)
            elif isinstance(change, Add) and change.store == "kit":
                gained[change.subject][change.field] += change.amount
    table.sides = {str(side.pk): side for side in sides if not side.removed}
    for each, figure in table.scene.figures.items():
        kit = Counter(figure.kit)
        kit.subtract(gained[each])
        table.scene.figures[each] = replace(figure, kit=dict(+kit))
    return table


def _turn_back(row: Model, change: Set) -> None:
    column, _, key = change.field.partition(".")
    held: Any = getattr(row, column)
    setattr(row, column, {**held, key: change.before} if key else change.before)
