from itertools import combinations
from math import dist

import pytest
from msgspec.structs import replace

from rules.dice.sources import NeedsDie, TypedDice
from rules.engine.resolve import resolve
from rules.morval.hazards.breaching import Breach
from rules.morval.melee.actions import Engage
from rules.morval.ruleset import MORVAL
from tests.rules.morval.cast import armed
from tests.rules.script import heard, told


def awareness(field, *ids):
    return [field[each].mind.awareness for each in ids]


def owed(field):
    return [due for due in field.game.play.dues(field.scene) if due.key.startswith("notice")]


def faces(field):
    """A face that notices, and one that does not."""
    return (5, 4) if field.game is MORVAL else (35, 36)


def behind_a_wall(field, duty="guard", **orders):
    """A wall hides the hero from a sentry, until the hero steps past its end."""
    return field.hero((8, 5)).add("sentry", (13, 8), duty, **orders).begin(field.wall((10, 0), (10, 8)))


def test_a_foe_is_noticed_when_it_comes_into_sight_and_only_the_referee_is_told(field):
    assert awareness(behind_a_wall(field), "sentry", "hero") == ["unaware", "unaware"]

    play = field.walk("hero", (8, 9))

    assert awareness(field, "sentry", "hero") == ["hunting", "hunting"]
    assert "Sentry notices Hero" in told(play)
    assert not any("notices" in each for each in heard(play, "hero"))


def test_nothing_is_remembered_where_nobody_has_orders(field):
    assert not behind_a_wall(field, "").walk("hero", (8, 9)).minded


def test_a_move_in_plain_view_changes_no_mind(field):
    field.hero((5, 5)).add("sentry", (20, 5), "guard").begin(field.wall((30, 0), (30, 8)))

    assert not field.walk("hero", (8, 5)).minded


@pytest.mark.parametrize(("walls", "reach"), [(0, 12), (1, 6), (2, 3)])
def test_each_wall_halves_how_far_a_noise_goes(field, walls, reach):
    field.hero((1, 1)).begin(*(field.wall((10.5 + each, 0), (10.5 + each, 20)) for each in range(walls)))
    carries = field.game.autopilot.fighting.senses.carries

    assert [carries(field.scene, (10, 5), (10 + gap, 5)) for gap in (reach, reach + 0.1)] == [True, False]


def test_a_shout_wakes_a_comrade_in_earshot_and_sends_it_to_the_foe(field):
    field.add("near", (15, 2), "sleep").add("far", (30, 2), "sleep")
    behind_a_wall(field).walk("hero", (8, 9))

    assert [field[each].asleep for each in ("near", "far")] == [False, True]
    assert [each.label for each in field.game.display.badges(field["far"], field.scene.rules)].count("asleep") == 1


def test_a_breach_is_heard_through_the_door(morval):
    door = morval.door((10, 4), (10, 6), locked=True)
    morval.hero((9.4, 5)).add("near", (15, 5), "guard").add("far", (16, 8), "guard")
    morval.begin(morval.wall((10, 0), (10, 20)), door).change(armed(morval["hero"], "axe"))

    morval.do(Breach(actor="hero", obstacle=door.id, tool="axe"), 0)

    assert awareness(morval, "near", "far") == ["alerted", "unaware"]
    assert morval["near"].mind.lead == (9.4, 5)


@pytest.mark.parametrize("succeeds", [True, False])
def test_a_furtive_mover_is_noticed_only_by_a_secret_throw(field, succeeds):
    behind_a_wall(field, "hold")
    field.change(replace(field["hero"], at=(8, 6), mind=replace(field["hero"].mind, awareness="hunting", since=1)))
    field.change(replace(field["hero"], at=(9, 6.5)))
    play = field.walk("hero", (9, 8.2), gait="furtive")
    assert (awareness(field, "sentry"), list(play.touched)) == (["unaware"], ["hero"])
    (due,) = owed(field)
    assert due.owners == ()
    with pytest.raises(NeedsDie):
        resolve(due.choices[0].command, field.scene, TypedDice())

    play = field.do(due.choices[0].command, faces(field)[not succeeds])

    assert awareness(field, "sentry") == ["hunting" if succeeds else "unaware"]
    assert heard(play, "sentry") == []
    assert not owed(field)
    field.end_move()
    assert bool(owed(field)) != succeeds


@pytest.mark.parametrize(("gap", "throws"), [(6, True), (6.1, False)])
def test_a_sleeper_throws_for_a_foe_that_is_near(field, gap, throws):
    field.hero((1, 5)).add("sleeper", (4 + gap, 5), "sleep").begin().walk("hero", (4, 5))

    assert field["sleeper"].asleep
    assert bool(owed(field)) == throws
    if throws:
        field.do(owed(field)[0].choices[0].command, faces(field)[0])
        assert awareness(field, "sleeper") == ["hunting"]


def test_a_guard_follows_a_foe_that_it_has_lost_then_searches_and_goes_back(field):
    field.hero((9, 9)).add("sentry", (15, 9), "guard").begin(field.wall((10, 0), (10, 8)))
    field.walk("hero", (9, 5))
    assert field["sentry"].mind.lead[0] == 9
    field.change(replace(field["hero"], hidden=True, at=(1, 1)))

    reasons = [field.play()["sentry"] for _ in range(10)]

    stages = ["goes to where it last saw a foe", "searches", "returns to its post", "stands guard"]
    assert list(dict.fromkeys(reasons)) == stages
    assert (field["sentry"].at, *awareness(field, "sentry")) == ((15, 9), "unaware")


@pytest.mark.parametrize("width", [3, 18])
@pytest.mark.parametrize("move", [1, 2, 3])
def test_a_searcher_goes_onward_and_never_retraces_its_steps(field, width, move):
    walls = [field.wall((0, y), (40, y)) for y in (10 - width / 2, 10 + width / 2)]
    field.add("sentry", (20, 10), "advance").begin(*walls)
    field.scene = replace(field.scene, move=move)
    mind = replace(field["sentry"].mind, awareness="alerted", lead=(20, 10), searching=True, until=9, post=(30, 10))
    field.change(replace(field["sentry"], mind=mind))

    places = []
    for _ in range(3):
        assert field.play() == {"sentry": "searches"}
        places.append(field["sentry"].at)

    assert places[0] == (16, 10)
    if width == 3:
        assert places[1:] == [(16, 10)] * 2
    else:
        assert min(dist(*pair) for pair in combinations(places, 2)) > 3


def surprise_of(field, attacker, victim):
    return field.do(Engage(actor=attacker, targets=(victim,))).scene[attacker].stance.circumstances


def test_surprise_is_full_against_a_sleeper_but_only_for_one_who_knew_before_this_move(morval):
    morval.hero((5, 5)).add("sleeper", (6, 5), "sleep").begin()
    at_once = morval.scene
    assert surprise_of(morval, "hero", "sleeper") == ()

    morval.scene = at_once
    morval.end_move()
    assert surprise_of(morval, "hero", "sleeper") == ("full_surprise",)


@pytest.mark.parametrize(("waits", "expected"), [(False, ("half_surprise",)), (True, ())])
def test_surprise_is_half_against_one_who_first_noticed_in_this_move(morval, waits, expected):
    morval.hero((9, 7)).add("sentry", (12, 7), "guard").begin(morval.wall((10, 0), (10, 8)))
    morval.change(replace(morval["hero"], mind=replace(morval["hero"].mind, awareness="alerted", since=1, until=9)))
    morval.end_move()
    morval.walk("hero", (9.8, 8.3), (10.3, 8.3), (11.2, 7.6))
    if waits:
        morval.end_move()

    assert surprise_of(morval, "hero", "sentry") == expected


def test_an_ambusher_stays_hidden_until_it_strikes(field):
    field.hero((5, 5)).add("lurker", (30, 5), "ambush", hidden=True).begin()
    assert field.play(2) == {"lurker": "lies in wait"}
    assert (field["lurker"].at, field["lurker"].hidden) == ((30, 5), True)

    field.change(replace(field["hero"], at=(27, 5)))
    field.play()

    assert not field["lurker"].hidden
    if field.game is MORVAL:
        assert any("full_surprise" in after["lurker"].stance.circumstances for _, _, after in field.steps)
