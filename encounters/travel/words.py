"""Ways, means and the party's position, in words."""

from encounters.travel.atlas import Atlas
from encounters.travel.models import Way
from rules.engine.explain import count, listed
from rules.interface.calendar import length_words
from rules.travel.fares import Fares
from rules.travel.position import ON_FOOT, OWN_MOUNTS, WATERS, WHOLE_WAY, Journey
from rules.travel.routes import HALF_A_DAY

ON = {
    "road": "on the road",
    "track": "on the track",
    "wilds": "in open country",
    "pass": "in the mountain pass",
    "river": "on the river",
    "sea": "at sea",
}


def time_words(hours: int) -> str:
    days, rest = divmod(hours, 2 * HALF_A_DAY)
    if rest != HALF_A_DAY:
        return length_words(hours)
    return f"{days}½ days" if days else "half a day"


def miles_words(way: Way, parts: int = WHOLE_WAY) -> str:
    """Write out the length of a way, or of so many parts of it."""
    miles = round(way.miles * parts / WHOLE_WAY)
    return count(miles, "mile") if miles else "less than a mile"


def means_words(fares: Fares, journey: Journey) -> str:
    """Say how a journey is made, as in "on foot and by punt"."""
    choices, kinds = journey.choices, {leg.kind for leg in journey.legs}
    names = {each.key: f"by {each.name.lower()}" for each in fares.animals} | {ON_FOOT: "on foot", OWN_MOUNTS: "riding"}
    means = []
    if kinds - set(WATERS):
        means.append(names.get(choices.by_land, "riding"))
    if kinds & set(WATERS):
        means.append(
            next((f"by {each.name.lower()}" for each in fares.boats if each.key == choices.by_water), "by boat")
        )
    return listed(means)


def position_words(atlas: Atlas) -> str:
    """Say where the party is, as the rest of "The party is". It names only places that the viewer knows."""
    way, point = atlas.present_way, atlas.travel.on_way
    if not (way and point):
        return f"at {atlas.here}" if atlas.here else "not on the map yet"
    ends = [(point.along, way.start), (WHOLE_WAY - point.along, way.end)]
    if not (atlas.sees_all or atlas.is_known(way)):
        journey = atlas.travel.journey
        ahead = {leg.to for leg in journey.legs if leg.way == point.way} if journey else set()
        known = [(parts, end) for parts, end in ends if atlas.is_found(end)]
        ends = sorted(known, key=lambda each: str(each[1].pk) in ahead)[:1]
    distances = listed([f"{miles_words(way, parts)} from {end}" for parts, end in ends])
    where = f"on {way.name}" if way.name and str(way.pk) in atlas.ways else ON[way.kind]
    return f"{where}, {distances}" if distances else where
