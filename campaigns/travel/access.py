"""Which places of the region a member may see, and where the party is."""

from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet

from campaigns.models import Campaign, Member
from campaigns.not_found import get_or_not_found
from campaigns.travel.models import Location
from rules.text.sorting import alphabetical
from rules.travel.position import Travel


def locations_for(viewer: Member) -> QuerySet[Location]:
    """Return the places that the viewer knows of."""
    locations = Location.objects.filter(campaign=viewer.campaign_id, deleted=False)
    return locations if viewer.is_referee else locations.filter(Q(found=True) | Q(pk=viewer.campaign.party_at_id))


def access_location(viewer: Member, location_id: UUID | str) -> Location:
    return get_or_not_found(locations_for(viewer), pk=location_id)


def location_choices(referee: Member, present: UUID | None) -> dict[str, str]:
    """Return by id the names of the places that a row can be given, with its present one even if that is removed."""
    places = Location.objects.filter(Q(deleted=False) | Q(pk=present), campaign=referee.campaign_id)
    names = (
        (pk, f"{name} (removed)" if deleted else name)
        for pk, name, deleted in places.values_list("pk", "name", "deleted")
    )
    return {str(pk): name for pk, name in sorted(names, key=lambda each: alphabetical(each[1]))}


def known_location(viewer: Member, location: Location | None) -> Location | None:
    """Return a place that some row is linked to, or None if it is deleted or the viewer has not found it."""
    if location is None or location.deleted or not (location.found or viewer.is_referee):
        return None
    return location


def party_location(campaign: Campaign) -> Location | None:
    """Return the place that the party is in, which everyone may know. On the road, or with no region, it is None."""
    place = campaign.party_at
    return None if place is None or place.deleted else place


def is_on_the_road(campaign: Campaign) -> bool:
    """Return whether the party is between places, whether moving or halted. It makes no query."""
    return bool(campaign.travel.get("on_way"))


def travel_of(campaign: Campaign) -> Travel:
    return msgspec.convert(campaign.travel, Travel)
