"""An adventure in the browser: pins, a walk, a text read aloud, and pages that follow the party downstairs."""

from uuid import uuid4

from playwright.sync_api import expect

from encounters import services as encounters
from encounters.adventures.places import add_places
from encounters.models import Place
from tests.browser.board import Board
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, button
from tests.encounters.adventuring import build_mill


def test_pins_are_set_down_and_the_party_walks_to_the_stairs_and_takes_them(sample):
    rhea = sample.campaign.members.get(user=sample.referee)
    encounters.finish(rhea, uuid4(), sample.ford.pk)
    mill = build_mill(rhea, sample.character("Wide Will").party)
    add_places(rhea, mill.yard, [Place(title="Well"), Place(title="Cart")])
    referee = sample.page(sample.referee)
    referee.goto(sample.url("adventure", mill.adventure.pk))
    referee.get_by_role("link", name="Set down the pins").click()
    board = Board(referee)
    expect(board.reading).to_contain_text("4 Well")
    board.pick((8, 2))
    board.pick((8, 8))
    expect(referee.locator(".pin")).to_have_count(4)
    board.choose("Pin")
    board.pick((20, 5))
    referee.get_by_label("Title", exact=True).fill("Passage")
    referee.get_by_label("To read aloud").fill("Flour lies thick.")
    referee.keyboard.press("Control+Enter")
    expect(referee.get_by_role("button", name="Place 6 Passage")).to_be_visible()
    referee.get_by_role("link", name="Done").click()
    button(referee, "Start").click()
    card = referee.locator("#card-at-hand")
    expect(card).to_contain_text("Zznote")

    player = Table.open(sample.page(sample.player, PHONE), sample.url("table", mill.yard.pk)).page
    button(card, "Read aloud").click()
    expect(player.locator("#card-at-hand")).to_contain_text("A wet yard.")
    expect(Board(player).token("Wide Will")).to_be_visible()
    Board(player).token("Wide Will").tap(trial=True)  # which fails if the handout covers it
    button(player, "Put it away").click()
    button(player, "Fit").click()
    Board(player).tap((19, 5))
    expect(card).to_contain_text("Flour lies thick.")
    Board(player).tap((30, 5))
    button(player, "Take the party").click()
    for page in (player, referee):
        expect(page.get_by_role("heading", name="Zzcellar")).to_be_visible()
