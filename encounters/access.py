"""Which encounters a member may see, and the standing table that every campaign has."""

from collections.abc import Iterable
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from campaigns.access import require_referee
from campaigns.database.compiled import Compiled, Slot
from campaigns.database.json_values import as_json
from campaigns.models import Campaign, Member
from campaigns.not_found import NotFound, get_or_not_found
from encounters.models import Adventure, Encounter, Place, Side, State


def encounters_for(viewer: Member) -> QuerySet[Encounter]:
    encounters = Encounter.objects.filter(campaign=viewer.campaign).exclude(state__in=_states_hidden_from(viewer))
    return encounters.exclude(adventure__deleted=True, state=State.PREPARING)


def _states_hidden_from(viewer: Member) -> list[State]:
    return [State.DELETED] if viewer.is_referee else [State.DELETED, State.PREPARING]


def deleted_encounters(viewer: Member) -> QuerySet[Encounter]:
    """Return the deleted encounters that the viewer may bring back."""
    deleted = Encounter.objects.filter(campaign=viewer.campaign, state=State.DELETED)
    return deleted if viewer.is_referee else deleted.none()


@Compiled
def _encounter(campaign_id: Slot, encounter_id: Slot) -> QuerySet[Encounter]:
    return Encounter.objects.filter(campaign=campaign_id, pk=encounter_id)


def access_encounter(viewer: Member, encounter_id: UUID) -> Encounter:
    """Return the encounter, or raise `NotFound` if the viewer may not see it."""
    encounter = _encounter.first(viewer.campaign_id, encounter_id)
    if encounter is None:
        raise NotFound
    check_open_to(viewer, encounter)
    encounter.campaign = viewer.campaign
    return encounter


def check_open_to(viewer: Member, encounter: Encounter) -> None:
    """Raise `NotFound` if the encounter is deleted, or is in preparation and the viewer is a player."""
    if encounter.state in _states_hidden_from(viewer):
        raise NotFound


def access_adventure(member: Member, adventure_id: UUID) -> Adventure:
    """Return an adventure, even a deleted one, to a referee only."""
    require_referee(member)
    return get_or_not_found(member.campaign.adventures, pk=adventure_id)


def boards_of(adventure: Adventure) -> QuerySet[Encounter]:
    return adventure.campaign.encounters.filter(adventure=adventure).exclude(state=State.DELETED)


def state_of(boards: Iterable[Encounter]) -> State:
    """Return the state of the adventure that has these boards."""
    states = {board.state for board in boards}
    if states & {State.RUNNING, State.PAUSED}:
        return State.RUNNING
    return State.FINISHED if State.FINISHED in states else State.PREPARING


def campaign_places(campaign: Campaign) -> QuerySet[Place]:
    """Return the places that are not deleted, nor on a deleted board. They are for the referee alone."""
    places = Place.objects.filter(encounter__campaign=campaign, deleted=False).select_related("encounter")
    return places.exclude(encounter__state=State.DELETED)


def places_for(viewer: Member) -> QuerySet[Place]:
    """Return the places that the viewer can search and link to."""
    places = campaign_places(viewer.campaign).filter(encounter__adventure__deleted=False)
    return places if viewer.is_referee else places.none()


def access_place(member: Member, place_id: UUID) -> Place:
    """Return a place, even a deleted one, to a referee only."""
    require_referee(member)
    place = get_or_not_found(
        Place.objects.select_related("encounter"), encounter__campaign=member.campaign, pk=place_id
    )
    place.encounter.campaign = member.campaign
    return place


@transaction.atomic
def standing_table(campaign: Campaign) -> Encounter:
    """Return the encounter that seats everyone who is in no fight, creating it on first use."""
    defaults = {"name": State.BETWEEN.label, "ground": as_json(campaign.ruleset.stored.ground())}
    encounter, created = Encounter.objects.get_or_create(campaign=campaign, state=State.BETWEEN, defaults=defaults)
    if created:
        new_side(encounter, "The company", 0).save()
        new_side(encounter, "Others", 1).save()
    return encounter


def new_side(encounter: Encounter, name: str, position: int) -> Side:
    """Return an empty side that has not been saved."""
    return Side(
        encounter=encounter, name=name, position=position, state=as_json(encounter.campaign.ruleset.stored.side_state())
    )
