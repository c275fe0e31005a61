"""Selecting several figures on a board, and by keyboard."""

from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.pages import button


def test_tokens_and_names_select_together_and_a_group_is_dragged_as_one(sample):
    sample.lay_boards()
    referee = sample.table(sample.referee)
    page, board = referee.page, Board(referee.page)
    pressed = page.locator(".roster li [aria-pressed=true]")

    referee.select("Bandit 1")
    board.token("Bandit 2").click(modifiers=["Shift"])
    board.token("Bandit 3").press("Shift+Enter")
    button(page.locator(".roster"), "Bandit 4").press("Shift+Enter")
    expect(referee.panel).to_contain_text("4 figures Bandit 1–4")
    page.keyboard.press("m")
    button(page.locator(".roster"), "Bandit 3").press("Enter")

    expect(referee.panel).to_contain_text("3 figures")
    expect(pressed).to_have_text(["Bandit 1", "Bandit 2", "Bandit 4"])
    expect(page.locator("#tokens .selected")).to_have_count(3)
    places = {name: board.place_of(name) for name in ("Bandit 1", "Bandit 2", "Bandit 3")}
    page.get_by_label("How a dragged figure moves").select_option("place")
    x, y = places["Bandit 1"]
    with referee.new_entry():
        board.drag((x, y), (x, y + 3))
    assert [round(board.place_of(name)[1] - place[1]) for name, place in places.items()] == [3, 3, 0]
    expect(pressed).to_have_count(3)
