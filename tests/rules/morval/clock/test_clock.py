import pytest

from rules.dice.sources import RandomDice
from rules.engine.explain import Line
from rules.engine.mending import Mending
from rules.engine.resolve import resolve
from rules.interface.healing import HOUR_OF_REST
from rules.morval.clock.hours import PassHours
from rules.morval.clock.moves import EndMove, Finish, PassMoves
from rules.morval.state.effect import Area, Casting, Effect
from rules.morval.state.nerve import Morale
from rules.morval.state.perils import Dose
from rules.morval.state.status import Ground, Stance
from rules.refusal import Refusal
from tests.rules.morval.cast import MISTE, WILL, bandit, stage
from tests.rules.script import changed, throw, told


def will(stance=None, **status):
    return changed(WILL, status=status, stance=stance)


def duel(**status):
    fighting = {"rounds": 2, "acted": "fought", "exerted": True}
    return stage(will({**fighting, "foes": ("bandit",)}, **status), changed(bandit(), stance={"foes": ("will",)}))


def test_a_move_in_which_nothing_happened_only_advances_the_count():
    play = throw(stage(WILL, MISTE, move=3), EndMove())

    assert told(play) == ["Move 3 ends"]
    assert play.scene.move == 4
    assert not play.touched


def test_two_rounds_and_a_run_cost_one_point_and_the_move_is_forgotten():
    busy = {"rounds": 2, "acted": "fought", "moved": True, "exerted": True, "move_marks": ("x",), "marks": ("y",)}

    play = throw(stage(will(busy)), EndMove())

    assert play["will"].status.fatigue == 1
    assert play["will"].stance == Stance(marks=("y",))
    assert [line.gives_away for line in play.details] == [("will",)]


@pytest.mark.parametrize(
    ("spent", "exerted", "news"),
    [
        (4, True, []),
        (5, True, ["Will is tired"]),
        (10, True, []),
        (11, True, ["Will collapses from fatigue"]),
        (12, False, ["Will is up again, but tired"]),
        (7, False, []),
        (6, False, ["Will is no longer tired"]),
    ],
)
def test_everyone_is_told_who_tires_collapses_or_recovers(spent, exerted, news):
    play = throw(stage(will({"exerted": exerted}, fatigue=spent)), EndMove())

    assert told(play)[1:] == [*news, f"Will: fatigue {spent + (1 if exerted else -1)} of 6/12"]


@pytest.mark.parametrize(("stance", "left"), [({}, 2), ({"acted": "shot"}, 3), ({"moved": True}, 3)])
def test_only_a_move_of_doing_nothing_is_rest(stance, left):
    assert throw(stage(will(stance, fatigue=3)), EndMove())["will"].status.fatigue == left


def test_there_is_no_rest_in_melee():
    scene = stage(will({"foes": ("bandit",)}, fatigue=3), changed(bandit(), stance={"foes": ("will",)}))

    assert throw(scene, EndMove())["will"].status.fatigue == 3


def test_a_collapse_ends_the_melee_so_that_rest_can_begin():
    play = throw(duel(fatigue=11), PassMoves(moves=3))

    assert play["bandit"].stance.foes == ()
    assert play["will"].status.fatigue == 10


@pytest.mark.parametrize(("spent", "harm", "left"), [(5, "unhurt", 3), (1, "unhurt", 0), (5, "dead", 5)])
def test_a_living_magician_regains_mpu_up_to_the_maximum(spent, harm, left):
    miste = changed(MISTE, status={"mpu_spent": spent, "harm": harm})

    assert throw(stage(miste), EndMove())["miste"].status.mpu_spent == left


@pytest.mark.parametrize(("fought", "left"), [(0, 1), (1, 2), (2, 3)])
def test_each_effect_runs_down_on_its_own_clock(fought, left):
    others = (Effect("nauseous", "hours", 1), Effect("demoralised"))
    effects = (Effect("blinded", "rounds", 3), Effect("dazed", "moves", 2), *others)

    play = throw(stage(will({"rounds": fought}, effects=effects)), EndMove())

    assert play["will"].status.effects == (Effect("blinded", "rounds", left), Effect("dazed", "moves", 1), *others)


def test_areas_run_down_and_the_end_of_one_names_its_caster_if_present():
    def smoke(id, left, caster):
        return Area(id, "smoke", "moves", left, Casting("smoke_screen", caster, 3, 1))

    areas = (smoke("a", 1, "miste"), smoke("b", 1, "gone"), smoke("c", 2, "miste"), Area("d", "crop", "hours", 1))

    play = throw(stage(MISTE, ground=Ground(areas=areas)), EndMove())

    assert [(area.id, area.left) for area in play.scene.ground.areas] == [("c", 1), ("d", 1)]
    assert told(play)[1:] == ["Miste's smoke has run its course", "smoke has run its course"]


def test_end_move_warns_of_a_round_not_yet_fought():
    scene = stage(will({"foes": ("bandit",)}), changed(bandit(), stance={"foes": ("will",)}))

    assert "Round 1" in EndMove().summary(scene)
    assert EndMove().summary(duel()) == ""


def test_several_moves_equal_as_many_single_ones_and_give_the_numbers_once():
    scene = start = stage(will({"exerted": True}, fatigue=7, effects=(Effect("stunned", "moves", 3),)))
    for _ in range(4):
        scene = throw(scene, EndMove()).scene

    play = throw(start, PassMoves(moves=4))

    assert play.scene == scene
    assert told(play) == [
        "4 moves pass",
        "Will is no longer stunned",
        "Will is no longer tired",
        "Will: fatigue 5 of 6/12",
    ]


@pytest.mark.parametrize(
    ("command", "field"),
    [
        (PassMoves(moves=0), "moves"),
        (PassMoves(moves=101), "moves"),
        (PassHours(hours=0), "hours"),
        (PassHours(hours=-1, days=1), "hours"),
        (PassHours(hours=1000), "hours"),
        (PassHours(days=365), "days"),
    ],
)
def test_time_passes_only_forwards_and_within_limits(command, field):
    with pytest.raises(Refusal) as refusal:
        throw(stage(WILL), command)

    assert refusal.value.field == field


def test_hours_restore_fatigue_and_mpu_and_begin_to_heal():
    effects = (Effect("stunned", "moves", 900), Effect("blinded", "hours", 26), Effect("nauseous", "hours", 27))
    status = {"fatigue": 10, "mpu_spent": 8, "harm": "wounded", "wounds": 1, "effects": effects}
    ground = Ground(areas=(Area("a", "crop", "hours", 30),))

    play = throw(stage(changed(MISTE, status=status), hour=5, ground=ground), PassHours(hours=2, days=1))

    left = {"harm": "wounded", "wounds": 1, "effects": (Effect("nauseous", "hours", 1),)}
    assert play["miste"] == changed(MISTE, status=left | {"mending": Mending(26 * HOUR_OF_REST)})
    assert (play.scene.hour, play.scene.move, play.scene.ground.areas[0].left) == (31, 2, 4)
    assert told(play)[0] == "1 day and 2 hours pass"


def test_hours_clear_fear_and_melee_only_between_fights():
    shaken = {"morale": Morale("fled", routed_before=True), "marks": ("terror:tiger",)}
    pair = (will({"foes": ("bandit",), "fear": "terrified"}), changed(bandit(), stance={"foes": ("will",)}))

    between = throw(stage(*pair, changed(MISTE, stance=shaken), in_encounter=False), PassHours(hours=1))
    during = throw(stage(changed(MISTE, stance=shaken)), PassHours(hours=1))

    assert {figure.stance for figure in between.scene.figures.values()} == {Stance()}
    assert during["miste"].stance == Stance(**shaken)


def test_hours_reach_characters_on_no_side():
    scene = stage(WILL)
    scene.figures["miste"] = changed(MISTE, side="", status={"mpu_spent": 8})

    assert throw(scene, PassHours(hours=1))["miste"].status.mpu_spent == 0


def test_untreated_poison_needs_a_confirmation_and_then_kills():
    scene = stage(will(doses=(Dose("poison", 3),)))

    with pytest.raises(Refusal, match="Poison is at work in Will") as refusal:
        throw(scene, PassHours(hours=1))
    play = resolve(PassHours(hours=1, despite_poison=True), scene, RandomDice(1))

    assert refusal.value.field in [field.name for field in PassHours.fields(scene, {})]
    assert "Will" in PassHours(hours=1).summary(scene)
    assert play["will"].status.harm == "dead"


def test_a_sleeping_draught_and_a_spell_that_can_lapse_do_not_outlast_an_hour():
    light = Area("a", "light", casting=Casting("magic_illumination", "miste", 1, 1))
    scene = stage(will(doses=(Dose("soporific", 3),)), MISTE, ground=Ground(areas=(light,)))

    play = resolve(PassHours(hours=1), scene, RandomDice(1))

    assert play["will"] == WILL
    assert play.scene.ground.areas == ()


def test_nobody_is_still_floundering_after_an_hour():
    scene = stage(will(effects=(Effect("floundering"),)))

    assert throw(scene, PassHours(hours=1), 4, 4, 1)["will"].status.harm == "dead"


def test_finishing_pays_for_the_last_move_and_keeps_what_is_timed_in_moves():
    stunned = Effect("stunned", "moves", 4)
    effects = (Effect("blinded", "rounds", 5), Effect("reloading", "moves", 2), stunned)

    play = throw(duel(effects=effects), Finish())

    assert (play["will"].status.fatigue, play["will"].status.effects) == (1, (stunned,))
    assert play.headline == Line("The encounter ends")
