"""Spells where they meet the board, obstacles and each other."""

import pytest
from msgspec.structs import replace

from rules.morval.figure.condition import conditions, penalties
from rules.morval.hazards.obstacles import obstacles_for
from rules.morval.hazards.placing import ChangeObstacle, PlaceObstacle
from rules.morval.magic.actions import Cast
from rules.morval.melee.actions import Fight
from rules.morval.state.effect import Effect
from rules.morval.state.perils import Dose, Obstacle
from rules.morval.state.status import Ground
from tests.rules.morval.cast import RULES, WILL, bandit, stage
from tests.rules.morval.magicians import MAGE, form, spell
from tests.rules.morval.meetings.staging import at, end_move, fighting, in_state, on_board, refusal, wall, with_effects
from tests.rules.script import changed, sums, throw, told

WITCH = changed(MAGE, id="witch", name="Witch", side="foes", played=False)


def witch_casts(scene, key, *faces, **answers):
    return throw(scene, spell(key, "witch", **answers), *faces).scene


def counter(scene):
    """Against the first spell that the form offers."""
    return spell("counter_spell", undo=form(Cast, scene, spell="counter_spell")["undo"].options[0].value, amount=20)


@pytest.mark.parametrize(
    ("key", "answers", "faces"),
    [
        ("magic_bolt", {"target": "will"}, (3, 9)),
        ("magic_bolt", {"target": "will"}, (3, 4, 5)),
        ("fire_missile", {"target": "will"}, (3, 9)),
        ("fire_missile", {"target": "will"}, (3, 5)),
        ("disarm", {"target": "will"}, (3,)),
        ("air_blast", {"targets": ("will",)}, (3, 0, 0)),
        ("inflict_revulsion", {"target": "will"}, (3, 0)),
        ("earthquake", {"targets": ("will",)}, (3, 9)),
        ("breaching_bolt", {"obstacle": "door"}, (3, 9)),
    ],
)
def test_countering_a_spell_just_cast_takes_back_all_that_it_did(key, answers, faces):
    before = stage(MAGE, WITCH, *fighting(WILL, bandit()), ground=Ground(obstacles=(Obstacle("door", "Door", 6),)))
    struck = witch_casts(before, key, *faces, **answers)
    assert (struck["will"], struck.ground) != (before["will"], before.ground)

    after = throw(struck, counter(struck), 9).scene

    assert (after["will"].status, after["will"].stance.fear, after.ground) == (WILL.status, "", before.ground)
    assert (after["will"].stance.foes, after["will"].stance.fresh) == (("bandit",), False)
    assert after["witch"].status.mpu_spent == RULES.spells[key].cost


def test_the_counter_is_thrown_against_the_spells_own_cost_and_margin_and_only_in_its_move():
    struck = witch_casts(stage(MAGE, WITCH, WILL), "magic_bolt", 6, 9, target="will")
    weak = replace(counter(struck), amount=4)  # (4 + 4) × 1.25 = 10, against D10 + 4 − 2

    assert throw(struck, weak, 7)["will"].status.harm == "dead"
    assert told(throw(struck, weak, 8))[::2] == ["Mage counters Magic Bolt", "Will is not dead after all"]
    assert refusal(end_move(struck), weak) == "That spell is no longer at work."


def test_a_counter_does_not_heal_a_later_blow():
    scene = witch_casts(stage(MAGE, WITCH, WILL, bandit()), "fire_missile", 3, 5, target="will")
    scene = throw(scene, Fight(actor="bandit", targets=("will",)), 9, 0).scene

    assert throw(scene, counter(scene), 9)["will"].status.harm == "dead"


@pytest.mark.parametrize(("x", "allowed"), [(8, True), (12, True), (13, False), (18, True), (18.1, False)])
def test_a_counter_is_cast_within_two_inches_of_the_caster_or_the_victim(x, allowed):
    scene = witch_casts(on_board(at(MAGE, x), at(WITCH, 10), at(WILL, 16)), "magic_bolt", 3, 9, target="will")

    assert (refusal(scene, counter(scene)) == "") == allowed


def test_a_hidden_caster_is_not_measured_to():
    scene = on_board(at(MAGE, 9), at(WITCH, 10, hidden=True), at(WILL, 16))
    scene = witch_casts(scene, "magic_bolt", 3, 9, target="will")

    assert refusal(scene, counter(scene)) == "Will is 7″ away, beyond the range of 2″."


def test_on_a_board_stranger_sensing_is_aimed_and_finds_who_is_in_the_arc():
    lurkers = at(bandit(), 17, hidden=True), at(bandit(2), 3, hidden=True), changed(bandit(3), hidden=True)
    scene = on_board(at(MAGE, 10), *lurkers)

    assert "thing" not in form(Cast, scene, spell="stranger_sensing")
    play = throw(scene, spell("stranger_sensing", spot="20, 10"), 9)
    assert "Mage makes out one of about 4 cubits" in told(play)
    later = end_move(play.scene)
    assert (
        told(throw(later, spell("stranger_sensing", spot="10, 0"), 9))[0]
        == "Mage casts Stranger Sensing and senses no hidden life"
    )
    assert "one attempt" in refusal(later, spell("stranger_sensing", spot="20, 11"))


def test_warned_friends_shut_their_eyes_at_a_blinding_flash():
    sleeper = in_state(at(WILL, 11, 9, id="sleeper"), "asleep")
    scene = on_board(at(MAGE, 10), at(WILL, 11, 11), at(bandit(), 11.5), sleeper)

    def dazzled(*warned):
        play = throw(scene, spell("blinding_flash", towards="bandit", warned=warned), 9)
        return {each.id for each in play.scene.figures.values() if "dazzled" in conditions(each)}

    assert form(Cast, scene, spell="blinding_flash")["warned"].default == ("will",)
    assert dazzled("will", "bandit", "sleeper") == {"bandit", "sleeper"}
    assert dazzled() == {"bandit", "sleeper", "will"}


@pytest.mark.parametrize(
    ("kind", "rots"), [("door", True), ("gate", True), ("portcullis", False), ("inner_wall", False)]
)
def test_wood_crumble_rots_only_wood(kind, rots):
    placed = throw(stage(MAGE), PlaceObstacle(kind=kind)).scene
    drawn = on_board(at(MAGE, 10), wall(10.6, kind))

    for scene in (placed, drawn):
        [obstacle] = obstacles_for(scene, scene[MAGE.id])
        reason = refusal(scene, spell("wood_crumble", obstacle=obstacle.id))
        assert reason == "" if rots else reason.endswith("is not made of wood.")


def test_the_referee_says_what_an_obstacle_is_made_of():
    placed = throw(stage(MAGE), PlaceObstacle(kind="outer_wall")).scene
    [palisade] = placed.ground.obstacles
    changed_to_wood = throw(placed, ChangeObstacle(obstacle=palisade.id, name="Palisade", strength=12, material="wood"))

    assert refusal(changed_to_wood.scene, spell("wood_crumble", obstacle=palisade.id)) == ""
    assert (
        refusal(on_board(at(MAGE, 10), wall(10.6, material="wood")), spell("wood_crumble", obstacle="inner_wall")) == ""
    )


@pytest.mark.parametrize(("faces", "states"), [((0,), []), ((1, 4), ["stunned"]), ((5,), ["dead"])])
def test_a_breaching_bolt_at_a_figure_is_a_magic_bolt_with_three_added(faces, states):
    scene = stage(MAGE, WILL)
    play = throw(scene, spell("breaching_bolt", target="will"), 3, *faces)

    assert [each.value for each in form(Cast, scene, spell="breaching_bolt")["target"].options] == ["will"]
    assert sums(play, "stunning blow") == {"power": 3, "W": -3}
    assert (conditions(play["will"]), play["mage"].status.mpu_spent) == (states, 7)


@pytest.mark.parametrize(
    ("status", "eased_by", "total"),
    [
        ({"fatigue": 6}, ["soothed"], -1),
        ({"doses": (Dose("poison", 1, phase=1),)}, ["soothed"], -1),
        ({"harm": "wounded", "fatigue": 6}, ["soothed"], -3),
        ({"harm": "wounded", "fatigue": 6, "bandaged": True}, ["knitted", "soothed"], -1),
        ({"harm": "wounded", "bandaged": True}, ["knitted", "soothed"], 0),
        ({"fatigue": 6}, ["knitted"], -2),
        ({}, ["soothed", "foaming"], -1),
    ],
)
def test_ease_pain_takes_one_off_the_bodily_deductions_and_reshape_flesh_off_a_wound(status, eased_by, total):
    figure = with_effects(changed(WILL, status=status), *map(Effect, eased_by))

    assert sum(each.value for each in penalties(figure, RULES, "melee")) == total
