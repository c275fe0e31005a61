"""Walking a party through an adventure, in both rule sets."""

import pytest
from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure.checks import Check
from rules.adventure.tables import Band, ThrowTable
from rules.adventure.triggers import Trigger, When
from rules.board.state import CHEST, GOODS, TRAP, Feature
from rules.playtest.report import Playtest
from rules.refusal import Refusal
from tests.rules.playtest.adventures import level, on_entering, plan
from tests.rules.tactics.field import GAMES, Field


@pytest.fixture(params=GAMES)
def game(request):
    return request.param


def party(game):
    return Field(game).hero((3, 5), "ann").hero((3, 6), "bob").hero((2, 5), "cyd")


def hits(shares):
    return {key: each.hits for key, each in shares.items() if each.hits}


def test_the_party_goes_down_and_comes_back_with_what_it_found_and_its_flags(game):
    won = Trigger(When("enters", "gate"), (fx.EndAdventure(),), (Check("flag", "Found"),))
    yard = level(party(game), {"gate": (8, 5), "stairs": (20, 5)}, triggers={"won": won})
    hoard = on_entering(
        "hoard", fx.Coins(amount=30, each=True, whom=fx.PARTY), fx.Goods(item="Crown"), fx.SetFlag(flag="Found")
    )
    cellar = level(Field(game), {"foot": (4, 4), "hoard": (16, 4)}, triggers={"hoard": hoard})
    route = plan("gate hoard gate stairs", yard, cellar, exits={"stairs": "foot", "foot": "stairs"})

    report = Playtest(route, 1).play(2).report()

    assert hits(report.endings) == {"won": 2}
    assert [(each.reached.hits, each.no_way.hits) for each in report.stops] == [(2, 0), (2, 0), (2, 0), (0, 0)]
    assert report.coins.usual == 90
    assert [(each.name, each.usual) for each in report.gained] == [("Crown", 1)]
    assert [share.hits for _, share in report.triggers] == [2, 2]


def test_harm_is_put_down_to_its_place_and_carried_to_the_next_board(game):
    field = party(game).add("foe", (24, 5), "guard").add("other", (24, 6), "guard")
    yard = level(field, {"gate": (8, 5), "stairs": (26, 5)}, field.wall((14, 0), (14, 16)))
    route = plan("gate stairs foot", yard, level(Field(game), {"foot": (4, 4)}), exits={"stairs": "foot"})
    playtest = Playtest(route, 1).play(6)

    report = playtest.report()
    hurt = next(each for each in playtest.results if each.ending == "through" and 0 < max(each.harms) < 3)
    stage = playtest.watch(hurt)

    assert [bool(each.hurt.hits) for each in report.stops] == [False, True, False]
    assert (bool(report.heat["board1"]), report.heat["board2"]) == (True, [])
    assert stage.board_id == "board2"
    assert (
        tuple(route.ruleset.tactics.harm(playtest.opening[each], stage.scene[each]) for each in route.party)
        == hurt.harms
    )
    assert stage.refusals == []


def test_a_beaten_party_goes_no_further_and_brings_nothing_home(game):
    field = Field(game).hero((3, 5))
    for number in range(6):
        field.add(f"foe{number}", (24, 3 + number), "advance", temper="reckless")
    gift = on_entering("gate", fx.Coins(amount=5))
    route = plan("gate hall gate", level(field, {"gate": (3, 5), "hall": (30, 5)}, triggers={"gift": gift}))

    report = Playtest(route, 1).play(3).report()

    assert hits(report.endings) == {"beaten": 3}
    assert (report.coins, report.stops[2].reached.hits, sum(each.ended.hits for each in report.stops)) == (None, 0, 3)


def test_a_place_with_no_way_to_it_is_passed_over_and_so_is_a_secret_exit(game):
    field = party(game)
    yard = level(field, {"sealed": (30, 5), "well": (8, 5)}, field.wall((14, 0), (14, 20)))
    ways = {"exits": {"well": "cave"}, "secret_exits": frozenset(["well"])}
    cave = level(Field(game), {"cave": (4, 4)})

    report = Playtest(plan("sealed cave well cave", yard, cave, **ways), 1).play(1).report()

    assert [(each.reached.hits, each.no_way.hits) for each in report.stops] == [(0, 1), (0, 1), (1, 0), (1, 0)]


def test_tables_are_thrown_and_an_effect_can_send_the_party_to_another_board(game):
    bands = (Band(high=3, effects=(fx.GoToBoard(place="pit"),)), Band(low=4, effects=(fx.EndAdventure(won=False),)))
    floor = {"triggers": {"floor": on_entering("hall", fx.ThrowOn(table="floor"))}}
    yard = level(party(game), {"hall": (12, 5)}, tables={"floor": ThrowTable("Floor", sides=6, bands=bands)}, **floor)

    report = Playtest(plan("hall pit", yard, level(Field(game), {"pit": (4, 4)})), 1).play(12).report()

    assert hits(report.endings).keys() == {"through", "lost"}
    assert report.stops[1].reached == report.endings["through"]


def test_a_foe_with_no_orders_stays_hidden_until_it_is_brought_in(game):
    field = party(game).add("lurker", (12, 8), hidden=True)
    out = on_entering("hall", fx.BringIn(whom=fx.Whom("figure", "lurker")))
    yard = level(field, {"gate": (10, 5), "hall": (25, 5)}, triggers={"out": out})

    def is_met(route):
        playtest = Playtest(plan(route, yard), 1).play(1)
        return playtest.watch(playtest.typical()).scene["lurker"] != playtest.opening["lurker"]

    assert (is_met("gate"), is_met("gate hall")) == (False, True)


def test_with_no_board_the_party_is_simply_at_each_place_in_turn(game):
    yard = level(party(game), {"gate": None, "hall": None}, triggers={"gift": on_entering("hall", fx.Coins(amount=5))})
    figures = {key: replace(each, at=None) for key, each in yard.scene.figures.items()}
    bare = type(yard)(yard.name, replace(yard.scene, board=None, figures=figures), yard.script, "party")

    assert Playtest(plan("gate hall", bare), 1).play(1).report().coins.usual == 5


def test_a_party_that_is_not_set_out_is_refused(game):
    with pytest.raises(Refusal, match="Ann has no place on A board"):
        Playtest(plan("gate", level(Field(game).hero(None, "ann"), {"gate": (3, 3)})), 1)


def strongroom(field, **door):
    """A wall at 14 that nobody can break, with a door in it."""
    door = field.door((14, 4), (14, 6), **door)
    stout = replace(door, values=door.values | {"strength": 99, "bolted": False}) if door.values else door
    return field.wall((14, 0), (14, 4)), field.wall((14, 6), (14, 20)), stout


def test_a_key_that_is_found_opens_a_door_that_was_tried_before_and_a_chest(game):
    field = party(game)
    key = Feature("heap", GOODS, "spot", ((5, 15),), goods={"Iron key": 1}, locked=False)
    chest = Feature("chest", CHEST, "spot", ((21, 6),), key="Iron key", lock="none", goods={"Crown": 1}, coins=70)
    things = *strongroom(field, locked=True, key="Iron key", lock="none"), key, chest
    yard = level(field, {"shed": (5, 14), "vault": (20, 5)}, *things)
    playtest = Playtest(plan("vault shed vault", yard), 1).play(2)

    report = playtest.report()

    assert report.stops[2].reached.hits == 2
    assert (report.coins.usual, [each.name for each in report.gained]) == (70, ["Crown", "Iron key"])
    assert Playtest(plan("shed vault", yard, searches=False), 1).play(1).report().gained == []


def test_a_party_with_no_way_on_searches_for_the_secret_door(game):
    field = party(game)
    playtest = Playtest(plan("vault", level(field, {"vault": (20, 5)}, *strongroom(field, hidden=True))), 1).play(3)

    assert playtest.report().stops[0].reached.hits >= 2
    assert "search" in {each.kind for each in playtest.watch(playtest.typical()).log}


def test_a_trap_on_the_way_is_spotted_or_sprung(game):
    field, answers = (
        party(game),
        {each.name: each.default for each in GAMES[game].board.kinds_by_key(GAMES[game].rulebook({}))[TRAP].questions},
    )
    trap = Feature("pit", TRAP, "spot", ((10, 5),), values=answers, hidden=True)
    springs = Trigger(When("springs", subject="pit"), (fx.EndAdventure(won=False),), by_itself=True)
    yard = level(field, {"hall": (20, 5)}, trap, triggers={"pit": springs})

    assert hits(Playtest(plan("hall", yard, searches=False), 1).play(12).report().endings).keys() == {"through", "lost"}
