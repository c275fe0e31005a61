"""Signing in, a throw, a move, a draft and printing, by real clicks and keys."""

import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher

from tests.browser.conftest import Sample, server  # noqa: F401 (a fixture)
from tests.browser.pages import PASSWORD
from tests.browser.test_printing import SPILLS, TEXT, long_card  # noqa: F401 (a fixture)
from tests.other_browsers.engines import firefox, webkit

TIME_TO_AIM = 0.7  # seconds: a page ignores a press on a button that has only just come under the pointer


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


def test_a_player_throws_moves_and_finds_a_draft_again(sample, browser):
    table = sample.url("table", sample.ford.pk)
    will, miste = (sample.character(name).pk for name in ("Wide Will", "Madame Miste"))
    browser.open(table)
    browser.wait_for("[data-connected]")
    assert not browser.value_of("Boolean(document.getElementById('old-browser'))")

    browser.click(f".roster [data-actor='{will}']")
    browser.wait_for("#act:not([aria-busy]) #panel-head h2", "Wide Will")
    bandit = browser.value_of("""document.querySelector('.token[aria-label^="Bandit 2,"]').dataset.id""")
    browser.click(f"#token-{bandit}")
    browser.wait_for("#board-proposal", "%")
    time.sleep(TIME_TO_AIM)
    browser.click("#deed-go")
    browser.wait_for("#log .entry:has(.die)", "Bandit 2")

    x, y = map(float, browser.value_of(f"document.getElementById('token-{miste}').dataset.at").split())
    browser.drag(pixel(browser, x, y), pixel(browser, x - 2, y))
    browser.wait_for("#log .entry", "Madame Miste moves")

    browser.type("#chat [name=text]", "Half a thought")
    browser.open(table)
    browser.wait_for("#chat .draft", "Your draft is restored")
    browser.click("#chat [type=submit]")
    browser.wait_for("#log .entry", "Half a thought")


def test_cards_are_dealt_at_their_true_size_with_every_word(sample, long_card, slow_styles, browser):  # noqa: F811
    cards = "[...document.querySelectorAll('.card')]"
    browser.open(sample.url("character", long_card.pk))
    whole = browser.value_of(f"({TEXT})({cards})")

    browser.open(sample.url("print-character", long_card.pk).replace(sample.server.url, slow_styles) + "?paper=a4")
    browser.wait_for(".papers:not([aria-busy])")

    assert browser.value_of(f"({TEXT})({cards})") == whole
    assert browser.value_of(f"({SPILLS})({cards})") == 0
    sizes = browser.value_of(f"{cards}.map(each => `${{each.offsetWidth}} × ${{each.offsetHeight}}`)")
    assert len(sizes) > 3
    assert set(sizes) == {"480 × 288"}
