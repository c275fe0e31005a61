"""Switching an encounter, or a whole adventure, between live play and play by post."""

from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from django.utils import timezone
from django.utils.timesince import timeuntil

from campaigns.log.changes import column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from encounters.access import access_adventure, access_encounter, boards_of
from encounters.models import Adventure, Encounter, HeldOrder, State, UnfinishedMove, Wait
from encounters.play.done import may_set_pace
from encounters.state.arrangement import PREPARE_ENTRY
from encounters.state.scripts import forget_watched
from rules.refusal import Refusal

PACE_ENTRY = EntryKind("pace", LogFilter.STAGING, final=True)  # put right by switching again
MAX_WAIT_DAYS = 30


def access_pace(member: Member, encounter_id: UUID | None, adventure_id: UUID | None) -> Adventure | Encounter:
    """Return the adventure or the encounter whose pace the member may set. A board's is its adventure's."""
    if adventure_id:
        return access_adventure(member, adventure_id)
    assert encounter_id
    encounter = access_encounter(member, encounter_id)
    if encounter.state == State.BETWEEN or not may_set_pace(member, encounter):
        raise NotFound
    return encounter.pace


def set_pace(
    by: Member,
    key: UUID,
    encounter_id: UUID | None = None,
    adventure_id: UUID | None = None,
    *,
    by_post: bool,
    wait_minutes: int,
    goes_on: bool,
) -> list[Entry]:
    """Say how an encounter or an adventure is played. A new length of wait counts from now, and 0 has no end."""

    def decide(member: Member) -> Iterator[Outcome]:
        pace = access_pace(member, encounter_id, adventure_id)
        if not 0 <= wait_minutes <= MAX_WAIT_DAYS * 24 * 60:
            raise Refusal(f"A move can wait for up to {MAX_WAIT_DAYS} days, or with no limit.", "wait")
        changes = column_changes(pace, by_post=by_post, wait_minutes=wait_minutes, goes_on=goes_on)
        if not changes:
            return
        boards = list(boards_of(pace)) if isinstance(pace, Adventure) else [pace]
        if wait_minutes != pace.wait_minutes:
            Wait.objects.filter(encounter__in=boards).update(until=None, unattended=0)
        if pace.by_post and not by_post:  # or all that was held back would be thrown at once
            HeldOrder.objects.filter(encounter__in=boards).delete()
            UnfinishedMove.objects.filter(encounter__in=boards).delete()
        story = plain_story("{name} is played {how}", name=pace.name, how=_in_words(by_post, wait_minutes, goes_on))
        if under_way := [each.pk for each in boards if each.under_way]:
            yield Outcome(PACE_ENTRY, story, changes, under_way[0])
            yield from (Outcome(PACE_ENTRY, story, (), each) for each in under_way[1:])
        else:
            yield Outcome(PREPARE_ENTRY, story.secret(), changes)
        forget_watched(member.campaign)

    return record(by, key, decide)


def _in_words(by_post: bool, wait_minutes: int, goes_on: bool) -> str:
    if not by_post:
        return "live"
    now = timezone.now()
    wait = f"{timeuntil(now + timedelta(minutes=wait_minutes), now)} for a turn" if wait_minutes else "no time limit"
    return f"by post, with {wait}, and goes on by itself" if goes_on else f"by post, with {wait}"
