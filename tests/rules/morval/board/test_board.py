"""What the board measures for Morval Earth. Will has Mo 6, and a latch crossbow with bands of 5 inches."""

import pytest
from msgspec.structs import replace

from rules.board.state import Board, Feature
from rules.interface.board import BoardRules
from rules.morval.board.going import Go
from rules.morval.clock.moves import EndMove
from rules.morval.dealings.influence import Charm, Coerce
from rules.morval.hazards.breaching import Breach
from rules.morval.hazards.drugs import OfferDrug
from rules.morval.hazards.jumps import WideJump
from rules.morval.magic.actions import Cast
from rules.morval.magic.later_throws import SpellMove
from rules.morval.melee.actions import Fight
from rules.morval.missiles.actions import Shoot
from rules.morval.movement.actions import Move
from rules.morval.ruleset import MORVAL
from rules.morval.state.effect import Effect
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, MISTE, RULES, TIGER, WILL, bandit, figure, stage
from tests.rules.morval.meetings.staging import due
from tests.rules.script import changed, throw, told

WIZARD = changed(MISTE, card={"mpu_max": 40, "magic_level": 9, "spells": tuple(RULES.spells)})


def at(who, x, y=10, **more):
    return changed(who, at=(x, y), **more)


def strip(kind, left, right):
    return Feature(kind, kind, "area", ((left, 0), (right, 0), (right, 20), (left, 20)))


def line(kind, x, **values):
    return Feature(kind, kind, "line", ((x, 0), (x, 20)), values=values or {"strength": 6})


def on_board(*things):
    board = Board(True, 40, 20, tuple(each for each in things if isinstance(each, Feature)))
    return stage(*(each for each in things if not isinstance(each, Feature)), board=board)


def go(scene, x, gait="walk", who="will"):
    return throw(scene, Go(actor=who, to=(x, 10), gait=gait)).scene


def settled(scene, kind, *faces):
    return throw(scene, due(scene, kind)[0].choices[0].command, *faces).scene


def having(scene, condition):
    return {each.id for each in scene.figures.values() if condition in [e.condition for e in each.status.effects]}


@pytest.mark.parametrize(
    ("ground", "gait", "furthest"),
    [
        ([], "walk", 6),
        ([], "run", 12),
        ([], "cautious", 4),
        ([strip("paved", 0, 40)], "walk", 7),
        ([strip("bad", 0, 40)], "run", 10),
        ([strip("slope", 1, 2)], "walk", 5),
        ([strip("ford", 1, 3)], "walk", 5),
        ([strip("ford", 0, 40)], "walk", 4),
        ([strip("marsh", 0, 40)], "walk", 3),
        ([strip("deep", 1, 3), strip("paved", 0, 40)], "walk", 7),
    ],
)
def test_how_far_a_figure_gets(ground, gait, furthest):
    scene = on_board(at(WILL, 0), *ground)

    assert go(scene, furthest, gait)["will"].at == (furthest, 10)
    with pytest.raises(Refusal, match="Too far"):
        go(scene, furthest + 0.1, gait)


def test_legs_add_up_and_a_walk_may_end_in_a_run_which_tires():
    scene = go(on_board(at(WILL, 0)), 4)
    walk, run = MORVAL.board.ways(scene, scene["will"], (7, 10), "walk")

    assert (walk.measure, bool(walk.why_not)) == ("7″ of 6″ (Mo 6)", True)
    assert (run.label, run.why_not) == ("Run, for a fatigue point", "")
    after = throw(throw(scene, run.command).scene, EndMove()).scene
    assert after["will"].status.fatigue == 1
    assert go(after, 13)["will"].at == (13, 10)


def test_a_furtive_move_cannot_end_in_a_run():
    with pytest.raises(Refusal, match="already moves furtively"):
        go(go(on_board(at(WILL, 0)), 1, "furtive"), 5, "run")


def test_a_rider_takes_the_steed_along_and_the_steed_pays():
    horse = figure("horse", "party", nature="steed", move=10)
    scene = go(on_board(at(WILL, 0, status={"mounted": True}), at(horse, 1)), 20, "run")

    assert (scene["horse"].at, scene["horse"].stance.exerted, scene["will"].stance.exerted) == ((21, 10), True, False)


def test_a_giddy_figure_goes_only_as_far_as_it_threw():
    scene = on_board(at(WILL, 0, status={"effects": (Effect("giddy"),)}))
    with pytest.raises(Refusal, match="first throw"):
        go(scene, 1)
    scene = throw(scene, SpellMove(actor="will"), 7).scene

    assert go(scene, 2)["will"].at == (2, 10)
    with pytest.raises(Refusal, match="Too far"):
        go(scene, 2.1)


def test_a_door_bars_the_way_until_it_is_breached_from_beside_it():
    scene, blow = on_board(at(KNIGHT, 1), line("door", 3)), Breach(actor="knight", obstacle="door", tool="axe")
    with pytest.raises(Refusal, match="door is in the way"):
        go(scene, 4, who="knight")
    with pytest.raises(Refusal, match=r"1\.5″ away"):
        throw(scene, blow)

    assert go(throw(go(scene, 2.4, who="knight"), blow, 9).scene, 4, who="knight")["knight"].at == (4, 10)


@pytest.mark.parametrize(("face", "place"), [(0, (2.4, 10)), (9, (5, 10))])
def test_a_jump_falls_due_and_failure_puts_the_figure_back(face, place):
    scene = settled(go(on_board(at(WILL, 0), line("wide", 3, inches=2)), 5), "jump", face)

    assert (scene["will"].at, due(scene, "jump")) == (place, [])


@pytest.mark.parametrize(("x", "needs"), [(5, 5), (5.1, 6), (20, 8)])
def test_the_range_band_is_measured(x, needs):
    scene = on_board(at(WILL, 0), at(bandit(), x))

    assert f'at {x}" hits on {needs}+' in Shoot(actor="will", target="bandit").summary(scene)


def test_a_wall_stops_a_shot_unless_the_referee_says_otherwise():
    scene, shot = on_board(at(WILL, 0), at(bandit(), 9), line("inner_wall", 3)), Shoot(actor="will", target="bandit")

    with pytest.raises(Refusal, match="behind the inner wall"):
        throw(scene, shot)
    assert 'at 2" hits on 5+' in replace(shot, off_board=True, inches=2).summary(scene)


def test_melee_needs_contact_which_falls_due():
    apart, touching = (on_board(at(WILL, 0), at(bandit(), x)) for x in (1.4, 1.3))
    fight = Fight(actor="will", targets=("bandit",))

    with pytest.raises(Refusal, match="move into contact"):
        throw(apart, fight)
    assert due(apart, "contact") == []
    assert due(touching, "contact")[0].choices[0].command == fight
    assert throw(apart, replace(fight, off_board=True), 5, 4).scene["will"].stance.rounds == 1


@pytest.mark.parametrize(("x", "hidden", "told_how"), [(1.4, False, True), (1.3, False, False), (1.3, True, True)])
def test_one_with_no_foe_in_sight_and_in_reach_is_told_how_to_close(x, hidden, told_how):
    scene = on_board(at(WILL, 0), at(bandit(), x, hidden=hidden))
    asked = Fight.fields(scene, scene["will"], {"friends_too": False})

    assert ("drag this figure" in next(each for each in asked if each.name == "targets").help) == told_how


@pytest.mark.parametrize(("x", "cost"), [(6, 4), (6.1, 5), (10, 6)])
def test_a_spells_range_is_measured_and_paid_for(x, cost):
    scene = on_board(at(WIZARD, 0), at(bandit(), x))

    assert Cast(actor="miste", spell="magic_bolt", target="bandit").cost(scene) == cost


def test_a_flash_catches_friend_and_unseen_foe_but_promises_only_those_in_sight():
    others = at(bandit(1), 7.9), at(bandit(2), 8.1), at(bandit(3), 6, 11, hidden=True), at(WILL, 6, 9)
    scene, flash = on_board(at(WIZARD, 5), *others), Cast(actor="miste", spell="blinding_flash", towards="bandit2")

    assert flash.summary(scene).endswith("It would catch Bandit1 and Will.")
    assert having(throw(scene, flash, 9).scene, "dazzled") == {"bandit1", "bandit3", "will"}


def test_smoke_blocks_sight_until_it_drifts_off():
    scene = on_board(at(WILL, 0), at(bandit(), 10), at(WIZARD, 5, 8))
    scene = throw(scene, Cast(actor="miste", spell="smoke_screen", spot="5, 10", wind="light"), 9).scene
    shot = Shoot(actor="will", target="bandit")

    with pytest.raises(Refusal, match="hidden by smoke"):
        throw(scene, shot)
    later = throw(scene, EndMove()).scene
    assert later.ground.areas[0].at == (5, 13)
    assert "hits on 6+" in shot.summary(later)


def test_walking_into_gas_is_due_one_throw():
    scene = throw(on_board(at(WILL, 0), at(WIZARD, 5, 7)), Cast(actor="miste", spell="stun_gas", spot="5 10"), 9).scene

    assert due(scene, "gas") == []
    assert due(settled(go(scene, 5), "gas", 0), "gas") == []


def test_an_earthquake_is_as_wide_as_its_throw_and_frightens_within_twelve_inches():
    scene = on_board(at(WIZARD, 0), at(bandit(1), 7), at(bandit(2), 18), at(bandit(3), 18.1))
    play = throw(scene, Cast(actor="miste", spell="earthquake", spot="6, 10"), 6, 0, 9, 9)

    assert [(face.die.purpose, face.die.by) for face in play.faces[1:]] == [
        ("strike", "bandit1"),
        ("terror", "bandit1"),
        ("terror", "bandit2"),
    ]


@pytest.mark.parametrize(("y", "sensed"), [(12, "senses hidden life"), (15, "senses no hidden life")])
def test_sensing_covers_its_arc(y, sensed):
    scene = on_board(at(WIZARD, 0), at(bandit(), 8, y, hidden=True))

    assert sensed in " ".join(told(throw(scene, Cast(actor="miste", spell="stranger_sensing", spot="9, 10"), 9)))


def test_terror_is_due_within_six_inches_and_neuserk_within_eight():
    [terror] = due(on_board(at(TIGER, 0), at(WILL, 6), at(KNIGHT, 6.1)), "terror")

    assert (terror.choices[0].command.figures, terror.routine) == (("will",), True)
    assert [each.text for each in due(on_board(at(TIGER, 0), at(WILL, 8)), "neuserk")] == [
        'Tiger attacks Will, 8" away'
    ]
    assert due(on_board(at(TIGER, 0), at(WILL, 8.1)), "neuserk") == []


@pytest.mark.parametrize(("y", "face", "hidden"), [(12, 6, False), (12, 1, True), (12.1, None, True)])
def test_passing_within_two_inches_of_a_trap_is_due_one_secret_throw(y, face, hidden):
    trap = Feature("pit", "trap", "spot", ((3, y),), values={"concealment": "normal"}, hidden=True)
    scene = go(on_board(at(WILL, 0), trap), 6)

    assert [each.owners for each in due(scene, "trap")] == ([()] if face else [])
    scene = settled(scene, "trap", face) if face else scene
    assert (scene.board.features[0].hidden, due(scene, "trap")) == (hidden, [])


def test_deep_water_is_due_a_throw_in_each_move_even_if_it_was_left_behind():
    scene = on_board(at(WILL, 0), strip("deep", 1, 2))

    assert due(scene, "wade") == []
    assert due(throw(settled(go(scene, 3), "wade", 6), EndMove()).scene, "wade") == []
    assert len(due(throw(settled(go(scene, 1.5), "wade", 6), EndMove()).scene, "wade")) == 1


@pytest.mark.parametrize(("x", "first"), [(6, "Throw"), (6.1, "Too far away")])
def test_an_allys_defeat_counts_within_six_inches(x, first):
    scene = on_board(at(bandit(), 0), at(figure("friend", "allies"), x, status={"harm": "dead"}))
    scene = replace(scene, sides=scene.sides | {"foes": replace(scene.sides["foes"], allies=("allies",))})

    assert [(each.choices[0].label, each.routine) for each in due(scene, "ally")] == [(first, True)]


def test_a_rule_set_that_says_nothing_lets_figures_go_any_distance_but_not_through_walls():
    scene = on_board(at(WILL, 0), line("wall", 30))
    [free], [barred] = (BoardRules().ways(scene, scene["will"], (x, 10), "") for x in (29, 31))

    assert told(throw(scene, free.command)) == ["Will moves 29″"]
    assert (free.why_not, barred.why_not) == ("", "The wall is in the way.")


def unrevealed_area(left, right):
    return Feature("veil", "veil", "box", ((left, 0), (right, 20)))


def test_a_wall_in_an_unrevealed_area_stops_shots_and_moves_made_there():
    archer = at(WILL, 6, hidden=True)
    scene = on_board(archer, at(bandit(), 0), unrevealed_area(2, 10), line("inner_wall", 4))

    with pytest.raises(Refusal, match="behind the inner wall"):
        throw(scene, Shoot(actor="will", target="bandit"))
    with pytest.raises(Refusal, match="inner wall is in the way"):
        go(scene, 3)
    assert Shoot(actor="will", target="bandit").summary(on_board(archer, at(bandit(), 0), unrevealed_area(2, 10)))


@pytest.mark.parametrize("inside", [[], [line("inner_wall", 4)]])
def test_a_shot_across_an_unrevealed_area_is_refused_alike_whatever_is_in_it(inside):
    scene = on_board(at(WILL, 0), at(bandit(), 9), unrevealed_area(2, 6), *inside)

    with pytest.raises(Refusal, match="beyond what has been revealed"):
        throw(scene, Shoot(actor="will", target="bandit"))


@pytest.mark.parametrize(
    ("opened", "y", "why_not"),
    [(False, 10, "The door is in the way."), (True, 10, ""), (True, 11.1, "The inner wall is in the way.")],
)
def test_a_door_drawn_along_a_wall_is_a_way_through_it(opened, y, why_not):
    door = Feature("door", "door", "line", ((3, 11), (3, 9)), values={"strength": 6}, open=opened)
    scene = on_board(at(WILL, 0, y), line("inner_wall", 3), door)

    assert Go(actor="will", to=(5, y)).hindrance(scene) == why_not


@pytest.mark.parametrize(
    ("hedge", "dragged_to", "face", "ends"),
    [(2, 6, 7, 6), (2, 6, 6, 5), (2, 6, 5, 4), (2, 5, 5, 4), (2, 4, 5, 4), (4, 6, 4, 4.6)],
)
def test_inches_lost_in_a_jump_come_off_the_move_but_leave_the_figure_across(hedge, dragged_to, face, ends):
    scene = settled(go(on_board(at(WILL, 0), line("wide", hedge, inches=2)), dragged_to), "jump", face)

    assert scene["will"].at == (ends, 10)
    assert "Too far" in Go(actor="will", to=(ends + 0.1, 10)).hindrance(scene)


def test_inches_lost_in_a_jump_come_off_a_move_without_a_board():
    scene = throw(stage(WILL), WideJump(actor="will", inches=2), 5).scene

    assert Move(actor="will").summary(scene) == "Up to 4″ (Mo 6, lost in a jump −2)"
    assert Move(actor="will").summary(throw(scene, EndMove()).scene) == "Up to 6″ (Mo 6)"


def test_a_legs_length_and_the_moves_so_far_are_rounded_alike():
    play = throw(on_board(at(WILL, 0)), Go(actor="will", to=(4.05, 10.1)))

    assert told(play) == ["Will moves 4.1″", "Will has gone 4.1″ of 6″ (Mo 6)"]


def test_a_leg_over_two_kinds_of_ground_is_told_at_the_length_that_it_is_charged():
    scene = on_board(at(WILL, 0), strip("paved", 0.5, 9))

    play = throw(scene, Go(actor="will", to=(0.9, 10.31)))

    assert told(play) == ["Will moves 0.9″", "Will has gone 0.9″ of 6″ (Mo 6)"]


def test_a_drug_is_offered_at_arms_length():
    offer = OfferDrug(actor="will", victim="bandit", kind="soporific", strength=1, waive=True)

    with pytest.raises(Refusal, match="5″ away"):
        throw(on_board(at(WILL, 0), at(bandit(), 5)), offer)
    assert throw(on_board(at(WILL, 0), at(bandit(), 1)), offer, 6).scene["bandit"].status.doses


@pytest.mark.parametrize(("between", "lasts"), [([], True), ([line("inner_wall", 3)], False)])
def test_the_cowed_obey_only_while_they_see_the_coercer(between, lasts):
    coerce = Coerce(actor="knight", victim="bandit", off_board=True)
    scene = throw(on_board(at(KNIGHT, 0), at(bandit(), 5), *between), coerce, 1).scene

    assert having(scene, "cowed") == {"bandit"}
    assert bool(having(throw(scene, EndMove()).scene, "cowed")) == lasts


@pytest.mark.parametrize(
    ("action", "face", "states"),
    [(Charm, 0, [("persuaded", 1)]), (Charm, 1, []), (Coerce, 0, [("coerced", 24)]), (Coerce, 3, [])],
)
def test_charm_and_coercion_last_and_help_a_drug_down(action, face, states):
    talker = changed(KNIGHT, card={"ci": 1, "tc": 3})
    scene = throw(stage(talker, bandit()), action(actor="knight", victim="bandit"), face).scene
    *_, circumstances = OfferDrug.fields(scene, talker, {"victim": "bandit", "waive": True})

    assert [(each.condition, each.left) for each in scene["bandit"].status.effects] == states
    assert circumstances.default == ("influenced",) * len(states)
