"""Where the jump box can take a viewer. It goes by names alone."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from campaigns.journal.access import pages_for
from campaigns.models import Member
from campaigns.search.sources import Query
from campaigns.travel.access import locations_for
from characters.access import characters_for, parties_for
from characters.market.stock import merchants_for
from characters.models import Character
from encounters import access
from encounters.access import encounters_for
from encounters.models import State
from encounters.persons.access import people_for
from morval_site.search.sources import MAX_ROWS
from rules.text.folding import folded

MAX_PLACES = 12

PAGES = {
    "home": "Campaign home",
    "camp": "Camp",
    "region": "The region",
    "between-fights": "Between fights",
    "encounters": "Encounters",
    "characters": "Characters",
    "journal": "Journal",
    "log": "Log",
    "market": "Market",
    "calendar": "Calendar",
    "plans": "Downtime plans",
    "reports": "Downtime reports",
    "reference": "Rules",
    "house-rules": "House rules",
    "tokens": "API tokens",
    "persons": "People",
    "people": "Members",
    "new-card": "New character",
    "new-page": "New journal page",
}
REFEREES_PAGES = {
    "types": "Types",
    "settings": "Settings",
    "next-session": "Next session",
    "new-event": "New event on the calendar",
    "new-party": "New party",
    "new-merchant": "New merchant",
}


class Place(NamedTuple):
    """A page that the jump box can lead to."""

    name: str
    kind: str  # shown beside the name
    route: str
    key: object = None  # the route's second argument, if it has one


def places_for(viewer: Member, query: Query) -> list[tuple[Place, str]]:
    """Return the matching places, best first, each with its address. Before anything is typed, the usual ones."""
    places = _all_places(viewer, has_typed=bool(query.words))
    found = [place for place in places if query.matches(f"{place.name} {place.kind}")]
    best = sorted(found, key=lambda place: _rank(query, place.name))[:MAX_PLACES]
    return [(place, _url(viewer, place)) for place in best]


def _url(viewer: Member, place: Place) -> str:
    if place.key:
        return reverse(place.route, args=[viewer.campaign_id, place.key])
    return reverse(place.route, args=[viewer.campaign_id])


def _rank(query: Query, name: str) -> tuple[bool, ...]:
    """Return a sort key: the exact name first, then one that starts so, then one whose words do, then any match."""
    typed, name = " ".join(query.words), folded(name)
    begun = all(any(each.startswith(word) for each in name.split()) for word in query.words)
    return name != typed, not name.startswith(typed), not begun, not query.matches(name)


def _all_places(viewer: Member, *, has_typed: bool) -> Iterator[Place]:
    """Yield the places that this viewer may see, the likeliest first."""
    encounters, characters = encounters_for(viewer), characters_for(viewer)
    yield from _places_from(encounters.filter(state__in=(State.RUNNING, State.PAUSED)), "Encounter under way", "table")
    yield from _places_from(characters.filter(controller=viewer, archived=False), "Your character", "character")
    pages = PAGES | REFEREES_PAGES if viewer.is_referee else PAGES
    yield from (Place(name, "Page", route) for route, name in pages.items())
    if not has_typed:
        return
    people = characters.filter(role=Character.Role.CHARACTER)
    yield from _places_from(people.filter(archived=False).exclude(controller=viewer), "Character", "character")
    yield from _places_from(encounters.filter(state=State.PREPARING), "Encounter in preparation", "prepare")
    if viewer.is_referee:
        yield from _places_from(viewer.campaign.adventures.filter(deleted=False), "Adventure", "adventure")
        keyed = access.places_for(viewer).values_list("key", "title", "pk")[:MAX_ROWS]
        yield from (Place(f"{key} {title}", "Place", "place", pk) for key, title, pk in keyed)
    yield from _places_from(people_for(viewer).filter(person__known=True), "Person", "person")
    yield from _places_from(pages_for(viewer), "Journal page", "page", column="title")
    yield from _places_from(locations_for(viewer), "Place in the region", "location")
    yield from _places_from(merchants_for(viewer), "Merchant", "merchant")
    yield from _places_from(parties_for(viewer), "Party pool", "pool")
    yield from _places_from(characters.filter(role=Character.Role.TYPE, archived=False), "Type", "character")
    for article in viewer.campaign.ruleset.reference.articles(viewer.campaign.rules):
        yield Place(article.topic.title, "Rule", "topic", article.key)
    yield from _places_from(encounters.filter(state=State.FINISHED), "Finished encounter", "table")
    yield from _places_from(people.filter(archived=True), "Character out of play", "character")


def _places_from(rows: QuerySet[Any], kind: str, route: str, column: str = "name") -> Iterator[Place]:
    return (Place(text, kind, route, pk) for text, pk in rows.reverse().values_list(column, "pk")[:MAX_ROWS])
