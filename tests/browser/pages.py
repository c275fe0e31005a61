"""What people do on Morval's pages, in the words that the pages use.

The commonest waits use `wait_for`. Each time that `expect` finds its element missing or out of sight, it describes the
whole page, in case it has to report a failure, and that takes longer than most of what is waited for.
"""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

PASSWORD = "a long way to Marlwick"


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def follow(within, name):
    """Open the link whose text begins so."""
    within.get_by_role("link", name=re.compile(f"^{re.escape(name)}")).first.click()
    getattr(within, "page", within).wait_for_load_state()


def go_to(page, section):
    navigation = page.get_by_role("navigation", name="Campaign")
    if section in ("Rules", "Log", "Members", "Types", "Settings"):
        navigation.get_by_text("More", exact=True).click()
    follow(navigation, section)


def arrive(page, heading):
    """Wait for the page that a form leads to, scripts and all."""
    expect(page.get_by_role("heading", level=1)).to_contain_text(heading)
    page.wait_for_load_state()


def sign_up(page, name, submit):
    page.locator("[name=username]").fill(name)
    page.locator("[name=password1]").fill(PASSWORD)
    page.locator("[name=password2]").fill(PASSWORD)
    button(page, submit).click()


def found_with_real_dice(page, url, name, rules):
    """Returns the link that invites its players."""
    page.goto(url)
    page.get_by_label("Campaign's name").fill(name)
    page.get_by_label("Rules").select_option(rules)
    button(page, "Create campaign").click()
    arrive(page, name)
    go_to(page, "Settings")
    page.get_by_label("Players may throw real dice").check()
    button(page, "Save").click()
    expect(page.get_by_role("status")).to_contain_text("saved", ignore_case=True)
    go_to(page, "Members")
    button(page, "Make a link").click()
    return page.get_by_label("For a player").input_value()


def wait_until_live(page):
    page.locator("[data-stream][data-connected]").wait_for(state="attached")


def scrolls_sideways(page):
    # A phone widens its window to fit what overflows, so the measure is the screen.
    return page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]


def set_tab_hidden(page, hidden):
    """Headless Chromium never hides a tab, so the page is told what it would be told."""
    page.evaluate(
        """hidden => {
            Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


class Table:
    """One person's open table. Each method returns once the page shows that it has been done."""

    def __init__(self, page):
        self.page = page
        self.panel = page.locator("#panel")
        self.order = page.locator("#order")
        self.odds = page.locator("#odds")
        self.due = page.get_by_role("region", name="Due")
        self.log = page.locator("#log")
        self.entries = self.log.locator(".entry")
        self.latest = self.entries.last
        self.chat = page.locator("#chat [name=text]")
        self.clock = page.locator(".clock")
        self.throw_in_hand = page.locator(".unfinished")
        self.dialog = page.get_by_role("dialog")
        self.notice = page.locator("#notice")
        self.connection = page.locator("#connection")
        wait_until_live(page)

    @classmethod
    def open(cls, page, url):
        page.goto(url)
        return cls(page)

    def figure(self, name):
        return self.page.locator(".roster li").filter(has=self.page.get_by_text(name, exact=True))

    def show(self, part):
        """Without a board, a phone shows one of Figures, Act and Log at a time. Beside one, Act and Log unfold."""
        folded = {
            "Act": ":not(.open-act) [data-fold=act]",
            "Log": ":not(.open-log) #latest",
            "Board": ".open-act [data-fold=act]",
        }.get(part)
        control = button(self.page.locator(".tabs-bar"), part)
        if folded:
            control = control.or_(self.page.locator(f".on-board{folded}"))
        if (shown := control.filter(visible=True)).count():
            shown.first.click()

    def select(self, name, action=None):
        self.show("Figures")
        with self.new_form():
            button(self.page.locator(".roster"), name).click()
        expect(self.panel.get_by_role("heading", level=2)).to_have_text(name)
        if action:
            self.choose(action)

    def select_too(self, name, count, key):
        """With Shift or Control held, which makes `count` in all."""
        button(self.page.locator(".roster"), name).click(modifiers=[key])
        expect(self.panel.get_by_role("heading", level=2)).to_have_text(f"{count} figures")

    def choose(self, action):
        actions = self.page.locator("#panel-actions")
        if not button(actions, action).is_visible():
            actions.locator("summary").click()
        with self.new_form():
            button(actions, action).click()
        expect(actions.locator("[aria-current]").first).to_have_text(action)

    def tick(self, question, *answers):
        self.show("Act")
        for answer in answers:
            chips = self.order.get_by_role("group", name=question, exact=True)
            chips.get_by_label(re.compile(rf"^\s*{re.escape(answer)}")).check()

    def fill(self, question, answer):
        self.order.get_by_label(question, exact=True).fill(answer)

    def throw(self):
        """With the server's dice."""
        self.show("Act")
        with self.new_entry(), self.new_form():
            self.page.locator("#throw").click()

    def use_my_dice(self):
        self.show("Act")
        with self.new_form():
            button(self.order, "Use my dice").click()

    def type_die(self, purpose, face):
        """Give the die whose label holds `purpose`, once it is asked for."""
        field = self.throw_in_hand.get_by_label(purpose)
        field.fill(str(face))
        step = field.evaluate("field => field.form.elements.step.value")
        field.press("Enter")
        expect(self.throw_in_hand.locator(f"[name=step][value='{step}']")).to_have_count(0)

    def say(self, text):
        self.show("Log")
        self.chat.fill(text)
        with self.new_entry():
            self.chat.press("Enter")
        expect(self.chat).to_have_value("")

    def press(self, name):
        """Undo, Redo, End move or Settle all."""
        with self.new_entry():
            button(self.page, name).click()

    def menu(self):
        self.page.get_by_label("More for this table").click()
        return self.page.locator("#table-menu")

    def shown(self):
        """All that the stream keeps up to date, for comparing one page with another."""
        parts = self.page.locator("#live-head, #live-due, #live-roster, #log .entry")
        return [" ".join(text.split()) for text in parts.all_text_contents()]

    @contextmanager
    def new_entry(self):
        before = self.latest.get_attribute("id") if self.entries.count() else ""
        yield
        self.latest.locator(f":scope:not([id='{before}'])").wait_for(state="attached")

    @contextmanager
    def new_form(self):
        before = self.order.locator("[name=form_id]").input_value()
        yield
        self.order.locator(f"[name=form_id]:not([value='{before}'])").wait_for(state="attached")
