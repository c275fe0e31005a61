"""What a machine can tell of whether a loaded page meets WCAG 2.2 AA, and of whether its text is finished."""

import re
from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.browsers import LAPTOP, PHONE
from tests.browser.pages import scrolls_sideways
from tests.driver import words

IN_PAGE = Path(__file__).with_name("in_page.js").read_text()
WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
EVERY_RULE = [*WCAG, "best-practice"]
# The other rules read the markup, which is the same in both themes and at any width. Names can be hidden by width.
BY_LOOKS = ["color-contrast", "link-in-text-block", "target-size", "scrollable-region-focusable", "button-name"]
READING = "[document.body.innerHTML, document.querySelectorAll('h1').length]"
NARROWEST = {"width": 320, "height": 740}
TAG = re.compile(r"<(\w+)([^>]*)>")
LOOKS = re.compile(r'\b(?:class|type|role)="[^"]*"')
RESIDUE = re.compile(
    r"\b[a-z]+(?:_[a-z0-9]+)+\b|\bNone\b(?! of\b)|\b(?:undefined|null|NaN)\b|\{[{%#\w]|&#?\w+;|\[['\"]"
)
NONE_AS_AN_ANSWER = re.compile(r'(<option value="(?!None)[^>]*>|<input [^>]*value=""[^>]*>\s*<span>)None<')
# By theme, the looks of text that have had contrast enough on any page so far, one to a line.
PASSED = {}


def in_page(page, function, argument=None):
    return page.evaluate(f"argument => {{ {IN_PAGE}; return {function}(argument); }}", argument)


def residue(html):
    """Keys, and what a template or a script leaves behind when it goes wrong. "None" is a fair answer in a list."""
    text = words(NONE_AS_AN_ANSWER.sub(r"\1<", html))
    return [("residue", text[max(found.start() - 30, 0) : found.end() + 30]) for found in RESIDUE.finditer(text)]


def violations(page, rules=EVERY_RULE, passed=PASSED):
    """What axe finds on a page, at the size and in the theme that it has."""
    has_axe, is_dark = page.evaluate("['axe' in window, matchMedia('(prefers-color-scheme: dark)').matches]")
    if not has_axe:  # Chromium compiles this once for all pages, which it would not with `page.evaluate`
        session = page.context.new_cdp_session(page)
        session.send("Runtime.evaluate", {"expression": AXE_SCRIPT})
        session.detach()
    theme = "dark" if is_dark else "light"
    faults, newly_passed = in_page(page, "violations", {"rules": rules, "passed": passed.setdefault(theme, "")})
    passed[theme] += newly_passed
    return [(kind, f"{theme}: {where}") for kind, where in faults]


def problems(page, *, stops=False, passed=PASSED):
    """As (kind, where): on a laptop in the light theme, on a phone in the dark one, and at the narrowest width.

    With `stops`, every control is focused in turn as well, which closes menus.
    """
    page.wait_for_load_state()
    html, headings = page.evaluate(READING)
    found, size = residue(html) + [("not one h1", str(headings))] * (headings != 1), page.viewport_size
    for device, theme, rules in ((LAPTOP, "light", EVERY_RULE), (PHONE, "dark", BY_LOOKS)):
        page.set_viewport_size(device["viewport"])
        page.emulate_media(color_scheme=theme)
        found += violations(page, rules, passed)
    for viewport in (NARROWEST, size):
        page.set_viewport_size(viewport)
        found += [("scrolls sideways", f"{viewport['width']} px")] * scrolls_sideways(page)
        hidden = in_page(page, "stopsOutOfSight") if stops else []
        found += [("focus out of sight", f"{viewport['width']} px: {where}") for where in hidden]
    return found


class Audit:
    """Gathers what is wrong with many pages, so that one run names it all."""

    def __init__(self):
        self.found, self._checked = [], set()

    def is_new(self, name, html, kind=""):
        """Whether a page is the first of its kind or has a new sort of element. If not, only its text is read."""
        shapes = {kind, *((tag, *LOOKS.findall(attributes)) for tag, attributes in TAG.findall(html))}
        if shapes <= self._checked:
            self.note(name, residue(html))
            return False
        self._checked |= shapes
        return True

    def __call__(self, page, state=""):
        self.note(f"{page.title()} {state}", problems(page, stops=True))

    def note(self, name, found):
        self.found += [f"{name}: {kind}: {where}" for kind, where in found]
