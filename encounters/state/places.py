"""A table's places, and which of them the party is at."""

from math import dist

from django.db.models import QuerySet

from encounters.models import Place
from encounters.state.table import Table
from rules.adventure.figures import is_drawn, is_in, living, party_of
from rules.board.geometry import Point
from rules.engine.scene import AnyFigure

ROOM_REACH = 8.0  # inches from which a pin with no outline is taken for the room that a figure is in


def places_of(table: Table) -> list[Place]:
    """Return the board's places in order, without their texts."""
    if not table.encounter.adventure_id:
        return []
    return table.cache("places", lambda: list(_listed(table)))


def _listed(table: Table) -> QuerySet[Place]:
    return table.encounter.places.filter(deleted=False).defer("read_aloud", "notes", "ties")


def party_figures(table: Table) -> list[AnyFigure]:
    """Return the living members of the party who are at this table."""
    return table.cache("party", lambda: living(table.ruleset, table.scene, party_of(table.scene)))


def is_at(table: Table, figure: AnyFigure, place: Place) -> bool:
    """Return whether one of the party is at a place: by the board or, where that cannot tell, by the referee's word."""
    if not is_drawn(table.scene, place.site):
        return table.scene.progress.here == str(place.pk)
    return is_in(table.ruleset, table.scene, place.site, figure.at)


def places_at(table: Table, point: Point | None) -> list[Place]:
    """Return the places that a point on the board is in. If it is in none, a bare pin in the same room counts."""
    if point is None or not table.scene.board:
        return []
    sites = table.cache("sites", lambda: {place: place.site for place in places_of(table)})
    if within := [place for place, site in sites.items() if is_in(table.ruleset, table.scene, site, point)]:
        return within
    gaps = {
        place: dist(site.pin, point)
        for place, site in sites.items()
        if site.pin and not site.outline and _is_in_same_room(table, site.pin, point)
    }
    return [min(gaps, key=gaps.__getitem__)] if gaps else []


def places_with_party(table: Table) -> list[Place]:
    """Return the places that any of the party is at."""
    party, here = party_figures(table), table.scene.progress.here
    found = {place for figure in party for place in places_at(table, figure.at)}
    return [each for each in places_of(table) if each in found or (party and str(each.pk) == here)]


def _is_in_same_room(table: Table, pin: Point, point: Point) -> bool:
    if dist(pin, point) > ROOM_REACH:
        return False
    return not table.ruleset.board.blocking(table.scene, "movement").first((point, pin))
