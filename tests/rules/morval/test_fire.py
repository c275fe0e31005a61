import pytest

from rules.morval.hazards.fire import SetFire
from rules.refusal import Refusal
from tests.rules.morval.cast import KNIGHT, WILL, bandit, stage
from tests.rules.script import changed, choosing, sums, throw, told

ARSONIST = changed(WILL, kit={"Torch": 1, "Candle": 1, "Tinderbox": 1, "Fire arrow": 1, "Fire pot": 1})


def fire(implement="held:torch", **fields):
    return SetFire(actor="will", implement=implement, **fields)


@pytest.mark.parametrize(
    ("face", "harm", "thatch"),
    [
        (1, "unhurt", "fails to set fire to the thatch"),
        (2, "unhurt", "scorches the thatch"),
        (3, "wounded", "chars the thatch"),
        (4, "wounded", "chars the thatch"),
        (5, "crippled", "sets the thatch on fire"),
        (6, "crippled", "sets the thatch on fire"),
        (7, "dead", "sets the thatch ablaze, and the fire spreads"),
    ],
)
def test_a_held_torch(face, harm, thatch):
    scene = stage(ARSONIST, bandit())

    assert throw(scene, fire(target="bandit"), face)["bandit"].status.harm == harm
    assert told(throw(scene, fire(thing="the thatch"), face)) == [f"Will {thatch}"]


@pytest.mark.parametrize(
    ("implement", "strike", "items_left"),
    [
        ("held:candle", -3, 5),
        ("held:torch", -1, 5),
        ("held:tinderbox", -4, 5),
        ("held:fire_arrow", -3, 5),
        ("projected:candle", -6, 4),
        ("projected:torch", -3, 4),
        ("projected:fire_arrow", -4, 4),
        ("projected:fire_pot", -1, 4),
    ],
)
def test_each_implement_has_its_strike_and_is_used_up_if_projected(implement, strike, items_left):
    play = throw(stage(ARSONIST), fire(implement, thing="hay"), 0)

    assert list(sums(play, "fire").values()) == [strike]
    assert sum(play["will"].kit.values()) == items_left


@pytest.mark.parametrize(("factors", "total"), [((), -2), (("wet", "hard"), -7), (("unclothed", "easy"), 1)])
def test_full_armour_comes_from_the_card(factors, total):
    play = throw(stage(ARSONIST, KNIGHT), fire(target="knight", factors=factors), 0)

    assert sum(sums(play, "fire").values()) == total


def test_a_second_burn_cripples_under_the_house_rule():
    scene = stage(ARSONIST, changed(bandit(), status={"harm": "wounded"}), house=choosing(repeated_wounds="cripples"))

    assert throw(scene, fire(target="bandit"), 3)["bandit"].status.harm == "crippled"


@pytest.mark.parametrize(
    ("who", "command", "field"),
    [
        (WILL, fire(thing="hay"), "implement"),
        (ARSONIST, fire("held:fire_pot", thing="hay"), "implement"),
        (ARSONIST, fire(), "thing"),
        (ARSONIST, fire(thing="hay", factors=("easy", "hard")), "factors"),
    ],
)
def test_refusals_name_the_field(who, command, field):
    with pytest.raises(Refusal) as refused:
        throw(stage(who), command)

    assert refused.value.field == field
