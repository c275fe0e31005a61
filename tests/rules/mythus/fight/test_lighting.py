"""A light takes a hand."""

from msgspec.structs import replace

from rules.board.state import Board
from rules.mythus.fight.lighting import TendLight
from rules.mythus.fight.readiness import Equip
from rules.mythus.ruleset import MYTHUS
from rules.mythus.turn.hands import shield_in_hand
from tests.rules.mythus.dojo import RULES, artist, stage
from tests.rules.script import changed, throw


def bearing_a_lantern():
    kai = changed(artist(kit={"Hooded lantern": 1, "Dagger": 1, "Halberd": 1, "Shield": 1}), at=(3, 3))
    scene = stage(changed(kai, status={"wielding": "Dagger"}), board=Board(laid=True, sight=True, dark=True))
    assert shield_in_hand(scene["kai"], RULES)
    return throw(scene, TendLight(actor="kai", deed="kindle:Hooded lantern")).scene


def lights(scene):
    return [(each.across, each.bearer) for each in MYTHUS.board.lights(scene)]


def test_a_lantern_shines_and_leaves_no_hand_for_the_shield():
    scene = bearing_a_lantern()

    assert lights(scene) == [(12, "kai")]
    assert shield_in_hand(scene["kai"], RULES) is None


def test_a_two_handed_weapon_sets_it_down_or_without_a_board_puts_it_away():
    scene, halberd = bearing_a_lantern(), Equip(actor="kai", wielding="Halberd")

    assert lights(throw(scene, halberd).scene) == [(12, "")]
    kai = throw(replace(scene, board=None), halberd)["kai"]
    assert (kai.status.light, kai.kit["Hooded lantern"]) == ("", 1)
