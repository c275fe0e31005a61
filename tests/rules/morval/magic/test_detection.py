"""Spells that find things out tell the referee the truth, and the player only what the caster learns."""

import pytest

from rules.engine.resolve import odds
from rules.morval.state.effect import Casting, Effect
from rules.refusal import Refusal
from tests.rules.morval.cast import MISTE, TIGER, WILL, bandit, stage
from tests.rules.morval.magicians import MAGE, effects, next_move, overruled, spell, unsecret
from tests.rules.script import chances, changed, throw, told

PLAIN = stage(MAGE, bandit())
MAGICAL = stage(MAGE, changed(bandit(), card={"magic_level": 1}))
DETECT = spell("detect_magic", target="bandit")
SENSE = spell("stranger_sensing", thing="the reeds")
LURKERS = [changed(each, hidden=True) for each in (TIGER, bandit(1), bandit(2))]


@pytest.mark.parametrize(
    "source",
    [
        {"card": {"magic_level": 1}},
        {"kit": {"Ring (Cling)": 1}},
        {"status": {"effects": (Effect("disguised", "hours", 5, Casting("reshape_flesh", "gone", 3, 1)),)}},
    ],
)
def test_magicians_artefacts_and_spells_are_detected_on_3(source):
    scene = stage(MAGE, changed(bandit(), **source))

    assert told(throw(scene, DETECT, 3))[0] == "Mage casts Detect Magic and detects magic in Bandit"
    assert told(throw(scene, DETECT, 2))[0] == "Mage casts Detect Magic and detects no magic in Bandit"


def test_a_failure_is_just_like_no_magic_in_words_state_dice_and_odds():
    failed, nothing = throw(MAGICAL, DETECT, 2), throw(PLAIN, DETECT, 9)

    assert unsecret(failed) == unsecret(nothing)
    assert (failed["mage"], failed.touched) == (nothing["mage"], nothing.touched)
    assert [face.die.secret for face in failed.faces] == [True]
    assert chances(MAGICAL, DETECT) == chances(PLAIN, DETECT)
    assert odds(DETECT, MAGICAL).secret
    assert "The spell fails, which must look like finding nothing. In truth there is magic" in told(failed)


def test_the_referee_corrects_the_truth_without_the_player_seeing_an_overrule():
    corrected = overruled(PLAIN, DETECT, [9], "yes", ruling=1)

    assert unsecret(corrected) == unsecret(throw(MAGICAL, DETECT, 9))


def test_of_a_thing_only_the_referee_knows():
    idol = spell("detect_magic", thing="the idol")
    told_so = spell("detect_magic", thing="the idol", finding="a cold glow")

    assert unsecret(throw(PLAIN, idol, 9)) == unsecret(throw(PLAIN, idol, 0))
    assert "The referee says what Mage learns" in unsecret(throw(PLAIN, idol, 9))
    assert "Mage makes out a cold glow" in unsecret(throw(PLAIN, told_so, 9))
    assert "Mage makes out a cold glow" not in unsecret(throw(PLAIN, told_so, 0))


@pytest.mark.parametrize(
    ("first", "again", "other"),
    [
        (DETECT, DETECT, spell("detect_magic", thing="the idol")),
        (SENSE, spell("stranger_sensing", thing="The  Reeds"), spell("stranger_sensing", thing="the hut")),
    ],
)
def test_there_is_one_attempt_for_each_subject(first, again, other):
    scene = next_move(throw(PLAIN, first, 0)).scene

    with pytest.raises(Refusal, match="one attempt"):
        throw(scene, again)
    assert throw(scene, other, 0)["mage"].stance.acted


def test_sensing_gives_size_and_rough_number_of_living_strangers_and_no_names():
    others = [
        changed(bandit(3), hidden=True, card={"nature": "undead", "size": 5}),
        changed(bandit(4), hidden=True, card={"size": 6}, status={"harm": "dead"}),
        changed(WILL, hidden=True, card={"size": 7}),
    ]

    play = throw(stage(MAGE, *LURKERS, *others), SENSE, 3)

    assert unsecret(play) == [
        "Mage casts Stranger Sensing and senses hidden life",
        "Mage pays 3 MPU and has 21 left",
        "Mage makes out one of about 10 cubits and a few of about 4 cubits",
    ]
    assert "Tiger is taken to be within the arc" in told(play)


def test_failed_sensing_is_like_an_empty_place_and_the_referee_says_who_is_in_the_arc():
    scene, empty = stage(MAGE, *LURKERS), unsecret(throw(PLAIN, SENSE, 9))

    assert unsecret(throw(scene, SENSE, 2)) == unsecret(throw(scene, spell(SENSE.spell, truth="no"), 9)) == empty
    assert told(throw(scene, spell(SENSE.spell, sensed=("tiger",)), 9))[-1] == "Mage makes out one of about 10 cubits"


def test_players_do_not_learn_what_the_referees_magician_senses():
    witch = changed(MAGE, played=False)

    found, nothing = throw(stage(witch, *LURKERS), SENSE, 9), throw(stage(witch), SENSE, 9)

    assert unsecret(found) == unsecret(nothing)
    assert "Mage casts Stranger Sensing and senses hidden life" in told(found)


@pytest.mark.parametrize(("truth", "face", "blushes"), [("yes", 6, True), ("yes", 5, False), ("no", 9, False)])
def test_only_a_liar_whose_sr_is_beaten_blushes(truth, face, blushes):
    play = throw(stage(MAGE, MISTE), spell("guilt_blush", target="miste", truth=truth), face)

    assert told(play)[0] == f"Mage casts Guilt Blush, and Miste {'blushes' if blushes else 'does not blush'}"
    assert ("blushing" in effects(play, "miste")) == blushes
