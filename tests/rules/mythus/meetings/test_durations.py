"""Every duration, begun at each step of a CT."""

import pytest
from msgspec.structs import replace

from rules.board.state import Board
from rules.mythus.clock.actions import EndCT, Finish, PassCTs, PassTime
from rules.mythus.fight.board import Stride
from rules.mythus.fight.planning import Forgo, Initiative
from rules.mythus.figure.condition import conditions
from rules.mythus.referee.set_status import Harm, SetStatus
from rules.mythus.ruleset import MYTHUS
from rules.refusal import Refusal
from tests.rules.mythus.dojo import HIT, MISS, RULES, act, artist, dummy, order, plan, stage
from tests.rules.mythus.meetings.test_states import alter
from tests.rules.script import changed, throw, told

GIVEN = [
    *("dying", "helpless", "unconscious", "dazed", "stunned", "fumbled", "held", "immobilized", "entangled"),
    *("disarmed", "prone", "yielded", "fleeing", "broken_joint", "broken_ribs", "broken_neck"),
]
NEVER_TIMED = ["dead", "holding", "sticking", "stuck"]  # death is for good, and a grip takes two
# What the badge of a condition of two CTs says in each CT. A figure serves whole CTs.
AT_ONCE = ["this CT and 1 more", "this CT"]
FROM_THE_NEXT = ["this CT and 2 more", *AT_ONCE]
STEPS = {
    "between fights": AT_ONCE,
    "before initiative": AT_ONCE,
    "after initiative": AT_ONCE,
    "after the foe has acted": AT_ONCE,
    "after moving": FROM_THE_NEXT,
    "after acting": FROM_THE_NEXT,
    "after parrying": FROM_THE_NEXT,
    "after holding back": FROM_THE_NEXT,
    "after choosing only to defend": FROM_THE_NEXT,
}


def at_step(step):
    kai = changed(artist("jab", steep=45), status={"guard": "always"}, at=(1, 1))
    scene = stage(kai, artist("jab", id="foe", side="foes"), board=Board(laid=True))
    if step in ("between fights", "before initiative"):
        return replace(scene, in_encounter=step != "between fights")
    if step == "after choosing only to defend":
        return plan(scene)
    scene = plan(plan(scene, "jab", "jab"), "jab", actor="foe", target="kai")
    match step:
        case "after the foe has acted":
            return act(scene, "jab", MISS, actor="foe", target="kai").scene
        case "after moving":
            return throw(scene, Stride(actor="kai", to=(2, 1))).scene
        case "after acting":
            return act(scene, "jab", MISS).scene
        case "after holding back":
            return throw(scene, Forgo(actor="kai")).scene
        case "after parrying":
            return act(scene, "jab", HIT, HIT, actor="foe", target="kai").scene
    return scene


def give(scene, key, time, clock="moves"):
    return throw(scene, SetStatus(actor="kai", add=key, time=time, clock=clock)).scene


def badge(scene, key):
    label = RULES.conditions[key].label
    return next(each.detail for each in MYTHUS.display.badges(scene["kai"], RULES) if each.label == label)


def badges_until_it_ends(scene, key, passing=None):
    said = []
    while key in conditions(scene["kai"]) and len(said) < 9:
        said.append(badge(scene, key))
        scene = throw(scene, passing or EndCT()).scene
    return said


def test_the_table_leaves_out_no_condition():
    assert {*GIVEN, *NEVER_TIMED} == set(RULES.conditions)


@pytest.mark.parametrize("step", STEPS)
def test_a_condition_lasts_whole_cts_and_ends_when_its_badge_says(step):
    scene = at_step(step)

    assert {key: badges_until_it_ends(give(scene, key, 2), key) for key in GIVEN} == dict.fromkeys(GIVEN, STEPS[step])
    assert badges_until_it_ends(throw(scene, SetStatus(actor="kai", asleep=2)).scene, "unconscious") == STEPS[step]


@pytest.mark.parametrize("step", STEPS)
def test_a_condition_of_hours_outlasts_cts_and_the_fight(step):
    for key in GIVEN:
        scene = throw(throw(give(at_step(step), key, 2, "hours"), PassCTs(cts=3)).scene, Finish()).scene

        assert badges_until_it_ends(scene, key, PassTime(hours=1)) == ["2 hours", "1 hour"], key


@pytest.mark.parametrize(("cts", "left"), [(1200, []), (1201, ["this CT"])])
def test_an_hour_is_1200_cts(cts, left):
    scene = throw(give(at_step("between fights"), "dazed", cts), SetStatus(actor="kai", asleep=cts)).scene

    after = throw(scene, PassTime(hours=1)).scene

    assert (badges_until_it_ends(after, "dazed"), badges_until_it_ends(after, "unconscious")) == (left, left)


@pytest.mark.parametrize(
    ("key", "time", "field"), [*((key, 1, "add") for key in (*NEVER_TIMED, "glum")), ("prone", 0, "time")]
)
def test_what_cannot_be_given_is_refused(key, time, field):
    with pytest.raises(Refusal) as refusal:
        give(at_step("before initiative"), key, time)

    assert refusal.value.field == field


def test_the_referee_can_shorten_or_end_a_condition():
    scene = give(give(at_step("before initiative"), "prone", 9), "prone", 1)

    assert badge(scene, "prone") == "this CT"
    assert "Kai is no longer prone" in told(throw(scene, EndCT()))
    assert "Kai is no longer prone" in told(throw(scene, SetStatus(actor="kai", end=("prone:moves",))))


def test_no_end_is_promised_or_announced_while_a_condition_has_another_cause():
    scene = give(alter(at_step("before initiative"), "kai", status={"damage": 75}), "dazed", 1)

    assert (badge(scene, "dazed"), told(throw(scene, EndCT()))) == ("", ["CT 1 ends"])


@pytest.mark.parametrize("key", ["dying", "stunned", "fumbled"])
@pytest.mark.parametrize("step", ["before initiative", "after initiative"])
def test_nothing_is_due_of_a_figure_that_is_kept_from_acting_for_a_time(key, step):
    dues = MYTHUS.play.dues(give(at_step(step), key, 2))

    assert all(getattr(choice.command, "actor", "") != "kai" for due in dues for choice in due.choices)
    assert all("kai" not in due.about for due in dues if due.key == "initiative")


def in_segment_four(*others):
    """Kai began in segment −11 with a PNSpd of 20, and the foe has just acted in segment 4."""
    scene = plan(stage(artist("jab"), artist("jab", id="foe", side="foes")), face=1)
    scene = alter(plan(scene, "jab", actor="foe", target="kai"), "foe", stance={"start": 3})
    scene = act(scene, "jab", MISS, actor="foe", target="kai").scene
    return replace(scene, figures=scene.figures | {each.id: each for each in others})


@pytest.mark.parametrize(
    ("command", "faces"),
    [(SetStatus(actor="kai", delay=8), ()), (Harm(actor="kai", points=1, location="ultra"), (9, 9))],
)
def test_a_stun_from_the_referee_is_served_only_in_the_segments_after_it(command, faces):
    scene = throw(in_segment_four(), command, *faces).scene

    assert throw(scene, EndCT())["kai"].stance.delay == 3  # of 8, since 15 of the 20 segments had passed


def test_a_figure_that_arrives_in_the_middle_of_a_ct_begins_in_the_present_segment():
    scene = in_segment_four(artist("jab", steep=31, id="late"))

    by_hand, by_the_strip = plan(scene, "jab", "jab", actor="late"), throw(scene, Initiative(), 5).scene

    assert order(by_hand) == order(by_the_strip) == [(4, "late", "Jab"), (7, "late", "Jab")]


def test_a_plan_that_is_made_late_in_a_ct_begins_in_the_present_segment_too():
    scene = in_segment_four()

    assert order(throw(scene, MYTHUS.play.actions["plan"].of("kai", "foe", ["jab"])).scene) == [(4, "kai", "Jab")]
    assert act(scene, "jab", MISS)["kai"].stance.done[0].at == 4


def test_an_arrival_whose_segment_is_still_to_come_keeps_it():
    scene = alter(in_segment_four(artist("jab", id="late")), "late", status={"damage": 75})

    assert order(plan(scene, "jab", actor="late", face=10)) == [(4, "late", "Jab")]
    assert order(throw(scene, MYTHUS.play.actions["plan"].of("late", "foe", ["jab"], bonus=2), 10).scene)[0][0] == 6


def test_a_hidden_figures_action_does_not_put_anyone_later():
    scene = alter(in_segment_four(artist("jab", id="late"), dummy(id="seen")), "foe", hidden=True)

    assert order(plan(scene, "jab", actor="late", target="seen")) == [(-6, "late", "Jab")]
