from collections.abc import Iterable, Mapping, Sequence
from uuid import UUID

from campaigns.log.changes import DELETED, Add, Change
from characters.models import Character, Item
from rules.refusal import Refusal


def kit_changes(owner_id: object, differences: Mapping[str, int]) -> list[Add]:
    return [Add("kit", str(owner_id), name, amount) for name, amount in differences.items() if amount]


class Kits:
    """The store of item counts. A change's subject is the owner, and its field is the item's name."""

    def apply(self, changes: Sequence[Change]) -> None:
        owners = {UUID(change.subject) for change in changes}
        if Character.objects.filter(pk__in=owners).count() < len(owners):
            raise Refusal(DELETED)
        held = Item.objects.filter(owner__in=owners)
        counts = {(str(item.owner_id), item.name): item.count for item in held}
        changed = {}
        for change in changes:
            assert isinstance(change, Add)
            place = change.subject, change.field
            had = counts.get(place, 0)
            if had + change.amount < 0:
                owner = Character.objects.get(pk=change.subject)
                raise Refusal(f"{owner} has {had} of “{change.field}”, and this takes {-change.amount}.", "count")
            counts[place] = changed[place] = had + change.amount
        _save(Item(owner_id=owner, name=name, count=count) for (owner, name), count in changed.items())
        if 0 in changed.values():
            held.filter(count=0).delete()


def _save(items: Iterable[Item]) -> None:
    Item.objects.bulk_create(items, update_conflicts=True, unique_fields=["owner", "name"], update_fields=["count"])
