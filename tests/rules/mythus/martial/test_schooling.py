"""The builder, training and a master's own technique."""

import pytest
from msgspec.structs import replace

from rules.mythus.figure import schooling
from rules.mythus.martial.designs import Design
from rules.mythus.martial.learning import Learn
from rules.mythus.ruleset import MYTHUS
from rules.mythus.state.card import Card, Skill, SubArea
from rules.mythus.turn.moves import moves
from rules.refusal import Refusal
from tests.rules.mythus.dojo import GUARDS, NON, RULES, act, artist, dummy, martial, stage
from tests.rules.script import changed, throw

LETHAL, NON_LETHAL = Skill("Physical Combat, Lethal", 20), Skill("Combat, HTH, Non-Lethal", 25)
BOXING = ("trip_push", "jab", "cross", "elbow_forearm", "uppercut", "roundhouse_kick")


def fault(skills, *techniques, **card):
    return " ".join(
        each.message for each in schooling.faults(Card(skills=skills, techniques=techniques, **card), RULES)
    )


def test_techniques_cost_no_more_than_their_sub_areas_steep():
    assert not fault((martial(12, 1, 4),), "jab", "roundhouse_kick", "leg_sweep", "hip_throw")
    assert "cost 12, and its STEEP is 11" in fault((martial(11, 1),), "jab", "roundhouse_kick")


def test_specialising_raises_the_budget():
    arts = Skill("Martial Arts", 15, (SubArea("Sweeps/Throws", True),))

    assert not fault((arts,), "leg_sweep", "hip_throw", "scissors_sweep")
    assert "cost 23, and its STEEP is 22" in fault((arts,), "scooping_throw", "hip_throw", "scissors_sweep")


def test_a_kata_costs_five_for_each_weapon():
    assert not fault((martial(14, 6),), "2_handed", katas=("bo_stick", "bokken"))
    assert "cost 14" in fault((martial(13, 6),), "2_handed", katas=("bo_stick", "bokken"))


def test_prerequisites():
    assert "without Grab" in fault((NON_LETHAL,), "joint_lock")
    assert "without the sub-area Sweeps/Throws" in fault((martial(40, 1),), "leg_sweep")
    assert "without the sub-area Holds/Disables" in fault((LETHAL,), "grab")
    assert "not yet given numbers" in fault((LETHAL,), "dirty_tricks")


@pytest.mark.parametrize("skill", [LETHAL, NON_LETHAL])
def test_either_hand_to_hand_area_opens_four_escapes(skill):
    escapes = [key for key, each in RULES.techniques.items() if each.area == 3 and key != "martial_block"]

    assert [key for key in escapes if not fault((skill,), key)] == [
        "finger_peel",
        "fall_roll",
        "sacrifice_throw",
        "reversal",
    ]
    assert "martial_block" not in schooling.repertoire(Card(skills=(skill,)), RULES)


def test_sub_areas_that_come_free_do_not_count_and_use_the_higher_steep():
    card = Card(skills=(LETHAL, NON_LETHAL, martial(22, 1, 2, 4, 5, 6)))

    assert not fault(card.skills)
    assert [schooling.area_steep(card, area, RULES) for area in (1, 2)] == [22, 25]
    assert "4 sub-areas are chosen" in fault((LETHAL, martial(22, 1, 2, 4, 5, 6)))


def test_a_guard_knows_the_brawling_that_its_steep_buys():
    assert tuple(schooling.repertoire(GUARDS["watchman"].card, RULES)) == BOXING[:5]
    assert tuple(schooling.repertoire(GUARDS["civilar"].card, RULES)) == BOXING


def school(pupil=30, master=36, techniques=("jab",), **fields):
    kai = changed(artist(*techniques, steep=pupil), status={"ap": 3})
    return stage(kai, artist(steep=master, id="master"), in_encounter=False, **fields)


def after(scene, *commands):
    for command in commands:
        scene = throw(scene, command).scene
    return scene


def test_trained_steep_buys_techniques():
    scene, learn = school(techniques=BOXING[:5]), Learn(actor="kai", technique="roundhouse_kick")

    with pytest.raises(Refusal, match="needs 1 more STEEP"):
        after(scene, learn)
    assert set(BOXING) <= set(moves(after(school(31, techniques=BOXING[:5]), learn)["kai"], RULES))


CRANE = Design(actor="kai", area="1", name="Crane beak", cost=5, bac=15, sf=2, damage="2d8 + 1")


@pytest.mark.parametrize(
    ("scene", "design", "reason"),
    [
        (school(35, techniques=BOXING), CRANE, "Only a master"),
        (school(36, techniques=BOXING[1:]), CRANE, "Still to learn: Trip/Push"),
        (school(36, techniques=BOXING), replace(CRANE, cost=4), "at least 5"),
        (school(36, techniques=BOXING), replace(CRANE, cost=6), "cost 37"),
        (school(36, techniques=BOXING), replace(CRANE, name="jab"), "name of its own"),
        (school(36, techniques=BOXING), replace(CRANE, damage="lots"), "not an amount"),
    ],
)
def test_what_a_design_must_meet(scene, design, reason):
    with pytest.raises(Refusal, match=reason):
        after(scene, design)


def test_a_masters_technique_is_used_and_taught_only_once_the_referee_approves():
    proposed = after(school(36, techniques=BOXING), CRANE)
    (due,) = MYTHUS.play.dues(proposed)
    approved, declined = (after(proposed, each.command) for each in due.choices)

    assert not due.owners
    assert all("own_cranebeak" not in moves(each["kai"], RULES) for each in (proposed, declined))
    assert act(stage(approved["kai"], dummy()), "own_cranebeak", 51, NON, 8, 8)["foe"].status.damage == 19
    assert "own_cranebeak" in moves(after(approved, Learn(actor="master", technique="own_cranebeak"))["master"], RULES)
