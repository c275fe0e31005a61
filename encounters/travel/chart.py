"""The geometry of the region's map: where its places lie, and the curves of its ways."""

from collections.abc import Iterable
from math import cos, dist, hypot, pi, sin, tau
from random import Random
from statistics import median

from campaigns.travel.models import MAP_SIZE, Location
from encounters.travel.atlas import Atlas
from encounters.travel.models import Way
from rules.travel.position import MAX_MILES, WHOLE_WAY

WIDTH = 1000  # of the drawing, whose height follows from any picture
USUAL_HEIGHT = 640
USUAL_MILES_ACROSS = 150
PIECES = 16  # of a curve
# How far each kind of way bows to one side, as a share of its length, and how much it winds.
BENDS = {
    "road": (0.06, 0.012),
    "track": (-0.10, 0.025),
    "wilds": (0.15, 0.01),
    "pass": (-0.17, 0.035),
    "river": (-0.13, 0.04),
    "sea": (0.24, 0.0),
}

Point = tuple[float, float]


class Chart:
    """The drawing of one atlas. Over a picture its ways are straight, since the picture has the real ones."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas, campaign = atlas, atlas.campaign
        size = None
        if campaign.region_picture_id:
            size = campaign.pictures.filter(pk=campaign.region_picture_id).values_list("width", "height").first()
        self.has_picture = size is not None
        self.height = max(round(WIDTH * size[1] / size[0]), 1) if size else USUAL_HEIGHT

    def point_of(self, place: Location) -> Point:
        return place.x * WIDTH / MAP_SIZE, place.y * self.height / MAP_SIZE

    def point_on(self, way: Way, share: float) -> Point:
        """Return the point that is a share of the way along it. Ways of different kinds never lie on one another."""
        (x, y), (far_x, far_y) = self.point_of(way.start), self.point_of(way.end)
        across, down = far_x - x, far_y - y
        bow, winding = BENDS[way.kind]
        if self.has_picture:
            bow, winding = bow / 3, 0
        side = 1 if (across, down) > (0, 0) else -1  # whichever end it was drawn from
        aside = side * sin(pi * share) * (bow + winding * sin(tau * (2 * share + way.pk.int % 100 / 100)))
        x, y = x + across * share - down * aside, y + down * share + across * aside
        return min(max(x, 4), WIDTH - 4), min(max(y, 4), self.height - 4)

    def curve(self, way: Way, start: int = 0, end: int = WHOLE_WAY) -> list[Point]:
        """Return points along a way, or along a part of it."""
        return [self.point_on(way, (start + (end - start) * each / PIECES) / WHOLE_WAY) for each in range(PIECES + 1)]

    @property
    def party(self) -> Point | None:
        way, point = self.atlas.present_way, self.atlas.travel.on_way
        if way and point:
            return self.point_on(way, point.along / WHOLE_WAY)
        return self.point_of(self.atlas.here) if self.atlas.here else None

    def miles_between(self, one: Point, other: Point) -> int:
        """Return a likely length for a new way, at the scale of those that the map has."""
        lengths = (
            (way.miles, dist(self.point_of(way.start), self.point_of(way.end))) for way in self.atlas.ways.values()
        )
        scales = [miles / length for miles, length in lengths if length] or [USUAL_MILES_ACROSS / WIDTH]
        return min(max(round(dist(one, other) * median(scales)), 1), MAX_MILES)

    def free_spot(self) -> tuple[int, int]:
        """Return the `x` and `y` for a new place that was given none: well clear of the others, but not far out."""
        taken = [(each.x, each.y) for each in self.atlas.places.values()]
        if not taken:
            return MAP_SIZE // 2, MAP_SIZE // 2
        spots = [(x, y) for x in range(100, MAP_SIZE, 100) for y in range(100, MAP_SIZE, 100)]
        return max(spots, key=lambda spot: (min(220, *(dist(spot, each) for each in taken)), -dist(spot, taken[-1])))


def path_of(points: Iterable[Point]) -> str:
    """Return an SVG path that runs smoothly from the first point to the last, near the others."""
    first, *middle, last = points
    path = [f"M{first[0]:.0f} {first[1]:.0f}"]
    for (x, y), (next_x, next_y) in zip(middle, [*middle[1:], last], strict=False):
        path.append(f"Q{x:.1f} {y:.1f} {(x + next_x) / 2:.1f} {(y + next_y) / 2:.1f}")
    return "".join([*path, f"L{last[0]:.0f} {last[1]:.0f}"])


# What is sketched around each kind of place, and beside each kind of way: a symbol, and how many of it.
AROUND = {
    "town": ("field", 5),
    "village": ("field", 4),
    "castle": ("hill", 4),
    "port": ("tuft", 3),
    "inn": ("tree", 3),
    "temple": ("tree", 4),
    "ruin": ("tuft", 6),
    "cave": ("hill", 6),
    "forest": ("tree", 18),
    "mountain": ("peak", 10),
    "landmark": ("tuft", 4),
}
BESIDE = {"road": "tuft", "track": "tree", "wilds": "hill", "pass": "peak", "river": "tuft", "sea": "wave"}
MAX_SKETCHES = 400
ELBOW_ROOM = 20
SEA_WIDTH = 60  # to each side of a way by sea


def sketches(chart: Chart, curves: dict[str, list[Point]]) -> list[tuple[str, int, int]]:
    """Return the trees, hills and waves that dress a map, from back to front. They follow only from what is known."""
    atlas, wanted = chart.atlas, []
    for place in atlas.places.values():
        (symbol, number), (x, y), dice = AROUND[place.kind], chart.point_of(place), Random(place.pk.int)
        for _ in range(2 * number):
            angle, reach = dice.uniform(0, tau), dice.uniform(32, 60 + 2 * number)
            wanted.append((symbol, x + 1.2 * reach * cos(angle), y + reach * sin(angle)))
    for key, curve in curves.items():
        way = atlas.ways[key]
        dice, is_rugged = Random(way.pk.int), way.kind in ("wilds", "pass", "sea")
        for _ in range(round(hypot(curve[0][0] - curve[-1][0], curve[0][1] - curve[-1][1]) / (7 if is_rugged else 28))):
            x, y = dice.choice(curve[3:-3])
            wanted.append((BESIDE[way.kind], x + dice.uniform(-48, 48), y + dice.uniform(-48, 48)))
    taken = {_cell(x, y) for curve in curves.values() for x, y in curve}
    for x, y in map(chart.point_of, atlas.places.values()):  # its mark, and its name below
        taken |= {_cell(x + across, y + down) for across in range(-40, 41, 20) for down in (0, 15, 30)}
    seas = [curve for key, curve in curves.items() if atlas.ways[key].kind == "sea"]
    shore = range(-SEA_WIDTH, SEA_WIDTH + 1, ELBOW_ROOM)
    wet = {_cell(x + across, y + down) for curve in seas for x, y in curve[::2] for across in shore for down in shore}
    kept = []
    for symbol, x, y in wanted:
        if symbol != "wave" and _cell(x, y) in wet:
            continue
        if 25 < x < WIDTH - 25 and 25 < y < chart.height - 25 and _cell(x, y) not in taken:
            taken.add(_cell(x, y))
            kept.append((symbol, round(x), round(y)))
    return sorted(kept[:MAX_SKETCHES], key=lambda each: each[2])


def _cell(x: float, y: float) -> tuple[int, int]:
    return int(x // ELBOW_ROOM), int(y // ELBOW_ROOM)
