"""The journal, the calendar and search, on a phone."""

from playwright.sync_api import expect

from tests.browser.access.audit import problems
from tests.browser.browsers import PHONE
from tests.browser.pages import button, wait_until_live
from tests.campaigns.journal.writing import png


def test_a_player_writes_a_missing_page_with_a_picture_and_finds_it(sample):
    page = sample.page(sample.player, PHONE)
    page.goto(sample.url("page", sample.campaign.pages.get(title="Marlwick").pk))
    page.get_by_role("link", name="The Drowned Bell").click()
    page.get_by_label("Text").fill("A **café** in [[Marlwick]].")
    file = {"name": "map.png", "mimeType": "image/png", "buffer": png().read()}
    page.get_by_label("Add a picture").set_input_files(file)
    expect(page.locator("#page-preview img")).to_have_js_property("naturalWidth", 60)

    button(page, "Save").click()
    expect(page.locator("article strong")).to_have_text("café")
    button(page, "Find").tap()
    page.get_by_label("Jump to anything, or search").fill("CAFE")
    page.keyboard.press("Enter")

    expect(page.locator(".hit a")).to_have_text(["The Drowned Bell"])


def test_the_referee_sets_the_next_session_and_passes_days(sample):
    referee = sample.page(sample.referee, PHONE | {"timezone_id": "America/New_York"})
    player = sample.page(sample.player, PHONE | {"timezone_id": "Asia/Tokyo"})
    player.goto(sample.url("home"))
    referee.goto(sample.url("next-session"))
    referee.get_by_label("Date and time").fill("2099-07-01T19:30")
    button(referee, "Save").click()
    wait_until_live(referee)
    button(referee, "+1 day").click()
    button(referee, "Pass the time anyway").click()  # the sample's fight is under way

    expect(player.locator(".next-session")).to_contain_text("Thursday 2 July at 08:30")
    expect(player.locator(".today")).to_contain_text("Day 2 of moon 1")
    referee.goto(sample.url("calendar"))
    button(referee, "Pass time…").click()
    dialog = referee.get_by_role("dialog")
    dialog.get_by_label("Days").fill("365")
    expect(dialog).to_contain_text("Pass up to 364 days")
    dialog.get_by_label("Days").fill("3")
    expect(dialog).to_contain_text("If 3 days pass")
    button(dialog, "Pass the time").click()
    button(dialog, "Pass the time anyway").click()
    expect(referee.locator("[aria-current=date]")).to_have_text("5")
    assert problems(referee) == []
    referee.goto(sample.url("next-session"))
    expect(referee.get_by_label("Date and time")).to_have_value("2099-07-01T19:30")
