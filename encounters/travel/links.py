"""Lets the journal's links name the region's places, and lets places be searched."""

from collections.abc import Iterable, Iterator
from uuid import UUID

from campaigns.journal.links import Directory, Target, targets
from campaigns.models import Member
from campaigns.search.sources import Hit, Query
from campaigns.travel.access import locations_for
from encounters.travel.atlas import Atlas
from rules.text.sorting import alphabetical


def link_targets(viewer: Member) -> Iterable[Target]:
    return targets(viewer, "location", locations_for(viewer), "name")


def places_with_page(directory: Directory, page_id: UUID) -> Iterable[Target]:
    """Return the places whose journal page this is, for its backlinks."""
    places = locations_for(directory.viewer).filter(page=page_id)
    return (Target(each.pk, f"{each} (on the map)", "location", each.campaign_id) for each in places)


def search_region(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield the matching places, those that match by name first, and then the matching ways that have names."""
    atlas = Atlas.of(viewer)
    for place in sorted(atlas.places.values(), key=lambda each: (not query.touches(each.name), alphabetical(each))):
        if query.matches(place.name, place.description):
            yield Hit(place.name, place.get_absolute_url(), place.description or place.get_kind_display())
    for way in atlas.ways.values():
        if way.name and query.matches(way.name):
            yield Hit(way.name, way.start.get_absolute_url(), f"Between {way.start} and {way.end}")
