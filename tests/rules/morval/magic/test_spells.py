"""Each printed spell's own cost, range and effect."""

from fractions import Fraction

import pytest

from rules.adventure.befalling import Appointment
from rules.engine.resolve import odds
from rules.morval.figure.condition import penalties
from rules.morval.figure.gate import GATE
from rules.morval.magic.actions import Cast
from rules.morval.magic.later_throws import BreatheGas, SpellMove, spell_moves_due
from rules.morval.state.effect import Effect
from rules.morval.state.perils import Obstacle
from rules.morval.state.status import Ground
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, RULES, TIGER, WILL, armed, bandit, stage
from tests.rules.morval.magicians import MAGE, effects, form, next_move, overruled, spell
from tests.rules.script import chances, changed, throw, told

SCENE = stage(MAGE, WILL, KNIGHT, TIGER, bandit(), bandit(2), ground=Ground(obstacles=(Obstacle("door", "Door", 6),)))


def total(play, who, to):
    return sum(each.value for each in penalties(play[who], RULES, to))


def test_costs_ranges_and_resistance_are_as_printed():
    # fmt: off
    printed = {
        "air_blast": (4, 6, False), "breaching_bolt": (7, 2, False), "charm_person": (3, 2, True),
        "cling": (4, 2, True), "control_palantyte": (3, 2, False), "counter_spell": (1, 2, False),
        "detect_magic": (2, 3, False), "disarm": (6, 3, True), "double_crop": (6, 6, False),
        "earthquake": (12, 6, False), "ease_pain": (2, 0, True), "evaporate_liquid": (1, 3, False),
        "fire_missile": (4, 12, False), "fit_of_the_giggles": (2, 2, True), "forget": (6, 3, True),
        "guilt_blush": (3, 3, True), "ignite": (3, 3, False), "inflict_vertigo": (3, 2, True),
        "levitate": (6, 12, False), "magic_bolt": (4, 6, False), "mouthwash": (1, 3, True),
        "reshape_flesh": (3, 0, True), "smoke_screen": (3, 3, False), "strike_dumb": (6, 3, True),
        "stranger_sensing": (3, 9, False), "telepathy": (8, 30, False), "wood_crumble": (12, 0, False),
    }
    ours = {
        "blinding_flash": (2, 3, False), "inflict_revulsion": (3, 2, True), "magic_illumination": (1, 0, False),
        "stun_gas": (4, 3, False),
    }
    # fmt: on

    assert {key: (each.cost, each.inches, each.resisted) for key, each in RULES.spells.items()} == printed | ours


@pytest.mark.parametrize(
    ("command", "mpu"),
    [
        (spell("disarm", target="will"), 6),
        (spell("disarm", target="will", variant=True), 9),
        (spell("guilt_blush", target="will", variant=True), 6),
        (spell("levitate", target="mage"), 6),
        (spell("levitate", target="will"), 10),
        (spell("evaporate_liquid", amount=5), 5),
        (spell("evaporate_liquid", amount=5, distance=4, super_cast=True, bonus=-3), 12),
    ],
)
def test_variants_have_their_own_costs(command, mpu):
    assert throw(SCENE, command, 0)["mage"].status.mpu_spent == mpu


@pytest.mark.parametrize(
    ("key", "answers", "effect"),
    [
        ("charm_person", {}, {"charmed": (0, "lasting")}),
        ("cling", {}, {"clinging": (0, "lasting")}),
        ("disarm", {}, {"dropped_weapon": (1, "rounds")}),
        ("ease_pain", {}, {"soothed": (12, "hours")}),
        ("fit_of_the_giggles", {}, {"giggling": (4, "rounds")}),
        ("forget", {}, {"forgetful": (20, "hours")}),
        ("guilt_blush", {"variant": True}, {"blushing": (1, "moves")}),
        ("inflict_vertigo", {}, {"giddy": (4, "moves")}),
        ("levitate", {}, {"levitating": (1, "moves")}),
        ("mouthwash", {}, {"foaming": (4, "moves")}),
        ("reshape_flesh", {}, {"knitted": (20, "hours")}),
        ("reshape_flesh", {"variant": True}, {"disguised": (20, "hours")}),
        ("strike_dumb", {}, {"dumb": (20, "hours")}),
        ("telepathy", {}, {"linked": (0, "lasting")}),
    ],
)
def test_a_result_of_4_leaves_the_right_condition_on_the_right_clock(key, answers, effect):
    assert effects(throw(SCENE, spell(key, target="will", **answers), 6), "will") == effect


@pytest.mark.parametrize(
    ("key", "melee", "missile", "casting", "move"),
    [("fit_of_the_giggles", -3, 0, 0, -2), ("inflict_vertigo", -3, -3, -2, 0), ("mouthwash", -1, 0, 0, 0)],
)
def test_conditions_cost_what_the_rules_say(key, melee, missile, casting, move):
    play = throw(SCENE, spell(key, target="will"), 6)

    assert [total(play, "will", to) for to in ("melee", "missile", "spell", "move")] == [melee, missile, casting, move]
    assert bool(GATE.forbidden(play["will"], RULES, "shoot")) == (key == "fit_of_the_giggles")


def test_ease_pain_and_reshape_flesh_each_take_1_off_a_wound():
    scene = stage(MAGE, changed(WILL, status={"harm": "wounded"}), in_encounter=False)

    eased = throw(scene, spell("ease_pain", target="will"), 3)
    closed = throw(eased.scene, spell("reshape_flesh", target="will"), 3)

    assert (total(eased, "will", "melee"), total(closed, "will", "melee")) == (-1, 0)


def test_blinding_flash_dazzles_all_on_one_throw_and_terrifies_only_undead():
    ghoul = changed(bandit(2), card={"nature": "undead", "sr": 1, "tr": 9})

    play = throw(stage(MAGE, KNIGHT, ghoul), spell("blinding_flash", targets=("knight", "bandit2")), 3, 0)

    assert effects(play, "knight") == effects(play, "bandit2") == {"dazzled": (2, "rounds")}
    assert total(play, "knight", "melee") == -4
    assert (play["knight"].stance.fear, play["bandit2"].stance.fear) == ("", "terrified")


@pytest.mark.parametrize(("face", "fear"), [(4, "demoralised"), (5, "")])
def test_revulsion_is_a_terror_of_5(face, fear):
    play = throw(SCENE, spell("inflict_revulsion", target="will", thing="spiders"), 4, face)

    assert (play["will"].stance.fear, effects(play, "will")) == (fear, {"revolted": (2, "moves")})
    assert "Revulsion for: spiders (Mage's choice)" in told(play)


def test_a_failed_charm_makes_an_enemy_and_a_later_one_mends_it():
    failed = throw(SCENE, spell("charm_person", target="bandit"), 2)
    mended = throw(next_move(failed).scene, spell("charm_person", target="bandit"), 3)

    assert (list(effects(failed, "bandit")), list(effects(mended, "bandit"))) == (["hostile"], ["charmed"])


@pytest.mark.parametrize(("myles", "works"), [(None, 7), (99, 7), (100, 6), (250, 5)])
def test_a_palantyte_is_harder_for_each_100_myles(myles, works):
    assert chances(SCENE, spell("control_palantyte", myles=myles))[None, "works"] == Fraction(works, 10)


@pytest.mark.parametrize(("key", "condition"), [("strike_dumb", "dumb"), ("forget", "forgetful")])
@pytest.mark.parametrize(("face", "cured"), [(3, False), (4, True)])
def test_a_reversal_needs_only_1(key, condition, face, cured):
    scene = stage(MAGE, changed(KNIGHT, status={"effects": (Effect(condition, "hours", 35),)}))

    play = throw(scene, spell(key, target="knight", reverse=True), face)

    assert (effects(play, "knight") == {}, play["mage"].status.mpu_spent) == (cured, 6)


def test_a_needless_reversal_is_refused_unless_that_would_tell_a_secret():
    with pytest.raises(Refusal, match="Will is not struck dumb"):
        throw(SCENE, spell("strike_dumb", target="will", reverse=True))

    play = throw(SCENE, spell("forget", target="will", reverse=True), 9)

    assert (told(play)[0], effects(play, "will")) == ("Mage casts Forget reversal on Will", {})


def test_a_tiger_cannot_be_struck_dumb():
    targets = {each.value: each.why_not for each in form(Cast, SCENE, spell="strike_dumb")["target"].options}

    assert (targets["tiger"], targets["bandit"]) == ("Tiger is dumb by nature", "")
    with pytest.raises(Refusal, match="dumb by nature"):
        throw(SCENE, spell("strike_dumb", target="tiger"))


@pytest.mark.parametrize(
    ("faces", "harm", "stunned"),
    [
        ((2,), "unhurt", 0),
        ((3, 3), "unhurt", 0),
        ((3, 4, 6), "unhurt", 6),
        ((3, 7, 1, 2, 3, 4), "unhurt", 10),
        ((3, 8), "dead", 0),
    ],
)
def test_magic_bolt_stuns_a_d10_for_each_point_over_w_and_kills_at_5(faces, harm, stunned):
    play = throw(SCENE, spell("magic_bolt", target="will"), *faces)

    assert play["will"].status.harm == harm
    assert effects(play, "will") == ({"stunned": (stunned, "moves")} if stunned else {})


def test_magic_bolt_cannot_kill_w_5_and_its_odds_give_the_card_away():
    command = spell("magic_bolt", target="knight")

    assert chances(SCENE, command) == {
        (None, "fails"): Fraction(30, 100),
        ("knight", "unhurt"): Fraction(42, 100),
        ("knight", "stunned"): Fraction(28, 100),
    }
    assert odds(command, SCENE).gives_away == {"mage", "knight"}


def test_an_overruled_bolt_still_stuns_for_a_die():
    play = overruled(SCENE, spell("magic_bolt", target="will"), [3, 0, 5], "stunned")

    assert (told(play)[0], effects(play, "will")) == ("Mage stuns Will with Magic Bolt", {"stunned": (5, "moves")})


@pytest.mark.parametrize(
    ("key", "target", "face", "harm"),
    [
        ("fire_missile", "will", 4, "unhurt"),
        ("fire_missile", "will", 5, "wounded"),
        ("fire_missile", "will", 7, "crippled"),
        ("fire_missile", "will", 9, "dead"),
        ("fire_missile", "knight", 5, "unhurt"),
        ("ignite", "will", 3, "unhurt"),
        ("ignite", "will", 4, "wounded"),
    ],
)
def test_fire_spells_burn_with_their_own_strike(key, target, face, harm):
    assert throw(SCENE, spell(key, target=target), 3, face)[target].status.harm == harm


def test_a_thing_can_be_set_on_fire():
    play = throw(SCENE, spell("ignite", thing="the hay", factors=("easy",)), 3, 5)

    assert told(play)[0] == "Mage casts Ignite on the hay, and it is on fire"


@pytest.mark.parametrize(("face", "strength", "breached"), [(1, 6, False), (2, 5, False), (3, 6, True)])
def test_breaching_bolt_adds_4(face, strength, breached):
    (door,) = throw(SCENE, spell("breaching_bolt", obstacle="door"), 3, face).scene.ground.obstacles

    assert (door.strength, door.breached) == (strength, breached)


def test_wood_crumble_takes_half_its_result_each_move_until_the_door_is_dust():
    play, strengths = throw(SCENE, spell("wood_crumble", obstacle="door"), 5), []

    for _ in range(4):
        play = next_move(play)
        strengths.append(play.scene.ground.obstacles[0].strength)

    assert strengths == [5, 3, 2, 0]
    assert (play.scene.ground.obstacles[0].breached, play.scene.ground.areas) == (True, ())


def test_a_two_handed_weapon_needs_the_dearer_disarm_and_claws_cannot_be_dropped():
    scene = stage(MAGE, armed(WILL, "halberd"), TIGER)

    with pytest.raises(Refusal, match="both hands"):
        throw(scene, spell("disarm", target="will"))
    assert "dropped_weapon" in effects(throw(scene, spell("disarm", target="will", variant=True), 3), "will")
    assert effects(throw(scene, spell("disarm", target="tiger"), 9), "tiger") == {}


@pytest.mark.parametrize(
    ("faces", "suffers"), [((4, 2), {"dropped_weapon"}), ((5, 1), {"blown_over"}), ((5, 2), set())]
)
def test_air_blast_disarms_on_4_and_fells_a_man_on_1(faces, suffers):
    play = throw(SCENE, spell("air_blast", targets=("will", "tiger")), 3, *faces, 0)

    assert set(effects(play, "will")) == {"buffeted", *suffers}
    assert (set(effects(play, "tiger")), total(play, "will", "missile")) == ({"buffeted"}, -2)


@pytest.mark.parametrize(("rock", "works"), [("metamorphic", 8), ("igneous", 7), ("sedimentary", 6)])
def test_rock_changes_an_earthquake(rock, works):
    assert chances(SCENE, spell("earthquake", rock=rock))[None, "works"] == Fraction(works, 10)


@pytest.mark.parametrize(("collapse", "indoors"), [((4,), "unhurt"), ((5, 2), "wounded")])
def test_an_earthquake_strikes_in_the_open_and_under_falling_huts_and_frightens_all(collapse, indoors):
    command = spell("earthquake", targets=("bandit",), building="hut", indoors=("bandit2",), onlookers=("will",))

    play = throw(SCENE, command, 7, 6, *collapse, 3, 3, 2)

    assert 'Mage shakes ground 5" across' in told(play)
    assert [play[each].status.harm for each in ("bandit", "bandit2", "will")] == ["wounded", indoors, "unhurt"]
    assert [play[each].stance.fear for each in ("bandit", "bandit2", "will")] == ["", "", "demoralised"]


@pytest.mark.parametrize(
    ("wind", "moves", "drift"),
    [("still", 4, ""), ("light", 2, ' (drifting 3" a move)'), ("moderate", 1, ' (drifting 6" a move)')],
)
def test_smoke_lasts_as_the_wind_allows_and_its_label_holds_nothing_typed(wind, moves, drift):
    (area,) = throw(SCENE, spell("smoke_screen", wind=wind, thing="the tiger's lair"), 3).scene.ground.areas

    assert (area.label, area.left, area.clock) == (f"Smoke Screen{drift}", moves, "moves")


def test_gas_stuns_those_in_it_and_those_who_walk_in_later():
    play = throw(SCENE, spell("stun_gas", targets=("bandit", "knight")), 3, 3, 8, 5)
    later = throw(play.scene, BreatheGas(actor="will", cloud=play.scene.ground.areas[0].id), 4, 2)

    assert (effects(play, "bandit"), effects(play, "knight")) == ({"stunned": (8, "moves")}, {})
    assert (told(later)[0], effects(later, "will")) == ("The gas stuns Will", {"stunned": (2, "moves")})


def test_a_double_crop_takes_d6_and_4_days():
    play = throw(SCENE, spell("double_crop", thing="barley"), 3, 2)

    assert [each.effect for each in play.errands] == [Appointment("Double Crop has done its work on barley", 6 * 24)]
    assert not play.scene.ground.areas


@pytest.mark.parametrize(
    ("key", "face", "headline"),
    [
        ("levitate", 2, "Will gets nowhere this move"),
        ("levitate", 9, 'Will floats up to 7"'),
        ("inflict_vertigo", 5, "Will gets nowhere this move"),
        ("inflict_vertigo", 6, 'Will staggers up to 1"'),
    ],
)
def test_a_floating_or_giddy_figure_throws_once_a_move_for_distance(key, face, headline):
    scene = throw(SCENE, spell(key, target="will"), 9).scene
    (due,) = spell_moves_due(scene)

    play = throw(scene, due.choices[0].command, face)

    assert (told(play)[0], list(spell_moves_due(play.scene))) == (headline, [])
    assert SpellMove.why_not(play.scene, play["will"])
