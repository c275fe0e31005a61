"""Lapsing, Hold, ending a spell and Counter Spell."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from rules.engine.resolve import odds
from rules.morval.magic.actions import Cast
from rules.morval.magic.active_spells import active_spells
from rules.morval.magic.counter import JUST_CAST
from rules.morval.magic.upkeep import EndSpell, Hold, Release
from rules.morval.unnoticed import mark_secret_effects
from rules.refusal import Refusal
from tests.rules.morval.cast import KNOWN_ODDS, WILL, bandit, stage
from tests.rules.morval.magicians import MAGE, effects, form, next_move, overruled, spell, unsecret
from tests.rules.script import chances, changed, choosing, throw, told

WITCH = changed(MAGE, id="witch", name="Witch", side="foes", played=False)
SCENE = stage(MAGE, WITCH, WILL, bandit())


def only(scene):
    (working,) = active_spells(scene)
    return working.key


def with_figure(scene, who):
    return replace(scene, figures={**scene.figures, who.id: who})


def countering(scene, mpu, **answers):
    return spell("counter_spell", undo=only(scene), amount=mpu, **answers)


@pytest.mark.parametrize(
    ("command", "lapses_on"),
    [(spell("control_palantyte"), 2), (spell("cling", target="will"), 1), (spell("magic_illumination"), 0)],
)
def test_each_spell_lapses_on_its_own_number(command, lapses_on):
    play = throw(SCENE, command, 3)

    assert not active_spells(next_move(play, lapses_on).scene)
    assert active_spells(next_move(play, lapses_on + 1).scene)


def test_a_held_spell_costs_1_mpu_a_move_and_throws_no_die():
    scene = stage(changed(MAGE, card={"mpu_per_move": 0}), WILL)

    play = next_move(next_move(throw(scene, spell("cling", target="will", hold=True), 3)))

    assert (play["mage"].status.mpu_spent, list(effects(play, "will"))) == (6, ["clinging"])


def test_smoke_does_not_thin_between_being_held_and_released():
    play = next_move(throw(SCENE, spell("smoke_screen"), 3))
    held = next_move(next_move(throw(play.scene, Hold(actor="mage", which=only(play.scene)))))
    released = next_move(throw(held.scene, Release(actor="mage", which=only(held.scene))))

    assert [each.scene.ground.areas[0].left for each in (play, held, released)] == [3, 3, 2]


@pytest.mark.parametrize("status", [{"mpu_spent": 24}, {"harm": "dead"}, None])
def test_a_hold_fails_when_its_caster_is_spent_dead_or_gone(status):
    play = throw(SCENE, spell("cling", target="will", hold=True), 3)
    if status:
        play.set_status("mage", **status)
    else:
        del play.scene.figures["mage"]

    assert not next_move(play, 2)["will"].status.effects[0].casting.held
    assert effects(next_move(play, 1), "will") == {}


def test_a_caster_can_end_a_lasting_spell_but_not_a_timed_one_or_anothers():
    linked = throw(SCENE, spell("telepathy", target="will"), 3).scene
    dumb = throw(SCENE, spell("strike_dumb", target="will"), 3).scene

    assert effects(throw(linked, EndSpell(actor="mage", which=only(linked))), "will") == {}
    assert not EndSpell.is_offered(dumb, dumb["mage"])
    with pytest.raises(Refusal):
        throw(linked, EndSpell(actor="witch", which=only(linked)))


def test_two_like_castings_stay_apart():
    scene = replace(SCENE, in_encounter=False)
    for _ in range(2):
        scene = throw(scene, spell("smoke_screen"), 3).scene

    assert len(throw(scene, EndSpell(actor="mage", which=active_spells(scene)[0].key)).scene.ground.areas) == 1


def test_countering_a_fresh_6_mpu_spell_with_4_has_the_known_odds():
    known = KNOWN_ODDS["Counter (4 MPU) of a fresh successful 6-MPU spell, SR0, (m+MPU)x1.25"]
    scenes = [throw(SCENE, spell("strike_dumb", "witch", target="will"), face).scene for face in range(3, 10)]

    found = sum(chances(scene, countering(scene, 4)).get((None, "countered"), 0) for scene in scenes) / len(scenes)

    assert found == known["countered"]


@pytest.mark.parametrize(("option", "least"), [("sum", 7), ("mpu", 6)])
def test_the_counter_must_reach_the_unrounded_target(option, least):
    # 6 MPU with a margin of 4 make 12.5 one way and 11.5 the other.
    scene = stage(MAGE, WITCH, WILL, house=choosing(counter_target=option))
    scene = throw(scene, spell("strike_dumb", "witch", target="will"), 6).scene

    short, enough = (throw(scene, countering(scene, 8), face) for face in (least - 1, least))

    assert (list(effects(short, "will")), effects(enough, "will")) == (["dumb"], {})
    assert short["mage"].status.mpu_spent == 8
    assert odds(countering(scene, 8), scene).gives_away == {"mage", "witch", "will"}


def test_one_counter_frees_everyone_that_one_casting_caught():
    scene = throw(SCENE, spell("blinding_flash", "witch", targets=("will", "mage")), 3).scene

    play = overruled(scene, countering(scene, 1), [0], "countered")

    assert (told(play)[0], active_spells(play.scene)) == ("Mage counters Blinding Flash", [])


def test_a_spell_whose_caster_has_left_can_be_countered():
    scene = throw(SCENE, spell("smoke_screen", "witch"), 3).scene
    del scene.figures["witch"]

    assert throw(scene, countering(scene, 7), 0).scene.ground.areas == ()


@pytest.mark.parametrize(
    ("margin", "faces", "countered"), [(None, (4, 7), False), (None, (4, 8), True), (1, (4,), False), (1, (5,), True)]
)
def test_a_spell_just_cast_is_countered_from_its_typed_cost_with_a_d6_for_an_unknown_margin(margin, faces, countered):
    command = spell("counter_spell", undo=JUST_CAST, their_mpu=4, their_margin=margin, amount=4)

    assert (
        told(throw(SCENE, command, *faces))[0] == "Mage counters the spell just cast, with Counter Spell"
    ) == countered


def test_an_artefact_puts_a_fixed_strength_into_a_counter():
    scene = stage(changed(WILL, kit={"Rod of Counter Spell": 1}))
    command = spell("counter_spell", "will", undo=JUST_CAST, their_mpu=4, their_margin=4, amount=4)

    assert chances(scene, command)[None, "countered"] == Fraction(2, 10)
    with pytest.raises(Refusal, match="at most 4"):
        throw(scene, replace(command, amount=5))


def test_the_spells_offered_to_counter_betray_nothing():
    charmed = throw(SCENE, spell("charm_person", "witch", target="bandit"), 3).scene
    smoke = throw(with_figure(SCENE, changed(WITCH, hidden=True)), spell("smoke_screen", "witch"), 3).scene

    def offered(scene, **answers):
        return form(Cast, scene, spell="counter_spell", **answers)["undo"].options[:-1]

    assert offered(charmed) == ()
    assert [each.label for each in offered(charmed, unseen_too=True)] == ["Charm Person on Bandit"]
    assert [(each.sign.cause, "witch" in each.value) for each in offered(smoke)] == [("witch", False)]


def test_a_spell_cast_in_secret_is_not_offered_to_its_victims_friends_and_ends_in_secret():
    cast = throw(SCENE, spell("forget", "witch", target="will"), 3).scene
    status = mark_secret_effects(WILL.status, cast["will"].status, cast.rules)
    secret = with_figure(cast, replace(cast["will"], status=status))

    for scene, known in ((cast, True), (secret, False)):
        offered = form(Cast, scene, spell="counter_spell")["undo"].options[:-1]
        assert bool(offered) == known
        for command in (
            spell("forget", target="will", reverse=True),
            spell("counter_spell", undo=only(scene), amount=20),
        ):
            assert ("Will is no longer forgetful" in unsecret(throw(scene, command, 9))) == known
