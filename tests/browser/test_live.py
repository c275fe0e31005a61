"""An open page keeps up with the game, whatever happens to its connection, and keeps what is being typed."""

import re
from contextlib import contextmanager

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.browsers import NO_CONNECTION
from tests.browser.pages import PASSWORD, Table, arrive, button, go_to, set_tab_hidden


def test_an_update_keeps_typing_focus_selection_open_panels_and_the_logs_place(sample):
    for number in range(20):
        sample.say(f"Line {number}")
    referee, player = sample.table(sample.referee), sample.table(sample.player)
    player.chat.fill("Half a thou")
    player.tick("At", "Bandit 2")
    player.fill("Range in inches", "12")
    player.order.get_by_text("Modifiers and options").click()
    player.fill("Reason for it", "behind a tree")
    reason = player.order.get_by_label("Reason for it")
    reason.evaluate("input => input.setSelectionRange(2, 6)")
    player.log.evaluate("log => log.scrollTo(0, 100)")

    referee.press("End move")

    expect(player.order.locator("[name=move]")).to_have_value("2")
    expect(player.latest).to_contain_text("Move 1 ends")
    expect(player.chat).to_have_value("Half a thou")
    expect(player.order.get_by_label("Bandit 2")).to_be_checked()
    expect(player.order.get_by_label("Range in inches")).to_have_value("12")
    expect(reason).to_be_visible()
    expect(reason).to_be_focused()
    assert reason.evaluate("input => input.value.slice(input.selectionStart, input.selectionEnd)") == "hind"
    assert player.log.evaluate("log => log.scrollTop") == 100
    expect(referee.latest).to_be_in_viewport()


def test_what_happens_before_the_stream_opens_arrives_once(sample):
    page = sample.page(sample.player)

    def act_first(route):
        sample.say("In the gap")
        route.continue_()

    page.route("**/stream/*", act_first, times=1)
    player = Table.open(page, sample.url("table", sample.ford.pk))
    sample.say("Afterwards")

    expect(player.latest).to_contain_text("Afterwards")
    expect(player.entries.filter(has_text="In the gap")).to_have_count(1)


@contextmanager
def lost_network(table, server):
    table.page.context.set_offline(True)
    expect(table.connection).to_contain_text("The connection is lost")
    yield
    table.page.context.set_offline(False)


@contextmanager
def hidden_tab(table, server):
    """Only the tab that was left last goes on listening."""
    other = Table.open(table.page.context.new_page(), table.page.url)
    set_tab_hidden(table.page, True)
    set_tab_hidden(other.page, True)
    expect(table.page.locator("[data-connected]")).to_have_count(0)
    yield
    set_tab_hidden(table.page, False)


@contextmanager
def restart(table, server):
    server.stop()
    expect(table.connection).to_contain_text("The connection is lost")
    # Held back, so that the page misses something and finds its own way in again afterwards.
    table.page.route("**/stream/*", lambda route: route.abort())
    server.start()
    yield
    table.page.unroute("**/stream/*")


@pytest.mark.parametrize("absence", [lost_network, hidden_tab, restart])
def test_a_page_that_was_away_equals_a_fresh_load(sample, browsers, absence):
    browsers.expect_errors(NO_CONNECTION)
    referee, player = sample.table(sample.referee), sample.table(sample.player)
    referee.press("End move")
    expect(player.clock).to_contain_text("Move 2")

    with absence(player, sample.server):
        referee.press("Undo")
        referee.select("Old Reedstalker")
        with referee.new_entry():
            button(referee.panel, "Bring into view").click()
        expect(player.clock).to_contain_text("Move 2")

    expect(player.figure("Old Reedstalker")).to_be_visible()
    expect(player.connection).to_be_hidden()
    expect(player.log.locator(".undone")).to_have_count(1)
    assert player.shown() == Table.open(player.page.context.new_page(), player.page.url).shown()


def test_a_hidden_tabs_title_says_when_it_is_your_turn(sample):
    referee, player = sample.table(sample.referee), sample.table(sample.player)
    expect(player.page).to_have_title(re.compile("^▶ Your turn · Ambush"))
    set_tab_hidden(player.page, True)

    button(referee.menu(), "Pause").click()
    expect(player.page).to_have_title(re.compile("^Ambush"))
    button(referee.page, "Resume").click()
    expect(player.page).to_have_title(re.compile("^▶ Your turn · Ambush"))


def test_the_table_sees_people_come_and_go(sample):
    referee = sample.table(sample.referee)
    referee.page.get_by_text("1 online").click()
    pat = referee.page.locator("#online li", has_text="Pat")
    expect(pat).to_have_text("Pat away")

    player = sample.table(sample.player)
    expect(pat).to_have_text("Pat")
    player.page.close()
    expect(pat).to_have_text("Pat away")


def test_the_stream_keeps_the_panel_fresh_without_being_asked(sample):
    referee, player = sample.table(sample.referee), sample.table(sample.player)
    player.tick("At", "Bandit 2")
    player.fill("Range in inches", "12")
    expect(player.page.locator("#outlook")).to_contain_text('12"')
    asked = []
    player.page.on("request", lambda request: asked.append(request.post_data or ""))

    referee.press("End move")
    expect(player.order.locator("[name=move]")).to_have_value("2")
    player.throw()

    assert ["do=throw" in each for each in asked] == [True]


def test_a_double_click_ends_one_move(sample):
    referee = sample.table(sample.referee)

    button(referee.page, "End move").click()
    expect(referee.clock).to_contain_text("Move 2")
    referee.page.mouse.down(click_count=2)  # the slowest double click: its second half lands on the next move's button
    referee.page.mouse.up(click_count=2)
    referee.say("Done")

    expect(referee.clock).to_contain_text("Move 2")
    assert sample.campaign.entries.filter(kind="end_move").count() == 1


def test_two_tabs_pressing_end_move_end_one_move(sample):
    first = sample.table(sample.referee)
    second = Table.open(first.page.context.new_page(), first.page.url)
    held = []
    second.page.route("**/end-move/", lambda route: held.append(route))

    with second.page.expect_request("**/end-move/"):
        button(second.page, "End move").click()
    first.press("End move")
    held[0].continue_()

    expect(second.notice).to_contain_text("That was meant for another move")
    expect(second.clock).to_contain_text("Move 2")
    assert sample.campaign.entries.filter(kind="end_move").count() == 1


def test_an_action_without_a_connection_says_so_and_keeps_what_was_typed(sample, browsers):
    browsers.expect_errors(NO_CONNECTION)
    player = sample.table(sample.player)
    player.tick("At", "Bandit 2")
    player.fill("Range in inches", "12")
    player.page.context.set_offline(True)

    button(player.order, "Throw").click()

    expect(player.notice).to_contain_text("The server did not answer")
    player.page.context.set_offline(False)
    player.throw()
    expect(player.latest).to_contain_text("Bandit 2")
    expect(player.latest).to_contain_text('at 12"')


def test_an_expired_sign_in_says_so_and_keeps_what_was_typed(sample, browsers):
    browsers.expect_errors("status of 401")
    sample.referee.password = PBKDF2PasswordHasher().encode(PASSWORD, "a salt", iterations=1)
    sample.referee.save()
    page = sample.page(sample.referee)
    page.goto(sample.url("edit-card", sample.character("Wide Will").pk))
    page.get_by_label("Description").fill("Retired arbalister")
    Session.objects.all().delete()

    button(page, "Save card").click()

    expect(page.locator("#notice")).to_contain_text("You are signed out, so nothing was done")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Name").fill("Rhea")
    opened.value.get_by_label("Password").fill(PASSWORD)
    button(opened.value, "Sign in").click()
    arrive(opened.value, "Your campaigns")
    button(page, "Save card").click()
    expect(page.get_by_role("link", name="Edit card")).to_be_visible()
    expect(page.locator(".card")).to_contain_text("Retired arbalister")


def test_a_removed_members_open_page_stops(sample, browsers):
    browsers.expect_errors("status of 404")
    referee, player = sample.table(sample.referee), sample.table(sample.player)

    go_to(referee.page, "Members")
    button(referee.page, "Remove Pat").click()
    expect(button(referee.page, "Remove Pat")).to_have_count(0)
    sample.say("Now that Pat has gone")

    expect(player.connection).to_have_text("This page is no longer open to you.")
    assert "Pat has gone" not in player.page.content()


def test_a_click_made_while_the_panel_is_loading_is_not_lost(sample):
    referee, held = sample.table(sample.referee), []
    referee.select("Sir Hardasbras")
    referee.page.route(re.compile(r"/panel/\?actor="), lambda route: held.append(route), times=1)

    for name in ("Wide Will", "Madame Miste"):
        button(referee.figure(name), name).click()
    held[0].continue_()

    expect(referee.panel.get_by_role("heading", level=2)).to_have_text("Madame Miste")
