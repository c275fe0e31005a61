"""A move of the foes in three clicks, and orders picked on the board."""

from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.pages import button


def test_a_move_is_three_clicks_and_a_patrol_is_picked_on_the_board(sample):
    sample.lay_boards()
    page = sample.table(sample.referee).page
    board = Board(page)

    button(page, "Fit").click()
    button(page, "Orders").click()
    page.locator("#orders-who").select_option(label="Bandit chief")
    button(page, "Patrol a path…").click()
    expect(page.locator("#orders-give")).to_be_visible()
    board.pick((4, 4))
    board.pick((12, 4))
    button(page, "That is the path").click()
    expect(page.locator(".order-marks .patrol")).to_have_count(1)

    start = board.place_of("Old Reedstalker")  # which moves before any die is thrown
    button(page, "Play the foes").click()
    expect(page.locator("#plan-arrows .goes")).not_to_have_count(0)
    button(page, "Accept").click()
    expect(page.locator(".batch summary")).to_contain_text("The foes act")
    expect(page.locator("#plan")).to_have_count(0)
    button(page, "End move").click()
    expect(page.locator(".clock")).to_contain_text("Move 2")
    assert board.place_of("Old Reedstalker") != start
