"""What a machine can tell of whether a loaded page meets WCAG 2.2 AA, and of whether its text is finished."""

import re
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.browsers import LAPTOP, PHONE
from tests.browser.pages import scrolls_sideways

IN_SIGHT = Path(__file__).with_name("in_sight.js").read_text()
# Down the page and up again, since bars stick to both edges.
OUT_OF_SIGHT = f"""async () => {{
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    const [inSight, before] = [{IN_SIGHT}, document.activeElement];
    const stops = [...document.querySelectorAll("a[href], button, summary, input, select, textarea, [tabindex]")];
    const lost = [...stops, ...stops.toReversed()].filter((stop) => {{
        if (stop.tabIndex >= 0) stop.focus();
        return stop === document.activeElement && !inSight(stop);
    }});
    document.activeElement.blur();
    before.focus();
    return [...new Set(lost)].map((stop) => stop.outerHTML.slice(0, 200));
}}"""
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The other rules read the markup, which is the same in both themes and at any width. Names can be hidden by width.
BY_LOOKS = ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable", "button-name"]
VIOLATIONS = """async runOnly => {
    const { violations } = await axe.run({ runOnly, resultTypes: ["violations"], selectors: false, preload: false });
    return violations.flatMap(({ id, nodes }) => nodes.map((node) => [id, `${node.html} ${node.failureSummary}`]));
}"""
NARROWEST = {"width": 320, "height": 740}
RESIDUE = re.compile(r"\b[a-z]+(?:_[a-z0-9]+)+\b|\bNone\b(?! of\b)|\b(?:undefined|null|NaN)\b|\{[{%#\w]|&#?\w+;|\[['\"]")


def residue(text):
    """Keys, and what a template or a script leaves behind when it goes wrong."""
    return [("residue", text[max(found.start() - 30, 0) : found.end() + 30]) for found in RESIDUE.finditer(text)]


def problems(page):
    """As (kind, where): on a laptop in the light theme, on a phone in the dark one, and at the narrowest width."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found, size = residue(page.locator("body").inner_text()), page.viewport_size
    if (headings := page.locator("h1").count()) != 1:
        found.append(("not one h1", str(headings)))
    for device, theme, rules in ((LAPTOP, "light", [*WCAG, "best-practice"]), (PHONE, "dark", BY_LOOKS)):
        page.set_viewport_size(device["viewport"])
        page.emulate_media(color_scheme=theme)
        found += [(kind, f"{theme}: {where}") for kind, where in page.evaluate(VIOLATIONS, rules)]
    page.set_viewport_size(NARROWEST)
    found += [("scrolls sideways", "")] * scrolls_sideways(page)
    page.set_viewport_size(size)
    return found


def hidden_stops(page):
    """Whatever takes focus while it is invisible, off the screen or under something else. Open menus close."""
    found = []
    for viewport in (NARROWEST, LAPTOP["viewport"]):
        page.set_viewport_size(viewport)
        found += [("focus out of sight", f"{viewport['width']} px: {where}") for where in page.evaluate(OUT_OF_SIGHT)]
    return found


class Audit:
    """Gathers what is wrong with many pages, so that one run names it all."""

    def __init__(self):
        self.found = []

    def __call__(self, page, state=""):
        self.note(f"{page.title()} {state}", problems(page) + hidden_stops(page))

    def note(self, name, found):
        self.found += [f"{name}: {kind}: {where}" for kind, where in found]
