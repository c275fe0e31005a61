"""Writing tables and triggers through their forms, and throwing on a table."""

import re

import pytest

from encounters.models import PreparedTable
from rules.adventure import effects as fx
from rules.adventure.checks import Check
from rules.adventure.tables import Band, Bonus, ThrowTable
from rules.adventure.triggers import Trigger, When
from tests.driver import Form, Page
from tests.encounters.boards import draw, lay_without_sight
from tests.encounters.effects.preparing import add_room, add_table, add_trigger
from tests.state import everything_stored, fresh


class Editor:
    """A form that is drawn again after each change, as the page's own requests do."""

    def __init__(self, page):
        self.page, self.form = page, page.form("version")
        self.fixed = {"version": self.form.fields["version"]}

    def change(self, button=None, **answers):
        answers = {name.replace("__", "-"): value for name, value in answers.items()}
        self.page = self.form.send(change=button, **answers)
        whole = Page(self.page.person, self.form.url, self.page.response)
        whole.html = f'<form><input name="redrawn">{self.page.html}</form>'
        self.form = Form(self.page.person, self.form.url, whole.form("redrawn").fields | self.fixed)
        return self

    def save(self):
        return self.form.send(save="yes")


def test_the_loft_is_written_by_form_and_read_back(referee, prepared):
    loft = add_room(prepared, 4, 9, "Loft")
    editor = Editor(referee.get("new-throw-table", prepared, place=loft))

    editor.change("add bonuses", table__name="Floor", table__secret=True, bands__0__totals="1-4", bands__1__totals="6+")
    editor.change("add bands-1-effects", bonuses__0__counts="if")
    editor.change(bonuses__0__about="trait:plate", bands__1__effects__0__kind="fall")
    editor.change(bands__1__effects__0__fall__inches='2"', bands__1__effects__0__fall__landing="soft")

    assert "A secret D6, +1 if anyone is in plate." in editor.page
    assert "Whoever set it off suffers a fall of 2″ on to soft ground." in editor.page
    assert "No band covers 5," in editor.page
    editor.change("add bands").change("raise bands-2", bands__2__totals="5", bands__2__text="it creaks")
    assert "No band" not in editor.page
    assert editor.save().status == 302
    row = PreparedTable.objects.get()
    fall = fx.Harm(hazard="fall", values={"inches": 2, "landing": "soft"})
    bands = Band(1, 4), Band(5, 5, "it creaks"), Band(6, None, "", (fall,))
    assert row.read() == ThrowTable("Floor", 1, 6, (Bonus("if", check=Check("trait", "plate")),), bands, secret=True)
    assert str(row.place_id) == loft


def test_every_effect_and_check_comes_back_from_its_form_as_it_went_in(referee, prepared, bandits):
    lay_without_sight(referee, prepared, 30, 18)
    room, door, foe = add_room(prepared, 4, 9), draw(referee, prepared, "door", "3 3,4 3"), str(bandits[0].pk)
    side = fx.Whom("side", str(prepared.sides.last().pk))
    effects = (
        fx.Show(text="One {two}", whom=fx.Whom("referee")),
        fx.Handout(source=room, whom=fx.ACTOR),
        fx.ThrowOn(table=str(add_table(prepared).pk), whom=fx.Whom("place", room)),
        fx.Harm(hazard="strike", values={"strike": -3, "parry": True}),
        fx.Harm(hazard="drug", values={"drug": "soporific", "strength": 4}),
        fx.Harm(hazard="terror", values={"infliction": 2, "magic": False}, whom=fx.PARTY),
        fx.GiveCondition(condition="dazed", clock="hours", time=3),
        fx.EndCondition(condition="dazed", whom=fx.Whom("figure", foe)),
        fx.BringIn(whom=side, place=room),
        fx.Alert(whom=fx.Whom("squad", "Disbanded")),
        fx.GiveOrder(whom=side, order="protect", figure=foe),
        fx.WorkDoor(door=door, state="locked"),
        fx.MoveTo(place=room),
        fx.Goods(item="Eel", count=-2, each=True),
        fx.Coins(amount=-1403),
        fx.SetFlag(flag="alarm", on=False),
        fx.GoToBoard(place="lost"),
        fx.EndAdventure(won=False, text="Drowned"),
    )
    checks = (
        Check("flag", "dusk", negated=True),
        Check("carries", "Eel", "everyone"),
        Check("condition", "wounded", "actor"),
    )
    row = add_trigger(
        prepared, When("opens", subject=door, by="anyone"), *effects, checks=checks, repeats=True, silent=True
    )

    assert Editor(referee.get("edit-trigger", prepared, row)).change().save().status == 302

    for saved, written in zip(fresh(row).read().effects, effects, strict=True):
        assert saved == written
    assert fresh(row).read() == row.read()


def test_a_trigger_is_written_by_form(referee, prepared):
    editor = Editor(referee.get("new-trigger", prepared))

    editor.change("add effects", when__move__number=3, effects__0__kind="show")
    editor.change("remove effects-0", effects__1__kind="flag").change(effects__1__flag__flag="tide")

    assert "Once, when move 3 begins: set the flag “tide”." in editor.page
    editor.save(), editor.save()
    assert prepared.triggers.get().read() == Trigger(When("move", number=3), (fx.SetFlag(flag="tide"),))


@pytest.mark.parametrize(
    ("answers", "error"),
    [
        ({"table__dice": "2d6+1"}, "Anything added to them is a modifier."),
        ({"bands__0__totals": "6-4"}, "Put the lower total first"),
        ({"bands__0__totals": ""}, "This field is required."),
        ({"bands": ""}, "A table needs at least one band."),
        ({"home__of": "elsewhere"}, "That choice is no longer possible."),
    ],
)
def test_a_bad_table_is_refused_and_what_was_typed_is_kept(referee, prepared, answers, error):
    row = add_table(prepared)
    form = referee.get("edit-throw-table", prepared, row).form("version")

    page = form.send(
        save="yes", **{name.replace("__", "-"): each for name, each in ({"table__name": "Skies"} | answers).items()}
    )

    assert (page.status, error in page, 'value="Skies"' in page.html) == (422, True, True)
    assert fresh(row).read() == row.read()


def test_a_form_that_is_out_of_date_is_refused_once(referee, prepared):
    row = add_table(prepared)
    first, second = (referee.get("edit-throw-table", prepared, row).form("version") for _ in range(2))
    first.send(save="yes", **{"table-name": "Skies"})

    page = second.send(save="yes", **{"table-name": "Winds"})

    assert "Someone else has just changed this." in page
    page.form("version").send(save="yes")
    assert str(fresh(row)) == "Winds"


def test_a_campaigns_table_is_thrown_on_between_fights_with_ticks_odds_and_real_dice(
    referee, player, between_fights, will, knight
):
    bands = Band(None, 5, "nothing"), Band(6, None, "a purse", (fx.Coins(amount=10, each=True, whom=fx.PARTY),))
    row = add_table(
        between_fights, ThrowTable("Ashes", 1, 10, (Bonus("ticked", 2, "a rake"),), bands), encounter_id=None
    )
    assert "Ashes" in referee.get("tables-at-hand", between_fights)
    form = referee.get("throw-on-table", between_fights, row).form("bonus")
    answers = {"there": [will], "ticked": f"{row.pk} 0"}

    assert re.search(r"60%[^%]*6\+: a purse", form.send(**answers).text)
    form.send(do="type", **answers)
    referee.get("table", between_fights).form("step").send(face=4)

    assert "Wide Will throws on Ashes: a purse" in player.get("table", between_fights)
    assert (fresh(will).coins - will.coins, fresh(knight).coins - knight.coins) == (10, 0)


def test_one_click_throws_for_the_party_and_a_bad_answer_throws_nothing(referee, player, fight, dice):
    row = add_table(fight)
    before = everything_stored()

    assert referee.post("throw-on-table", fight, row, do="throw", bonus=2).status == 422
    assert everything_stored() == before
    dice(4)
    referee.get("tables-at-hand", fight).button("/throw/").send()

    page = player.get("table", fight)
    assert "A throw on Weather: foul" in page
    assert "fair" not in page.everything
