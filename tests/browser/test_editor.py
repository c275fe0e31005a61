"""Drawing a dungeon, and what is then painted for a player."""

from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.pages import button, wait_until_live
from tests.state import drawings_of


def test_a_room_with_a_door_and_a_light_is_drawn_undone_and_seen_from_within(sample):
    sample.lay_boards()
    page = sample.page(sample.referee)
    page.goto(sample.url("board", sample.gaol.pk))
    wait_until_live(page)
    board = Board(page)

    def newest(count=1):
        return [each["points"] for each in drawings_of(sample.gaol)[-count:]]

    board.draw("Room", (3.2, 2.9), (7.6, 10.8))
    assert newest(4) == [[[3, 3], [8, 3]], [[8, 3], [8, 11]], [[8, 11], [3, 11]], [[3, 11], [3, 3]]]
    board.draw("Door", (5.4, 3.1))
    assert newest() == [[[5, 3], [6, 3]]]
    with board.redrawn():
        page.keyboard.press("Control+z")
    assert newest() == [[[3, 11], [3, 3]]]

    board.choose("Inner wall")
    for point in ((8.1, 3.1), (12.1, 3.9), (14, 1)):
        board.pick(point)
    page.keyboard.press("Backspace")
    with board.redrawn():
        button(page, "Finish the drawing").click()
    assert newest() == [[[8, 3], [12, 4]]]
    board.choose("Rub out")
    with board.redrawn():
        board.pick((10, 3.5))

    page.get_by_label("Snap").uncheck()
    board.draw("Inner wall", (3.35, 5), (5, 5))
    with board.redrawn():
        board.pick((3.35, 5))
    expect(page.locator(".gap")).to_have_count(0)

    board.draw("Light", (4, 10))
    with board.redrawn():
        page.get_by_role("switch", name="Dark").click()
    # The side's view is painted without a worker, as in Safari 16.
    with page.context.add_init_script("delete window.OffscreenCanvas"):
        with page.expect_popup() as opened:
            page.locator(".see-as").get_by_role("link", name="The Company").click()
        expect(opened.value.locator("canvas.fog")).to_be_visible()
    theirs = Board(opened.value)
    (red, _, blue), unseen = theirs.colours_at((5.5, 10), (15, 9))
    assert red > 150
    assert red > blue + 40
    assert max(unseen) < 25
