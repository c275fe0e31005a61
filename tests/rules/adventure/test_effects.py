"""Each effect, applied to a play in either rule set."""

from math import dist

import pytest
from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure.faults import effect_faults
from rules.adventure.questions import effect_kinds
from rules.adventure.script import Script
from rules.adventure.sites import Site
from rules.adventure.words import effects_words
from rules.dice.sources import TypedDice
from rules.engine.progress import Finale
from rules.engine.resolve import resolve
from tests.rules.script import changed, heard, told
from tests.rules.tactics.field import Field

SITES = {"cell": Site("7 Cell", outline=((20, 0), (26, 0), (26, 6), (20, 6))), "well": Site("8 Well", pin=(5, 15))}
BOTH = pytest.mark.parametrize("game", ["morval", "mythus"])


def staged(game):
    field = Field(game).hero((2, 2)).hero((3, 2), id="page")
    field.add("guard", (22, 3), "sleep", squad="Watch").add("lurker", (30, 10), hidden=True)
    return field.begin(field.wall((20, 0), (20, 20)), replace(field.door((20, 2), (20, 3), locked=True), id="door"))


def happen(field, *effects, faces=(), who=("hero",)):
    dice = TypedDice(*faces)
    play = resolve(Script(field.game, sites=SITES).happen(effects, who=who, title="Zztitle"), field.scene, dice)
    assert dice.all_used
    field.scene = play.scene
    return play


@pytest.mark.parametrize(("face", "harm"), [(3, "unhurt"), (4, "wounded"), (5, "crippled"), (6, "dead")])
def test_a_strike_is_read_against_the_card(face, harm):
    field = staged("morval")

    happen(field, fx.Harm(hazard="strike", values={"strike": -2}), faces=[face])

    assert field["hero"].status.harm == harm


def test_a_drug_is_given_unawares_and_terror_is_tested():
    field = staged("morval")
    terror = fx.Harm(hazard="terror", values={"infliction": 5}, whom=fx.PARTY)

    assert heard(happen(field, fx.Harm(hazard="drug", values={"drug": "soporific", "strength": 3})), None) == []
    happen(field, terror, faces=[9, 0])

    assert [(each.kind, each.strength) for each in field["hero"].status.doses] == [("soporific", 3)]
    assert not field["hero"].stance.fear
    assert field["page"].stance.fear


def test_mythus_deals_damage_by_location_and_offers_no_other_hazard():
    field = staged("mythus")
    names = Script(field.game).names(field.scene)

    blow = happen(field, fx.Harm(hazard="strike", values={"dice": "2D6+1", "harm": ""}), faces=[99, 3, 4])
    play = happen(field, fx.Harm(hazard="fall"))

    assert field["hero"].status.damage == 8
    assert [(each.who, each.key) for each in blow.verdicts] == [("hero", "hurt")]
    assert effect_kinds(names).keys() & {"strike", "fall", "drug", "terror"} == {"strike"}
    assert "An effect cannot be applied: Mythus has no rule for a fall." in told(play)


@BOTH
@pytest.mark.parametrize("clock", ["moves", "lasting"])
def test_a_condition_is_given_and_ended(game, clock):
    field = staged(game)

    happen(field, fx.GiveCondition(condition="dazed", clock=clock, time=2 if clock == "moves" else 0, whom=fx.PARTY))
    happen(field, fx.EndCondition(condition="dazed"))

    assert ["dazed" in field.game.effects.conditions_of(field[each]) for each in ("hero", "page")] == [False, True]


@BOTH
def test_a_squad_is_woken_drawn_to_the_actor_and_given_orders(game):
    field, watch = staged(game), fx.Whom("squad", "Watch")

    happen(field, fx.Alert(whom=watch))
    assert (field["guard"].asleep, field["guard"].mind.lead) == (False, (2, 2))

    happen(field, fx.GiveOrder(whom=fx.Whom("place", "cell"), order="guard", place="well"))
    brief = field["guard"].brief
    assert (brief.duty, brief.places, brief.squad) == ("guard", ((5, 15),), "Watch")


@BOTH
def test_figures_are_brought_in_and_moved_to_room_of_their_own_with_no_path(game):
    field = staged(game)

    play = happen(
        field, fx.BringIn(whom=fx.Whom("figure", "lurker"), place="well"), fx.MoveTo(place="cell", whom=fx.PARTY)
    )

    assert (field["lurker"].hidden, field["lurker"].at) == (False, (5, 15))
    spots = [field[each].at for each in ("hero", "page", "guard")]
    assert all(map(SITES["cell"].holds, spots))
    assert min(dist(spots[one], spots[one - 1]) for one in range(3)) >= 0.9
    assert not play.trails
    assert not any("Cell" in each or "Well" in each for each in heard(play, None))


@BOTH
@pytest.mark.parametrize(
    ("state", "is_open", "is_locked"), [("open", True, False), ("unlocked", False, False), ("locked", False, True)]
)
def test_a_door_is_worked(game, state, is_open, is_locked):
    field = staged(game)

    play = happen(field, fx.WorkDoor(door="door", state=state))

    door = field.scene.board.find("door")
    assert (door.open, door.locked) == (is_open, is_locked)
    assert heard(play, None) == (["The door opens"] if is_open else [])


@BOTH
def test_goods_are_given_once_between_them_and_taken_from_whoever_has_them(game):
    field = staged(game)
    field.change(changed(field["page"], kit={"Eel": 2}))

    happen(field, fx.Goods(item="eel", whom=fx.PARTY), fx.Goods(item="Iron key", each=True, whom=fx.PARTY))
    play = happen(field, fx.Goods(item="EEL", count=-4, whom=fx.PARTY))

    assert [(field[each].kit["Eel"], field[each].kit["Iron key"]) for each in ("hero", "page")] == [(0, 1), (0, 1)]
    assert heard(play, None) == ["Hero loses Eel", "Page loses 2 × Eel"]


@BOTH
def test_flags_the_ending_and_what_is_left_for_a_service(game):
    field = staged(game)
    ending = fx.EndAdventure(won=False, text="The tide comes in")

    play = happen(field, fx.SetFlag(flag="Zzflag"), fx.Coins(amount=14), ending, fx.EndAdventure())

    assert field.scene.progress.has_flag("zzFLAG")
    assert field.scene.progress.finale == Finale(False, "The tide comes in")
    assert [(each.effect, each.who) for each in play.errands] == [(fx.Coins(amount=14), ("hero",)), (ending, ())]
    assert heard(play, None) == ["The adventure is lost: The tide comes in"]


@BOTH
@pytest.mark.parametrize(
    "effect",
    [
        fx.ThrowOn(table="gone"),
        fx.WorkDoor(door="gone"),
        fx.MoveTo(place="gone"),
        fx.Alert(whom=fx.Whom("squad", "gone")),
        fx.Goods(item="Eel", whom=fx.Whom("figure", "gone")),
        fx.GiveOrder(whom=fx.PARTY, order="guard", place="gone"),
        fx.GiveCondition(condition="gone"),
    ],
)
def test_an_effect_on_something_deleted_says_so_and_changes_nothing(game, effect):
    field = staged(game)
    before, names = field.scene, Script(field.game, sites=SITES).names(field.scene)

    play = happen(field, effect)

    assert field.scene == before
    assert (len(told(play)), heard(play, None)) == (2, [])
    assert len(effect_faults([effect], names)) == 1


@pytest.mark.parametrize("values", [{"inches": "far"}, {"inches": None}, {"inches": 500}, {"landing": ""}])
def test_a_harm_with_answers_that_no_form_gave_is_pointed_out_and_does_nothing(values):
    field, fall = staged("morval"), fx.Harm(hazard="fall", values=values)

    assert heard(happen(field, fall), None) == []
    assert effect_faults([fall], Script(field.game).names(field.scene))[0].startswith("An effect will do nothing")


def test_effects_read_back_as_a_sentence():
    field = staged("morval")
    effects = [
        fx.Harm(hazard="fall", values={"inches": 2, "landing": "soft"}),
        fx.Alert(whom=fx.Whom("place", "cell")),
        fx.Goods(item="Torch", count=-2, each=True, whom=fx.PARTY),
    ]

    assert effects_words(effects, Script(field.game, sites=SITES).names(field.scene)) == (
        "whoever set it off suffers a fall of 2″ on to soft ground; alert everyone in 7 Cell; "
        "take 2 × Torch each from the party"
    )
