"""Routes, reach and deeds by Morval Earth's numbers. Will has Mo 6."""

from itertools import product

import pytest
import shapely
from msgspec.structs import replace

from rules.board.paths import path_length
from rules.board.routes import Circle
from rules.board.state import Feature
from rules.interface.approach import approach
from rules.interface.walker import Walker, way_of_a_man
from rules.morval.board.going import Go
from rules.morval.clock.set_status import SetStatus
from rules.morval.ruleset import MORVAL
from tests.dungeons import dungeon, room_centres
from tests.rules.morval.board.test_board import WIZARD, at, on_board, strip
from tests.rules.morval.cast import KNIGHT, RULES, TIGER, WILL, bandit, figure
from tests.rules.morval.meetings.staging import cloud, due, refusal, with_areas
from tests.rules.script import changed, throw, told


def drawn(kind, *points, **more):
    shape = {"trap": "spot", "marsh": "area", "raised": "area"}.get(kind, "line")
    return Feature(f"{kind}{points}", kind, shape, points, **{"values": {"strength": 6}} | more)


STUB = drawn("inner_wall", (6, 0), (6, 12))
DOORWAY = drawn("inner_wall", (6, 0), (6, 20)), drawn("door", (6, 9.5), (6, 10.5), open=True)
ROUND_THE_STUB = Go(actor="will", via=((5.5, 13), (6.5, 13)), to=(8, 9), gait="run")


def walker(scene, who="will", **more):
    return Walker(MORVAL.board, scene, scene[who], **more)


def step_to(scene, goal, gait="", who="will", **more):
    return approach(walker(scene, who, **more), goal, gait).ways[0].command


def deeds(scene, who="will"):
    foes = [each for each in scene.figures.values() if each.side == "foes"]
    return {(each.key, each.target): each for each in MORVAL.play.deeds(walker(scene, who), foes)}


def test_a_move_goes_round_a_wall_and_is_charged_for_its_whole_path():
    scene = on_board(at(WILL, 5), STUB)

    step = step_to(scene, (7, 10))

    assert (step.to, [y > 12 for _, y in step.via]) == ((7, 10), [True, True])
    assert told(throw(scene, step))[0] == f"{WILL.name} moves 5.1″"
    assert "in the way" in refusal(scene, Go(actor="will", via=((5, 11),), to=(7, 10)))


def test_a_foe_holds_a_doorway_and_a_friend_is_passed_but_not_stood_on():
    held, shared = (on_board(at(WILL, 3), at(other, 6), *DOORWAY) for other in (bandit(), KNIGHT))
    forced = throw(held, Go(actor="will", to=(9, 10)))

    assert approach(walker(held), (9, 10)).barred_by == "bandit"
    assert step_to(held, (9, 10)).to == (5, 10)
    assert forced.scene["will"].at[0] < 5.2
    assert step_to(shared, (9, 10)).to == (9, 10)
    assert step_to(on_board(at(WILL, 0), at(KNIGHT, 6)), (20, 10)).to[0] < 5.2
    assert step_to(on_board(at(WILL, 3), at(bandit(), 6, status={"harm": "dead"}), *DOORWAY), (9, 10)).to == (9, 10)


def test_a_rider_does_not_fit_a_narrow_door():
    scene = on_board(at(WILL, 3, status={"mounted": True}), *DOORWAY)

    assert "too narrow" in approach(walker(scene), (9, 10)).why_not


def test_a_steed_follows_its_rider_round_a_corner_and_never_through_the_wall():
    horse = at(figure("horse", side=WILL.side, nature="steed", move=10), 4)
    scene = on_board(at(WILL, 5, status={"mounted": True}), horse, STUB)

    after = throw(scene, replace(ROUND_THE_STUB, to=(6.6, 9))).scene

    assert after["horse"].at[0] > 6
    assert Go.companions(after, after["will"]) == ["horse"]


def test_a_route_skirts_a_marsh_and_a_known_danger():
    marsh = drawn("marsh", (4, 9.5), (7, 9.5), (7, 10.5), (4, 10.5))
    trap = Circle((5, 10), 1)

    assert "marsh" not in step_to(on_board(at(WILL, 3), marsh), (8, 10)).covered(on_board(at(WILL, 3), marsh))
    assert not trap.is_entered_by(walker(on_board(at(WILL, 3)), dangers=[trap]).route((8, 10)).path)


def test_traps_and_gas_are_met_on_any_leg_and_stop_nobody():
    trap = drawn("trap", (6, 14.9), values={"concealment": "normal"}, hidden=True)
    gas = replace(cloud("stun_gas", 6, 1), at=(6, 13.5))

    after = throw(with_areas(on_board(at(WILL, 4), at(bandit(), 30), STUB, trap), gas), ROUND_THE_STUB).scene

    assert after["will"].at == (8, 9)
    assert (len(due(after, "trap")), len(due(after, "gas"))) == (1, 1)


def test_a_move_stops_at_the_end_of_the_leg_that_crosses_an_obstacle():
    ditch = drawn("wide", (0, 12), (6, 12), values={"inches": 1.0})

    after = throw(on_board(at(WILL, 4), STUB, ditch), ROUND_THE_STUB).scene

    assert (after["will"].at, len(due(after, "jump"))) == ((5.5, 13), 1)


def test_a_move_stops_on_the_leg_from_which_a_terror_is_first_seen():
    after = throw(on_board(at(WILL, 4), at(TIGER, 9, 8), STUB), ROUND_THE_STUB).scene

    assert after["will"].at[1] > 12
    assert "due to test against terror" in refusal(after, Go(actor="will", to=(4, 14), gait="run"))


def test_a_figure_placed_near_a_terror_is_held_until_it_tests_or_is_let_off():
    scene, away = MORVAL.play.mend(on_board(at(WILL, 4), at(TIGER, 9))), Go(actor="will", to=(1, 10))

    assert "due to test against terror" in refusal(scene, away)
    assert not refusal(MORVAL.play.mend(throw(scene, SetStatus(actor="will", waive_throws=True)).scene), away)


@pytest.mark.parametrize(("hiding", "stops"), [({"out_of_sight": True}, True), ({}, False)])
def test_a_move_stops_where_a_foe_comes_into_view_and_keeps_the_rest(hiding, stops):
    scene = on_board(at(WILL, 4, played=True), at(bandit(), 12, 3, hidden=True, **hiding), STUB)
    scene = replace(scene, board=replace(scene.board, sight=True))

    after = throw(scene, ROUND_THE_STUB).scene

    assert (after["will"].at[1] > 12) == stops
    assert not refusal(after, Go(actor="will", to=(8, 9), gait="run"))


@pytest.mark.parametrize("ground", ["", "bad", "paved", "slope", "marsh"])
def test_the_reach_outline_holds_the_places_that_a_drag_gets_to_and_no_others(ground):
    scene = on_board(at(WILL, 4), at(bandit(), 3, 13), STUB, *([strip(ground, 0, 3)] if ground else []))
    finder = walker(scene)
    (_, walk), (_, run) = finder.reach()

    assert run.buffer(0.1).contains(walk)
    for place in product((0.5, 2.5, 5, 7, 8.5), (4.5, 6, 10, 14, 15.3)):
        if walk.boundary.distance(shapely.Point(place)) > 0.25:
            assert walk.contains(shapely.Point(place)) == (step_to(scene, place).to == place), place


def test_a_deed_is_a_charge_only_with_a_straight_run_and_lists_what_the_board_knows():
    mound = drawn("raised", (10, 8), (12, 8), (12, 12), (10, 12), values={"height": 1.0})
    foes = at(bandit(1), 10.2), at(bandit(2), 3, 12), at(bandit(3), 30)
    found = deeds(on_board(at(KNIGHT, 3), *foes, mound), KNIGHT.id)
    charge, close, far = (found["fight", each.id] for each in foes)

    assert (charge.words, charge.step.gait) == (f"Charge {foes[0].name}", "run")
    assert charge.circumstances == ("charge +1", "foe's higher ground +1")
    assert (close.words, close.step.gait, close.circumstances) == (f"Close with {foes[1].name}", "walk", ())
    assert "27″ away, too far" in far.why_not


def test_an_archer_moves_only_as_far_as_it_must_to_shoot():
    in_view, round_the_corner = at(bandit(1), 4, 2), at(bandit(2), 12, 12)
    found = deeds(on_board(at(WILL, 4), in_view, round_the_corner, STUB))
    shot = found["shoot", round_the_corner.id]

    assert found["shoot", in_view.id].step is None
    assert shot.words.startswith("Move up and shoot")
    assert not refusal(shot.scene, shot.command)
    assert path_length(shot.step.path(on_board(at(WILL, 4)))) < 4


def test_a_magician_walks_into_range_of_its_usual_spell():
    deed = deeds(on_board(at(WIZARD, 3), at(bandit(), 12)), WIZARD.id)["cast", "bandit"]

    assert (deed.why_not, deed.step.gait) == ("", "walk")
    assert not refusal(deed.scene, deed.command)


def test_only_foes_with_the_same_card_and_state_share_their_odds():
    foes = at(bandit(1), 9), at(bandit(2), 9, 13), changed(at(bandit(3), 9, 7), status={"harm": "wounded"})
    found = deeds(on_board(at(KNIGHT, 3), *foes), KNIGHT.id)
    one, two, hurt = (found["fight", each.id].alike for each in foes)

    assert one == two != hurt


@pytest.mark.parametrize("seed", range(2))
def test_a_man_finds_every_room_of_a_dungeon_and_passes_through_no_wall(seed):
    board = dungeon(seed, 200)
    walls = shapely.MultiLineString([each.points for each in board.lines if each.kind != "door"])
    first, *others = room_centres(board)

    for room in others:
        assert shapely.LineString(way_of_a_man(MORVAL.board, board, RULES, first, room)).distance(walls) > 0.18
