"""Retakes the pictures in docs/images: `python -m tests.browser.screenshots`."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.bell import Bell
from tests.browser.board import Board
from tests.browser.browsers import LAPTOP, PHONE, Browsers, chromium
from tests.browser.pages import Table, button, follow, go_to
from tests.servers import CHECKOUT, Server

IMAGES = CHECKOUT / "docs" / "images"


def torchlit(page, link):
    """By the back way, which needs no dice, as far as the wizard's door."""
    page.goto(link)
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
    save(page, "torchlit")


def sit_down(page, link, url):
    page.goto(link)
    page.goto(url)
    follow(page, "The Reeve's Silver")
    follow(page, "Ambush at the Ford")
    return Table(page)


def play(referee, player):
    """With typed dice, so that the pictures come out the same each time."""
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


def away_from_the_table(page, url):
    page.goto(url)
    follow(page, "The Reeve's Silver")
    follow(page, "Madame Miste")
    save(page, "character")
    go_to(page, "Encounters")
    follow(page, "The Sunken Gaol")
    save(page, "preparing")
    button(page, "Rehearse").click()
    expect(page.locator("#verdict")).to_contain_text("of fights", timeout=120_000)
    save(page, "rehearsal")


def mythus(page, url):
    page.goto(url)
    follow(page, "Tora")
    follow(page, "Brawl in Anvil Lane")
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
    save(page, "mythus")


def save(page, name):
    if page.viewport_size != PHONE["viewport"]:  # whose finger is in the middle of a drag
        page.mouse.move(0, 0)
    picture = Image.open(BytesIO(page.screenshot(animations="disabled"))).convert("RGB")
    picture = picture.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    picture.save(IMAGES / f"{name}.png", optimize=True)


def main():
    with Server("demo") as server, chromium() as browser:
        browsers = Browsers(browser)
        torchlit(browsers.new(LAPTOP, "dark"), server.links["Player"])
        referee = sit_down(browsers.new(LAPTOP), server.links["Referee"], server.url)
        player = sit_down(browsers.new(PHONE, "dark"), server.links["Player"], server.url)
        play(referee, player)
        save(player.page, "phone")
        away_from_the_table(referee.page, server.url)
        mythus(referee.page, server.url)


if __name__ == "__main__":
    main()
