"""A campaign's own conditions, and free modifiers that are kept."""

import pytest
from msgspec.structs import replace

from rules.dice.sources import RandomDice
from rules.engine.explain import Throw
from rules.engine.resolve import odds, resolve
from rules.interface.amending import faults
from rules.morval.clock.hours import PassHours
from rules.morval.clock.moves import EndMove, Finish
from rules.morval.clock.set_status import SetStatus
from rules.morval.dealings.influence import Charm
from rules.morval.figure.condition import conditions
from rules.morval.figure.effects import KEEPING
from rules.morval.hazards.drugs import GiveDose
from rules.morval.magic.actions import Cast
from rules.morval.melee.actions import BreakOff, Fight
from rules.morval.movement.actions import Move
from rules.morval.movement.allowance import Going, allowance
from rules.morval.nerve.monsters import FaceTerror
from rules.morval.nerve.morale import TestMorale
from rules.morval.rulebook import rulebook
from rules.morval.ruleset import MORVAL
from rules.morval.state.effect import Effect
from rules.morval.tactics.chances import fighter, round_odds
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, bandit, stage
from tests.rules.morval.meetings.staging import HERO, refusal
from tests.rules.morval.meetings.test_states import EXPECTED, command_for, scene_for
from tests.rules.own_conditions import OWN, house_of, lines, saved
from tests.rules.script import changed, heard, sums, throw, told

BERSERK = {"name": "Berserk", "melee": 2, "immune_to": ["morale"]}
ENTANGLED = {"name": "Entangled", "melee": -4, "forbids": ["move"]}
PAIN = {"name": "Pain", "label": "in pain", "melee": -1, "missile": -1, "spell": -1}
AGONY = {"name": "Agony", "label": "in agony", "melee": -2, "die": "10", "needs": 8, "becomes": OWN[0]}
ROUND = Fight(actor="bandit", targets=("knight",))
TOUGH = {"wounded": 30, "crippled": 40, "dead": 50}


def under(*own, who=None, others=(KNIGHT,)):
    """A scene in which the bandit has the last of these conditions."""
    scene = stage(who or bandit(), *others, house=house_of(MORVAL, *own))
    return give(scene, OWN[len(own) - 1])


def give(scene, key):
    return throw(scene, SetStatus(actor="bandit", add=key, clock="own")).scene


def test_the_berserk_fights_better_and_takes_no_test_of_morale():
    scene = under(BERSERK, others=(KNIGHT, bandit(2)))

    assert sums(resolve(ROUND, scene, RandomDice(1)), "melee", "bandit")["berserk"] == 2
    after = throw(scene, TestMorale(side="foes"), 0).scene
    assert (after["bandit"].stance.morale.state, after["bandit2"].stance.morale.state) == ("steady", "routed")


def test_the_entangled_cannot_move():
    assert refusal(under(ENTANGLED), Move(actor="bandit")) == "Bandit is entangled, and cannot move."


def test_agony_is_thrown_for_each_move_and_eases_to_pain():
    scene = under(PAIN, AGONY)

    assert lines(MORVAL, throw(scene, EndMove(), 7).scene, "bandit") == {"in agony": "until a D10 of 8+, then in pain"}
    play = throw(scene, EndMove(), 8)
    assert lines(MORVAL, play.scene, "bandit") == {"in pain": "until ended"}
    assert "Bandit is now in pain" in told(play)


def test_a_cure_turns_into_nothing():
    assert (
        conditions(throw(under(PAIN, AGONY), SetStatus(actor="bandit", end=("own_002:lasting",))).scene["bandit"]) == []
    )


def test_a_cost_in_fatigue_is_not_rested_off_and_is_paid_once_for_each_move_served():
    scene = under({"name": "Poisoned", "fatigue_cost": 1, "time": 3})
    for _ in range(3):
        scene = throw(scene, EndMove()).scene

    assert (scene["bandit"].status.fatigue, scene["bandit"].status.effects) == (3, ())


def test_a_strike_each_move_can_wound():
    assert throw(under({"name": "Burning", "strike_cost": 0}), EndMove(), 1).scene["bandit"].status.harm == "unhurt"
    assert throw(under({"name": "Burning", "strike_cost": 0}), EndMove(), 9).scene["bandit"].status.harm == "dead"


def test_passing_hours_warns_of_a_strike_each_move():
    assert "burning, which may kill" in refusal(
        under({"name": "Burning", "strike_cost": 0, "time": 5}), PassHours(days=1)
    )


def test_haste_multiplies_a_move():
    scene = under({"name": "Hasted", "pace": 100, "move": 1})

    assert allowance(scene["bandit"], scene.rules, Going()).inches == 2 * bandit().card.move + 1


def test_a_sleeper_is_helpless_until_hurt():
    scene = under(
        {"name": "Asleep", "helpless": True, "when_hurt": True},
        who=changed(bandit(), card=TOUGH | {"wounded": 1}),
    )

    assert refusal(scene, ROUND) == "Bandit is asleep."
    assert conditions(throw(scene, Fight(actor="knight", targets=("bandit",)), 5).scene["bandit"]) == ["wounded"]


def test_immunities_end_and_prevent_what_they_name():
    ward = {"name": "Fearless", "immune_to": ["terror", "drugs", "influence"], "wards_off": [OWN[0], "giddy"]}
    scared = changed(bandit(), stance={"fear": "terrified"})
    scene = give(give(stage(scared, HERO, house=house_of(MORVAL, PAIN, ward)), OWN[0]), OWN[1])

    assert conditions(scene["bandit"]) == [OWN[1]]
    assert refusal(scene, FaceTerror(figures=("bandit",), infliction=9)) == "Bandit is immune to terror."
    assert throw(scene, GiveDose(actor="bandit", kind="poison", strength=4)).scene["bandit"].status.doses == ()
    assert not any(each.success for each in odds(Charm(actor="hero", victim="bandit"), scene).chances)
    play = throw(scene, Cast(actor="hero", spell="inflict_vertigo", target="bandit"), 9)
    assert conditions(play.scene["bandit"]) == [OWN[1]]
    assert [each for each in told(play) if "giddy" in each] == ["Bandit is immune to being giddy"]


# How hard a blow or fire is and how long something lasts are no tests of the thrower, so luck is not added to them.
NO_TESTS = {"strike", "fall", "fire", "stunning blow", "moves stunned", "moves wasted", "unknown margin"}


@pytest.mark.parametrize("row", EXPECTED)
def test_no_throw_skips_luck_or_a_kept_modifier(row):
    scene, command = scene_for(row, "hostile"), command_for(row)
    hero = scene["hero"]
    hero = changed(hero, status={"effects": (*hero.status.effects, Effect(OWN[0]))})
    rules = rulebook(house_of(MORVAL, {"name": "Lucky", "every": 1}))
    wanted = {"lucky"}
    if command.key in KEEPING.by_action:
        command, wanted = replace(command, bonus=2, reason="sun", keep_for="untimed"), {"lucky", "sun"}

    play = resolve(command, replace(scene, rules=rules, figures=scene.figures | {"hero": hero}), RandomDice(1))

    throws = [each for each in play.details if isinstance(each, Throw) and each.faces and each.by == "hero"]
    for index, each in enumerate(each for each in throws if each.label not in NO_TESTS):
        labels = [modifier.label for modifier in each.modifiers]
        assert all(labels.count(label) == 1 for label in (wanted if index == 0 else {"lucky"})), each


def test_the_tactics_closed_form_counts_every_number_as_the_round_does():
    odd = {"name": "Odd", "every": -1, "melee": 4, "strike": 2, "toughness": 1, "parry": 3}
    scene = under(odd, who=changed(KNIGHT, id="bandit", side="foes", stance={"fresh": True}))
    numbers = [fighter(scene[each], scene.rules, fresh=True) for each in ("knight", "bandit")]

    hurts = round_odds(numbers[0], (numbers[1],), scene.rules, opening=True)

    chances = odds(ROUND, scene).chances
    for who, hurt in zip(("knight", "bandit"), hurts, strict=True):
        felled = sum(chance for each, chance in chances.items() if each.who == who and each.key in ("crippled", "dead"))
        assert hurt.felled == pytest.approx(float(felled))


def test_a_secret_condition_is_never_named_to_players():
    curse = {"name": "Zzcurse", "seen_by": "referee", "melee": -1, "die": "6", "needs": 6, "forbids": ["move"]}
    giving = throw(stage(bandit(), KNIGHT, house=house_of(MORVAL, curse)), SetStatus(actor="bandit", add=OWN[0]))
    scene = giving.scene

    assert (heard(giving, "bandit"), lines(MORVAL, scene, "bandit")) == ([], {})
    assert heard(ending := throw(scene, EndMove(), 6), None) == ["Move 1 ends"]
    assert ending.faces[0].die.secret
    assert (
        "zzcurse"
        not in repr([resolve(ROUND, scene, RandomDice(1)).details, refusal(scene, Move(actor="bandit"))]).lower()
    )
    assert "Bandit is under Zzcurse (until a D6 of 6+), and shows no sign of it" in [
        each.text for each in MORVAL.play.dues(scene)
    ]


@pytest.mark.parametrize(
    ("key", "answers", "cause"),
    [
        ("", {"name": " pain "}, "already one of that name"),
        ("", {"name": "Ache", "die": "10", "needs": 10}, "from 1 to 9 for a D10"),
        ("", {"name": "Ache", "needs": 4}, "Choose the die"),
        (OWN[0], {"becomes": OWN[0]}, "never end: Pain → Pain"),
        (OWN[0], {"becomes": OWN[1]}, "never end: Pain → Agony → Pain"),
    ],
)
def test_the_form_refuses_what_makes_no_sense(key, answers, cause):
    with pytest.raises(Refusal, match=cause):
        saved(MORVAL, house_of(MORVAL, PAIN, AGONY), key, **answers)


def test_a_retired_condition_is_not_offered_but_still_follows_another():
    house = saved(MORVAL, house_of(MORVAL, PAIN, AGONY), OWN[0], retired=True)
    scene = give(stage(bandit(), house=house), OWN[1])

    fields = {each.name: each for each in MORVAL.reference.house_form(scene.rules, "spells", "").fields}
    assert {each.value for each in fields["condition"].options} & set(OWN) == {OWN[1]}
    assert conditions(throw(scene, EndMove(), 9).scene["bandit"]) == [OWN[0]]
    assert list(faults(MORVAL, scene.rules)) == []


def test_a_modifier_kept_for_the_melee_counts_whoever_calls_the_round_and_ends_with_it():
    scene = stage(changed(bandit(), card=TOUGH), changed(bandit(2), side="party", card=TOUGH))
    first = Fight(actor="bandit", targets=("bandit2",), bonus=2, reason="sun", keep_for="melee")
    scene = throw(scene, first, 5, 4).scene

    play = throw(scene, Fight(actor="bandit2", targets=("bandit",)), 4, 5)

    assert sums(play, "melee", "bandit")["sun"] == 2
    assert lines(MORVAL, play.scene, "bandit") == {"+2 in melee (sun)": "this melee"}
    dropping = replace(first, bonus=0, keep_for="", drop_kept=("kept:melee:sun",))
    assert "sun" not in sums(throw(scene, dropping, 5, 4), "melee", "bandit")
    assert throw(scene, BreakOff(actor="bandit2")).scene["bandit"].status.kept == ()


@pytest.mark.parametrize(
    ("span", "line", "lasts", "ends"),
    [
        ("moves", "this move and 1 more", EndMove(), EndMove()),
        ("hours", "2 hours", PassHours(hours=1), PassHours(hours=1)),
        ("days", "2 days", PassHours(hours=47), PassHours(hours=1)),
        ("encounter", "until the encounter ends", EndMove(), Finish()),
        ("untimed", "until dropped", PassHours(days=9), SetStatus(actor="hero", end=("kept:influence:ale",))),
    ],
)
def test_a_kept_modifier_ends_when_its_badge_says(span, line, lasts, ends):
    charm = Charm(actor="hero", victim="bandit", bonus=3, reason="ale", keep_for=span, keep_time=2)
    scene = throw(stage(HERO, bandit()), charm, 9).scene

    assert lines(MORVAL, scene, "hero")["+3 to charm or coerce (ale)"] == line
    assert (scene := throw(scene, lasts).scene)["hero"].status.kept
    assert not throw(scene, ends).scene["hero"].status.kept
