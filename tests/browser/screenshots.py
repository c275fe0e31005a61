"""Retakes the pictures in docs/images: `python -m tests.browser.screenshots`."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from tests.browser.browsers import LAPTOP, PHONE, Browsers, chromium
from tests.browser.pages import Table, follow
from tests.servers import CHECKOUT, Server

IMAGES = CHECKOUT / "docs" / "images"


def sit_down(page, link):
    page.goto(link)
    follow(page, "The Reeve's Silver")
    follow(page, "Ambush at the Ford")
    return Table(page)


def play(referee, player):
    """With typed dice, so that the pictures come out the same each time."""
    referee.select("Wide Will")
    referee.tick("At", "Bandit archer")
    referee.fill("Range in inches", "9")
    referee.use_my_dice()
    referee.type_die("to hit", 7)
    referee.type_die("strike", 6)
    player.say("That one will not be drawing a bow for a while.")
    referee.select("Sir Hardasbras")
    referee.tick("Against", "Bandit 1", "Bandit 2")
    referee.use_my_dice()
    for whose, face in (("Bandit 1", 1), ("Bandit 2", 3), ("Sir Hardasbras", 8)):
        referee.type_die(whose, face)
    expect(referee.odds).to_contain_text("Bandit 2 is killed")
    expect(referee.odds).not_to_contain_text("Bandit 1")
    player.select("Madame Miste", "Fight")
    player.tick("Against", "Bandit archer")
    expect(player.odds).to_contain_text("Bandit archer")


def main():
    with Server("demo") as server, chromium() as browser:
        browsers = Browsers(browser)
        referee = sit_down(browsers.new(LAPTOP), server.links["Referee"])
        player = sit_down(browsers.new(PHONE, "dark"), server.links["Player"])
        play(referee, player)
        for table, name in ((referee, "table.png"), (player, "phone.png")):
            table.page.mouse.move(0, 0)
            picture = Image.open(BytesIO(table.page.screenshot())).convert("RGB")
            picture.quantize(dither=Image.Dither.NONE).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    main()
