"""Whispers, the log's filters, the jump box and keyboard shortcuts."""

import re

from playwright.sync_api import expect

from campaigns.log.reading import PAGE
from tests.browser.access.audit import problems
from tests.browser.browsers import PHONE
from tests.browser.pages import arrive, button


def test_whispers_are_chosen_from_a_list_and_filtered_whether_old_or_new(sample):
    sample.say("/w pat The oldest")
    for number in range(PAGE + 5):
        sample.say(f"Chatter {number}")
    table = sample.table(sample.player, PHONE)
    page, visible = table.page, table.log.locator(".entry:visible .headline")
    table.show("Log")

    page.get_by_text("To everyone", exact=True).tap()
    page.get_by_label("Rhea referee").check()
    found = problems(page)
    table.say("I hide the key")
    expect(table.latest).to_contain_text("Whispered to Rhea")
    table.chat.fill("/w nemo hello")
    table.chat.press("Enter")
    expect(page.locator("#chat-error")).to_contain_text("Nobody here is called “nemo”")
    expect(table.chat).to_have_value("/w nemo hello")

    page.get_by_text("Filter", exact=True).tap()
    page.get_by_label("Whispers").check()
    sample.say("Aloud")
    sample.say("/w pat The newest")
    expect(visible).to_have_text(["Rhea The oldest", "Pat I hide the key", "Rhea The newest"])
    button(page, "Show all").tap()
    expect(visible).to_have_count(PAGE + 3)
    expect(button(page, "Earlier entries")).to_be_visible()
    assert found == []

    page.keyboard.press("?")
    expect(page.locator("#key-list")).to_contain_text("Next figure")
    expect(page.locator("#key-list")).not_to_contain_text(re.compile("End the move|Undo|Settings"))
    page.keyboard.press("Escape")
    page.keyboard.type("gl")
    arrive(page, "Log")
    page.keyboard.type("/morale")
    page.keyboard.press("Enter")  # before the list has caught up
    page.wait_for_url("**/rules/morale/")


def test_a_turn_is_played_with_shortcuts_which_can_be_turned_off(sample):
    table = sample.table(sample.referee)
    page, keys, roster = table.page, table.page.keyboard, table.page.locator(".roster li .name").all_inner_texts()
    actor, listed = table.panel.get_by_role("heading", level=2).first, page.locator("#key-list")

    keys.type("jjk")
    expect(page.locator("#act[aria-busy]")).to_have_count(0)  # the first of the three shows the same figure
    expect(actor).to_have_text(roster[0])
    expect(page.locator(".roster [aria-pressed=true]")).to_have_text(roster[0])
    keys.type("a ")
    with table.new_entry():
        keys.press("t")
    expect(table.latest).to_contain_text(roster[0])
    with table.new_entry():
        keys.type("cjust tests?")
        keys.press("Enter")
    expect(table.latest).to_contain_text("just tests?")
    keys.press("Escape")
    with table.new_entry():
        keys.press("Shift+E")
    expect(table.clock).to_contain_text("Move 2")
    keys.press("u")
    expect(table.clock).to_contain_text("Move 1")

    keys.press("?")
    expect(listed).to_contain_text("Redo")
    expect(listed).not_to_contain_text("Go to the board")
    page.get_by_label("Use single-key shortcuts").uncheck()
    expect(listed.locator("dd")).to_have_text(["Ctrl + K"])
    keys.press("Escape")
    keys.type("j?")
    keys.press("Control+k")
    keys.type("wide wi")
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_contain_text("Wide Will")
    expect(actor).to_have_text(roster[0])
    keys.press("Enter")
    arrive(page, "Wide Will")
