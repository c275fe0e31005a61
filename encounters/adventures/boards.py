"""An adventure's boards: making one, and finding where the party is."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from campaigns.access import require_referee
from campaigns.log.changes import column_changes
from campaigns.log.recording import Outcome, record
from campaigns.models import Member
from campaigns.not_found import NotFound, get_or_not_found
from encounters import services as encounters
from encounters.access import access_adventure, boards_of, encounters_for
from encounters.limits import check_room_for_board
from encounters.models import Adventure, Encounter, State
from encounters.state.whereabouts import parties_in


def adventure_of(encounter: Encounter) -> Adventure:
    """Return an encounter's adventure. One that has none is given its own. The caller holds the lock."""
    if encounter.state == State.BETWEEN:
        raise NotFound
    if encounter.adventure is None:
        values = {"name": encounter.name, "created_at": encounter.created_at}
        encounter.adventure = encounter.campaign.adventures.create(**values)
        encounter.save(update_fields=["adventure"])
    assert encounter.adventure
    return encounter.adventure


def add_board(by: Member, key: UUID, adventure_id: UUID, name: str) -> Encounter:
    """Add an empty board, with a side for the party and one for its foes."""

    def decide(member: Member) -> Iterator[Outcome]:
        adventure = access_adventure(member, adventure_id)
        check_room_for_board(adventure, "name")
        yield encounters.creation(member, name, adventure=adventure)

    return encounters.encounter_created_by(record(by, key, decide))


def lone_encounters(member: Member) -> Sequence[Encounter]:
    """Return the encounters that could be made a board: those in preparation that are in no adventure."""
    return list(encounters_for(member).filter(adventure=None, state=State.PREPARING).only("name"))


def adopt(by: Member, key: UUID, adventure_id: UUID, encounter_id: UUID) -> None:
    """Make a prepared encounter one of an adventure's boards."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        adventure = access_adventure(member, adventure_id)
        encounter = get_or_not_found(encounters_for(member), pk=encounter_id, adventure=None, state=State.PREPARING)
        check_room_for_board(adventure)
        changes = column_changes(encounter, adventure_id=adventure.pk)
        yield encounters.private_outcome(encounter, "{name} is made a board of an adventure", changes)

    record(by, key, decide)


def current_board(viewer: Member, adventure: Adventure) -> Encounter | None:
    """Return the board that the viewer's characters are on, or else the party, or else the one last played on."""
    started = boards_of(adventure).exclude(state=State.PREPARING)
    parties = parties_in(adventure.campaign, adventure.pk)
    ours = [each for each in parties if viewer.pk in each.players] or parties
    if ours:
        return started.get(pk=ours[0].board_id)
    played = adventure.campaign.entries.filter(place__in=started.values("pk"), chained=True, undone=False)
    latest = played.exclude(kind=encounters.FINISH_ENTRY.key).order_by("-id").values_list("place", flat=True).first()
    return started.get(pk=latest) if latest else started.first()
