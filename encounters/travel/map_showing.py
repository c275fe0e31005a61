"""The region's map as its template receives it, for one viewer."""

from typing import Any

from campaigns.travel.models import MAP_SIZE
from encounters.travel.chart import WIDTH, Chart, Point, path_of, sketches
from encounters.travel.models import Way
from encounters.travel.picture import picture_version
from rules.travel.position import WHOLE_WAY, Journey

NEAR_AN_EDGE = 80  # of `MAP_SIZE`. A name there is set inwards, so that it stays on the map


def show_map(chart: Chart, planned: Journey | None) -> dict[str, Any]:
    """Return the context of travel/map.html. The route that is marked is the planned one, or else the party's own."""
    atlas, version = chart.atlas, picture_version(chart)
    curves = {key: chart.curve(way) for key, way in atlas.ways.items()}
    party = chart.party
    return {
        "width": WIDTH,
        "height": chart.height,
        "picture": version,
        "sketches": [] if version else sketches(chart, curves),
        "ways": [
            {"id": key, "kind": way.kind, "path": path_of(curves[key]), "is_unfound": not atlas.is_known(way)}
            for key, way in atlas.ways.items()
        ],
        "legend": [each for each in Way.Kind.choices if any(way.kind == each[0] for way in atlas.ways.values())],
        "trail": _trail(chart),
        "route": _route(chart, planned),
        "places": [
            {
                "id": key,
                "name": place.name,
                "kind": place.kind,
                "x": f"{100 * place.x / MAP_SIZE:g}%",
                "y": f"{100 * place.y / MAP_SIZE:g}%",
                "anchor": _anchor(place.x),
                "is_low": place.y > MAP_SIZE - NEAR_AN_EDGE,
                "is_unfound": not atlas.is_found(place),
                "is_goal": planned is not None and planned.destination == key,
            }
            for key, place in atlas.places.items()
        ],
        "is_at_place": atlas.present_way is None,
        "party": party and (f"{100 * party[0] / WIDTH:.1f}%", f"{100 * party[1] / chart.height:.1f}%"),
    }


def _anchor(x: int) -> str:
    if x < NEAR_AN_EDGE:
        return "start"
    return "end" if x > MAP_SIZE - NEAR_AN_EDGE else "middle"


def _trail(chart: Chart) -> str:
    """Return the party's track along a way that players do not know, from the end that it came from."""
    atlas, party = chart.atlas, chart.party
    way, journey = atlas.present_way, atlas.travel.journey
    if not (way and party and journey) or str(way.pk) in atlas.ways:
        return ""
    ahead = {leg.to for leg in journey.legs if leg.way == str(way.pk)}
    known = sorted(filter(atlas.is_found, (way.start, way.end)), key=lambda each: str(each.pk) in ahead)
    return path_of([chart.point_of(known[0]), party]) if known else ""


def _route(chart: Chart, planned: Journey | None) -> str:
    atlas, travel = chart.atlas, chart.atlas.travel
    legs = planned.legs if planned else ()
    if travel.journey and not planned:
        legs = tuple(leg for leg in travel.journey.legs if leg.until > travel.hours)
    parts: list[list[Point]] = []
    for leg in legs:
        if way := atlas.ways.get(leg.way):
            start = travel.on_way.along if travel.on_way and travel.on_way.way == leg.way else leg.start
            parts.append(chart.curve(way, start, leg.end))
        elif leg.start == WHOLE_WAY - leg.end:  # what lies beyond an unknown way would tell where that leads
            break
    return "".join(map(path_of, parts))
