"""The board, from a bare map to the replay."""

import re
from io import BytesIO
from uuid import uuid4

import pytest
from PIL import Image
from playwright.sync_api import expect

from encounters import services
from encounters.board import services as boards
from encounters.play import figures
from tests import factories
from tests.browser.board import Board
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, arrive, button, follow, wait_until_live
from tests.browser.test_rehearsal import PATIENCE
from tests.encounters.boards import a_map


def overhear(page):
    """Every answer and every event of the stream that this browser is sent."""
    responses, events, session = [], [], page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.on("Network.eventSourceMessageReceived", lambda event: events.append(event["data"]))
    page.on("requestfinished", lambda request: responses.append(request.response()))
    return responses, events


def test_an_ambush_from_the_map_to_the_tigers_terror(sample):
    rhea = sample.campaign.members.get(user=sample.referee)
    services.finish(rhea, uuid4(), sample.ford.pk)
    ambush = factories.EncounterFactory(by=rhea, name="The Second Ford", party=sample.campaign.parties.get())
    reeds = factories.add_side(rhea, ambush, "Zzreeds")
    figures.add_figures(rhea, uuid4(), ambush.pk, ambush.sides.all()[1].pk, "ready:Bandit", 6)
    figures.add_figures(rhea, uuid4(), ambush.pk, reeds.pk, "ready:Tiger")
    tiger = reeds.figures.get().character_id

    page = sample.page(sample.referee)
    page.goto(sample.url("prepare", ambush.pk))
    follow(page, "Board")
    page.get_by_label("Map").set_input_files({"name": "map.png", "mimeType": "image/png", "buffer": a_map().read()})
    page.get_by_label("Inches across").fill('36"')
    button(page, "Lay the board").click()
    wait_until_live(page)
    board = Board(page)
    board.draw("Ford", (6, 1), (10, 1), (10, 23), (6, 23))
    board.draw("Trap", (16, 21))
    board.draw("Unrevealed area", (17.5, -0.4), (36.4, 24.4))
    for side, point, placed in (("The Company", (4, 12), 3), ("Foes", (15, 6), 9), ("Zzreeds", (34, 22), 10)):
        page.locator("#live-sides").get_by_role("button", name=side).click()
        board.pick(point)
        expect(board.tokens).to_have_count(placed)
    expect(board.token("Tiger")).to_have_class(re.compile("unseen"))
    follow(page, "Done")

    button(page, "Rehearse").click()
    expect(page.locator("#findings")).to_contain_text("from their places on the board", timeout=PATIENCE)
    page.get_by_label("Until the chance that").select_option("defeat")
    page.get_by_label("Is nearest").fill("1")
    button(page, "Balance it").click()
    page.locator("#curve").get_by_role("button", name=re.compile(r"^Use \d+ ×")).click(timeout=PATIENCE)
    expect(page.locator("#findings")).to_contain_text("have changed since")
    follow(page, "Back to the encounter")
    button(page, "Start").click()
    referee = Table(page)

    theirs = sample.page(sample.player)
    responses, events = overhear(theirs)
    player, their_board = Table.open(theirs, sample.url("table", ambush.pk)), Board(theirs)
    for each in (page, theirs):
        button(each, "Fit").click()
    will = their_board.place_of("Wide Will")
    their_board.pull(will, (7.5, will[1]))
    expect(their_board.reading).to_contain_text("ford −0.7")
    with referee.new_entry():
        theirs.mouse.up()
    foe = page.locator('#tokens [aria-label^="Bandit"]').first.get_attribute("aria-label").partition(",")[0]
    will, bandit = board.place_of("Wide Will"), board.place_of(foe)
    assert will[0] == pytest.approx(7.5, abs=0.1)

    their_board.token(foe).click()
    measured = round(((will[0] - bandit[0]) ** 2 + (will[1] - bandit[1]) ** 2) ** 0.5, 1)
    button(their_board.proposal, "More").click()
    expect(player.order).to_contain_text(f'Latch crossbow at {measured:g}" hits on')
    player.throw()
    expect(referee.log).to_contain_text(f'latch crossbow at {measured:g}"')

    heard = [each.text() for each in responses if "text/html" in each.headers.get("content-type", "")] + events
    assert any("Wide Will moves" in each for each in events)
    assert not any(re.search(f"Tiger|Zzreeds|{tiger}|{reeds.pk}|spot trap", each) for each in heard)
    # Chromium keeps no copy of what a worker has fetched, so the tiles are asked for again.
    tiles = [theirs.request.get(each.url) for each in list(responses) if "/board/map/" in each.url]
    reds = [Image.open(BytesIO(each.body())).getchannel("R").getextrema()[1] for each in tiles if each.ok]
    assert 0 < max(reds) < 150

    board.drag(board.place_of("Tiger"), (12.5, will[1]))
    button(board.offer, "Put it there anyway").click()
    expect(their_board.token("Tiger")).to_be_visible()
    terror = referee.due.locator(".item", has_text='Terror of Tiger, within 6"')
    expect(terror).to_contain_text("Wide Will")
    expect(terror).not_to_contain_text("Madame Miste")
    terror.locator("[name=choice]").click()
    expect(player.latest).to_contain_text("terror")


def test_a_live_update_leaves_a_drag_and_the_view_alone(sample):
    sample.lay_boards()
    referee, player = sample.table(sample.referee), sample.table(sample.player)
    ours, theirs = Board(referee.page), Board(player.page)
    button(player.page, "Zoom in").click()
    theirs.drag((14, 8), (15, 8.5))
    view = theirs.cloth.get_attribute("viewBox")
    theirs.pull(theirs.place_of("Madame Miste"), (14, 8))
    expect(theirs.reading).to_contain_text("Run, for a fatigue point")

    with player.new_entry():
        ours.drag(ours.place_of("Bandit 4"), (22, 7))
    assert theirs.place_of("Bandit 4") == pytest.approx((22, 7), abs=0.1)
    assert theirs.cloth.get_attribute("viewBox") == view
    with player.new_entry():
        player.page.mouse.up()
    with player.new_entry():
        button(theirs.offer, "Run, for a fatigue point").click()
    assert theirs.place_of("Madame Miste") == pytest.approx((14, 8), abs=0.1)
    expect(player.panel.get_by_role("heading", level=2)).to_have_text("Madame Miste")
    expect(theirs.offer).to_be_empty()

    button(referee.page, "Ruler").click()
    ours.drag(ours.place_of("Wide Will"), (18.4, 9.2))
    expect(ours.reading).to_have_text(re.compile(r"^(8\.9|9\.[01])″"))


def test_by_touch_a_figure_is_dragged_or_sent_by_taps_and_the_board_pinched(sample):
    sample.lay_boards()
    player = sample.table(sample.player, PHONE)
    board = Board(player.page)
    expect(board.cloth).not_to_have_attribute("viewBox", "0 0 30 16")
    with player.new_entry():
        board.touch((board.pixel((9.4, 9.2)), board.pixel((11.4, 9.2))))
    assert board.place_of("Wide Will") == pytest.approx((11.4, 9.2), abs=0.1)

    player.page.touchscreen.tap(*board.pixel((8, 11)))  # clear of the labels that point to foes out of view
    expect(button(player.page, "Move here")).to_be_visible()
    assert board.place_of("Wide Will") == pytest.approx((11.4, 9.2), abs=0.1)
    board.touch((board.pixel((6, 12)), board.pixel((7, 12))))  # panning neither makes the move nor gives it up
    expect(button(player.page, "Move here")).to_be_visible()
    player.page.touchscreen.tap(*board.pixel((7.8, 10.4)))
    with player.new_entry():
        button(player.page, "Move here").tap()
    assert board.place_of("Wide Will") == pytest.approx((7.8, 10.4), abs=0.1)

    before = board.inches_in_sight()
    board.touch(((150, 200), (120, 200)), ((210, 200), (240, 200)))
    assert board.inches_in_sight() == pytest.approx(before / 2, rel=0.05)


def test_by_keyboard_a_figure_is_moved_and_a_door_drawn_and_changed(sample):
    sample.lay_boards()
    page = sample.page(sample.referee)
    page.goto(sample.url("board", sample.gaol.pk))
    wait_until_live(page)
    board, doors = Board(page), page.locator("#drawings .door")

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    board.token("Sir Hardasbras").focus()
    press("ArrowUp", "ArrowUp", "Shift+ArrowLeft", "Enter")
    expect(board.token("Sir Hardasbras")).to_have_attribute("data-at", "5.9 7")
    page.locator(".palette summary", has_text="In the way").press("Enter")
    button(page, "Gate").press("Enter")
    press("ArrowDown", "Enter", "ArrowDown", "ArrowDown", "Enter")
    expect(doors.last.locator(".grip")).to_have_attribute("d", "M14 8.5L14 9.5")
    button(page, "Move or change").press("Enter")
    doors.last.press("Enter")
    page.get_by_label("Stands open").check()
    page.get_by_label("Breach strength").press("Enter")
    expect(doors.last).to_have_class(re.compile("open"))


def test_the_shared_screen_follows_play_and_the_replay_goes_through_it_again(sample):
    sample.lay_boards()
    referee, screen = sample.table(sample.referee), sample.page(sample.referee)
    screen.goto(sample.url("shared-screen", sample.ford.pk))
    wait_until_live(screen)
    board, knight = Board(referee.page), "Sir Hardasbras"
    board.drag(board.place_of(knight), (12, 8))
    expect(Board(screen).token(knight)).not_to_have_attribute("data-at", "10.6 8")
    assert "Reedstalker" not in screen.content()
    button(referee.menu(), "Finish the encounter").click()
    follow(referee.page, "Replay")
    arrive(referee.page, "replay")

    expect(board.token(knight)).to_have_attribute("data-at", "10.6 8")
    referee.page.get_by_role("slider").press("End")
    expect(referee.page.locator("#replay-clock")).to_contain_text("4 of 4")
    assert board.place_of(knight) == pytest.approx((12, 8), abs=0.1)
    button(referee.page, "Play").click()
    expect(board.token(knight)).to_have_attribute("data-at", "10.6 8")


def test_on_a_phone_a_caster_can_still_work_a_door_and_move(sample):
    sample.lay_boards()
    rhea = sample.campaign.members.get(user=sample.referee)
    player = sample.table(sample.player, PHONE)
    player.select("Madame Miste")
    expect(player.page.locator("#order [name=spot]")).to_have_count(1)
    board = Board(player.page)
    x, y = board.place_of("Madame Miste")
    boards.draw(rhea, uuid4(), sample.ford.pk, "door", [(x, y + 0.7), (x, y + 4)])
    door = player.page.locator("[data-door]")
    expect(door).to_have_attribute("data-do", "open")

    player.page.touchscreen.tap(*board.pixel((x, y + 3.5)))
    player.page.locator("#deed-go").tap()
    expect(door).to_have_attribute("data-do", "shut")
    door.focus()
    expect(door).to_have_css("outline-style", "none")

    player.page.touchscreen.tap(*board.pixel((x + 2, y - 4)))
    expect(player.page.locator("#board-proposal")).to_be_visible()


def test_the_button_that_shows_a_new_map_stays_while_the_referee_covers_part_of_it(sample):
    referee, player = sample.page(sample.referee), sample.table(sample.player).page
    referee.goto(sample.url("board", sample.ford.pk))
    referee.get_by_label("Map").set_input_files({"name": "map.png", "mimeType": "image/png", "buffer": a_map().read()})
    button(referee, "Lay the board").click()
    show = button(referee, "Show the map to the players")
    expect(show).to_be_visible(timeout=PATIENCE)
    wait_until_live(referee)

    Board(referee).draw("Unrevealed area", (15, 2), (25, 10))

    expect(referee.locator('button[data-kind="veil"]')).to_have_attribute("aria-pressed", "true")
    expect(show).to_be_visible()
    for tool in ('[data-tool="ruler"]', '[data-tool="change"]', '[data-kind="veil"]'):
        referee.locator(f"button{tool}").click()
        expect(show).to_be_visible()
    expect(player.locator("#live-scenery-picture data")).to_have_count(0)
    show.click()
    expect(player.locator("#live-scenery-picture data")).to_have_count(1)
    expect(referee.locator(".tray")).to_be_hidden()
