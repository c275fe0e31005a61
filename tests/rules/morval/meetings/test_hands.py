"""What is in a figure's hands, against everything that takes it or uses it."""

import pytest

from rules.dice.sources import TypedDice
from rules.engine.resolve import resolve
from rules.morval.figure.hands import things_held
from rules.morval.hazards.flames import SetFire
from rules.morval.hazards.water import Wade
from rules.morval.magic.actions import Cast
from rules.morval.melee.actions import BreakOff, Fight
from rules.morval.melee.equipping import Equip
from rules.morval.missiles.actions import Shoot
from rules.morval.ruleset import MORVAL
from tests.rules.morval.cast import KNIGHT, RULES, TIGER, WILL, armed, bandit, stage
from tests.rules.morval.magicians import MAGE
from tests.rules.morval.meetings.staging import end_move, fighting, refusal
from tests.rules.script import changed, throw, told


def one(who, kit=None, **parts):
    return changed(who, id="one", name="One", side="foes", kit=who.kit | (kit or {}), **parts)


SHIELDED = one(KNIGHT, {"Shield": 1, "Torch": 1}, card={"sr": 0, "armour": "light"})
FIGURES = {
    "swordsman": (one(bandit()), ("Sword",)),
    "archer": (one(WILL), ("Latch crossbow",)),
    "shielded": (SHIELDED, ("Axe", "Shield")),
    "torchbearer": (changed(SHIELDED, status={"holding": "Torch"}), ("Axe", "Torch")),
    "halberdier": (armed(SHIELDED, "halberd"), ("Halberd",)),
    "slinger": (
        one(SHIELDED, {"Sling": 1, "Sling stone": 3}, card={"missile": "sling"}, status={"holding": "Sling"}),
        ("Sling", "Shield"),
    ),
    "beast": (one(TIGER), ()),
}
TAKERS = {
    "disarm": (Cast(actor="mage", spell="disarm", target="one", variant=True), (9,)),
    "air_blast": (Cast(actor="mage", spell="air_blast", targets=("one",)), (9, 4, 9)),
}
AT_ONE = Shoot(actor="will", target="one", inches=3)


@pytest.mark.parametrize("name", FIGURES)
def test_what_each_figure_holds(name):
    figure, things = FIGURES[name]

    assert things_held(figure, RULES) == things


@pytest.mark.parametrize("taker", TAKERS)
@pytest.mark.parametrize("name", [each for each in FIGURES if each != "beast"])
def test_all_that_is_held_is_dropped_and_is_back_after_a_whole_move(name, taker):
    (figure, things), (command, faces) = FIGURES[name], TAKERS[taker]

    play = throw(stage(MAGE, figure), command, *faces)

    assert f"One drops the {' and '.join(things).lower()}" in told(play)
    instead = ("Shield",) if (name, taker) == ("torchbearer", "air_blast") else ()  # of a torch that is blown out
    assert (things_held(play["one"], RULES), play["one"].kit) == (instead, figure.kit)
    assert things_held(end_move(end_move(play.scene))["one"], RULES) == ((things[0], *instead) if instead else things)


@pytest.mark.parametrize("name", FIGURES)
def test_nearly_drowning_takes_all_that_is_held_for_good(name):
    figure, things = FIGURES[name]
    weight = figure.card.has_shield + (figure.card.armour == "medium")

    after = throw(stage(figure), Wade(actor="one"), 1, 3 + weight)["one"]

    assert {item for item, number in figure.kit.items() if after.kit[item] < number} == set(things)
    assert not set(things_held(after, RULES)) & set(things)


def test_a_dropped_or_lost_bow_does_not_shoot_until_it_is_back():
    archer, shot = FIGURES["archer"][0], Shoot(actor="one", target="mage", inches=3)
    disarmed = throw(stage(MAGE, archer), Cast(actor="mage", spell="disarm", target="one"), 9).scene
    soaked = end_move(throw(stage(MAGE, archer), Wade(actor="one"), 1, 4).scene)

    assert refusal(disarmed, shot) == "One is groping for a weapon, and cannot shoot."
    assert refusal(soaked, shot) == "One has nothing to shoot or throw."
    assert "latch crossbow lost" in [each.label for each in MORVAL.display.badges(soaked["one"], RULES)]
    assert refusal(stage(MAGE, one(soaked["one"], {"Latch crossbow": 1})), shot) == ""


def parries(figure):
    """Whether a shot that hits the figure is met with a throw to parry."""
    play = resolve(AT_ONE, stage(WILL, figure), TypedDice(9, 9, 9))
    return "parry" in [each.die.purpose for each in play.faces]


def test_only_a_shield_in_hand_parries():
    one_hand, both = (
        throw(stage(MAGE, SHIELDED), Cast(actor="mage", spell="disarm", target="one", variant=variant), 9)["one"]
        for variant in (False, True)
    )
    soaked = throw(stage(SHIELDED), Wade(actor="one"), 1, 4)["one"]

    assert {name for name, (figure, _) in FIGURES.items() if parries(figure)} == {"shielded", "slinger"}
    assert (parries(one_hand), parries(both), parries(soaked)) == (True, False, False)


def test_a_dropped_torch_burns_nobody():
    dropped = throw(stage(MAGE, FIGURES["torchbearer"][0]), TAKERS["disarm"][0], 9).scene

    assert refusal(dropped, SetFire(actor="one", implement="held:torch", thing="hay")) == "One has dropped the torch."


def test_shooting_takes_up_the_bow_and_fighting_the_weapon_and_shield():
    bowman = one(SHIELDED, {"Self bow": 1, "Self bow arrow": 5}, card={"missile": "self_bow"})

    scene = throw(stage(bowman, MAGE), Shoot(actor="one", target="mage", inches=3), 0).scene
    assert things_held(scene["one"], RULES) == ("Self bow",)

    scene = throw(end_move(scene), Fight(actor="one", targets=("mage",), aim="dodge"), 9, 0).scene
    assert things_held(throw(scene, BreakOff(actor="one"))["one"], RULES) == ("Axe", "Shield")


def test_an_archer_who_has_fought_holds_his_sword_until_he_takes_up_the_bow():
    archer = FIGURES["archer"][0]
    scene = throw(stage(archer, MAGE), Fight(actor="one", targets=("mage",), aim="dodge"), 9, 0).scene
    take_up = Equip(actor="one", weapon="sword", ready="Latch crossbow")

    assert refusal(scene, take_up) == "One is in melee, and has no hand free for that."
    scene = throw(scene, BreakOff(actor="one")).scene
    assert things_held(scene["one"], RULES) == ("Sword",)
    assert things_held(throw(scene, take_up)["one"], RULES) == ("Latch crossbow",)


def test_a_tie_loosens_the_weapon_and_not_the_shield():
    scene = stage(*fighting(SHIELDED, MAGE))

    play = throw(scene, Fight(actor="one", targets=("mage",)), 2, 5, 1)

    assert things_held(play["one"], RULES) == ("Shield",)
