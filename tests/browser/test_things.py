"""A trap and a chest in the browser: the referee sets them down, and a player on a phone meets them."""

from uuid import uuid4

from playwright.sync_api import expect

from encounters import services as encounters
from encounters.adventures import services
from encounters.board.setting_out import set_out
from tests.browser.board import Board
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, button
from tests.encounters.adventuring import build_mill


def test_a_trap_takes_four_clicks_and_a_chest_is_tapped_open_and_emptied(sample):
    rhea, will = sample.campaign.members.get(user=sample.referee), sample.character("Wide Will")
    encounters.finish(rhea, uuid4(), sample.ford.pk)
    mill = build_mill(rhea, will.party)
    set_out(rhea, uuid4(), mill.yard.pk, str(will.pk), (8, 2))
    referee = sample.page(sample.referee)
    referee.goto(sample.url("board", mill.yard.pk))
    board = Board(referee)
    board.draw("Trap", (9, 8))
    referee.get_by_role("link", name="Make it spring…").click()
    button(referee, "Save").click()
    board.draw("Chest", (10.5, 2))
    button(referee, "Fill it…").click()
    referee.get_by_label("Items").fill("2 Ruby")
    referee.locator("#dialog").get_by_role("button", name="Save").click()
    expect(referee.locator("#dialog")).to_be_hidden()
    services.start(rhea, uuid4(), mill.adventure.pk)

    player = Table.open(sample.page(sample.player, PHONE), sample.url("table", mill.yard.pk)).page
    for words, told in (("Go and open the chest", "opens the chest"), ("Take all that is there", "takes from")):
        player.locator("#drawings .chest").press("Enter")
        expect(player.locator("#deed-words")).to_have_text(words)
        player.locator("#deed-go").click()
        expect(player.locator(".entry", has_text=told).first).to_be_attached()
    expect(player.locator("#drawings .trap")).to_have_count(0)
