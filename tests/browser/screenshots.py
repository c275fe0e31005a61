"""Retakes the pictures in docs/images, or those named: `python -m tests.browser.screenshots [NAME…]`."""

import sys
from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.bell import Bell
from tests.browser.board import Board
from tests.browser.browsers import LAPTOP, PHONE, Browsers, chromium
from tests.browser.pages import Table, button, follow
from tests.servers import CHECKOUT, Server

IMAGES = CHECKOUT / "docs" / "images"
SILVER, FORD = "The Reeve's Silver", "Ambush at the Ford"


class Demo:
    """The demo's server, on which each picture opens the pages that it needs."""

    def __init__(self, server, browsers):
        self.server, self.browsers = server, browsers

    def sign_in(self, who, device=LAPTOP, theme="light"):
        page = self.browsers.new(device, theme)
        page.goto(self.server.links[who])
        return page

    def open(self, who, *links, device=LAPTOP, theme="light"):
        """Follows the links from the list of campaigns."""
        page = self.sign_in(who, device, theme)
        page.goto(self.server.url)
        for link in links:
            follow(page, link)
        return page

    def at_the_ford(self):
        """The referee's table on a laptop, and a player's on a phone."""
        referee = Table(self.open("Referee", SILVER, FORD))
        return referee, Table(self.open("Player", SILVER, FORD, device=PHONE, theme="dark"))


def torchlit(demo):
    """By the back way, which needs no dice, as far as the wizard's door."""
    page = demo.sign_in("Player", theme="dark")
    bell = Bell(page)
    bell.talk_to_nan()
    bell.get_into_the_undercroft()
    bell.get_into_the_vestry()
    bell.walk((27.8, 12.2))
    bell.walk((28.4, 9))
    expect(bell.board.token("Corvin")).to_be_visible()
    button(page.locator("#notice"), "Close").click()
    button(page, "Fit").click()
    page.mouse.move(*bell.board.pixel((36, 2)))
    for _ in range(20):
        if bell.board.inches_in_sight() > 35:
            page.mouse.wheel(0, -30)
            page.wait_for_timeout(100)
    page.wait_for_timeout(2000)  # for the figures to finish walking
    return page


def character(demo):
    return demo.open("Referee", SILVER, "Madame Miste")


def preparing(demo):
    return demo.open("Referee", SILVER, "Encounters", "The Sunken Gaol")


def rehearsal(demo):
    page = preparing(demo)
    button(page, "Rehearse").click()
    expect(page.locator("#verdict")).to_contain_text("of fights", timeout=120_000)
    return page


def camp(demo):
    return demo.open("Referee", SILVER, "Camp")


def region(demo):
    page = demo.open("Referee", SILVER, "Camp", "The region")
    page.locator("#map").get_by_role("link", name="Marlwick").locator("circle").first.click()
    expect(page.locator("#quote")).to_contain_text("Arriving")
    return page


def set_by_post(referee, is_on):
    button(referee.menu(), "Live or by post…").click()
    referee.dialog.get_by_label("Play by post").set_checked(is_on)
    button(referee.dialog, "Save").click()
    expect(referee.dialog).to_be_hidden()


def by_post(demo):
    referee, player = demo.at_the_ford()
    set_by_post(referee, True)
    button(player.page, "Done").wait_for()
    player.select("Wide Will")
    player.show("Board")
    button(player.page, "Fit").click()
    board = Board(player.page)
    board.tap(board.place_of("Bandit archer"))
    expect(board.proposal).to_contain_text("Bandit archer")
    return player.page


def phone(demo):
    """With typed dice, so that the picture comes out the same each time."""
    referee, player = demo.at_the_ford()
    set_by_post(referee, False)
    referee.select("Wide Will")
    referee.tick("At", "Bandit archer")
    referee.use_my_dice()
    referee.type_die("to hit", 9)
    referee.type_die("strike", 6)
    board = Board(referee.page)
    for name, to in (("Sir Hardasbras", (14.6, 8)), ("Bandit 1", (15.45, 8.6)), ("Bandit 2", (15.45, 7.4))):
        with referee.new_entry():
            board.drag(board.place_of(name), to)
    referee.select("Sir Hardasbras")
    referee.tick("Against", "Bandit 1", "Bandit 2")
    referee.use_my_dice()
    for whose, face in (("Bandit 1", 1), ("Bandit 2", 3), ("Sir Hardasbras", 8)):
        referee.type_die(whose, face)
    expect(referee.odds).to_contain_text("Bandit 2 is killed")
    expect(referee.odds).not_to_contain_text("Bandit 1")
    theirs = Board(player.page)
    button(player.page, "Fit").click()
    player.page.wait_for_timeout(1000)  # for the figures to finish walking
    theirs.pull(theirs.place_of("Madame Miste"), (13.2, 9.6))
    expect(theirs.reading).to_contain_text("ford")
    return player.page


def mythus(demo):
    page = demo.open("Referee", "Tora", "Brawl in Anvil Lane")
    button(page, "Start").click()
    table = Table(page)
    while (plans := table.due.locator(".item", has_text="plans CT")).count():
        with table.new_entry():
            plans.first.locator("[name=choice]").first.click()
    with table.new_entry():
        table.due.locator("[name=choice]").first.click()
    with table.new_entry():
        table.due.locator("[name=choice]").first.click()
    table.select(page.locator(".roster li .name").first.inner_text())
    return page


# The last two change the fight at the ford, so they come after those that show it untouched.
PICTURES = {
    each.__name__.replace("_", "-"): each
    for each in (torchlit, character, preparing, rehearsal, camp, region, mythus, by_post, phone)
}


def save(page, name):
    if page.viewport_size != PHONE["viewport"]:  # whose finger is in the middle of a drag
        page.mouse.move(0, 0)
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    picture.save(IMAGES / f"{name}.png", optimize=True)


def main(names):
    if unknown := set(names) - set(PICTURES):
        sys.exit(f"There is no picture called {min(unknown)}. Choose from {', '.join(PICTURES)}.")
    with Server("demo") as server, chromium() as browser:
        for name, arrange in PICTURES.items():
            if name in names or not names:
                browsers = Browsers(browser)
                save(arrange(Demo(server, browsers)), name)
                browsers.close()


if __name__ == "__main__":
    main(sys.argv[1:])
