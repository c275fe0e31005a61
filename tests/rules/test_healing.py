"""Healing by the calendar, in both rule sets. Expected times are worked out from the house tables by hand."""

import random

import pytest

from rules.engine.mending import UNMENDED, Care
from rules.interface.healing import Span
from rules.morval.clock.healing import HEALING as MORVAL
from rules.morval.clock.hours import PassHours
from rules.morval.clock.moves import Finish
from rules.morval.clock.set_status import SetStatus
from rules.mythus.clock.actions import PassTime
from rules.mythus.clock.healing import HEALING as MYTHUS
from tests.rules.morval.cast import WILL, stage
from tests.rules.mythus import dojo
from tests.rules.script import changed, throw, told

DAY = 24


def will(harm="wounded", wounds=1, kit=None, house=None, **care):
    figure = changed(WILL, status={"harm": harm, "wounds": wounds, "care": Care(**care)}, kit=kit or {})
    return stage(figure, house=house, in_encounter=False)


def kai(kit=None, **status):
    return dojo.stage(changed(dojo.artist(), status=status, kit=kit or {}), in_encounter=False)


def fit_at(healing, scene, *spans):
    [figure] = scene.figures.values()
    return healing.fit_at(figure, scene.rules, scene.hour, spans)


def test_the_crippled_are_wounded_after_a_fortnight_and_fit_a_week_later():
    def harm_after(hours):
        return throw(will("crippled"), PassHours(hours=hours))["will"].status.harm

    assert [harm_after(each) for each in (335, 336, 503, 504)] == ["crippled", "wounded", "wounded", "unhurt"]
    assert "Will is fit again" in told(throw(will("crippled"), PassHours(days=21)))


@pytest.mark.parametrize(
    ("scene", "spans", "hours"),
    [
        (will(), [], 168),
        (will(wounds=3), [], 504),
        (will(bed=True), [], 112),
        (will(), [Span(bed=True, healer=True)], 84),
        (will(kit={"Bandage": 1}), [], 72 + 78),  # three days at 125% are worth 90 hours
        (will(kit={"Bandage": 1}, spares_dressings=True), [], 168),
        (will(), [Span(doing="working")], 336),
        (will(), [Span(end=96, doing="travelling"), Span(doing="resting", bed=True)], 96 + 96),
        (will(bed=True), [Span(end=96, doing="travelling")], 96 + 144),  # the bed is left behind
        (will(kit={"Bandage": 1}), [Span(doing="fighting")], None),
        (will(house={"tables": {"healing": {"rows": {"wound": {"value": 2}}}}}), [], 48),
        (will("dead"), [], None),
    ],
)
def test_care_hastens_and_exertion_delays(scene, spans, hours):
    assert fit_at(MORVAL, scene, *spans) == hours


def test_dressings_are_used_one_at_a_time_and_only_while_needed():
    kit = throw(will(kit={"Bandage": 5, "Wound dressing": 1}), PassHours(days=30))["will"].kit

    assert kit == {"Bandage": 4, "Wound dressing": 0}


def test_a_fight_or_a_new_wound_sets_healing_back():
    rested = throw(will(), PassHours(days=3)).scene
    fought = throw(stage(rested["will"], hour=rested.hour), Finish()).scene
    hit_again = throw(rested, SetStatus(actor="will", wounds=2)).scene

    assert [fit_at(MORVAL, each) for each in (rested, fought, hit_again)] == [7 * DAY, 8 * DAY, (3 + 14) * DAY]


def test_damage_heals_slowly_at_the_critical_level_and_then_bones_knit():
    cl = dojo.artist().card.cl
    scene = kai(damage=cl + 1, conditions=("broken_ribs", "broken_neck"))
    hours = 2 * DAY + (cl - 1) * 12 + 21 * DAY

    assert fit_at(MYTHUS, scene) == hours
    assert throw(scene, PassTime(days=3))["kai"].status.damage == cl - 3
    status = throw(scene, PassTime().lasting(hours))["kai"].status
    assert (status.damage, status.conditions, status.mending) == (0, ("broken_neck",), UNMENDED)


def test_the_dying_heal_only_once_they_are_spared():
    damage = dojo.artist().card["P"]

    assert throw(kai(damage=damage), PassTime(days=2))["kai"].status.damage == damage
    status = throw(kai(damage=damage, fate="spared"), PassTime(days=2))["kai"].status
    assert (status.damage, status.fate) == (damage - 2, "alive")


@pytest.mark.parametrize("seed", range(20))
def test_the_date_comes_true_however_the_time_is_cut(seed):
    rng = random.Random(seed)
    kit, care = {"Bandage": rng.randrange(4)}, {"bed": rng.random() < 0.5, "healer": rng.random() < 0.5}
    healing, scene, command = [
        (MORVAL, will("crippled", rng.randint(1, 3), kit, **care), PassHours()),
        (MYTHUS, kai(kit, damage=rng.randint(1, 60), care=Care(**care)), PassTime()),
    ][seed % 2]
    [who] = scene.figures
    doings = rng.choices(["resting", "working", "travelling", "fighting"], k=4)
    spans = tuple(Span(at := rng.randrange(300), at + rng.randint(1, 200), each, seed % 3 == 0) for each in doings)
    command, fit = type(command)(spans={who: spans}), fit_at(healing, scene, *spans)

    cut = scene
    while cut.hour < fit - 1:
        cut = throw(cut, command.lasting(min(rng.randint(1, 120), fit - 1 - cut.hour))).scene
        assert fit_at(healing, cut, *spans) == fit
    assert cut[who] == throw(scene, command.lasting(fit - 1))[who]
    assert not healing.hurt(throw(cut, command.lasting(1))[who], scene.rules)
