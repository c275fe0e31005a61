"""Lights come from the kit, and are held, set down, put out and blown out."""

import pytest
from msgspec.structs import replace

from rules.interface.lights import kind_of_light
from rules.morval.hazards.flames import SetFire
from rules.morval.hazards.lighting import TendLight
from rules.morval.missiles.actions import Shoot
from rules.morval.ruleset import MORVAL
from tests.rules.morval.magicians import form, spell
from tests.rules.morval.meetings.staging import FOE, HERO, at, go, on_board, refusal, wall
from tests.rules.script import changed, throw, told


def in_the_dark(*things):
    scene = on_board(*things)
    return replace(scene, board=replace(scene.board, sight=True, dark=True))


def tend(scene, deed, who="hero"):
    return throw(scene, TendLight(actor=who, deed=deed)).scene


def lights(scene):
    return [(each.at, each.across) for each in MORVAL.board.lights(scene)]


def deeds(scene, who="hero"):
    return {each.label: each.value for each in form(TendLight, scene, who)["deed"].options}


@pytest.mark.parametrize(
    ("item", "across"), [("Candle", 4), ("Torch", 8), ("Oil lantern", 12), ("Old Faithful (oil lantern)", 12)]
)
def test_a_light_goes_with_its_bearer_until_it_is_put_out(item, across):
    scene = in_the_dark(at(HERO, 10, kit={item: 1}))
    assert lights(scene) == []

    scene = go(tend(scene, f"kindle:{item}"), 13)
    assert lights(scene) == [((13, 10), across)]

    scene = tend(scene, "douse")
    assert (lights(scene), scene["hero"].kit) == ([], {item: 1})


@pytest.mark.parametrize(
    ("item", "kind"), [("Torches", "torch"), ("Hooded LANTERN", "lantern"), ("Lamp oil", ""), ("Candlestick", "")]
)
def test_a_light_is_known_by_its_name(item, kind):
    assert kind_of_light(item) == kind


def test_a_light_that_leaves_the_kit_no_longer_shines():
    scene = in_the_dark(at(HERO, 10, kit={"Torch": 0}, status={"holding": "Torch"}))

    assert lights(scene) == []
    assert "no torch, lantern or candle" in refusal(scene, TendLight(actor="hero", deed="kindle:Torch"))


def test_one_that_is_set_down_burns_where_it_lies_and_another_can_pick_it_up():
    scene = in_the_dark(at(HERO, 10), at(FOE, 10, 11.5))
    scene = go(tend(tend(scene, "kindle:Torch"), "set_down"), 15)
    assert (lights(scene), scene["hero"].kit["Torch"], deeds(scene)) == ([((10, 10), 8)], 0, {})

    scene = tend(scene, deeds(scene, FOE.id)["Pick up the torch"], FOE.id)

    assert (lights(scene), scene[FOE.id].kit["Torch"]) == ([((10, 11.5), 8)], 1)


def test_none_is_picked_up_through_a_wall():
    scene = in_the_dark(at(HERO, 10), at(FOE, 11.2), wall(10.6))

    assert deeds(tend(tend(scene, "kindle:Torch"), "set_down"), FOE.id) == {}


def test_an_archer_sets_its_light_down_to_shoot():
    scene = tend(in_the_dark(at(HERO, 10), at(FOE, 13)), "kindle:Torch")

    play = throw(scene, Shoot(actor="hero", target=FOE.id, weapon="latch_crossbow"), 0)

    assert "Hero sets down the torch, still burning" in told(play)
    assert [(each.at, each.bearer) for each in MORVAL.board.lights(play.scene)] == [((10, 10), "")]


def test_air_blast_puts_out_what_is_held_and_what_lies_in_its_path():
    bearer = changed(FOE, kit={"Torch": 3}, status={"holding": "Torch"})
    scene = in_the_dark(at(HERO, 10), at(bearer, 13, 12))
    for y in (10, 10):
        scene = tend(tend(scene, "set_down", FOE.id), "kindle:Torch", FOE.id)
        scene = go(scene, scene[FOE.id].at[0] + 1, y, who=FOE.id)
    assert lights(scene) == [((13, 12), 8), ((14, 10), 8), ((15, 10), 8)]

    scene = throw(scene, spell("air_blast", "hero", towards=FOE.id), 9, 9, 9).scene

    assert lights(scene) == [((13, 12), 8)]
    scene = tend(scene, deeds(scene, FOE.id)["Pick up the torch"], FOE.id)
    assert (lights(scene), scene[FOE.id].kit["Torch"]) == ([((13, 12), 8)], 2)


def test_magic_illumination_lights_four_inches_round_its_caster():
    scene = throw(in_the_dark(at(HERO, 10)), spell("magic_illumination", "hero", thing="staff"), 9).scene

    assert lights(go(scene, 12)) == [((12, 10), 4)]


@pytest.mark.parametrize(("face", "fires"), [(4, []), (5, [((10, 10), 12)])])
def test_a_thing_that_is_set_on_fire_gives_light(face, fires):
    command = SetFire(actor="hero", implement="held:torch", thing="the straw")

    scene = throw(in_the_dark(at(HERO, 10)), command, face).scene

    assert lights(tend(scene, "douse")) == fires


def test_dark_sight_is_read_from_the_card():
    scene = in_the_dark(at(changed(HERO, card={"dark_sight": 6}), 10))

    assert MORVAL.board.dark_sight(scene, scene["hero"]) == 6
