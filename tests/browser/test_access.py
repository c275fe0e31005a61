"""Every kind of page suits a screen reader, a keyboard, both themes and a phone."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from tests.browser.browsers import LAPTOP, PHONE
from tests.browser.pages import button, scrolls_sideways

CONTROLS = "a[href], button:enabled, summary, select, textarea, input:enabled:not([type=hidden], [type=radio])"
VIOLATIONS = "async options => (await axe.run(options)).violations"


def problems(page):
    """Whatever axe finds in the light theme, its colours in the dark one, and anything wider than a phone."""
    found = []
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    for device, theme, options in ((LAPTOP, "light", {}), (PHONE, "dark", {"runOnly": ["color-contrast"]})):
        page.set_viewport_size(device["viewport"])
        page.emulate_media(color_scheme=theme)
        violations = page.evaluate(VIOLATIONS, options | {"resultTypes": ["violations"]})
        found += [(theme, each["id"], node["html"]) for each in violations for node in each["nodes"]]
        found += [(theme, "scrolls sideways")] * scrolls_sideways(page)
    page.set_viewport_size(LAPTOP["viewport"])
    return [(page.title(), *each) for each in found]


def campaign_pages(sample):
    routes = ("home", "encounters", "people", "settings", "reference", "house-rules", "log")
    return [
        *map(sample.url, routes),
        sample.url("prepare", sample.gaol.pk),
        sample.url("new-side", sample.gaol.pk),
        sample.url("topic", "missiles"),
        sample.url("amend", "spells"),
    ]


def card_pages(sample):
    miste = sample.character("Madame Miste").pk
    routes = ("characters", "types", "new-party", "paste", "ready-made")
    return [*map(sample.url, routes), sample.url("character", miste), sample.url("edit-card", miste)]


def site_pages(sample):
    return [sample.server.url + path for path in ("/", "/password/", "/join/expired/", "/nowhere/")]


@pytest.mark.parametrize("pages", [campaign_pages, card_pages, site_pages])
def test_pages(sample, browsers, pages):
    browsers.expect_errors("status of 4(04|10)")
    page, found = sample.page(sample.referee), []
    for url in pages(sample):
        page.goto(url)
        found += problems(page)

    assert found == []


def test_pages_that_answer_a_form(sample, browsers):
    page, stranger = sample.page(sample.referee), browsers.new()
    page.goto(sample.url("paste"))
    page.get_by_label("Cards, as the rulebook prints them").fill(page.locator("pre").inner_text() + "\nLikes cheese")
    button(page, "Preview").click()
    expect(page.locator(".remark")).to_contain_text("cheese")
    found = problems(page)
    page.goto(sample.url("people"))
    button(page, "Make a link").click()
    stranger.goto(page.get_by_label("For a player").input_value())
    found += problems(page) + problems(stranger)
    stranger.goto(sample.server.url)
    stranger.get_by_label("Name").fill("Nobody")
    stranger.get_by_label("Password").fill("wrong")
    button(stranger, "Sign in").click()
    expect(stranger.locator(".error")).to_be_visible()
    stranger.wait_for_load_state()

    assert found + problems(stranger) == []


def test_the_table_in_the_thick_of_a_fight(sample):
    referee = sample.table(sample.referee)
    referee.select("Sir Hardasbras")
    referee.tick("Against", "Bandit 1", "Bandit 2")
    referee.throw()
    referee.select("Madame Miste", "Cast")
    referee.use_my_dice()
    expect(referee.throw_in_hand).to_be_visible()
    referee.panel.get_by_text("More", exact=True).click()
    found = problems(referee.page)
    button(referee.latest, "Overrule…").click()
    expect(referee.dialog).to_be_visible()

    assert found + problems(referee.page) == []


def test_tab_reaches_every_control_at_the_table(sample):
    referee = sample.table(sample.referee)
    referee.select("Sir Hardasbras")
    page = referee.page
    unreached = page.evaluate_handle(
        """controls => {
            const left = new Set([...document.querySelectorAll(controls)].filter((each) => each.checkVisibility()));
            document.addEventListener("focusin", ({ target }) => left.delete(target));
            return left;
        }""",
        CONTROLS,
    )
    assert unreached.evaluate("left => left.size") > 20

    for _ in range(page.locator(f"{CONTROLS}, [tabindex], [type=radio]").filter(visible=True).count() + 5):
        page.keyboard.press("Tab")

    assert unreached.evaluate("left => [...left].map((each) => each.outerHTML)") == []


def test_a_shot_is_taken_by_keyboard_alone(sample):
    player = sample.table(sample.player)
    keyboard = player.page.keyboard
    button(player.panel, "Shoot").focus()

    for key in ("Tab", "Tab", "ArrowRight", "Tab", "9", "Enter"):
        keyboard.press(key)

    expect(player.latest).to_contain_text("Bandit 1")
    expect(player.latest).to_contain_text('at 9"')


def test_an_abbreviation_explains_itself_on_hover_focus_and_tap(sample):
    page = sample.page(sample.player, LAPTOP | {"has_touch": True})
    page.goto(sample.url("character", sample.character("Wide Will").pk))
    page.mouse.move(-1, -1)  # it starts in the corner, where it would point at something else after a tap

    for word, show in (("TR", "tap"), ("Fa", "focus"), ("Mo", "hover")):
        term = page.locator(".card abbr").get_by_text(word, exact=True)
        meaning = term.get_attribute("title")
        getattr(term, show)()
        expect(page.get_by_role("tooltip")).to_have_text(meaning)
