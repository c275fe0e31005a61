"""Signing in, a throw, a move, a draft, the painted board and printing, by real clicks and keys."""

import re
import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from uuid import uuid4

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from campaigns.pictures.cutting import cut_map
from campaigns.pictures.services import store_picture
from encounters.board.laying import lay
from tests.browser.conftest import Sample, server  # noqa: F401 (a fixture)
from tests.browser.pages import PASSWORD
from tests.browser.test_playing_on_a_board import dark_corridor
from tests.browser.test_printing import SPILLS, TEXT, long_card  # noqa: F401 (a fixture)
from tests.driver import Person
from tests.encounters.boards import GREEN, RED, a_map
from tests.other_browsers.engines import eventually, firefox, webkit

TIME_TO_AIM = 0.7  # seconds: a page ignores a press on a button that has only just come under the pointer

PAINTED = """(canvas, [x, y]) => {
    if (canvas.hidden) return [0, 0, 0, 0];
    const [box, pen] = [canvas.getBoundingClientRect(), document.createElement("canvas").getContext("2d")];
    pen.drawImage(canvas, box.x - x, box.y - y, box.width, box.height);
    return [...pen.getImageData(0, 0, 1, 1).data];
}"""


@pytest.fixture
def sample(transactional_db, server, monkeypatch):  # noqa: F811
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")  # Django takes Playwright's event loop for async code
    logged, sample = len(server.log), Sample(server, None)
    sample.lay_boards()
    sample.player.password = PBKDF2PasswordHasher().encode(PASSWORD, "a salt", iterations=1)
    sample.player.save()
    yield sample
    assert server.log[logged:] == []


@pytest.fixture(params=[firefox, webkit])
def browser(request, sample):
    """Signed in as the player."""
    with request.param() as browser:
        browser.open(sample.server.url)
        browser.type("[name=username]", "Pat")
        browser.type("[name=password]", PASSWORD)
        browser.click("main [type=submit]")
        browser.wait_for("h1", "Your campaigns")
        yield browser


@pytest.fixture
def slow_styles(sample):
    """The site's address by way of a line on which the stylesheet for printing comes last."""

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path.endswith("/print.css"):
                time.sleep(2)
            with closing(HTTPConnection("127.0.0.1", sample.server.port)) as site:
                site.request("GET", self.path, headers={"Cookie": self.headers.get("Cookie", "")})
                answer = site.getresponse()
                self.send_response_only(answer.status)
                self.send_header("Content-Type", answer.headers["Content-Type"])
                self.end_headers()
                self.wfile.write(answer.read())

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{relay.server_port}"
        relay.shutdown()


def pixel(browser, x, y):
    point = f"new DOMPoint({x}, {y}).matrixTransform(document.getElementById('cloth').getScreenCTM())"
    return [round(each) for each in browser.value_of(f"[{point}.x, {point}.y]")]


def place_of(browser, figure_id):
    return map(float, browser.value_of(f"document.getElementById('token-{figure_id}').dataset.at").split())


def painted(browser, layer, x, y):
    """The red, green, blue and opacity of one of the board's canvases, at a place in inches."""
    return browser.value_of(f"({PAINTED})(document.querySelector('canvas.{layer}'), {pixel(browser, x, y)})")


def test_a_player_throws_moves_and_finds_a_draft_again(sample, browser):
    table = sample.url("table", sample.ford.pk)
    will, miste = (sample.character(name).pk for name in ("Wide Will", "Madame Miste"))
    browser.open(table)
    browser.wait_for("[data-connected]")
    assert not browser.value_of("Boolean(document.getElementById('old-browser'))")
    eventually(lambda: painted(browser, "ground", *place_of(browser, will))[3] == 255, "the ground")

    browser.wait_for("#act:not([aria-busy]) #panel-head h2", "Wide Will")
    bandit = browser.value_of("""document.querySelector('.token[aria-label^="Bandit 2,"]').dataset.id""")
    browser.click(f"#token-{bandit}")
    browser.wait_for("#board-proposal", "%")
    time.sleep(TIME_TO_AIM)
    browser.click("#deed-go")
    browser.wait_for("#log .entry:has(.die)", "Bandit 2")

    x, y = place_of(browser, miste)
    browser.drag(pixel(browser, x, y), pixel(browser, x - 2, y))
    browser.wait_for("#log .entry", "Madame Miste moves")

    browser.type("#chat [name=text]", "Half a thought")
    browser.open(table)
    browser.wait_for("#chat .draft", "Your draft is restored")
    browser.click("#chat [type=submit]")
    browser.wait_for("#log .entry", "Half a thought")


def test_a_map_is_painted_by_torchlight_and_its_fog_lifts_as_a_door_opens(sample, browser):
    def shows_the_map(x, y, colour):
        is_mapped = painted(browser, "ground", x, y) == pytest.approx([*colour, 255], abs=12)
        return is_mapped and painted(browser, "fog", x, y)[3] < 128  # a light's glow is on it too

    cellar, referee = dark_corridor(sample), Person(sample.campaign, sample.referee)
    rhea = sample.campaign.members.get(user=sample.referee)
    lay(rhea, uuid4(), cellar.pk, 23, None, store_picture(sample.campaign, cut_map(a_map()), uuid4()).pk)
    referee.post("board", cellar, show_map="yes")
    browser.open(sample.url("table", cellar.pk))
    browser.wait_for("[data-connected] .token.selected")
    browser.click("[data-zoom=fit]")

    eventually(lambda: shows_the_map(7, 5.5, GREEN), "the map in the corridor")
    assert painted(browser, "fog", 18, 5)[3] == 255
    assert painted(browser, "light", 6, 5) != painted(browser, "light", 13.5, 5)

    for start, end in ((6, 9.5), (9.5, 13.2)):
        browser.drag(pixel(browser, start, 5), pixel(browser, end, 5))
        browser.wait_for(f".token.selected[data-at^='{int(end)}.']")
        referee.end_move(cellar)
        time.sleep(TIME_TO_AIM)
    browser.drag(pixel(browser, 14, 5.6))
    browser.wait_for("#board-proposal", "Open")
    time.sleep(TIME_TO_AIM)
    browser.click("#deed-go")

    eventually(lambda: shows_the_map(18, 5, RED), "the map in the room")
    browser.wait_for("#board-labels .odds-pill", "%")


def test_cards_are_dealt_at_their_true_size_with_every_word(sample, long_card, slow_styles, browser):  # noqa: F811
    cards = "[...document.querySelectorAll('.card')]"
    sample.player.refresh_from_db()  # signing in has hashed the password anew
    undivided = Person(sample.campaign, sample.player).get("print-character", long_card).tree.css(".card")
    whole = re.sub(r"\s", "", "".join(card.text() for card in undivided))

    browser.open(sample.url("print-character", long_card.pk).replace(sample.server.url, slow_styles) + "?paper=a4")
    browser.wait_for(".papers:not([aria-busy])")

    assert browser.value_of(f"({TEXT})({cards})") == whole
    assert browser.value_of(f"({SPILLS})({cards})") == 0
    sizes = browser.value_of(f"{cards}.map(each => `${{each.offsetWidth}} × ${{each.offsetHeight}}`)")
    assert len(sizes) > 3
    assert set(sizes) == {"480 × 288"}
