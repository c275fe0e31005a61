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
from encounters.models import Adventure, Encounter, State, Wait
from encounters.play.done import may_set_pace
from encounters.play.holding import held_orders, title_of, told_to
from encounters.state.arrangement import PREPARE_ENTRY
from encounters.state.scripts import forget_watched
from encounters.state.table import Table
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
        is_going_live = pace.by_post and not by_post
        dropped = [outcome for board in boards if is_going_live for outcome in _drop_waiting_orders(board)]
        story = plain_story("{name} is played {how}", name=pace.name, how=_in_words(by_post, wait_minutes, goes_on))
        if under_way := [each.pk for each in boards if each.under_way]:
            yield Outcome(PACE_ENTRY, story, changes, under_way[0])
            yield from (Outcome(PACE_ENTRY, story, (), each) for each in under_way[1:])
        else:
            yield Outcome(PREPARE_ENTRY, story.secret(), changes)
        yield from dropped
        forget_watched(member.campaign)

    return record(by, key, decide)


def _drop_waiting_orders(board: Encounter) -> Iterator[Outcome]:
    """Drop the orders that wait at a table, lest all be thrown at once, and tell each author which to give again."""
    if not (board.held_orders.exists() or board.unfinished_moves.exists()):
        return
    table = Table(board)
    orders = [(each.author, title_of(table, each)) for each in held_orders(table)]
    orders += [(each.author, "Playing figures by their orders") for each in table.unfinished_moves]
    for author, title in dict.fromkeys(orders):
        yield told_to(
            author, table, f"{title} no longer waits, since play is live. Order it again if you still want it"
        )
    board.held_orders.all().delete()
    board.unfinished_moves.all().delete()


def _in_words(by_post: bool, wait_minutes: int, goes_on: bool) -> str:
    if not by_post:
        return "live"
    now = timezone.now()
    wait = f"{timeuntil(now + timedelta(minutes=wait_minutes), now)} for a turn" if wait_minutes else "no time limit"
    return f"by post, with {wait}, and goes on by itself" if goes_on else f"by post, with {wait}"
