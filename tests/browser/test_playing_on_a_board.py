"""The table around a board: its room, deeds in two presses, results played out, pointing and aiming."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from characters.belongings.services import change_kit
from encounters import services
from encounters.board import revealing
from encounters.play import figures
from morval_site.sample.boards import lay_out
from tests.browser.board import Board
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, button
from tests.driver import Person

CORRIDOR = [
    ("inner_wall", "14 4,1 4,1 6,14 6", "", {}),
    ("inner_wall", "14 1,22 1,22 9,14 9,14 1", "", {}),
    ("door", "14 4,14 6", "", {}),
    ("light", "20 5", "", {"across": 6}),
]
SHARE_OF_WINDOW = """() => {
    const [stage, bar] = ["stage", "act"].map((id) => document.getElementById(id).getBoundingClientRect());
    return (stage.width * (Math.min(stage.bottom, bar.top) - stage.top)) / (innerWidth * innerHeight);
}"""
SELECTED_IS_ABOVE_THE_SHEET = """() => {
    const boxOf = (selector) => document.querySelector(selector).getBoundingClientRect();
    return boxOf(".token.selected").bottom <= boxOf("#act").top;
}"""
NOTE_WHAT_IS_PLAYED = """() => {
    window.played = [];
    const note = (changes) => changes.forEach(({ addedNodes }) => played.push(...addedNodes));
    new MutationObserver(note).observe(document.getElementById("board-results"), { childList: true });
}"""


def dark_corridor(sample):
    rhea, will = sample.campaign.members.get(user=sample.referee), sample.character("Wide Will")
    services.finish(rhea, uuid4(), sample.ford.pk)
    change_kit(rhea, uuid4(), will.pk, "Torch", 1)
    cellar = services.create(rhea, uuid4(), "The Cellar", None)
    ours, theirs = cellar.sides.all()
    figures.add_figures(rhea, uuid4(), cellar.pk, ours.pk, f"character:{will.pk}")
    figures.add_figures(rhea, uuid4(), cellar.pk, theirs.pk, "ready:Gaoler", 2)
    places = {"Wide Will": (6, 5), "Gaoler 1": (20.5, 5.2), "Gaoler 2": (20, 6.6)}
    lay_out(rhea, cellar, (23, 10), CORRIDOR, places, natural=False)
    revealing.switch(rhea, uuid4(), cellar.pk, sight=True, dark=True)
    services.start(rhea, uuid4(), cellar.pk)
    return cellar


def test_on_a_phone_a_torch_is_carried_to_a_door_and_a_guard_behind_it_is_charged(sample):
    cellar = dark_corridor(sample)
    referee = Person(sample.campaign, sample.referee)
    player = Table.open(sample.page(sample.player, PHONE), sample.url("table", cellar.pk))
    page, board = player.page, Board(player.page)
    door = page.locator("[data-door]")
    expect(board.tokens).to_have_count(1)
    expect(door).to_have_count(0)
    assert page.evaluate(SHARE_OF_WINDOW) >= 0.55
    assert board.token("Wide Will").locator(".base").bounding_box()["width"] >= 32

    board.tap((9.5, 5))
    with player.new_entry():
        button(page, "Move here").tap()
    button(page, "Fit").tap()
    board.tap((11, 5))
    with player.new_entry():
        button(page, "Move here").tap()
    expect(door).to_have_count(1)
    assert "Gaoler" not in page.content()

    button(page, "Details").tap()
    page.wait_for_function(SELECTED_IS_ABOVE_THE_SHEET)
    button(page.locator("#act"), "Fold").tap()
    screen = sample.page(sample.referee)
    screen.goto(sample.url("shared-screen", cellar.pk))
    screen.wait_for_function("() => document.getElementById('cloth').viewBox.baseVal.width < 20")  # of the board's 23
    screen.close()

    referee.end_move(cellar)
    expect(player.clock).to_contain_text("Move 2")
    referee.post("chat", cellar, text="Water drips somewhere ahead. " * 20)
    page.evaluate("document.querySelector('.due').style.cssText = 'display: block; height: 6.5rem'")  # as in Mythus
    expect(page.locator("#latest")).to_contain_text("Water drips")
    page.wait_for_function(f"() => ({SHARE_OF_WINDOW})() >= 0.55")
    page.evaluate("document.querySelector('.due').style.cssText = ''")
    board.tap((14, 5.4))
    expect(board.proposal).to_contain_text("Open")
    expect(door).to_have_attribute("data-do", "open")
    page.locator("#deed-go").tap()
    expect(board.tokens).to_have_count(3)

    referee.end_move(cellar)
    expect(player.clock).to_contain_text("Move 3")
    expect(page.locator(".odds-pill").first).to_contain_text("%")
    board.tap(board.place_of("Gaoler 1"))
    expect(button(board.proposal, "Cancel")).to_be_in_viewport(ratio=1)
    button(board.proposal, "Charge Gaoler 1").tap()  # his crossbow is offered first
    assert page.evaluate(SHARE_OF_WINDOW) >= 0.55
    button(board.proposal, "Throw").tap()
    expect(player.log.locator('[data-kind="fight"]')).to_contain_text("charge")
    assert board.place_of("Wide Will") == pytest.approx((19.6, 5.2), abs=0.3)


def test_a_shot_takes_two_clicks_and_is_played_out_and_anyone_can_point(sample):
    sample.lay_boards()
    referee, player = sample.table(sample.referee), sample.table(sample.player)
    ours, theirs = Board(referee.page), Board(player.page)
    referee.page.emulate_media(reduced_motion="no-preference")
    referee.page.evaluate(NOTE_WHAT_IS_PLAYED)
    expect(player.page.locator("#board-legend")).to_have_text("WalkRun")
    assert player.page.evaluate(SHARE_OF_WINDOW) >= 0.6

    player.page.evaluate("htmx.trigger('#table', 'live:options', { later: true })")  # as from a busy server
    expect(player.page.locator("#board-legend")).to_be_empty()
    theirs.token("Bandit 2").hover()
    expect(player.page.locator("#board-legend")).to_have_text("WalkRun")

    before = player.entries.count()
    theirs.token("Bandit 2").click()
    expect(theirs.proposal).to_contain_text("Shoot Bandit 2")
    assert player.entries.count() == before
    button(theirs.proposal, "Throw").click()
    expect(referee.latest).to_contain_text("Bandit 2 with a shot")
    assert referee.page.evaluate("played.map((each) => each.classList.value)") == ["flying missile", "rising"]

    player.page.keyboard.down("Alt")
    theirs.pick((12, 12))
    expect(referee.page.locator(".ping")).to_have_text("Pat")
    button(referee.page, "Look here").click()
    ours.pick((20, 5))
    expect(player.page.locator("#board-pointed")).to_contain_text("Rhea points")
    left, top, width, height = map(float, theirs.cloth.get_attribute("viewBox").split())
    assert (left + width / 2, top + height / 2) == pytest.approx((20, 5), abs=0.1)


def test_a_magician_aims_only_while_the_page_says_so(sample):
    sample.lay_boards()
    player = sample.table(sample.player)
    page, board = player.page, Board(player.page)
    player.select("Madame Miste")
    x, y = board.place_of("Madame Miste")
    board.pick((x + 1, y - 2))
    expect(board.proposal).to_contain_text("Move Madame Miste")

    button(page, "Cancel").click()
    player.choose("Cast")
    expect(page.locator("#board-aim")).to_contain_text("Aiming")
    board.pick((x + 3, y - 2))
    expect(player.order.get_by_label("The point")).to_have_value(f"{x + 3:.1f}, {y - 2:.1f}")
    expect(board.proposal).to_be_hidden()

    button(page, "Stop aiming").click()
    expect(page.locator("#board-aim")).to_be_hidden()
    player.show("Board")
    page.get_by_text("In sight", exact=True).press("Enter")
    page.locator("#in-sight").get_by_role("button", name="Wide Will").press("Enter")
    expect(player.panel.get_by_role("heading", level=2).first).to_have_text("Wide Will")
