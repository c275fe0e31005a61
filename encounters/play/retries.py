"""Remembering requests that made no entry, because they only began a throw with real dice or gave it a die."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import Q, Subquery

from campaigns.log.recording import locked
from campaigns.models import Entry, Member
from encounters.models import UnfinishedThrow


def keys_of_throws(member: Member, encounter_id: UUID) -> set[str]:
    """Return the keys that a table's throws have taken: those that wait, and those of this move and the last."""
    move = member.campaign.encounters.filter(pk=encounter_id).values("move")
    is_recent = Q(move__gte=Subquery(move) - 1) | Q(move=None)  # a cancelled throw's entry is in no move
    ended = Entry.objects.filter(is_recent, campaign=member.campaign_id, place=encounter_id, data__has_key="answered")
    waiting = UnfinishedThrow.objects.filter(encounter=encounter_id, encounter__campaign=member.campaign_id)
    lists = [*waiting.values_list("answered", flat=True), *ended.values_list("data__answered", flat=True)]
    return {key for keys in lists for key in keys}


@contextmanager
def noting_throws(member: Member, encounter_id: UUID, key: UUID) -> Iterator[None]:
    """Hold the campaign's lock, and note the key on each throw that the member begins meanwhile."""
    throws = UnfinishedThrow.objects.filter(encounter=encounter_id, author=member)
    with locked(member.campaign_id):
        before = list(throws.values_list("pk", flat=True))
        yield
        throws.exclude(pk__in=before).update(answered=[key.hex])
