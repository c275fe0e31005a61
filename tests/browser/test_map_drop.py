"""Dropping a map file on an encounter."""

from playwright.sync_api import expect

from encounters.state.table import Table
from tests.browser.browsers import PATIENCE
from tests.browser.pages import button
from tests.encounters.boards import a_map
from tests.map_files import two_rooms
from tests.state import fresh


def drop(page, name, content):
    page.evaluate(
        """([name, bytes]) => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
          document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        [name, list(content)],
    )


def test_a_dropped_file_asks_once_and_becomes_the_board(sample):
    page = sample.page(sample.referee)
    page.goto(sample.url("prepare", sample.gaol.pk))

    drop(page, "keep.dd2vtt", two_rooms(a_map().read()))
    expect(page.locator("#map-file")).to_contain_text("Should keep.dd2vtt replace them?")
    with page.expect_response(lambda response: "&tile=" in response.url and response.ok, timeout=PATIENCE):
        button(page, "Replace them").click()

    expect(page.get_by_text("12″ × 8″, with 2 pieces of wall and 1 door")).to_be_visible()
    assert len(Table(fresh(sample.gaol)).board.features) == 3
