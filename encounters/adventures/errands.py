"""What is left to do when a request has made its entries.

Triggers that need no referee are fired. Effects that make entries of their own are carried out: a handout, going to
another board, and the adventure's end.
"""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db import transaction
from msgspec.structs import replace

from campaigns.log.recording import Outcome, append, append_all
from campaigns.log.story import plain_story
from campaigns.log.undoing import BATCH_KEY, LINKED
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound, uuid_or_not_found
from encounters.access import boards_of, campaign_places
from encounters.play.errands import LATER, players_of
from encounters.play.exits import cross
from encounters.play.handouts import handout_outcome
from encounters.play.triggers import Watch, fire_by_themselves
from encounters.services import finishing
from encounters.state.following import Follower
from encounters.state.table import Table
from rules.adventure import effects as fx
from rules.adventure.befalling import Errand
from rules.interface.passing import PassesTime
from rules.refusal import Refusal

GONE = "What it names has been deleted."


def finish_request(member: Member, key: UUID, entries: Sequence[Entry]) -> None:
    """Fire triggers and run errands until neither leads to more. It is a sequel to every request."""
    watch: Watch | None = member.campaign.under_lock.get(Watch)
    while watch:
        if watch.with_errands:
            watch.cause = watch.with_errands.popleft()
            if not _run_errands(watch.cause.author or member, key, watch.cause):
                watch.followers.clear()  # they may have followed what was rolled back
            watch.cause = None
        elif encounter_id := next((each for each, ids in watch.to_fire.items() if ids), None):
            member.campaign.refresh_from_db(fields=["hour"])
            append_all(member, key, fire_by_themselves(member, Follower(Table.of(member, encounter_id))))
            watch.to_fire[encounter_id].clear()
        else:
            return


def _run_errands(member: Member, key: UUID, cause: Outcome) -> bool:
    """Record the errands that an outcome left, and return whether all could be run.

    One that cannot is explained to the referee. To refuse the request would tell a player of it.
    """
    shared = {name: cause.data[name] for name in (LINKED, BATCH_KEY) if name in cause.data}
    all_run = True
    for errand in cause.data[LATER]:
        try:
            with transaction.atomic():
                outcomes = _outcomes(member, key, cause, errand)
                append_all(member, key, (replace(each, data=each.data | shared) for each in outcomes))
        except (Refusal, NotFound) as failure:
            story = plain_story("An effect does nothing. {why}", why=getattr(failure, "message", GONE)).secret()
            append(member, key, Outcome(cause.kind, story, (), cause.place, cause.move, chained=True, data=shared))
            all_run = False
    return all_run


def _outcomes(member: Member, key: UUID, cause: Outcome, errand: Errand) -> Iterator[Outcome]:
    assert cause.place
    table, effect = Table.of(member, cause.place), errand.effect
    if isinstance(effect, fx.Handout):
        if not table.rows.keys() >= set(errand.who):  # an event on the calendar reaches those at any table
            table.scene_for(PassesTime)
        to = None if effect.whom == fx.PARTY else players_of(table, errand.who)
        yield handout_outcome(table, uuid_or_not_found(effect.source), to)
    elif isinstance(effect, fx.GoToBoard):
        place = campaign_places(member.campaign).filter(pk=uuid_or_not_found(effect.place)).first()
        if place is None:
            raise Refusal(GONE)
        if going := [each for each in errand.who if each in table.figures]:
            yield from cross(member, table, going, place, cause.data[LINKED])
    else:
        boards = boards_of(table.encounter.adventure) if table.encounter.adventure else [table.encounter]
        yield from finishing(member, [each for each in boards if each.under_way], key)
