"""Who sees what, by the defaults that any rule set gets."""

import random

import pytest
import shapely
from msgspec.structs import replace

from rules.board.geometry import corners
from rules.board.state import Board, Feature
from rules.engine.scene import Figure, Scene, Side
from rules.interface.board import BoardRules
from rules.interface.sight import sight_of
from tests.dungeons import dungeon, room_centres


class Rules(BoardRules):
    """A card is a dict of what is special about the figure, and the ground is the clouds of smoke."""

    def light_of(self, scene, figure):
        return figure.card.get("light", 0)

    def dark_sight(self, scene, figure):
        return figure.card.get("dark_sight", 0)

    def can_see(self, scene, figure):
        return not figure.card.get("blind")

    def smoke(self, scene):
        return scene.ground


RULES = Rules()


def figure(x, y=5, side="red", **card):
    return Figure(f"{side} {x} {y}", "", side, card, None, None, at=(x, y))


def band(kind, left, right, **values):
    return Feature(f"{kind} {left}", kind, "area", corners((left, 0, right, 18)), values=values)


def across(x, kind="wall", **values):
    return Feature(f"{kind} {x}", kind, "line", ((x, -1), (x, 19)), values=values)


def lamp(x, inches=8):
    return Feature(f"lamp {x}", "light", "spot", ((x, 5),), values={"across": inches, "colour": "flame"})


def vision(board, figures, smoke=()):
    sides = {key: Side(key, key, None, allies=allies) for key, allies in (("red", ("pink",)), ("blue", ()))}
    return sight_of(RULES, Scene(None, {each.id: each for each in figures}, sides, smoke, board=board))


def sees(viewer, target, *features, smoke=(), sight=True, dark=False):
    """Whether the viewer sees the target, on which its view must agree."""
    found = vision(Board(laid=True, features=features, sight=sight, dark=dark), [viewer, target], smoke)
    assert found.view_from(viewer).contains(shapely.Point(target.at)) == found.sees(viewer, target)
    return found.sees(viewer, target)


def test_in_the_dark_a_figure_sees_an_inch_from_its_base_or_as_far_as_its_gift():
    assert [sees(figure(2), figure(x), dark=True) for x in (3.4, 3.6)] == [True, False]
    assert [sees(figure(2, dark_sight=6), figure(x), dark=True) for x in (8.4, 8.6)] == [True, False]


def test_a_board_without_sight_has_no_darkness():
    assert sees(figure(2), figure(20), band("darkness", 10, 25), dark=True, sight=False)


def test_a_lit_figure_is_seen_from_any_distance_and_sees_no_further_than_its_light():
    bearer = figure(25, light=8)

    assert sees(figure(2), bearer, dark=True)
    assert [sees(bearer, figure(x), dark=True) for x in (21.1, 20.9)] == [True, False]


@pytest.mark.parametrize(("kind", "passes"), [("wall", False), ("curtain", False), ("window", True)])
def test_light_is_stopped_by_what_stops_sight(kind, passes):
    assert sees(figure(2), figure(9), across(10, kind), lamp(11), dark=True) == passes


def test_the_uppermost_of_darkness_and_daylight_counts():
    cave, shaft = band("darkness", 10, 20), band("daylight", 14, 16)

    assert [sees(figure(2), figure(x), cave, shaft) for x in (9, 12, 15, 22)] == [True, False, True, True]
    assert not sees(figure(2), figure(15), shaft, cave)


def test_sight_goes_through_two_inches_of_woods_in_all():
    assert [sees(figure(2), figure(x), band("woods", 5, 20)) for x in (6.9, 7.1)] == [True, False]
    assert [sees(figure(x), figure(2), band("woods", 5, 20)) for x in (6.9, 7.1)] == [True, False]
    belts = band("woods", 5, 6.5), band("woods", 10, 12)
    assert [sees(figure(2), figure(x), *belts) for x in (10.4, 10.6)] == [True, False]


def test_smoke_hides_what_is_in_it_and_behind_it_but_not_what_touches():
    cloud = (((10, 5), 1.5),)

    assert [sees(figure(2), figure(x), smoke=cloud) for x in (8.4, 8.6, 20)] == [True, False, False]
    assert sees(figure(2), figure(10, 7), smoke=cloud)
    inside = figure(10), figure(11.2), figure(11.4)
    assert list(vision(Board(sight=True), inside, cloud).who_sees(inside[:1], inside[1:])[0]) == [True, False]


@pytest.mark.parametrize(("top", "ground", "clear"), [(0, 9, False), (2, 1.9, False), (2, 2, True)])
def test_a_wall_with_a_top_is_seen_over_when_either_figure_stands_as_high(top, ground, clear):
    features = across(10, height=top), band("raised", 1, 3, height=ground)

    assert sees(figure(2), figure(20), *features) == sees(figure(20), figure(2), *features) == clear


def test_a_hill_hides_what_is_behind_it_but_not_what_is_on_it():
    assert [sees(figure(2), figure(x), band("raised", 8, 12, height=1)) for x in (11, 13)] == [True, False]


def test_a_side_shares_its_allies_sight_and_the_blind_notice_only_what_touches_them():
    red, pink, far, hidden = figure(2), figure(12, side="pink"), figure(18, side="blue"), figure(25, side="blue")
    blind, beside = figure(28, 15, blind=True), figure(27, 15, side="blue")
    found = vision(Board(features=(across(10), across(20)), sight=True), [red, pink, far, hidden, blind, beside])

    assert found.seen_by("red") == {each.id for each in (red, pink, far, blind, beside)}
    assert found.view_of("red").area == pytest.approx(20 * 18 + 2, abs=0.1)


def test_a_torch_goes_along_a_path_with_its_bearer():
    bearer, guard = figure(2, light=8), figure(12, side="blue")
    steps = vision(Board(sight=True, dark=True), [bearer, guard]).along(bearer, [(7, 5), (8, 5)])

    assert [step.sees(moved, guard) for step, moved in steps] == [False, True]


@pytest.mark.parametrize("seed", range(3))
def test_who_sees_whom_agrees_with_brute_force_and_with_each_view(seed):
    chance, board = random.Random(seed), dungeon(seed, 100, wall="wall", dark=True, open_doors=0.7, lights=0.4)
    woods = Feature("woods", "woods", "area", ((2.1, 3.2), (17.3, 4.1), (9.2, 5.7), (15.4, 16.1), (3.3, 7.9)))
    board = replace(board, features=(*board.features, woods))
    figures = [
        figure(x + chance.uniform(-1.5, 1.5), y + chance.uniform(-1.5, 1.5), light=chance.choice((0, 0, 0, 4)))
        for x, y in chance.choices(room_centres(board), k=30)
    ]
    cloud = shapely.Point(15.5, 6.5)
    found = vision(board, figures, ((cloud.coords[0], 1.0),))
    walls = shapely.MultiLineString([each.points for each in board.lines if not each.open])
    lights = [(each.points[0], 4) for each in board.of_kind("light")] + [(f.at, f.card["light"] / 2) for f in figures]

    def is_lit(at):
        rays = ((shapely.LineString([source, at]), radius) for source, radius in lights)
        return any(radius and ray.length <= radius and not ray.intersects(walls) for ray, radius in rays)

    lit = {each.id: is_lit(each.at) for each in figures}

    def by_brute_force(one, other):
        ray = shapely.LineString([one.at, other.at])
        if ray.intersects(walls) or not (lit[other.id] or ray.length <= 1.5):
            return False
        return ray.length <= 1.3 or (ray.intersection(woods.area).length <= 2 and ray.distance(cloud) >= 1)

    seen = found.who_sees(figures, figures)
    assert seen.tolist() == [[by_brute_force(one, other) for other in figures] for one in figures]
    assert 60 < seen.sum() < 400
    for viewer, row in zip(figures, seen, strict=True):
        view = found.view_from(viewer)
        for other, is_seen in zip(figures, row, strict=True):
            point = shapely.Point(other.at)
            is_plain = point.distance(view.boundary) > 0.05 and point.distance(shapely.Point(viewer.at)) > 1.3
            assert not is_plain or view.contains(point) == is_seen
