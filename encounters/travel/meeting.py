"""An encounter that the party has met. It is fought in a copy, so the prepared one can be met again."""

from collections.abc import Iterator
from uuid import UUID

from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.models import Member
from campaigns.not_found import get_or_not_found
from campaigns.travel.access import travel_of
from characters.goods.kits import is_dead
from encounters.access import new_side
from encounters.board.setting_out import place_with_their_sides
from encounters.models import Encounter, Side
from encounters.play.orders import Stale
from encounters.play.passage import MET
from encounters.play.starting import begin
from encounters.services import copy_encounter
from encounters.state.arrangement import Arrangement
from encounters.state.draft import Draft
from encounters.state.prepared_copies import copy_prepared
from encounters.state.scripts import encounters_to_meet
from encounters.state.table import Table
from encounters.travel.company import Company
from encounters.travel.services import at_standing_table
from rules.refusal import Refusal

NOTHING_WAITS = "The party is no longer faced with that, so nothing was done."


def encounter_met(referee: Member) -> Encounter | None:
    """Return the prepared encounter that waits to be fought, unless there is none or it has been deleted."""
    meeting = travel_of(referee.campaign).meeting
    if not meeting:
        return None
    return next((each for each in encounters_to_meet(referee.campaign_id) if str(each.pk) == meeting), None)


def fight(by: Member, key: UUID) -> Encounter:
    """Start a copy of the encounter that the party has met, with the party in it, and return that."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        campaign, prepared = member.campaign, encounter_met(member)
        if prepared is None:
            raise Stale(NOTHING_WAITS)
        prepared.campaign = campaign
        name = f"{prepared.name[:50]}, {campaign.calendar.day_words(campaign.hour)}"[:80]
        copy, ids = copy_encounter(member, Table(prepared), name)
        if not prepared.adventure_id:
            copy_prepared([str(prepared.pk)], ids)
        casting = Arrangement(Table.of(member, copy.pk))
        _bring_in_the_party(casting, Company(campaign))
        if casting.draft.changes:
            yield casting.outcome()
        start = Arrangement(Table.of(member, copy.pk))
        _settle(start.draft, member)
        yield begin(start)

    return get_or_not_found(Encounter.objects, pk=record(by, key, decide)[0].place)


def _bring_in_the_party(casting: Arrangement, company: Company) -> None:
    """Put the company as it is today in place of whichever of it was prepared, and leave out whoever cannot come."""
    table, side = casting.table, _side_of_the_party(casting.table)
    if not company.everyone:
        raise Refusal("The party has no living characters to fight it.")
    for row in list(table.figures.values()):
        character = row.character
        if character.is_public:
            stays = character in company.everyone
        else:
            stays = not (character.archived or character.engaged_in or is_dead(table.campaign, character))
        if not stays:
            casting.remove(row)
    if coming := [each for each in company.everyone if str(each.pk) not in table.figures]:
        casting.add_characters(coming, side, hidden=False, revealed=False)
        table.read_again(table.rows)
    if table.board.laid:
        place_with_their_sides(casting)


def _side_of_the_party(table: Table) -> Side:
    """Return the side that has any of the party on it, or else the first that is empty, or else a new one."""
    rows = table.figures.values()
    if ours := next((row for row in rows if row.character.is_public), None):
        return table.sides[str(ours.side_id)]
    taken = {row.side_id for row in rows}
    if empty := next((side for side in table.sides.values() if side.pk not in taken), None):
        return empty
    side = new_side(table.encounter, "The party", max(each.position for each in table.sides.values()) + 1)
    side.save()
    table.sides[str(side.pk)] = side
    return side


def pass_by(by: Member, key: UUID) -> None:
    """Let what the party has met go, with no fight. A party that is on a journey stays halted."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        if travel_of(member.campaign).meeting is None:
            raise Stale(NOTHING_WAITS)
        draft = Draft()
        _settle(draft, member)
        yield at_standing_table(member.campaign, plain_story("The encounter is over without a fight").secret(), draft)

    record(by, key, decide)


def _settle(draft: Draft, member: Member) -> None:
    travel = travel_of(member.campaign)
    draft.rewrite(member.campaign, "travel", replace(travel, meeting=None, halted=travel.journey is not None))
    if member.campaign.stopped_for == MET and not member.campaign.hours_left:
        draft.set(member.campaign, stopped_for="")
