"""Routes, timetables and costs. Expected values come from the price lists and the house tables."""

from fractions import Fraction

import pytest

from rules.morval.ruleset import MORVAL
from rules.mythus.ruleset import MYTHUS
from rules.refusal import Refusal
from rules.travel.outfit import Outfit, mounts_in
from rules.travel.position import Choices, Journey, OnWay
from rules.travel.progress import charges_for_day, position_at, share_out, stops_after
from rules.travel.routes import Link, quickest_route, timetable

FARES = MORVAL.travel.fares(MORVAL.rulebook({}))
LINKS = [
    Link("ab", "a", "b", "road", 30),
    Link("cb", "c", "b", "road", 15),
    Link("ac", "a", "c", "pass", 24),
    Link("cd", "c", "d", "sea", 60),
]


def journey(start, goal, links=LINKS, travellers=3, mounts=0, **choices):
    outfit = Outfit(FARES, Choices(**choices), travellers, mounts)
    steps = quickest_route(links, start, goal, outfit.paces)
    return steps and Journey(steps[0].behind, timetable(steps, outfit.paces), Choices(**choices))


def test_the_quickest_route_is_not_the_shortest():
    made = journey("a", "c")  # the pass is 24 miles at 6 a day, and the roads 45 at 15

    assert [(leg.way, leg.to, leg.until) for leg in made.legs] == [("ab", "b", 48), ("cb", "c", 72)]


@pytest.mark.parametrize(("miles", "hours"), [(1, 12), (7, 12), (8, 24), (15, 24), (16, 48), (150, 240)])
def test_a_journey_takes_half_a_day_or_whole_days(miles, hours):
    assert journey("a", "b", [Link("ab", "a", "b", "road", miles)]).hours == hours


def test_a_journey_of_more_than_a_year_is_refused():
    with pytest.raises(Refusal, match="in stages"):
        journey("a", "b", [Link("ab", "a", "b", "pass", 5000)])


@pytest.mark.parametrize(("boat", "hours"), [("", None), ("punt", None), ("cog", 24), ("cobble", 48)])
def test_the_sea_needs_a_boat_that_goes_there(boat, hours):
    made = journey("c", "d", by_water=boat)

    assert (made and made.hours) == hours


def test_a_journey_can_begin_part_way_along_a_way_in_either_direction():
    there = position_at(journey("a", "b"), 12)

    assert there == OnWay("ab", 2500)
    assert (journey(there, "a").hours, journey(there, "b").hours) == (12, 48)
    assert [position_at(journey(there, "a"), hour) for hour in (0, 6, 12)] == [there, OnWay("ab", 1250), "a"]


def test_each_day_is_paid_for_and_each_way_thrown_on_even_if_it_is_short():
    links = [Link("ab", "a", "b", "road", 1), Link("bc", "b", "c", "road", 29)]

    stops = [(each.hour, each.what, each.leg.way) for each in stops_after(journey("a", "c", links), 0)]

    assert stops == [
        (1, "pay", "ab"),
        (1, "throw", "ab"),
        (2, "reach", "ab"),
        (14, "throw", "bc"),
        (25, "pay", "bc"),
        (38, "throw", "bc"),
        (48, "reach", "bc"),
    ]


def test_mounts_are_hired_only_for_those_without_and_the_slowest_sets_the_pace():
    choices = {"by_land": "packhorse", "board": "shared_room"}
    made, outfit = journey("a", "b", mounts=1, **choices), Outfit(FARES, Choices(**choices), 3, 1)

    assert outfit.paces["road"] == Fraction(20)
    assert [(each.what, each.number, each.each) for each in charges_for_day(made, outfit, 1)] == [
        ("Meals", 3, 160),
        ("Beds", 3, 100),
        ("Stabling", 3, 50),
        ("Packhorse", 2, 70),
    ]


@pytest.mark.parametrize(("travellers", "mounts", "boats"), [(3, 0, 1), (4, 0, 2), (3, 3, 4)])
def test_enough_boats_are_hired_for_everyone(travellers, mounts, boats):
    assert Outfit(FARES, Choices("own", "cobble"), travellers, mounts).boats == boats  # 14 cubits hold three


@pytest.mark.parametrize(
    ("choices", "why"),
    [(Choices("own"), "Only 2 of the 3"), (Choices("rouncey", "small_canoe"), "will not go in a small canoe")],
)
def test_an_outfit_that_cannot_carry_everyone_is_refused(choices, why):
    with pytest.raises(Refusal, match=why):
        Outfit(FARES, choices, 3, 2).check({"road", "river"})


def test_a_horse_is_a_mount_and_its_blanket_is_not():
    assert mounts_in({"Riding horse": 2, "Bayard (destrier)": 1, "Horse blanket": 1, "Nightmare": 1}) == 3


def test_the_pool_pays_first_and_the_rich_make_up_for_the_poor():
    purses = [{"pool": 10}, {"rich": 500, "poor": 5, "middling": 50}]

    assert share_out(100, purses) == {"pool": 10, "poor": 5, "middling": 42, "rich": 43}
    assert sum(share_out(1000, purses).values()) == 565


def test_house_rules_change_the_fares_of_both_games():
    camel = {"name": "Camel", "section": "animals", "sells": 9}
    ours = {"prices": {"own_1": camel}, "tables": {"travel_by_land": {"rows": {"foot": {"value": 20}}}}}
    morval = MORVAL.travel.fares(MORVAL.rulebook(ours))
    mythus = MYTHUS.travel.fares(MYTHUS.rulebook({"numbers": {"travel_prices": {"horse": 7}}}))

    assert (morval.on_foot, morval.animal("own_1").hire, mythus.animal("horse").hire) == (20, 90, 7)
