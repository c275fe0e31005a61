import pytest
from msgspec.structs import replace

from rules.dice.sources import TypedDice
from rules.engine.explain import Throw, Verdict
from rules.engine.resolve import resolve
from rules.morval.clock.moves import EndMove, PassMoves
from rules.morval.clock.set_status import SetStatus
from rules.morval.nerve.chapter import NERVE
from rules.morval.nerve.morale import TestMorale
from rules.morval.nerve.rout import Rally
from rules.morval.state.effect import Effect
from rules.morval.state.nerve import Morale
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, KNOWN_ODDS, WILL, bandit, figure, stage
from tests.rules.script import chances, changed, choosing, sums, throw, told

TEST = TestMorale(side="foes")
DEAD = {"harm": "dead"}
FLED = Morale("fled", 3, None, True)


def band(size, lost=0):
    return [changed(bandit(number), status=DEAD if number <= lost else None) for number in range(1, size + 1)]


def dues(scene, kind):
    return [due for find in (*NERVE.dues, *NERVE.prompts) for due in find(scene) if due.key.startswith(kind)]


def kill(scene, figure_id):
    return throw(scene, SetStatus(actor=figure_id, harm="dead")).scene


def with_morale(morale, who=None):
    return changed(who or bandit(), stance={"morale": morale})


def test_six_bandits_test_at_two_three_and_five_lost_all_in_one_move():
    scene, tested = stage(*band(6)), {}
    for lost in range(1, 7):
        scene = kill(scene, f"bandit{lost}")
        for due in dues(scene, "morale"):
            play = throw(scene, replace(due.choices[0].command, bonus=9), 9)
            scene, tested[lost] = play.scene, sum(sums(play, "morale").values()) - 9

    assert tested == {2: -2, 3: -4, 5: -7}


def test_one_throw_answers_every_cause_and_the_next_is_another_occasion():
    scene = stage(*band(4, lost=2), leaders={"foes": "bandit1"})

    play = throw(scene, TEST, 9)

    assert [due.text for due in dues(scene, "morale")] == ["Morale of foes: half lost and leader lost"]
    assert sums(play, "morale") == {"half lost": -4, "leader lost": -1}
    assert not dues(play.scene, "morale")
    assert TEST.occasion(play.scene) != TEST.occasion(scene)


def test_the_odds_are_the_known_ones():
    names = {"rout": "rout/5+", "long_rout": "rout/7+", "flee": "rout for day"}

    found = chances(stage(*band(2, lost=1), leaders={"foes": "bandit1"}), TEST)

    expected = KNOWN_ODDS["Morale, Follower, 50% and leader lost (-5)"]
    assert {names.get(key, key): chance for (_, key), chance in found.items()} == expected


@pytest.mark.parametrize(
    ("total", "morale"),
    [
        (4, Morale()),
        (3, Morale("standing", 2)),
        (2, Morale("retreating", 2)),
        (1, Morale("routed", 2, 5, True)),
        (0, Morale("routed", 3, 7, True)),
        (-1, FLED),
        (-2, FLED),
        (-3, Morale("surrendered")),
    ],
)
def test_each_total_has_its_result(total, morale):
    assert throw(stage(*band(2, lost=1)), TEST, total + 4)["bandit2"].stance.morale == morale


def test_each_figure_reads_the_one_throw_with_its_own_modifiers():
    figures = (
        changed(bandit(1), card={"tr": 1}),
        changed(bandit(2), status={"fatigue": 6}),
        changed(bandit(3), stance={"fear": "demoralised"}),
        changed(bandit(4), stance={"fear": "terrified", "morale": Morale("standing", 1)}),
        with_morale(Morale(routed_before=True), bandit(5)),
        changed(bandit(6), stance={"fear": "fainted"}),
        figure("horse", nature="steed"),
    )

    play = throw(stage(*figures), TEST, 3)

    totals = {each.by: each.total for each in play.details if isinstance(each, Throw)}
    assert totals == {"foes": 3, "bandit1": 4, "bandit2": 2, "bandit3": 1, "bandit4": -1, "bandit5": 1}
    assert told(play)[0] == "The morale of foes breaks: 1 retreats, 2 rout and 1 flees"


@pytest.mark.parametrize(
    ("state", "lost"),
    [
        ({"status": {"harm": "wounded"}}, False),
        ({"status": {"harm": "crippled"}}, True),
        ({"status": {"effects": (Effect("stunned", "moves", 1),)}}, True),
        ({"stance": {"fear": "fainted"}}, False),
        ({"stance": {"morale": FLED}}, False),
    ],
)
def test_who_counts_as_lost(state, lost):
    assert bool(dues(stage(changed(bandit(), **state), *band(3)), "morale")) == lost


def test_a_leader_who_comes_round_still_counts_as_lost():
    leader = changed(bandit(), status={"effects": (Effect("stunned", "moves", 1),)})
    scene = throw(stage(leader, *band(5), leaders={"foes": "bandit"}), TEST, 9).scene

    assert sums(throw(throw(scene, EndMove()).scene, TEST, 9), "morale") == {"leader lost": -1}


@pytest.mark.parametrize(
    "scene",
    [
        stage(*band(2, lost=2)),
        stage(*band(1, lost=1), with_morale(FLED)),
        stage(*band(2, lost=1), in_encounter=False),
        stage(*band(1, lost=1), changed(bandit(), played=True), house=choosing(player_morale="no")),
    ],
)
def test_nothing_is_due_when_nobody_could_test(scene):
    assert not dues(scene, "morale")
    with pytest.raises(Refusal):
        throw(scene, TEST)


def test_players_throw_for_their_own_side():
    scene = stage(changed(WILL, played=True), changed(KNIGHT, status=DEAD), leaders={"party": "gone"})

    assert [(due.text, due.owners) for due in dues(scene, "morale")] == [("Morale of party", ("will",))]


def test_hidden_members_count_and_test_without_being_betrayed():
    lurker = changed(bandit(), hidden=True)

    play = throw(stage(*band(2, lost=1), lurker), TEST, 3)

    assert play["bandit"].stance.morale.state == "routed"
    assert told(play)[0] == "The morale of foes breaks: 1 routs"
    assert all("foes" in each.gives_away for each in play.details if isinstance(each, Throw))


def test_a_test_by_hidden_figures_alone_is_secret():
    play = throw(stage(*band(1, lost=1), changed(bandit(), hidden=True)), TEST, 9)

    assert play.details[0].secret
    assert play.headline.who == {"who": "bandit"}


@pytest.mark.parametrize(
    ("face", "after"), [(9, Morale("routed", 1, 7, True)), (3, Morale("routed", 2, 7, True)), (1, FLED)]
)
def test_a_new_result_never_improves_a_rout(face, after):
    assert throw(stage(with_morale(Morale("routed", 1, 7, True))), TEST, face)["bandit"].stance.morale == after


def test_the_referee_can_overrule_one_figures_result():
    holds = Verdict("unaffected", "{who} is unaffected", "bandit2", success=True)

    play = resolve(TEST, stage(*band(2)), TypedDice(1), {1: holds})

    assert [each.stance.morale.state for each in play.scene.figures.values()] == ["routed", "steady"]


def test_a_retreat_leaves_the_melee_and_is_over_after_two_moves():
    scene = stage(changed(WILL, stance={"foes": ("bandit",)}), changed(bandit(), stance={"foes": ("will",)}))

    first = throw(scene, TEST, 2).scene
    second = throw(first, EndMove()).scene

    assert first["will"].stance.foes == ()
    assert [due.text for due in dues(second, "must_move")] == ["Bandit must retreat this move"]
    assert throw(second, EndMove())["bandit"] == bandit()


@pytest.mark.parametrize(("face", "moves", "needs"), [(1, 2, 5), (0, 3, 7)])
def test_a_rout_costs_fatigue_and_is_followed_by_one_rally_a_move(face, moves, needs):
    scene = throw(throw(stage(bandit()), TEST, face).scene, PassMoves(moves=moves - 1)).scene
    assert not dues(scene, "rally")
    scene = throw(scene, EndMove()).scene
    rally = dues(scene, "rally")[0].choices[0].command

    failed = throw(scene, rally, needs - 1).scene

    assert scene["bandit"].status.fatigue == moves
    assert throw(scene, rally, needs)["bandit"].stance.morale == Morale(routed_before=True)
    assert not dues(failed, "rally")
    assert dues(throw(failed, EndMove()).scene, "rally")
    assert throw(failed, EndMove())["bandit"].status.fatigue == moves + 1


def test_a_routed_rider_does_not_do_the_running():
    rider = changed(with_morale(FLED), status={"mounted": True, "fatigue": 2})

    assert throw(stage(rider), EndMove())["bandit"].status.fatigue == 2


def test_end_move_throws_a_rally_that_was_forgotten():
    assert "Bandit rallies" in told(throw(stage(with_morale(Morale("routed", 0, 5, True))), EndMove(), 5))


@pytest.mark.parametrize(("option", "state"), [("plain", "routed"), ("tr", "steady")])
def test_rallying_may_add_tr(option, state):
    scene = stage(with_morale(Morale("routed", 0, 5, True), KNIGHT), house=choosing(rally=option))

    assert throw(scene, Rally(actor="knight"), 2)["knight"].stance.morale.state == state


def test_a_figure_routed_for_the_day_leaves_the_field_and_never_rallies():
    scene = throw(stage(with_morale(FLED)), PassMoves(moves=9)).scene

    assert scene["bandit"].stance.morale.state == "fled"
    assert not dues(scene, "")


def test_a_surrender_is_accepted_or_the_figure_is_let_go():
    scene = stage(with_morale(Morale("surrendered")), bandit(2))
    (due,) = dues(scene, "")

    captive, spared = (throw(scene, choice.command).scene for choice in due.choices)

    assert not due.routine
    assert captive["bandit"].status.effects == (Effect("captured"),)
    assert [due.key for due in dues(captive, "")] == ["morale:foes:0"]
    assert spared["bandit"].stance.morale == FLED


def test_an_allys_rout_calls_for_one_test_unless_it_is_too_far_away():
    scene = stage(bandit(), changed(with_morale(FLED, bandit(2)), side="friends"))
    scene.sides["foes"] = replace(scene.sides["foes"], allies=("friends",))
    (due,) = dues(scene, "ally")

    tested, waived = throw(scene, due.choices[0].command, 4), throw(scene, due.choices[1].command)

    assert not due.routine
    assert sums(tested, "morale") == {}
    assert not dues(tested.scene, "ally")
    assert not dues(waived.scene, "ally")


def test_defeating_an_enemy_counts_even_after_it_rallies():
    scene = stage(bandit(), with_morale(Morale("routed", 0, 5, True), WILL))

    rallied = throw(scene, EndMove(), 9).scene

    for each in (scene, rallied):
        assert sums(throw(each, TEST, 9), "morale") == {"has defeated an enemy": 2}
