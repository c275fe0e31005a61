"""The sample adventure, played blind."""

from playwright.sync_api import expect

from tests.browser.bell import Bell
from tests.browser.browsers import PHONE
from tests.browser.pages import button


def test_the_sample_is_won_alone_on_a_phone_by_its_shortest_way(sample):
    page = sample.page(sample.player, PHONE)
    page.goto(sample.server.url)
    button(page, "Play it blind").click()
    bell = Bell(page)

    bell.talk_to_nan()
    said = page.locator("#latest .words")
    expect(said).to_contain_text("stuff that bell with wool")
    assert said.evaluate("words => words.scrollHeight <= words.clientHeight")
    button(page.locator(".roster"), "Nan Withy").click()
    expect(page.locator("#panel")).to_contain_text("This card is face down")
    button(page.locator(".roster"), "Sir Hardasbras").click()
    expect(page.locator("#table.open-act")).to_have_count(0)

    bell.get_into_the_undercroft()
    bell.get_into_the_vestry()
    bell.use(page.locator("#drawings .chest"), "open")
    bell.use(page.locator("#drawings .chest"), "ake all")
    expect(page.locator("#log")).to_contain_text("without a sound")
    assert "Corvin" not in page.content()
    bell.walk((35.5, 14.5))

    expect(page.locator("#finale")).to_contain_text("The adventure is won")
