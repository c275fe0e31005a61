"""The region's map in the browser: drawn by pointer and keyboard, and a destination chosen on a phone."""

from playwright.sync_api import expect

from tests.browser.browsers import PHONE
from tests.browser.pages import button, scrolls_sideways
from tests.processes import until


def test_the_referee_draws_and_a_player_proposes_from_the_map(sample):
    referee, places = sample.page(sample.referee), sample.campaign.locations
    referee.goto(sample.url("region") + "?draw")
    box, dialog = referee.locator("#map").bounding_box(), referee.locator("#dialog")

    def at(x, y):
        return box["x"] + box["width"] * x, box["y"] + box["height"] * y

    referee.mouse.click(*at(0.2, 0.85))
    dialog.get_by_label("Name").fill("Fen")
    dialog.get_by_label("The players know of it").check()
    button(dialog, "Save").click()
    fen = referee.locator("#map").get_by_role("link", name="Fen")
    fen.locator("circle").hover()
    referee.mouse.down()
    referee.mouse.move(*at(0.3, 0.8), steps=2)
    referee.mouse.up()
    until(lambda: abs(places.get(name="Fen").x - 300) < 5)
    expect(dialog).to_be_hidden()
    fen.press("Enter")
    referee.locator("#map").get_by_role("link", name="Willow Ford").press("Enter")
    dialog.get_by_label("Miles").fill("15")
    button(dialog, "Save").click()
    expect(referee.locator("#gazetteer")).to_contain_text("Road to Willow Ford, 15 miles")
    fen.press("ArrowRight")
    until(lambda: places.get(name="Fen").x > 305)

    player = sample.page(sample.player, PHONE)
    player.goto(sample.url("region"))
    player.locator("#map").get_by_role("link", name="Fen").locator("circle").tap()
    expect(player.locator("#quote")).to_contain_text("1 day, 6 pezzi")
    player.get_by_label("By land").select_option("rouncey")
    expect(player.locator("#quote")).to_contain_text("Half a day")
    assert not scrolls_sideways(player)
    button(player, "Propose it").click()
    expect(player.locator("#party")).to_contain_text("Pat proposes going to Fen")
