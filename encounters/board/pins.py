"""The places on a board, as one viewer may see them."""

from typing import Any

from campaigns.models import Member
from campaigns.web.fragments import Region
from encounters.board.drawing import path_of, svg_point
from encounters.models import Place
from encounters.play.exits import is_known
from encounters.state.places import places_of
from encounters.state.table import Table


def pin_regions(viewer: Member, table: Table, *, live: bool) -> dict[str, str | Region]:
    """Return the region with the pins, and for a referee the one that lists the places which have none."""
    places = places_of(table) if table.board.laid else []
    drawn = [each for each in places if each.site.middle]
    if not viewer.is_referee:
        labels = [(each, _public_label(each)) for each in drawn]
        known = [_mark(each, label) for each, label in labels if label and is_known(viewer, table, each)]
        return {"pins": Region("encounters/board/labels.html", {"labels": known}) if known else ""}
    pins = [_pin(each) for each in drawn]
    context = {"campaign_id": viewer.campaign_id, "live": live}
    waiting = [(each.pk, str(each)) for each in places if not each.site.middle]
    return {
        "pins": Region("encounters/board/pins.html", context | {"pins": pins}) if pins else "",
        "unpinned": Region("encounters/board/unpinned.html", context | {"places": waiting}) if waiting else "",
    }


def _pin(place: Place) -> dict[str, Any]:
    outline = path_of([place.site.outline], closed=True) if place.outline else ""
    return _mark(place, place.title) | {"id": place.pk, "key": place.key, "public": place.public, "outline": outline}


def _public_label(place: Place) -> str:
    """Return what players may read at a place: its title if that is public, and the name of its exit."""
    parts = [place.title if place.public else "", place.exit_name if place.leads_to_id else ""]
    return " · ".join(dict.fromkeys(filter(None, parts)))


def _mark(place: Place, label: str) -> dict[str, Any]:
    middle = place.site.middle
    assert middle
    return {"at": svg_point(middle), "label": label, "is_exit": bool(place.leads_to_id and place.exit_name)}
