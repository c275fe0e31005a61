"""What a machine can tell of whether a loaded page meets WCAG 2.2 AA, and of whether its text is finished."""

import re
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.browsers import LAPTOP, PHONE
from tests.browser.pages import scrolls_sideways
from tests.driver import words

IN_PAGE = Path(__file__).with_name("in_page.js").read_text()
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# The other rules read the markup, which is the same in both themes and at any width. Names can be hidden by width.
BY_LOOKS = ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable", "button-name"]
READING = "[document.body.innerHTML, document.querySelectorAll('h1').length, 'axe' in window]"
NARROWEST = {"width": 320, "height": 740}
TAG = re.compile(r"<(\w+)([^>]*)>")
LOOKS = re.compile(r'\b(?:class|type|role)="[^"]*"')
RESIDUE = re.compile(
    r"\b[a-z]+(?:_[a-z0-9]+)+\b|\bNone\b(?! of\b)|\b(?:undefined|null|NaN)\b|\{[{%#\w]|&#?\w+;|\[['\"]"
)


def in_page(page, function, argument=None):
    return page.evaluate(f"argument => {{ {IN_PAGE}; return {function}(argument); }}", argument)


def residue(html):
    """Keys, and what a template or a script leaves behind when it goes wrong. "None" is a fair answer in a list."""
    text = words(re.sub(r'<option value="(?!None)[^>]*>None<', "<", html))
    return [("residue", text[max(found.start() - 30, 0) : found.end() + 30]) for found in RESIDUE.finditer(text)]


def problems(page, *, stops=False, passed=None):
    """As (kind, where): on a laptop in the light theme, on a phone in the dark one, and at the narrowest width.

    With `stops`, every control is focused in turn as well, which closes menus. `passed` is a dictionary in which
    to remember, from page to page, the looks of text that have contrast enough in each theme.
    """
    page.wait_for_load_state()
    passed = {} if passed is None else passed
    html, headings, has_axe = page.evaluate(READING)
    if not has_axe:
        page.evaluate(AXE_SCRIPT)
    found, size = residue(html) + [("not one h1", str(headings))] * (headings != 1), page.viewport_size
    for device, theme, rules in ((LAPTOP, "light", [*WCAG, "best-practice"]), (PHONE, "dark", BY_LOOKS)):
        page.set_viewport_size(device["viewport"])
        page.emulate_media(color_scheme=theme)
        faults, passed[theme] = in_page(page, "violations", {"rules": rules, "passed": passed.get(theme, "")})
        found += [(kind, f"{theme}: {where}") for kind, where in faults]
    for viewport in (NARROWEST, size):
        page.set_viewport_size(viewport)
        found += [("scrolls sideways", f"{viewport['width']} px")] * scrolls_sideways(page)
        hidden = in_page(page, "stopsOutOfSight") if stops else []
        found += [("focus out of sight", f"{viewport['width']} px: {where}") for where in hidden]
    return found


class Audit:
    """Gathers what is wrong with many pages, so that one run names it all."""

    def __init__(self):
        self.found, self._checked, self._passed = [], set(), {}

    def is_new(self, name, html, kind=""):
        """Whether a page is the first of its kind or has a new sort of element. If not, only its text is read."""
        shapes = {kind, *((tag, *LOOKS.findall(attributes)) for tag, attributes in TAG.findall(html))}
        if shapes <= self._checked:
            self.note(name, residue(html))
            return False
        self._checked |= shapes
        return True

    def __call__(self, page, state=""):
        self.note(f"{page.title()} {state}", problems(page, stops=True, passed=self._passed))

    def note(self, name, found):
        self.found += [f"{name}: {kind}: {where}" for kind, where in found]
