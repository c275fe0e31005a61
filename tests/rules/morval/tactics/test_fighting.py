"""What Morval Earth's figures choose to do about their foes."""

from math import dist

import pytest
from msgspec.structs import replace

from rules.dice.sources import RandomDice, TypedDice
from rules.engine.resolve import resolve
from rules.interface.history import History
from rules.morval.melee.actions import Engage
from rules.morval.rulebook import rulebook
from rules.morval.state.effect import Casting, Effect
from rules.morval.state.nerve import Morale
from tests.rules.morval.tactics.arena import (
    PILOT,
    begun,
    board_of,
    door,
    drawn_up,
    fight,
    mirror_match,
    play_move,
    standing,
    wall,
)
from tests.rules.morval.tactics.brawls import brawl
from tests.rules.script import changed

FIELD = board_of()
WOUNDED = {"harm": "wounded", "wounds": 1}


def facing(ours, theirs, board=FIELD, **orders):
    """Ours are us1, us2 and so on, and theirs them1. Each is given as a card's name, x and y."""
    us, them = (([each[0] for each in side], [each[1:] for each in side]) for side in (ours, theirs))
    return begun(board, *drawn_up("us", *us, **orders), *drawn_up("them", *them))


def but(scene, figure_id, **changes):
    return replace(scene, figures=scene.figures | {figure_id: changed(scene[figure_id], **changes)})


def locked(scene, one, other):
    return resolve(Engage(actor=one, targets=(other,)), scene, TypedDice()).scene


def plan(scene, *who):
    return PILOT.preview(scene, who or [each.id for each in scene.members("us")])


def commands(scene, *who):
    return [each.command for each in plan(scene, *who) if each.command]


def keys(scene, *who):
    return [each.key for each in commands(scene, *who)]


def rooms(**state):
    walls = wall((16, 0), (16, 9)), wall((16, 10), (16, 24))
    return board_of(*walls, door((16, 9), (16, 10), **state), sight=True)


def test_two_gang_up_on_one_before_any_round_is_thrown():
    scene = facing([("Bandit", 10, 10), ("Bandit", 10, 12)], [("Bandit", 18, 10), ("Bandit", 21, 16)])

    steps = plan(but(scene, "them2", stance={"moved": True}))

    assert {each.target for each in steps} == {"them1"}
    assert [each.command.key for each in steps] == ["step", "engage", "step", "engage", "fight"]
    assert "to make it 2 to 1" in steps[2].reason


def test_it_draws_a_foe_off_a_friend():
    scene = facing([("Bandit", 10, 10), ("Bandit", 5, 10)], [("Bandit", 11, 10), ("Bandit", 10, 11)])

    steps = plan(locked(locked(scene, "them1", "us1"), "them2", "us1"), "us2")

    assert "to relieve Bandit" in steps[0].reason


@pytest.mark.parametrize(
    ("x", "orders", "gait"), [(13.5, {}, "walk"), (14, {}, "run"), (16, {"never_charge": True}, "walk")]
)
def test_it_charges_when_there_is_room_and_it_may(x, orders, gait):
    go, engage, *_ = commands(facing([("Bandit", 10, 10)], [("Bandit", x, 10)], **orders))

    assert (go.gait, engage.key) == (gait, "engage")


@pytest.mark.parametrize(
    ("temper", "foe", "attacks"),
    [
        ("cautious", "Bandit", False),
        ("steady", "Bandit", True),
        ("steady", "Sir Hardasbras", False),
        ("reckless", "Sir Hardasbras", True),
    ],
)
def test_temper_decides_what_odds_will_do(temper, foe, attacks):
    scene = facing([("Bandit", 10, 10)], [(foe, 13, 10)], temper=temper)

    assert ("engage" in keys(scene)) == attacks
    assert "engage" in keys(replace(scene, move=6))  # nobody waits for ever


@pytest.mark.parametrize(("temper", "target"), [("steady", "them2"), ("reckless", "them1"), ("beast", "them1")])
def test_the_headlong_take_the_nearest_and_the_rest_the_weakest(temper, target):
    scene = facing([("Spearman", 10, 10)], [("Sergeant", 14, 10), ("Bandit archer", 15, 13)], temper=temper)

    assert plan(but(scene, "them1", stance={"moved": True}))[0].target == target


def test_nobody_steady_charges_alone_into_a_crowd():
    scene = facing([("Spearman", 10, 10)], [("Bandit", 18, y) for y in range(8, 13)])

    assert plan(scene)[0].reason.startswith("hangs back")


@pytest.mark.parametrize(("x", "duty", "attacks"), [(18, "", True), (18.2, "", False), (18.2, "advance", True)])
def test_a_beast_attacks_within_its_neuserk_or_when_set_on(x, duty, attacks):
    assert ("engage" in keys(facing([("Tiger", 10, 10)], [("Bandit", x, 10)], duty=duty))) == attacks


def test_the_outnumbered_hold_a_doorway_where_one_foe_can_reach_them():
    scene = facing([("Sir Hardasbras", 12, 9.5)], [("Bandit", 30, y) for y in (8.5, 9.5, 10.5)], rooms(open=True))
    scene, dice = but(scene, "us1", card={"wounded": 90, "crippled": 91, "dead": 92, "strike": -90}), RandomDice(1)

    for _ in range(4):
        scene = play_move(scene, dice)

    assert dist(scene["us1"].at, (16, 9.5)) < 0.8
    assert len(scene["us1"].stance.foes) == 1


def test_it_changes_to_the_weapon_that_serves_against_plate():
    scene = facing([("Knight errant", 10, 10)], [("Sir Hardasbras", 11, 10)])

    assert [each.weapon for each in commands(scene) if each.key == "equip"] == ["mace"]


@pytest.mark.parametrize(("friend_at", "dodges"), [(2, True), (39, False)])
def test_the_outmatched_dodge_only_if_help_is_near(friend_at, dodges):
    scene = facing([("Bandit", 10, 10), ("Bandit", friend_at, 10)], [("Sir Hardasbras", 11, 10)])

    aims = [each.aim for each in commands(locked(scene, "them1", "us1"), "us1")]

    assert ("dodge" in aims) == dodges


def test_the_spent_rest_and_the_wounded_bind_their_wounds():
    scene = facing([("Spearman", 10, 10)], [("Bandit", 30, 10)])

    assert plan(but(scene, "us1", status={"fatigue": 6}))[0].reason.startswith("rests")
    assert keys(but(scene, "us1", status={"fatigue": 5})) == ["step"]
    assert keys(but(scene, "us1", status=WOUNDED)) == ["first_aid"]


def test_an_archer_shoots_the_better_mark_without_moving():
    scene = facing([("Longbowman", 10, 10)], [("Sir Hardasbras", 24, 10), ("Bandit", 26, 12)])

    assert [(each.key, each.target) for each in commands(scene)] == [("shoot", "them2")]


def test_an_archer_backs_off_behind_a_fighter_and_closes_only_with_an_empty_quiver():
    scene = facing([("Longbowman", 10, 10), ("Spearman", 6, 14)], [("Bandit", 15, 10)])

    assert dist(commands(scene, "us1")[0].to, (15, 10)) > 10
    assert "engage" in keys(but(scene, "us1", kit={"Long bow": 1, "Dagger": 1}), "us1")


def test_an_archer_moves_for_a_line_of_sight():
    scene = facing([("Longbowman", 12, 13), ("Scout", 12, 9.5)], [("Bandit", 28, 9.5)], rooms(open=True), stranger=True)

    assert keys(scene, "us1") == ["step"]


def wizard(scene, *spells, **status):
    return but(scene, "us1", card={"spells": spells, "mpu_max": 12}, status=status)


def casts(scene):
    """What us1 casts, which the rules must accept."""
    steps = []
    play_move(scene, RandomDice(1), steps=steps, who=["us1"])
    return [each.command for each, _, _ in steps if each.command and each.command.key == "cast"]


@pytest.mark.parametrize(
    "spell",
    ["magic_bolt", "fire_missile", "ignite", "breaching_bolt", "air_blast", "blinding_flash", "disarm", "mouthwash",
     "fit_of_the_giggles", "inflict_vertigo", "inflict_revulsion"],
)  # fmt: skip
def test_each_spell_that_harms_or_hinders_is_cast_on_a_friends_foe(spell):
    scene = facing([("Madame Miste", 10, 10), ("Bandit", 14, 11.2)], [("Bandit", 14, 10)])

    assert [each.spell for each in casts(wizard(locked(scene, "us2", "them1"), spell))] == [spell]


@pytest.mark.parametrize("spell", ["stun_gas", "earthquake", "air_blast"])
def test_a_spell_on_an_area_is_not_cast_where_it_would_catch_a_friend(spell):
    foes = [("Bandit", 15, 10), ("Bandit", 15, 10.9)]
    alone, with_a_friend = (facing([("Madame Miste", 10, 10), ("Bandit", x, 10)], foes, duty="hold") for x in (39, 14))

    assert [len(casts(wizard(each, spell))) for each in (alone, with_a_friend)] == [1, 0]


def test_a_magician_minds_its_mpu():
    scene = facing([("Hedge wizard", 10, 10), ("Bandit", 14, 14)], [("Bandit archer", 16, 10)])

    assert [each.super_cast for each in casts(wizard(scene, "magic_bolt"))] == [True]
    assert [each.super_cast for each in casts(wizard(scene, "magic_bolt", mpu_spent=5))] == [False]
    assert plan(wizard(scene, "magic_bolt", mpu_spent=9), "us1")[0].reason == "gathers power for a spell"


@pytest.mark.parametrize(("foe", "cast"), [("Hedge wizard", 1), ("Bandit", 0)])
def test_only_a_magician_is_struck_dumb(foe, cast):
    assert len(casts(wizard(facing([("Madame Miste", 10, 10)], [(foe, 13, 10)]), "strike_dumb"))) == cast


def test_smoke_is_laid_against_archers():
    scene = facing([("Madame Miste", 10, 10)], [("Bandit archer", 25, y) for y in (9, 10, 11)])

    assert [each.spell for each in casts(scene)] == ["smoke_screen"]


def test_a_healer_eases_a_friends_wound():
    scene = facing([("Healer", 10, 10), ("Bandit", 13, 10)], [("Bandit", 35, 10)])

    assert [each.target for each in casts(but(scene, "us2", status=WOUNDED))] == ["us2"]


def test_a_foes_spell_on_a_friend_is_countered():
    scene = facing([("Madame Miste", 10, 10), ("Bandit", 11, 10)], [("Hedge wizard", 30, 10)])
    stunned = Effect("stunned", "moves", 9, Casting("magic_bolt", "them1", 4, 2))

    assert "cast" in keys(wizard(but(scene, "us2", status={"effects": (stunned,)}), "counter_spell"))


def test_a_campaigns_own_spell_is_cast():
    spell = {"name": "Frost Bite", "cost": 3, "resisted": True, "condition": "dazed", "duration": "margin"}
    scene = replace(
        facing([("Madame Miste", 10, 10)], [("Bandit", 13, 10)]), rules=rulebook({"spells": {"frost": spell}})
    )

    assert [each.spell for each in casts(wizard(scene, "frost"))] == ["frost"]


@pytest.mark.parametrize(
    ("name", "changes", "last"),
    [
        ("Sir Hardasbras", {}, ["breach"]),
        ("Bandit", {"kit": {"Bolt saw": 1}}, ["saw_bolt"]),
        ("Hedge wizard", {"card": {"spells": ("breaching_bolt",)}}, ["cast"]),
        ("Bandit", {}, []),
    ],
)
def test_a_locked_door_is_broken_with_whatever_could_mark_it(name, changes, last):
    scene = facing([(name, 13, 9.5)], [("Bandit", 30, 9.5)], rooms(locked=True), places=((25.0, 9.5),))

    assert keys(but(scene, "us1", **changes))[-1:] == last


def test_the_routed_run_and_then_try_to_rally():
    scene = facing([("Bandit", 20, 12)], [("Bandit", 22, 12)])

    run = commands(but(scene, "us1", stance={"morale": Morale("routed", 2, 5)}))[0]

    assert (run.gait, dist(run.to, (22, 12)) > 12) == ("run", True)
    assert keys(but(scene, "us1", stance={"morale": Morale("routed", 0, 5)}))[0] == "rally"


def test_the_terrified_break_off_and_fall_back():
    scene = locked(facing([("Bandit", 20, 12)], [("Bandit", 21, 12)]), "them1", "us1")

    assert keys(but(scene, "us1", stance={"fear": "terrified"})) == ["break_off", "step"]


def test_terror_is_faced_before_the_first_round():
    assert keys(facing([("Bear", 10, 10)], [("Bandit", 18, 10)])) == ["step", "engage", "terror", "fight"]


def test_with_no_board_they_fight_shoot_and_cast():
    scene = facing([("Spearman",), ("Longbowman",), ("Hedge wizard",)], [("Bandit",)], None, prefers="shoot")
    scene = replace(scene, figures={key: replace(each, at=None) for key, each in scene.figures.items()})

    assert {"engage", "shoot", "cast", "fight"} <= set(keys(scene))


def test_fights_that_share_their_history_end_as_they_would_alone():
    scene = mirror_match(FIELD, 3)
    history = History(scene)

    endings = [fight(scene, seed, history=history) for seed in range(12)]

    assert endings == [fight(scene, seed) for seed in range(12)]
    assert len({frozenset(standing(each)) for each in endings}) > 1


def test_no_command_is_refused_in_a_brawl():
    steps = []

    for seed in (*range(60, 90), 911):
        fight(brawl(seed), seed, steps=steps, moves=6)

    assert {"cast", "shoot", "fight", "terror", "morale"} < {each.command.key for each, _, _ in steps if each.command}


def test_an_archer_is_told_of_a_far_foe_that_a_comrade_beside_it_sees():
    scene = facing([("Longbowman", 12, 13), ("Spearman", 12, 9.5)], [("Bandit", 35, 9.5)], rooms(open=True))

    assert plan(scene, "us1")[0].target == "them1"


def test_fighters_wait_under_their_archers_shots_but_not_for_long():
    scene = facing([("Spearman", 10, 10), ("Longbowman", 7, 10)], [("Bandit", 30, 10)])

    assert (keys(scene, "us1"), keys(replace(scene, move=3), "us1")) == ([], ["step"])
