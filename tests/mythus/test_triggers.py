"""Tables and triggers in a campaign that plays Mythus."""

from rules.adventure import effects as fx
from rules.adventure.tables import Band, Bonus, ThrowTable
from rules.adventure.triggers import When
from tests.encounters.effects.preparing import add_table, add_trigger
from tests.state import fresh


def test_a_trigger_throws_by_the_card_and_the_player_rolls_the_damage(referee, player, fight, ilse):
    darts = fx.Harm(hazard="strike", values={"dice": "1D6", "harm": "", "location": "non"})
    bands = Band(None, 60, "darts fly", (darts,)), Band(61, None, "nothing stirs")
    row = add_table(fight, ThrowTable("Corridor", 1, 100, (Bonus("card", number="PNSpd"),), bands, for_each=True))
    add_trigger(fight, When("move", number=2), fx.ThrowOn(table=str(row.pk)))
    referee.end_move(fight)
    due = referee.get("table", fight).html.partition('name="due" value="trigger:')[2].partition('"')[0]

    referee.post("settle", fight, due=f"trigger:{due}", move=2, choice=0, real_dice=True)
    for face in (5, 4):
        player.get("table", fight).form("step").send(face=face)

    assert "Ilse throws on Corridor: darts fly" in player.get("table", fight)
    assert fresh(ilse).status["damage"] == 4


def test_its_form_offers_only_the_games_own_harm_and_refuses_bad_dice(referee, prepared):
    row = add_trigger(prepared, When("move", number=1), fx.Harm(hazard="strike"))
    page = referee.get("edit-trigger", prepared, row)

    assert ("Deal damage" in page, "Test terror" in page, "Once, when CT 1 begins" in page) == (True, False, True)
    assert "is not an amount of dice" in page.form("version").send(save="yes", **{"effects-0-strike-dice": "lots"})
