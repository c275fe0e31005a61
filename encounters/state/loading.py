"""The queries behind a table, which is loaded for every action and every live update."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet

from campaigns.database.compiled import Compiled, Slot
from characters.models import Artefact, Character, Item
from encounters.models import Figure, Side, UnfinishedMove, UnfinishedThrow


@Compiled
def sides(encounter_id: Slot) -> QuerySet[Side]:
    return Side.objects.filter(encounter=encounter_id, removed=False)


@Compiled
def figures(encounter_id: Slot) -> QuerySet[Figure]:
    return Figure.objects.filter(encounter=encounter_id).select_related("character__party", "character__type")


@Compiled
def artefacts(campaign_id: Slot) -> QuerySet[Artefact]:
    return Artefact.objects.filter(campaign=campaign_id)


@Compiled
def unfinished_throws(encounter_id: Slot) -> QuerySet[UnfinishedThrow]:
    return UnfinishedThrow.objects.filter(encounter=encounter_id).select_related("author")


@Compiled
def unfinished_moves(encounter_id: Slot) -> QuerySet[UnfinishedMove]:
    return UnfinishedMove.objects.filter(encounter=encounter_id).select_related("author").order_by("pk")


@Compiled
def _carried(owner_ids: Slot) -> QuerySet[Item, Any]:
    return Item.objects.filter(owner__in=owner_ids.among("uuid"), stowed=False).values_list("owner", "name", "count")


def load_kits(characters: Iterable[Character]) -> None:
    """Set `loaded_kit` on the characters and their types, in one query."""
    owners = [owner for each in characters for owner in (each, each.type) if owner]
    kits: defaultdict[object, dict[str, int]] = defaultdict(dict)
    for owner_id, name, count in _carried.tuples(list({each.pk for each in owners})):
        kits[owner_id][name] = count
    for owner in owners:
        owner.loaded_kit = kits[owner.pk]
