"""Cards on paper: the size of the pages, and that nothing is cut off or lost."""

import re
from collections import Counter

import pytest
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from tests.browser.browsers import PHONE
from tests.browser.pages import scrolls_sideways

POINTS = {"card": (360, 216), "a4": (842, 595), "letter": (792, 612)}
TABLE = "<table><thead><tr><th>Skill</th><th>Score</th></tr></thead><tbody>{}</tbody></table>".format(
    "".join(f"<tr><td>art{number}</td><td>{number}</td></tr>" for number in range(40))
)
TEXT = """cards => cards.map(card => {
    const copy = card.cloneNode(true);
    copy.querySelectorAll('.repeated').forEach(each => each.remove());
    return copy.textContent;
}).join('').replace(/\\s/g, '')"""
SPILLS = """cards => cards.filter(card => {
    const edge = card.getBoundingClientRect(), range = new Range(), margin = 12;
    range.selectNodeContents(card);
    const boxes = [...range.getClientRects()];
    return boxes.some(box => box.bottom > edge.bottom - margin || box.right > edge.right - margin);
}).length"""


@pytest.fixture
def long_card(sample):
    will = sample.character("Wide Will")
    will.card |= {
        "spells": list(sample.campaign.rules.spells),
        "skills": [f"Skill number {number} +1" for number in range(40)],
        "notes": " ".join(f"word{number}" for number in range(400)) + "\n" + "W" * 300,
    }
    will.save()
    return will


def laid_out(page, url):
    page.goto(url)
    expect(page.locator(".papers:not([aria-busy])")).to_be_attached()
    return page.locator(".card")


@pytest.mark.parametrize("paper", POINTS)
def test_a_party_prints_at_its_true_size_with_every_word(sample, long_card, paper):
    page, url = sample.page(sample.player, theme="dark"), sample.url("print-party", long_card.party_id)
    undivided = LexborHTMLParser(page.request.get(url).text()).css(".card")
    whole = re.sub(r"\s", "", "".join(card.text() for card in undivided))
    assert "Quarrel×" in whole

    cards = laid_out(page, f"{url}?paper={paper}")
    page.emulate_media(media="print")

    assert cards.evaluate_all(TEXT) == whole
    assert cards.evaluate_all(SPILLS) == 0
    assert page.locator(".card.continued").count() >= 3
    assert {(box["width"], box["height"]) for box in (each.bounding_box() for each in cards.all())} == {(480, 288)}
    expect(cards.first).to_have_css("color", "rgb(26, 21, 16)")
    sizes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", page.pdf(prefer_css_page_size=True))
    sheets = cards.count() if paper == "card" else -(-cards.count() // 4)
    assert Counter((round(float(width)), round(float(height))) for width, height in sizes) == {POINTS[paper]: sheets}
    assert page.locator(".cut-marks").count() == (0 if paper == "card" else sheets)


def test_a_table_runs_on_under_its_heading_even_from_a_phone(sample):
    page, url = sample.page(sample.player, PHONE), sample.url("print-character", sample.character("Wide Will").pk)
    html = page.request.get(url).text().replace("</article>", f"{TABLE}</article>")
    page.route(url, lambda route: route.fulfill(body=html, content_type="text/html"))

    cards = laid_out(page, url)

    assert cards.locator("td:first-child").all_inner_texts() == [f"art{number}" for number in range(40)]
    assert cards.locator("thead").count() == cards.locator("table").count() > 2
    assert cards.evaluate_all(SPILLS) == 0
    assert not scrolls_sideways(page)
