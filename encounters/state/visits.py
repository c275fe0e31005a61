"""What a member has missed since they last opened a table that is played by post."""

from itertools import dropwhile
from math import ceil
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Struct

from campaigns.log.reading import newest_entry_id
from campaigns.models import Entry, Member
from campaigns.not_found import get_or_not_found
from encounters.models import Encounter, State, Visit
from encounters.state.history import replay_steps

MAX_MISSED = 200  # entries. The log has the rest
BOOKKEEPING = ("done", "held", "pace", "holding")  # kinds of entry that are not worth playing back


class Missed(Struct, frozen=True):
    """Entries that a member has yet to see, oldest first, and the last one before them."""

    before: Entry
    entries: list[Entry]
    cut_short: bool

    @property
    def query(self) -> str:
        """What an address must carry for `missed_between` to give these again."""
        return f"since={self.before.uuid}&through={self.entries[-1].uuid}"

    def in_steps(self, most: int) -> list[list[Entry]]:
        """Return the entry before, and then the others in no more than so many even runs."""
        size = ceil(len(self.entries) / most)
        return [[self.before], *(self.entries[start : start + size] for start in range(0, len(self.entries), size))]


def note_visit(member: Member, encounter: Encounter) -> None:
    """Record that the member has the table as it now stands. It has no bearing on their notices."""
    visit = Visit(encounter=encounter, member=member, seen_until=newest_entry_id(member.campaign_id))
    Visit.objects.bulk_create(
        [visit], update_conflicts=True, update_fields=["seen_until"], unique_fields=["encounter", "member"]
    )


def missed_by(member: Member, encounter: Encounter) -> Missed | None:
    """Return what the member may know of all that has happened since their last visit, if anything has."""
    if not encounter.pace.by_post or encounter.state in (State.PREPARING, State.BETWEEN):
        return None
    steps = replay_steps(member, encounter)
    seen = Visit.objects.filter(encounter=encounter, member=member).values_list("seen_until", flat=True).first()
    if seen is None:
        seen = steps.filter(author=member).values_list("id", flat=True).last() or 0
    newest = list(steps.filter(id__gt=seen).exclude(kind="start").order_by("-id")[: MAX_MISSED + 1])
    # What they went on to do on that visit is no news to them.
    entries = list(dropwhile(lambda each: each.author_id == member.pk, reversed(newest[:MAX_MISSED])))
    return _missed(steps, entries, cut_short=len(newest) > MAX_MISSED)


def missed_between(member: Member, encounter: Encounter, since: UUID, through: UUID) -> Missed | None:
    """Return what the member may know of all that came after one entry, up to another."""
    steps = replay_steps(member, encounter)
    first, last = (get_or_not_found(steps, uuid=each) for each in (since, through))
    return _missed(steps, list(steps.filter(id__gt=first.pk, id__lte=last.pk)[:MAX_MISSED]), cut_short=False)


def _missed(steps: QuerySet[Entry], entries: list[Entry], *, cut_short: bool) -> Missed | None:
    entries = [each for each in entries if each.kind not in BOOKKEEPING]
    before = steps.filter(id__lt=entries[0].pk).last() if entries else None
    return Missed(before, entries, cut_short) if before else None
