from itertools import combinations
from math import dist

import pytest
import shapely
from msgspec.structs import replace

from rules.board.state import Feature
from rules.interface.step import Step
from rules.morval.state.nerve import Morale
from rules.tactics.senses import has_left
from tests.rules.morval.cast import armed
from tests.rules.script import changed
from tests.rules.tactics.field import Field
from tests.rules.tactics.random_dungeons import faults_in


def trail(field, figure_id):
    steps = [(each.command, before) for each, before, _ in field.steps if isinstance(each.command, Step)]
    return shapely.MultiLineString([step.path(before) for step, before in steps if step.actor == figure_id])


def two_rooms(field, **door):
    """A wall across the board, with a door in its middle."""
    return field.wall((20, 0), (20, 20)), field.door((20, 9.5), (20, 10.5), **door)


@pytest.mark.parametrize("duty", ["hold", "shoot", "guard"])
def test_those_told_to_stay_do_not_go_for_a_distant_foe(field, duty):
    field.hero((2, 5)).add("foe", (30, 5), duty).begin().play(2)

    assert field["foe"].at == (30, 5)


def test_one_told_to_shoot_says_when_it_sees_nobody(morval):
    morval.hero((12, 10)).add("foe", (24, 10), "shoot").begin(*two_rooms(morval))

    assert morval.play()["foe"] == "holds: it sees no foe to shoot at"


def test_several_who_guard_one_place_stand_round_it(field):
    for number in range(4):
        field.add(f"foe{number}", (5, 5 + 1.5 * number), "guard", places=((12, 10),))

    assert set(field.begin().play(4).values()) == {"stands guard"}
    assert all(dist(each.at, (12, 10)) <= 1.5 for each in field.scene.figures.values())


def test_attackers_go_round_a_foe_and_do_not_queue(morval):
    morval.hero((10, 10))
    for number in range(4):
        morval.add(f"foe{number}", (11.5 + number, 10), "advance")
    decisions = morval.begin().game.autopilot.preview(morval.scene, [f"foe{each}" for each in range(4)])

    places = [each.command.to for each in decisions if isinstance(each.command, Step)]
    assert [round(dist(each, (10, 10)), 1) for each in places] == [1] * 4
    assert min(dist(*pair) for pair in combinations(places, 2)) >= 0.9


def test_a_patrol_goes_round_and_round(field):
    corners = ((5, 5), (9, 5), (9, 9))
    field.add("foe", (5, 5), "patrol", places=corners).begin()

    places = [field.play() and field["foe"].at for _ in range(7)]

    assert [each for each in places if each in corners][:4] == [*corners[1:], *corners[:2]]


def test_an_escort_keeps_up_and_says_so_when_it_has_lost_its_ward(field):
    field.add("lord", (5, 5), "advance", places=((25, 5),)).add("page", (3, 5), "follow", whom="lord").begin().play(5)
    assert field["lord"].at == (25, 5)
    assert dist(field["page"].at, (25, 5)) < 2.5

    field.scene = replace(field.scene, figures={"page": field["page"]})
    assert field.play()["page"] == "holds: it does not know where to find the one that it is to follow"
    assert field.steps[-1][0].cannot_obey


def test_a_squad_files_through_a_door_spreads_out_and_goes_on_without_its_leader(field):
    for number, y in enumerate((10, 8.5, 11.5)):
        field.add(f"foe{number}", (15, y), "advance", places=((28, 10), (50, 10)), squad="Watch", leads=number == 0)
    field.begin(*two_rooms(field), width=60).play(3)
    x = field["foe0"].at[0]
    assert x > 22
    assert [round(field[f"foe{each}"].at[1] - field["foe0"].at[1], 1) for each in (1, 2)] == [-1.5, 1.5]

    field.scene = replace(field.scene, figures={each: field[each] for each in ("foe1", "foe2")})
    field.play(5)
    assert (field["foe1"].at, field["foe2"].at) == ((50, 10), (50, 13))


@pytest.mark.parametrize("start", [5.5, 6.5])
def test_one_who_marches_ahead_of_its_leader_leaves_it_room_at_a_door(field, start):
    for number in range(2):
        field.add(f"foe{number}", (start + number, 10), "advance", places=((28, 10),), squad="Watch", leads=number == 0)
    passage = field.wall((10, 9.4), (20, 9.4)), field.wall((10, 10.6), (20, 10.6))
    field.begin(*two_rooms(field), *passage).play(7)

    assert field["foe0"].at[0] > 26


def test_a_guard_holds_the_doorway(field):
    field.hero((12, 10)).add("foe", (24, 10), "guard").begin(*two_rooms(field, open=True))
    field.change(replace(field["foe"], kit={item: 1 for item in field["foe"].kit if item != "Dagger"}))
    field.play(2)

    assert "holds the doorway" in [each.reason for each, _, _ in field.steps]
    assert field["foe"].at == (20.55, 10)


@pytest.mark.parametrize("stranger", [False, True])
def test_only_a_garrison_uses_its_secret_door(field, stranger):
    field.add("foe", (17, 10), "advance", places=((25, 10),), stranger=stranger)
    reasons = field.begin(*two_rooms(field, kind="secret_door", hidden=True)).play(2)

    assert field["foe"].at == ((17, 10) if stranger else (25, 10))
    assert (reasons["foe"] == "holds: it knows no way on") == stranger


@pytest.mark.parametrize("stranger", [False, True])
def test_only_a_garrison_goes_round_its_hidden_trap(field, stranger):
    trap = Feature("pit", "trap", "spot", ((10, 5),), values={"concealment": "normal"}, hidden=True)
    field.add("foe", (7.5, 5), "advance", places=((12.5, 5),), stranger=stranger).begin(trap).play()

    assert (trail(field, "foe").distance(shapely.Point(10, 5)) < 1) == stranger


def test_a_route_goes_round_a_marsh(morval):
    marsh = Feature("marsh", "marsh", "area", ((8, 3), (14, 3), (14, 7), (8, 7)))
    morval.add("foe", (5, 5), "advance", places=((17, 5),)).begin(marsh).play(3)

    assert morval["foe"].at == (17, 5)
    assert trail(morval, "foe").intersection(marsh.area).length < 0.1


def test_a_locked_door_is_tried_and_then_broken_if_the_rules_allow(field):
    field.add("foe", (18, 10), "advance", places=((25, 10),), stranger=True).begin(*two_rooms(field, locked=True))
    if field.game.key == "morval":
        field.change(armed(changed(field["foe"], card={"basic_melee": 15}), "axe"))

    reasons = field.play(3)

    keys = [each.command.key for each, _, _ in field.steps if each.command]
    if field.game.key == "morval":
        assert (keys[:3], field["foe"].at) == (["step", "door", "breach"], (25, 10))
    else:
        assert (keys.count("door"), reasons["foe"]) == (1, "holds: it knows no way on")


def test_one_who_withdraws_leaves_by_the_edge_away_from_the_foe(field):
    field.hero((24, 10)).add("foe", (30, 10), "withdraw").begin().play(3)

    assert has_left(field["foe"])
    assert trail(field, "foe").distance(shapely.Point(24, 10)) >= 5.9


def test_the_routed_run_through_a_door_and_off_the_board(morval):
    box = morval.wall((10, 5), (20, 5), (20, 15), (10, 15), (10, 5))
    morval.hero((12, 10)).add("foe", (15, 10), "hold").begin(box, morval.door((20, 9.5), (20, 10.5)))
    morval.change(changed(morval["foe"], stance={"morale": Morale("routed", moves=3)}))

    morval.play(2)

    assert has_left(morval["foe"])
    assert morval["foe"].stance.morale.state == "fled"


def test_nobody_is_roused_by_the_sight_of_a_routed_foe(morval):
    morval.hero((5, 5)).add("sentry", (15, 5), "guard")
    morval.figures[0] = changed(morval.figures[0], stance={"morale": Morale("routed", moves=3)})

    assert morval.begin()["sentry"].mind.awareness == "unaware"


def test_a_wounded_character_falls_back_but_stays_on_the_board(morval):
    morval.hero((10, 10), duty="advance", withdraws_when_hurt=True).add("foe", (14, 10)).begin()
    morval.change(changed(morval["hero"], status={"harm": "wounded", "wounds": 1}))

    morval.play(3)

    assert dist(morval["hero"].at, (14, 10)) >= 12


@pytest.mark.parametrize("limit", ["never_charge", "never_melee"])
def test_limits_are_kept(morval, limit):
    morval.hero((10, 10), duty="advance", temper="reckless", **{limit: True}).add("foe", (20, 10)).begin().play(2)

    commands = [each.command for each, _, _ in morval.steps if each.command]
    assert "run" not in [getattr(each, "gait", "") for each in commands]
    assert any(each.key == "fight" for each in commands) == (limit == "never_charge")


@pytest.mark.parametrize("game", ["morval", "mythus"])
def test_moving_a_foe_that_a_side_has_never_seen_or_heard_changes_none_of_its_choices(game):
    def choices(place):
        field = Field(game).hero((5, 10)).hero(place, "unseen")
        for number, duty in enumerate(("advance", "guard", "withdraw", "patrol")):
            field.add(f"foe{number}", (12 + number, 8 + number), duty, places=((19, 10),) * (duty == "patrol"))
        field.begin(field.wall((20, 0), (20, 20)))
        return field.game.autopilot.preview(field.scene, [f"foe{each}" for each in range(4)])

    assert len(choices((21, 10))) >= 4
    assert choices((21, 10)) == choices((38, 2)) == choices((20.6, 19))


@pytest.mark.parametrize("game", ["morval", "mythus"])
@pytest.mark.parametrize("seed", range(4))
def test_nothing_goes_wrong_in_a_random_dungeon(game, seed):
    assert faults_in(seed, game) == []


@pytest.mark.parametrize("seed", [1616384, 1616594])
def test_nobody_goes_to_and_fro_when_a_search_is_in_a_passage(seed):
    assert faults_in(seed) == []
