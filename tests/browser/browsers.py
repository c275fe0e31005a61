"""Chromium, with a separate set of cookies for each person, watched for anything that should never happen."""

import re
from contextlib import ExitStack, contextmanager

from playwright.sync_api import expect, sync_playwright

from morval_site.hosting.checkout.packages import find_chromium

PATIENCE = 30_000  # milliseconds; only a failure should reach it
LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

# Chromium reports every answer that is not a success as an error, and these two are how Morval refuses a thing.
REFUSALS = r"status of (409|422)"
NO_CONNECTION = r"net::ERR_|^htmx:(afterRequest|sendError)"

# A page stops a press that comes sooner than a person could have meant it. Tests are that quick, so date theirs later.
UNHURRIED = """Object.defineProperty(Event.prototype, "timeStamp", {
    configurable: true,
    get: () => performance.now() + (window.isHurried ? 0 : 10_000),
})"""


@contextmanager
def chromium():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        # An imitation of a graphics card, which is all that a server has, is slower than none.
        args = ["--disable-background-networking", "--disable-gpu"]
        args += ["--process-per-site"]  # so that a profile's tabs share what has been compiled
        yield playwright.chromium.launch(executable_path=find_chromium(), args=args)  # None is Playwright's own


def new_context(browser, device, theme):
    """With no animation, since each frame is drawn by the processor."""
    context = browser.new_context(**device, color_scheme=theme, locale="en-GB", reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    context.add_init_script(UNHURRIED)
    context.on("dialog", lambda dialog: dialog.accept())
    return context


class Browsers:
    """`faults` collects uncaught exceptions and console errors, which include breaches of the CSP and 5xx answers."""

    def __init__(self, browser):
        self._browser = browser
        self._cleanup = ExitStack()
        self._expected = [REFUSALS]
        self.faults = []
        self.profiles = None  # to borrow from, where there are any

    def new(self, device=LAPTOP, theme="light"):
        """A page in a browser that shares nothing with the others. `page.context.new_page()` is a second tab."""
        if self.profiles:
            context = self.profiles.lend(device, theme, self._cleanup)
        else:
            context = self._cleanup.enter_context(new_context(self._browser, device, theme))
        for event, listener in (("console", self._note_message), ("weberror", self._note_error)):
            context.on(event, listener)
            self._cleanup.callback(context.remove_listener, event, listener)
        return context.new_page()

    def expect_errors(self, pattern):
        """For a test that cuts the connection, or asks for a page that it may not have."""
        self._expected.append(pattern)

    def close(self):
        self._cleanup.close()

    def _note_message(self, message):
        if message.type == "error" and not any(re.search(pattern, message.text) for pattern in self._expected):
            self.faults.append(f"{message.text} ({message.location['url']})")

    def _note_error(self, error):
        self.faults.append(str(error.error))
