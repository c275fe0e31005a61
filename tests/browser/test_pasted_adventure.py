"""A five-room adventure, prepared from pasted notes and played by a referee and two players."""

import re
from uuid import uuid4

from playwright.sync_api import expect

from encounters import services as encounters
from encounters.adventures import services
from encounters.board.laying import lay
from encounters.board.setting_out import set_out
from tests import factories
from tests.browser.board import Board
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, button
from tests.encounters.adventuring import line
from tests.encounters.boards import redraw

NOTES = """THE SALT HOUSE

1) Porch. Zzwatched from the loft.
> Salt crusts the step.
2) Pans
   "Brine steams in three iron pans."
   Whoever stirs them throws D6, +1 for each helper:
   3-     a drowned rat
   4 > 6  a drowned glove
   7+     a drowned purse
3) Store. Throw a secret D6: 1-5 Zzquiet; 6 Zzcreak
4) Stair. Zzrotten.
5) Office
> The ledger lies open.
Zzforged.
"""
ROOMS = [(4 + 8 * room, 5) for room in range(5)]


def test_five_rooms_are_pasted_pinned_and_played(sample):
    rhea, will = sample.campaign.members.get(user=sample.referee), sample.character("Wide Will")
    sam = factories.MemberFactory(campaign=sample.campaign)
    sample.campaign.characters.filter(name="Madame Miste").update(controller=sam)
    encounters.finish(rhea, uuid4(), sample.ford.pk)
    house = services.create(rhea, uuid4(), "The Salt House", will.party_id).boards.get()
    lay(rhea, uuid4(), house.pk, 40, 10)
    walls = [line(rhea, "wall", (x, 0), (x, 10)) for x in (8, 16, 24, 32)]
    redraw(rhea, house, (*walls, *(line(rhea, "door", (x, 4), (x, 6), locked=False) for x in (8, 16, 24, 32))))
    set_out(rhea, uuid4(), house.pk, "rest", ROOMS[0])

    referee = sample.page(sample.referee)
    referee.goto(sample.url("adventure", house.adventure_id))
    referee.get_by_role("link", name="Paste the notes").click()
    referee.get_by_label("Your numbered notes").fill(NOTES)
    button(referee, "Preview").click()
    expect(referee.locator(".written-table")).to_contain_text(["An open D6, +1 for each helper", "A secret D6"])
    button(referee, "Add 5 places").click()
    board = Board(referee)
    expect(board.reading).to_contain_text("1 Porch")
    for room in ROOMS:
        board.pick(room)
    expect(referee.locator(".pin")).to_have_count(5)
    referee.get_by_role("link", name="Done").click()
    expect(referee.locator("#findings")).to_contain_text("Nothing was found")
    button(referee, "Start").click()
    card = referee.locator("#card-at-hand")
    expect(card).to_contain_text("Zzwatched")

    pat = Table.open(sample.page(sample.player), sample.url("table", house.pk)).page
    on_phone = Table.open(sample.page(sam.user, PHONE), sample.url("table", house.pk)).page

    def read_aloud(words):
        button(card, "Read aloud").click()
        for page in (pat, on_phone):
            expect(page.locator("#card-at-hand")).to_contain_text(words)
            button(page, "Put it away").click()

    def walk_to(room, title, page=pat):
        button(page, "Fit").click()
        Board(page).pick(ROOMS[room - 1])
        expect(card.locator("h3")).to_contain_text(title)

    read_aloud("Salt crusts the step.")
    walk_to(2, "Pans")
    button(card, "Throw").click()
    expect(pat.locator("body")).to_contain_text("a drowned")
    walk_to(3, "Store", on_phone)
    button(card, "Throw").click()
    expect(referee.locator("#log")).to_contain_text("Zz")
    walk_to(4, "Stair")
    walk_to(5, "Office")
    read_aloud("The ledger lies open.")
    for page in (pat, on_phone):
        assert not re.search("Zz(watched|quiet|creak|rotten|forged)", page.content())  # a random token can hold "Zz"
