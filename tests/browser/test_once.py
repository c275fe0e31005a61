"""A retry, a second tab, a double tap and a redraw under the finger each give one result."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.browsers import NO_CONNECTION, PHONE
from tests.browser.pages import Table, arrive, button

LANDED = "did reach the server"


@pytest.fixture(autouse=True)
def connections_may_break(sample):
    sample.browsers.expect_errors(NO_CONNECTION)


def lose_next_answer(page, *, arrives=True):
    """Of a command, and not of the panel's looking ahead."""
    lost = []

    def lose(route):
        request = route.request
        is_quiet = "/panel/" in request.url and "do=" not in (request.post_data or "")
        if request.method != "POST" or is_quiet or lost:
            return route.fallback()
        lost.append(route.fetch() if arrives else None)
        return route.abort()

    page.route("**/c/**", lose)


def cannot_ask(page):
    page.route("**/landed/*", lambda route: route.abort())


def stop_time(page):
    """From now on every press follows at once on what went before, however slow the machine."""
    page.evaluate("() => { window.isHurried = true; window.now = performance.now(); performance.now = () => now; }")


def let_pass(page, milliseconds):
    page.evaluate("passed => { window.now += passed; }", milliseconds)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def count(sample, **having):
    return sample.campaign.entries.filter(**having).count()


@pytest.mark.parametrize("is_told", [True, False], ids=["told that it landed", "not yet told"])
def test_pressing_again_after_a_lost_answer_acts_once_whatever_was_redrawn(sample, is_told):
    referee = sample.table(sample.referee)
    referee.select("Wide Will", "Throw against a number")
    for number in referee.order.locator("#questions .number").all():
        number.fill("5")
    if not is_told:
        cannot_ask(referee.page)

    for name in ("Throw", "End move", "Undo"):
        lose_next_answer(referee.page)
        referee.press(name)
        expect(referee.notice).to_contain_text(f"“{name}” {LANDED}" if is_told else "The server did not answer")
        before = count(sample)
        button(referee.page, name).click()
        expect(referee.notice).to_contain_text("so this one did nothing")
        assert count(sample) == before

    referee.press("End move")  # and the next press is a new one
    expect(referee.clock).to_contain_text("Move 2")


def test_a_command_that_never_arrived_is_done_by_the_next_press(sample):
    referee = sample.table(sample.referee)
    lose_next_answer(referee.page, arrives=False)
    button(referee.page, "End move").click()
    expect(referee.notice).to_contain_text("The server did not answer")

    referee.press("End move")

    assert count(sample, kind="end_move") == 1


def test_a_line_of_chat_counts_once_through_a_reload_and_the_same_words_can_be_said_again(sample):
    player = sample.table(sample.player)
    rolls = player.entries.filter(has_text="Pat rolls")
    lose_next_answer(player.page)
    player.chat.fill("/roll 2d6")
    player.chat.press("Enter")
    expect(player.notice).to_contain_text(LANDED)
    expect(player.chat).to_have_value("")
    player.say("/roll 2d6")
    expect(rolls).to_have_count(2)

    cannot_ask(player.page)
    lose_next_answer(player.page)
    player.chat.fill("/roll 3d6")
    player.chat.press("Enter")
    expect(player.notice).to_contain_text("The server did not answer")
    player.page.reload()
    expect(player.chat).to_have_value("/roll 3d6")
    player.chat.press("Enter")

    expect(player.notice).to_contain_text("so this one did nothing")
    expect(rolls).to_have_count(3)


def test_a_form_that_is_changed_after_a_lost_answer_is_neither_done_twice_nor_lost(sample):
    page = sample.page(sample.referee)
    page.goto(sample.url("new-page"))
    cannot_ask(page)
    lose_next_answer(page)
    page.get_by_label("Title").fill("The heir")
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text("The server did not answer")

    page.get_by_label("Title").fill("The lost heir")
    button(page, "Save").click()

    expect(page.locator("#notice")).to_contain_text("so this one did nothing")
    expect(page.get_by_label("Title")).to_have_value("The lost heir")
    assert sample.campaign.pages.filter(title__endswith=" heir").count() == 1


def test_a_form_that_is_sent_again_unchanged_leads_on_to_what_it_made(sample):
    page = sample.page(sample.referee)
    page.goto(sample.url("new-page"))
    lose_next_answer(page)
    page.get_by_label("Title").fill("The heir")
    button(page, "Save").click()
    expect(page.locator("#notice")).to_contain_text(LANDED)

    button(page, "Save").click()

    arrive(page, "The heir")
    assert sample.campaign.pages.filter(title="The heir").count() == 1


def test_a_button_that_another_tab_has_just_changed_says_so_and_works_once_it_can_have_been_read(sample):
    first = sample.table(sample.referee)
    second = Table.open(first.page.context.new_page(), first.page.url)
    stop_time(second.page)
    first.press("End move")
    expect(second.clock).to_contain_text("Move 2")
    let_pass(second.page, 1000)

    button(second.page, "End move").click()
    expect(second.notice).to_contain_text("“End move” changed just as you pressed it")
    assert count(sample, kind="end_move") == 1

    let_pass(second.page, 600)
    second.press("End move")
    expect(first.clock).to_contain_text("Move 3")


def test_a_button_that_has_just_appeared_under_the_pointer_does_not_fire(sample):
    first = sample.table(sample.referee)
    second = Table.open(first.page.context.new_page(), first.page.url)
    first.press("End move")
    expect(second.clock).to_contain_text("Move 2")
    stop_time(second.page)
    first.press("Undo")

    button(second.page, "Redo").click()

    expect(second.notice).to_contain_text("so nothing was done")
    assert count(sample, kind="redo") == 0


def test_a_double_tap_ends_one_move_even_if_the_first_is_answered_between_the_taps(sample):
    referee = sample.table(sample.referee, PHONE)
    stop_time(referee.page)
    end_move = button(referee.page, "End move")

    end_move.tap()
    expect(referee.clock).to_contain_text("Move 2")
    referee.page.mouse.click(*middle(end_move))  # as on an iPhone, which does not count a double tap's clicks
    let_pass(referee.page, 1000)
    referee.say("Done")

    assert count(sample, kind="end_move") == 1


def test_tapping_a_token_does_not_press_what_the_tap_brings_up(sample):
    sample.lay_boards()
    referee = sample.table(sample.referee, PHONE)
    page, board = referee.page, Board(referee.page)
    referee.select("Wide Will")
    button(page, "Fit").tap()
    # Throw may be anywhere, so it is made to cover the board's place.
    page.evaluate("""() => {
        const sheet = new CSSStyleSheet();
        sheet.replaceSync('#deed-go { position: fixed; inset: 0; z-index: 20; }');
        document.adoptedStyleSheets = [sheet];
        window.clicked = [];
        addEventListener("click", ({ target, isTrusted }) => isTrusted && clicked.push(target.id), true);
    }""")

    page.touchscreen.tap(*board.pixel(board.place_of("Bandit 2")))

    expect(board.proposal).to_contain_text("Shoot Bandit 2")
    assert "deed-go" not in page.evaluate("clicked")


def test_an_answer_is_not_offered_by_a_form_that_is_about_to_go_and_a_tap_on_the_board_waits(sample):
    sample.lay_boards()
    referee, held = sample.table(sample.referee), []
    page, board = referee.page, Board(referee.page)
    referee.select("Wide Will", "Shoot")
    old = referee.order.get_by_label("Bandit 3")
    page.route(re.compile(r"/panel/\?actor="), lambda route: held.append(route), times=1)
    with page.expect_request(re.compile(r"/panel/\?actor=")):
        button(page.locator(".roster"), "Bandit archer").click()

    page.mouse.click(*middle(old))
    old.press("Space")
    assert not old.is_checked()
    board.pick(board.place_of("Madame Miste"))
    with referee.new_form():
        held[0].continue_()

    expect(referee.order.get_by_label("Madame Miste")).to_be_checked()
