from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from rules.dice.sources import KeptDice, RandomDice
from rules.engine.resolve import odds, resolve
from rules.mythus.clock.actions import EndCT
from rules.mythus.fight.acting import Act
from rules.mythus.fight.planning import Initiative
from rules.mythus.figure.condition import conditions, joss_left
from rules.mythus.referee.set_status import SetStatus
from rules.mythus.ruleset import MYTHUS
from tests.rules.mythus.dojo import (
    HIT,
    MISS,
    NON,
    SPECIAL,
    act,
    artist,
    dummy,
    guard,
    held,
    plan,
    stage,
    swordsman,
)
from tests.rules.script import chances, changed, heard, throw, told


def strip(scene):
    return [(due.text, [choice.label for choice in due.choices]) for due in MYTHUS.play.dues(scene)]


def test_the_due_strip_leads_through_a_ct_and_offers_the_same_plan_in_the_next():
    scene = stage(changed(artist("jab", "cross", steep=35), played=True), guard(id="foe"))
    assert [text for text, _ in strip(scene)] == ["Initiative for Foe", "Kai plans CT 1"]

    scene = plan(throw(scene, Initiative(), 6).scene, "jab", "cross", face=6)
    seen = []
    for _ in range(3):
        seen += strip(scene)
        scene = throw(scene, MYTHUS.play.dues(scene)[0].choices[0].command, MISS).scene

    assert seen == [
        ("Segment −5: Kai against Foe", ["Jab", "Hold back"]),
        ("Segment −2: Foe against Kai", ["Short sword", "Hold back"]),
        ("Segment 2: Kai against Foe", ["Cross", "Hold back"]),
    ]
    assert strip(scene) == [("Everyone has acted in CT 1", ["Next CT"])]
    assert strip(throw(scene, EndCT()).scene)[1] == ("Kai plans CT 2", ["Jab, Cross against Foe", "Only defend"])


def test_a_plan_that_has_gone_wrong_is_replaced_by_what_can_be_done():
    kai = changed(artist("grab", "joint_lock", steep=35), played=True)
    scene = plan(
        throw(stage(kai, changed(guard(id="foe"), status={"guard": "never"})), Initiative(), 10).scene,
        "grab",
        "joint_lock",
        face=1,
    )
    missed, grabbed = act(scene, "grab", MISS).scene, act(scene, "grab", HIT).scene

    assert strip(missed) == [("Segment 0: Kai against Foe", ["Grab", "Hold back"])]
    assert not MYTHUS.play.dues(missed)[0].routine
    assert strip(act(grabbed, "joint_lock", HIT).scene) == [("Segment 2: Foe against Kai", ["Break free", "Hold back"])]


def test_a_hidden_figure_changes_nothing_that_a_player_is_shown():
    scene = plan(
        throw(stage(changed(artist("jab"), played=True), guard(id="foe")), Initiative(), 10).scene, "jab", face=9
    )
    lurking = stage(*scene.figures.values(), changed(guard(id="lurker"), hidden=True))
    ready = plan(lurking, "thrown:Dagger", face=1, actor="lurker", target="kai")

    for each in (lurking, ready):
        assert [due for due in MYTHUS.play.dues(each) if "lurker" not in due.about] == MYTHUS.play.dues(scene)
        assert MYTHUS.display.timeline(each, {"kai", "foe"}, {"kai"}) == MYTHUS.display.timeline(
            scene, {"kai", "foe"}, {"kai"}
        )
    shot = act(ready, "thrown:Dagger", MISS, actor="lurker", target="kai")
    assert (heard(shot, "lurker")[0], shot["lurker"].hidden) == ("Someone unseen's missile misses Kai", True)
    assert not act(lurking, "pierce:Dagger", MISS, actor="lurker", target="kai")["lurker"].hidden


def test_the_timeline_shows_only_when_a_referees_figure_next_acts():
    foe = changed(guard("guardsman", "foe"), stance={"usual": ("cut:Halberd",)})
    scene = stage(changed(artist("jab", steep=35), played=True), foe)
    thrown = throw(scene, Initiative(), 1)

    ticks = MYTHUS.display.timeline(plan(thrown.scene, "jab", "jab", face=9), {"kai", "foe"}, {"kai"})

    assert [(tick.label, [(each.who, each.what, each.state) for each in tick.moments]) for tick in ticks] == [
        ("Segment −3", [("Foe", "", "next")]),
        ("−2", [("Kai", "Jab", "later")]),
        ("−1", []),
        ("0", []),
        ("1", [("Kai", "Jab", "later")]),
    ]
    assert all(face.die.secret for face in thrown.faces)


# Odds and overrules


def test_the_odds_equal_a_count_of_every_way_the_dice_can_fall():
    foe = changed(guard(id="foe"), status={"guard": "always", "damage": 40})
    scene = stage(guard("armar", "kai", "party"), foe)
    expected = Counter({"miss": Fraction(42, 100), "fumble": Fraction(2, 100), "parried": Fraction(56 * 23, 10_000)})
    places = {(4, 7): 10, (3, 7): 15, (2, 2): 15, (1, 2): 60}
    for ((times, armour), share), faces, special in product(
        places.items(), product(range(1, 7), repeat=3), (True, False)
    ):
        damage = 40 + max(0, (18 if special else sum(faces)) + 5 - armour) * times
        state = next(
            name
            for least, name in ((80, "dying"), (72, "helpless"), (60, "dazed"), (41, "hurt"), (0, "unhurt"))
            if damage >= least
        )
        expected[state] += Fraction((5 if special else 51) * 77 * share, 100**3 * 216)

    ours = chances(scene, Act(actor="kai", target="foe", using="pierce:Short sword"))

    assert {key: chance for (_, key), chance in ours.items()} == expected


def test_the_odds_of_the_most_involved_attack_take_few_runs(monkeypatch):
    foe = changed(
        artist("fall_roll", "sticky_hands", steep=61, id="foe", side="foes"),
        status={"guard": "always"},
        stance={"sticking": "kai"},
    )
    scene, runs, real = stage(artist("scissors_sweep", steep=61), foe), [], Act.resolve
    monkeypatch.setattr(Act, "resolve", lambda self, play: runs.append(1) or real(self, play))

    found = odds(Act(actor="kai", target="foe", using="scissors_sweep"), scene)

    assert sum(found.chances.values()) == 1
    assert found.gives_away == {"kai", "foe"}
    assert len(runs) < 250


@pytest.mark.parametrize("faces", [(MISS,), (SPECIAL, NON)])
def test_the_referee_can_impose_any_outcome(faces):
    scene, command = stage(swordsman(), dummy()), Act(actor="kai", target="foe", using="cut:Long sword")
    first = throw(scene, command, *faces)
    outcomes = {}
    for verdict in first.rulings[0].among:
        foe = resolve(command, scene, KeptDice(first.faces, RandomDice(3)), {0: verdict})["foe"]
        outcomes[verdict.key] = next(
            (each for each in conditions(foe) if each != "stunned"), "hurt" if foe.status.damage else ""
        )

    assert outcomes == dict.fromkeys(("miss", "fumble", "parried", "unhurt"), "") | {
        each: each for each in ("hurt", "dazed", "helpless", "dying")
    }


def test_set_status_changes_only_what_it_is_given():
    scene = stage(changed(held(dummy("Helmet", joss=3), "kai"), status={"damage": 80, "wear": {"Helmet": 9}}), artist())

    play = throw(
        scene, SetStatus(actor="foe", damage=10, joss=1, marks=("prone",), end=("held",), item="Helmet", wear=0)
    )

    assert (conditions(play["foe"]), joss_left(play["foe"]), play["foe"].status.wear) == (["prone"], 1, {})
    assert "Foe is no longer dazed and held" in told(play)
    assert throw(scene, SetStatus(actor="foe"))["foe"] == scene["foe"]


def test_the_odds_of_an_escape_say_whether_the_grip_holds():
    scene = stage(held(artist("finger_peel"), "foe"), dummy())

    found = odds(Act(actor="kai", target="foe", using="finger_peel"), scene).chances

    assert {(verdict.text.partition(",")[0], verdict.success) for verdict in found} == {
        ("The grip holds", False),
        ("The grip is broken", True),
    }
