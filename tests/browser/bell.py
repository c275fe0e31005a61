"""Playing The Ferryman's Bell by touch, with no referee."""

from playwright.sync_api import expect

from tests.browser.board import Board
from tests.browser.pages import Table, button


class Bell:
    def __init__(self, page):
        self.page, self.table, self.board = page, Table(page), Board(page)
        self.card = page.locator("#card-at-hand")

    def read(self, text):
        expect(self.card).to_contain_text(text)
        button(self.card, "Put it away").click()

    def walk(self, to, reading=None):
        """The party stops where there is something to read."""
        button(self.page, "Fit").click()
        self.page.evaluate("new Promise(requestAnimationFrame)")
        with self.table.new_entry():
            self.board.pick(to)
        if reading:
            self.read(reading)

    def use(self, thing, deed):
        thing.press("Enter")
        expect(self.page.locator("#deed-words")).to_contain_text(deed)
        with self.table.new_entry():
            self.page.locator("#deed-go").click()

    def act(self, action):
        self.table.show("Act")
        self.table.choose(action)
        with self.table.new_entry():
            self.table.order.locator("[name=do]").first.click()
        self.table.show("Board")

    def talk_to_nan(self):
        self.read("The ferryman will not leave his oars")
        expect(self.page.get_by_label("Everyone walks where you tap")).to_be_visible()
        self.walk((15, 23.5), "A grain barge")
        self.use(self.page.locator("#drawings .goods"), "ake all")
        self.walk((26, 23), "Eel traps hang")
        self.act("Talk")
        expect(self.page.locator("#log")).to_contain_text("That's my Wat's cap")

    def get_into_the_undercroft(self):
        self.walk((37, 22.5), "The monks drained")
        button(self.page, "Take the party").click()
        self.read("every drip is answered twice")

    def get_into_the_vestry(self):
        self.walk((30.8, 18.3), "The drain stops")
        self.act("Search")
        self.walk((30.8, 15.5), "Rotten vestments")
