"""What sets a trigger off, and where a move stops for one."""

import pytest
from msgspec.structs import replace

from rules.adventure import effects as fx
from rules.adventure.checks import Check
from rules.adventure.script import Script
from rules.adventure.sites import Site
from rules.adventure.stopping import stopped_short
from rules.adventure.tables import Band, ThrowTable
from rules.adventure.triggers import Trigger, When
from rules.adventure.watching import set_off
from rules.dice.sources import TypedDice
from rules.engine.play import Play
from rules.engine.progress import Event, Progress
from rules.engine.resolve import resolve
from tests.rules.script import changed
from tests.rules.tactics.field import Field

SITES = {
    "strip": Site("Strip", outline=((4, 0), (5, 0), (5, 4), (4, 4))),
    "idol": Site("Idol", pin=(4.5, 12)),
    "nowhere": Site("Nowhere"),
}
FALL = (Band(effects=(fx.Harm(hazard="strike"),)),)
TABLES = {"open": ThrowTable("Open", bands=FALL), "secret": ThrowTable("Secret", bands=FALL, secret=True)}
SHOW, FLAG = fx.Show(text="Cold air"), fx.SetFlag(flag="passed")


class Game(Field):
    """The hero can walk east through the strip, and from within it sees the idol through a gap in a wall."""

    def __init__(self, game, *triggers, board=True):
        super().__init__(game)
        self.script = Script(self.game, {str(key): each for key, each in enumerate(triggers)}, TABLES, SITES, 8)
        self.hero((2, 2)).hero((1, 1), id="page").add("rat", (6, 3.5)).add("ghost", (30, 3), hidden=True)
        door = replace(self.door((10, 6), (11, 6)), id="door")
        self.begin(self.wall((0, 6), (4, 6)), self.wall((5, 6), (40, 6)), door)
        if not board:
            self.scene = replace(self.scene, board=None)

    def watch(self, play, actors=(), chain=()):
        """Keep a play, and return who set off what."""
        before = play.start.progress.waiting
        self.scene = replace(play.scene, progress=set_off(self.script, play.start, play, actors, chain))
        return [each.who for each in self.scene.progress.waiting if each not in before]

    def go(self, who, to):
        step = self.game.board.ways(self.scene, self[who], to, "")[0].command
        return self.watch(resolve(stopped_short(self.script, self.scene, step), self.scene, TypedDice()), [who])

    def edit(self, change, actors=()):
        play = Play(self.scene, TypedDice())
        change(play)
        return self.watch(play, actors)

    def fire(self):
        firing = self.scene.progress.waiting[0]
        play = resolve(self.script.command_for(firing, self.scene), self.scene, TypedDice())
        return self.watch(play, firing.who, (*firing.chain, firing.trigger))


@pytest.fixture(params=["morval", "mythus"])
def game(request):
    return request.param


@pytest.mark.parametrize(
    ("effect", "silent", "stops"),
    [
        (SHOW, False, True),
        (SHOW, True, False),
        (FLAG, False, False),
        (fx.Show(text="Note", whom=fx.Whom("referee")), False, False),
        (fx.ThrowOn(table="open"), False, True),
        (fx.ThrowOn(table="secret"), False, False),
        (fx.Goods(item="Eel", whom=fx.Whom("figure", "rat")), False, False),
        (fx.BringIn(whom=fx.Whom("figure", "ghost")), False, True),
        (fx.WorkDoor(door="door"), False, True),
        (fx.WorkDoor(door="door", state="unlocked"), False, False),
    ],
)
def test_passing_through_enters_and_stops_only_for_what_is_noticed(game, effect, silent, stops):
    table = Game(game, Trigger(When("enters", "strip"), (effect,), silent=silent))

    assert table.go("hero", (6, 2)) == [("hero",)]
    assert table["hero"].at == ((4.1, 2) if stops else (6, 2))


@pytest.mark.parametrize(("repeats", "second"), [(False, []), (True, [("page",)])])
def test_once_or_each_time_and_a_spent_trigger_stops_nobody(game, repeats, second):
    table = Game(game, Trigger(When("enters", "strip"), (SHOW,), repeats=repeats))
    table.go("hero", (6, 2))

    assert table.go("hero", (4.8, 2)) == []
    assert table.go("page", (5.5, 1)) == second
    assert table["page"].at == ((4.1, 1) if repeats else (5.5, 1))


@pytest.mark.parametrize(("by", "who"), [("party", []), ("others", [("rat",)]), ("anyone", [("rat",)])])
def test_who_counts_as_someone(game, by, who):
    assert Game(game, Trigger(When("enters", "strip", by=by), (FLAG,))).go("rat", (3, 3.5)) == who


@pytest.mark.parametrize(("pin", "who"), [((2, 5.5), [("hero",)]), ((2, 6.5), [])])
def test_a_bare_pin_does_not_reach_through_a_wall(game, pin, who):
    table = Game(game, Trigger(When("enters", "pin"), (FLAG,)))
    table.script = Script(table.game, table.script.triggers, sites={"pin": Site("Pin", pin)})

    assert table.go("hero", (2, 5.2)) == who


def test_a_trigger_whose_check_fails_neither_stops_a_move_nor_is_spent(game):
    table = Game(game, Trigger(When("enters", "strip"), (SHOW,), (Check("carries", "idol", "actor"),)))
    table.change(changed(table["page"], kit={"Idol": 1}))

    assert (table.go("hero", (6, 2)), table["hero"].at) == ([], (6, 2))
    assert table.go("page", (5.5, 1)) == [("page",)]


@pytest.mark.parametrize("effect", [SHOW, FLAG])
def test_a_glimpse_on_the_way_is_a_sight(game, effect):
    table = Game(game, Trigger(When("sees", "idol"), (effect,), repeats=True))

    assert table.go("hero", (6.5, 2)) == [("hero",)]
    assert (3.6 < table["hero"].at[0] < 4.5) == (effect is SHOW)


def test_a_hidden_figure_is_seen_only_once_it_is_shown(game):
    for board in (True, False):
        table = Game(game, Trigger(When("sees", subject="ghost"), (SHOW,)), board=board)

        assert table.edit(lambda play: play.advance(moves=1)) == []
        assert table.edit(lambda play: play.reveal("ghost")) == [("hero", "page")]


def test_each_move_that_the_party_is_there_with_a_board_and_without(game):
    drawn = Game(game, Trigger(When("stays", "strip"), (FLAG,), repeats=True))
    told = Game(game, Trigger(When("stays", "nowhere")), Trigger(When("enters", "nowhere")), board=False)

    assert drawn.edit(lambda play: play.advance(moves=1)) == []
    assert drawn.go("hero", (4.5, 2)) == []
    assert drawn.edit(lambda play: play.advance(moves=1)) == [("hero",)]
    assert told.edit(lambda play: play.set_progress(Progress(here="nowhere"))) == [("hero", "page")]
    assert told.edit(lambda play: play.advance(moves=1)) == [("hero", "page")]


@pytest.mark.parametrize(("repeats", "moves"), [(False, [3]), (True, [3, 6])])
def test_a_move_comes(repeats, moves):
    table, found = Game("morval", Trigger(When("move", number=3), repeats=repeats)), []
    for _ in range(6):
        if table.edit(lambda play: play.advance(moves=1)):
            found.append(table.scene.move)
            table.fire()

    assert found == moves


@pytest.mark.parametrize(("hours", "comes"), [(13, False), (14, True), (24 * 9, True)])
def test_an_hour_comes_by_the_calendar_which_opens_at_eight(hours, comes):
    assert bool(Game("morval", Trigger(When("hour", number=22))).edit(lambda play: play.advance(hours=hours))) == comes


def test_opening_and_searching(game):
    table = Game(game, Trigger(When("opens", subject="door")), Trigger(When("searches", "strip")))
    table.go("hero", (4.5, 2))

    assert table.edit(lambda play: play.redraw(replace(play.scene.board.find("door"), open=True)), ["page"]) == [
        ("page",)
    ]
    assert table.edit(lambda play: play.events.append(Event("searches", "page"))) == []
    assert table.edit(lambda play: play.events.append(Event("searches", "hero"))) == [("hero",)]


def test_taking_is_not_handing_round(game):
    table = Game(game, Trigger(When("takes", subject="idol"), repeats=True))

    def hand_over(play):
        play.change_kit("hero", "Idol", -1)
        play.change_kit("page", "Idol", 1)

    assert table.edit(lambda play: play.change_kit("hero", "Rope", 1)) == []
    assert table.edit(lambda play: play.change_kit("hero", "Idol", 1)) == [("hero",)]
    assert table.edit(hand_over) == []


def test_a_side_breaks_when_its_last_figure_does(game):
    table = Game(game, Trigger(When("breaks", subject="foes")))
    dead = {"harm": "dead"} if game == "morval" else {"fate": "dead"}

    assert table.edit(lambda play: play.set_status("rat", **dead)) == []
    assert table.edit(lambda play: play.set_status("ghost", **dead)) == [("hero", "page")]


def test_the_start_is_the_first_move_and_an_entering(game):
    table = Game(
        game, Trigger(When("move", number=1)), Trigger(When("enters", "strip")), Trigger(When("stays", "strip"))
    )
    table.change(replace(table["hero"], at=(4.5, 2)))

    progress = set_off(table.script, None, Play(table.scene, TypedDice()))

    assert [each.trigger for each in progress.waiting] == ["0", "1"]


def test_triggers_that_set_one_another_off_name_the_loop(game):
    down = Trigger(When("enters", "strip"), (fx.MoveTo(place="idol"),), name="Chute", repeats=True)
    up = Trigger(When("enters", "idol"), (fx.MoveTo(place="strip"),), name="Spring", repeats=True)
    table = Game(game, down, up)
    table.go("hero", (6, 2))

    table.fire()
    table.fire()

    [due] = table.script.dues(table.scene, table.script.names(table.scene))
    assert due.text == "These triggers set one another off, and were stopped: Chute → Spring → Chute"
    assert not due.routine
