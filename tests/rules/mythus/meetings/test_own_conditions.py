"""A campaign's own conditions, and free modifiers that are kept."""

import pytest

from rules.dice.sources import RandomDice
from rules.engine.resolve import resolve
from rules.mythus.checks.actions import Check
from rules.mythus.clock.actions import EndCT, Finish
from rules.mythus.fight.averages import mean_damage
from rules.mythus.fight.matchup import fighter, matchup
from rules.mythus.figure.condition import conditions, pace
from rules.mythus.referee.set_status import Harm, SetStatus
from rules.mythus.ruleset import MYTHUS
from rules.mythus.turn.moves import moves
from rules.refusal import Refusal
from tests.rules.mythus.dojo import MISS, act, artist, dummy, plan, stage
from tests.rules.own_conditions import OWN, house_of, lines
from tests.rules.script import heard, sums, throw


def giving(*own):
    scene = stage(artist("jab", steep=45), dummy(), house=house_of(MYTHUS, *own))
    return throw(scene, SetStatus(actor="kai", add=OWN[len(own) - 1], clock="own"))


def under(*own):
    return giving(*own).scene


def test_each_number_reaches_its_roll_once():
    scene = under({"name": "Blessed", "every": 1, "attack": 2, "melee": 4, "skill": 8, "initiative": -3, "move": 100})
    plain = stage(artist("jab", steep=45), dummy())

    def total(scene):
        return next(
            each.total for each in act(plan(scene, "jab"), "jab", MISS).details if getattr(each, "label", "") == "FAC"
        )

    assert total(scene) - total(plain) == 7
    assert sums(throw(scene, Check(actor="kai", skill="PMPow"), 50), "chance of K/S roll")["blessed"] == 9
    assert plan(scene, "jab")["kai"].stance.start == plan(plain, "jab")["kai"].stance.start - 3
    assert pace(scene["kai"], scene.rules) == 2 * pace(plain["kai"], plain.rules)


def test_the_tactics_weigh_a_condition_and_a_kept_modifier():
    def weighed(scene):
        odds = matchup(fighter(scene["kai"], scene.rules), fighter(scene["foe"], scene.rules))
        return odds.chances["jab"], mean_damage(
            scene, scene["kai"], moves(scene["kai"], scene.rules)["jab"], scene["foe"]
        )

    plain = stage(artist("jab", steep=45), dummy())
    kept = act(plan(plain, "jab"), "jab", MISS, bonus=10, reason="sun", keep_for="encounter").scene

    assert weighed(under({"name": "Berserk", "melee": 10}))[0] == pytest.approx(weighed(plain)[0] + 0.1)
    assert weighed(kept)[0] == pytest.approx(weighed(plain)[0] + 0.1)
    assert weighed(under({"name": "Strong", "damage": 3}))[1] > weighed(plain)[1]
    assert lines(MYTHUS, kept, "kai") == {"+10 to attack (sun)": "until the encounter ends"}
    assert throw(kept, Finish()).scene["kai"].status.kept == ()


def test_a_condition_may_share_a_printed_ones_name():
    scene = under({"name": "Entangled", "melee": -20, "forbids": ["move"]})

    field = next(each for each in SetStatus.fields(scene, scene["kai"], {"add": "", "item": ""}) if each.name == "add")

    assert {"Entangled", "Entangled (this campaign's)"} <= {each.label for each in field.options}
    assert MYTHUS.play.gate.forbidden(scene["kai"], scene.rules, "move") == "Kai is entangled, and cannot move."


def test_poison_costs_damage_until_its_throw_is_made():
    scene = under(
        {"name": "Weak"}, {"name": "Poisoned", "dice_cost": "1d6+1", "die": "10", "needs": 8, "becomes": OWN[0]}
    )

    scene = throw(throw(scene, EndCT(), 4, 7).scene, EndCT(), 1, 8).scene

    assert (scene["kai"].status.damage, conditions(scene["kai"])) == (7, [OWN[0]])


def test_immunity_to_stun_and_waking_when_hurt():
    steady, asleep = (
        under({"name": "Steady", "immune_to": ["stun"]}),
        under({"name": "Asleep", "helpless": True, "when_hurt": True}),
    )

    with pytest.raises(Refusal, match="immune"):
        throw(steady, SetStatus(actor="kai", add="stunned", time=1))
    assert conditions(resolve(Harm(actor="kai", points=1, location="non"), asleep, RandomDice(1)).scene["kai"]) == []


def test_a_secret_condition_is_never_named_to_players():
    play = giving({"name": "Zzcurse", "seen_by": "referee", "every": -5, "time": 1})

    assert (heard(play, "kai"), lines(MYTHUS, play.scene, "kai")) == ([], {})
    assert heard(throw(play.scene, EndCT()), None) == ["CT 1 ends"]
    assert "zzcurse" not in repr(throw(play.scene, Check(actor="kai", skill="PMPow"), 50).details).lower()
    assert any("Zzcurse (this CT)" in each.text for each in MYTHUS.play.dues(play.scene))
