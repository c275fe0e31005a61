"""A table written in its form, which redraws itself, and thrown on from the table."""

from playwright.sync_api import expect

from tests.browser.pages import arrive, button, wait_until_live


def test_a_table_is_written_and_thrown_on(sample):
    page = sample.page(sample.referee)
    page.goto(sample.url("new-throw-table", sample.ford.pk))
    first, second = (page.get_by_role("group", name=f"Band {number}") for number in (1, 2))

    page.get_by_label("Name").fill("Reeds")
    first.get_by_label("Totals").fill("1-2")
    second.get_by_label("Totals").fill("4+")
    button(second, "Add effect").click()
    expect(page.locator("#reads-back")).to_contain_text("No band covers 3")
    second.get_by_label("Effect", exact=True).select_option(label="Give or take goods")
    second.get_by_label("Item").fill("Eel")
    second.get_by_label("Totals").fill("3+")
    expect(second).to_contain_text("Give whoever set it off Eel.")
    button(page, "Save").click()
    arrive(page, "Tables and triggers")

    page.goto(sample.url("table", sample.ford.pk))
    wait_until_live(page)
    button(page, "Tables").click()
    button(page.get_by_role("group", name="Reeds"), "Odds…").click()
    expect(page.locator("#dialog .odds")).to_contain_text("67%")
    page.locator("#dialog").get_by_label("For whom").select_option(label="Wide Will")
    button(page.locator("#dialog"), "Throw").click()
    expect(page.locator("#log")).to_contain_text("Wide Will throws on Reeds")
