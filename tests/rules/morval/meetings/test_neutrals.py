"""A neutral side is nobody's foe, but can be attacked."""

import pytest
from msgspec.structs import replace

from rules.morval.melee.actions import Fight
from tests.rules.morval.meetings.staging import FOE, HERO, at, due, go, in_state, on_board, refusal
from tests.rules.script import changed


def with_neutral(scene, side_id):
    return replace(scene, sides=scene.sides | {side_id: replace(scene.sides[side_id], neutral=True)})


@pytest.mark.parametrize("side", [HERO.side, FOE.side])
@pytest.mark.parametrize(("kind", "gap"), [("contact", 1), ("neuserk", 5)])
def test_nothing_falls_due_between_a_neutral_and_anyone_else(side, kind, gap):
    scene = on_board(at(HERO, 10), at(changed(FOE, card={"neuserk": 6}), 10 + gap))

    assert due(scene, kind)
    assert not due(with_neutral(scene, side), kind)


def test_a_neutral_can_be_attacked():
    scene = with_neutral(on_board(at(HERO, 10), at(FOE, 11)), FOE.side)

    assert refusal(scene, Fight(actor="hero", targets=(FOE.id,))) == ""


def test_the_terrified_may_run_past_a_neutral():
    scene = with_neutral(on_board(at(in_state(HERO, "terrified"), 10), at(FOE, 15)), FOE.side)

    assert go(scene, 12)["hero"].at == (12, 10)
