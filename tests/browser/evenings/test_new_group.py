"""A new group's first evening, from the link that a new installation prints, with nothing but four browsers."""

from playwright.sync_api import expect

from tests.browser.board import Board, near
from tests.browser.browsers import NO_CONNECTION, PHONE
from tests.browser.pages import Table, arrive, button, follow, go_to, scrolls_sideways, sign_up, wait_until_live
from tests.servers import Server

MAX_CLICKS = 15  # from the campaign's home to ten figures, on three sides, standing on a board


def test_a_new_group_shops_is_ambushed_outlasts_a_restart_and_splits_the_loot(browsers):
    with Server() as server:
        rhea = browsers.new()
        pat, quin, sam = (browsers.new(PHONE, theme) for theme in ("light", "dark", "light"))
        found_a_campaign(rhea, server.first_account_link)
        invite(rhea, Pat=pat, Quin=quin, Sam=sam)
        make_characters(rhea, pat, quin, sam)
        open_the_market(rhea, pat)
        shop(rhea, pat)
        hire_and_sleep(rhea, quin)
        assert prepare(rhea) <= MAX_CLICKS
        post_a_guard(rhea)
        draw_the_mill(rhea)
        referee, aldric, miste, will = tables = start(rhea, pat, quin, sam)
        drug_the_guard(referee, miste)
        open_the_door(referee, aldric)
        spring_the_ambush(referee, will)

        button(referee.menu(), "Pause").click()
        for table in tables:
            expect(table.clock).to_contain_text("paused")
        before = [table.shown() for table in tables]
        browsers.expect_errors(NO_CONNECTION)
        server.restart()
        will.page.reload()
        for table in tables:
            wait_until_live(table.page)
        assert [table.shown() for table in tables] == before

        fight_on(referee, aldric, will)
        loot_and_split(referee, will)
    assert server.log == []


def found_a_campaign(rhea, link):
    rhea.goto(link)
    sign_up(rhea, "Rhea", "Create account")
    arrive(rhea, "Your campaigns")
    rhea.get_by_label("Campaign's name").fill("The Marches")
    button(rhea, "Create campaign").click()
    arrive(rhea, "The Marches")
    go_to(rhea, "Settings")
    rhea.get_by_label("Players may throw real dice").check()
    button(rhea, "Save").click()
    expect(rhea.get_by_role("status")).to_contain_text("saved", ignore_case=True)


def invite(rhea, **players):
    go_to(rhea, "Members")
    expect(rhea.locator("main")).to_contain_text("You are the only referee")
    expect(rhea.get_by_role("button", name="Remove")).to_have_count(0)
    button(rhea, "Make a link").click()
    link = rhea.get_by_label("For a player").input_value()
    for name, page in players.items():
        page.goto(link)
        sign_up(page, name, "Join the campaign")
        expect(button(rhea, f"Remove {name}")).to_be_visible()


def make_characters(rhea, pat, quin, sam):
    go_to(rhea, "The Marches")
    follow(pat, "Make your character")
    follow(pat, "Make a character")
    pat.get_by_label("Name", exact=True).fill("Aldric")
    button(pat, "Save card").click()
    arrive(pat, "Aldric")
    for page, name in ((quin, "Madame Miste"), (sam, "Wide Will")):
        follow(page, "Make your character")
        follow(page, "Pick a ready-made card")
        button(page, f"Add {name}").click()
        arrive(page, "Characters")
    follow(quin, "Madame Miste")
    quin.get_by_label("Item").fill("soporific")
    button(quin, "Add").click()
    for asked in ("Aldric", "Staff", "8 × Quarrel", "Soporific"):
        request = rhea.locator(".request", has_text=asked)
        button(request, "Approve").click()
        expect(request).to_have_count(0)


def open_the_market(rhea, pat):
    go_to(pat, "Market")
    go_to(rhea, "Market")
    follow(rhea, "Award some to the pool")
    rhea.get_by_label("Amount").fill("150 pezzi")
    button(rhea, "Award").click()
    expect(rhea.locator("#purse")).to_have_text("150 pezzi")
    follow(rhea, "Give, split")
    button(rhea, "Split equally").click()
    expect(pat.locator("main")).to_contain_text("Aldric gets 50 pezzi")
    for shop in ("Inn", "General merchant"):
        go_to(rhea, "Market")
        rhea.get_by_text("Set up a merchant", exact=True).click()
        follow(rhea, shop)
        rhea.get_by_label("Open: players see it").check()
        button(rhea, "Save").click()
        arrive(rhea, shop)


def shop(rhea, pat):
    """The referee stays at the stall, where Aldric is the first customer, and both see what the other does."""
    follow(pat, "General merchant")
    expect(pat.locator("main")).to_contain_text("1 pezzo is 10 florins; 1 florin is 10 pfenni")
    pat.get_by_label("Search the wares").fill("shields")
    button(pat, "One Shield more").click()
    button(rhea, "One Torch more").click()
    button(rhea, "Pay 8 florins").click()
    expect(pat.locator("#purse")).to_have_text("49 pezzi and 2 florins")
    expect(pat.locator(".wares li:visible")).to_have_count(1)
    button(pat, "Haggle").click()
    expect(pat.locator("#deal .primary")).to_have_text("Pay")  # since no throw can beat a merchant
    rhea.get_by_label("My own die").fill("6")
    button(rhea, "Throw").click()
    expect(pat.locator("#deal")).to_contain_text("the price stays at 12 pezzi")
    expect(pat.locator("#connection")).to_be_hidden()
    button(pat, "Pay").click()
    button(pat, "Wield shield").click()
    expect(pat.locator(".card")).to_contain_text("parries blows 7+")


def hire_and_sleep(rhea, quin):
    go_to(quin, "Market")
    follow(quin, "Inn")
    follow(quin, "Hire: Soldier")
    quin.get_by_label("Name").fill("Hob")
    button(quin, "Hire").click()
    expect(quin.locator("#receipt")).to_contain_text("Madame Miste hires Hob")
    button(quin, "One Shared room more").click()
    quin.get_by_label("the same for all 4").check()
    button(quin, "Pay 4 pezzi").click()
    expect(quin.locator("#receipt")).to_contain_text("4 × Shared room")
    assert not scrolls_sideways(quin)
    go_to(rhea, "The Marches")
    button(rhea, "+1 hour").click()
    expect(rhea.locator(".today")).to_contain_text("09:00")
    button(rhea, "Until morning").click()
    expect(rhea.locator(".today")).to_have_text("Day 2 of moon 1, year 1, 08:00")
    expect(quin.locator("#purse")).to_have_text("40 pezzi and 4 florins")  # Hob's second day


class Hand:
    """Counts clicks: one to press a thing or to enter a field, and two to choose from a list."""

    def __init__(self):
        self.clicks = 0

    def press(self, control):
        self.clicks += 1
        control.click()

    def add(self, side, who, count):
        self.clicks += 3
        side.get_by_label("Who").select_option(label=who)
        side.get_by_label("How many").fill(str(count))
        self.press(button(side, "Add"))
        expect(side.locator(".name")).to_have_count(count)


def prepare(rhea):
    hand = Hand()
    hand.press(rhea.get_by_role("link", name="Prepare an encounter"))
    arrive(rhea, "Encounters")
    expect(rhea.get_by_label("Encounter's name")).to_be_focused()
    rhea.keyboard.type("The Mill")
    hand.press(button(rhea, "Prepare"))
    arrive(rhea, "The Mill")
    hand.add(side(rhea, "Foes"), "Bandit", 4)
    hand.press(button(rhea, "Add a side"))
    hand.add(side(rhea, "Other foes"), "Wolf", 2)
    hand.press(rhea.get_by_role("link", name="Board"))
    arrive(rhea, "A board for")
    hand.press(button(rhea, "Lay the board"))
    expect(button(rhea, "Set out every side")).to_be_visible()
    wait_until_live(rhea)
    hand.press(button(rhea, "Set out every side"))
    expect(Board(rhea).tokens).to_have_count(10)
    return hand.clicks


def side(page, name):
    return page.get_by_role("region", name=name, exact=True)


def post_a_guard(rhea):
    follow(rhea, "Done")
    foes = side(rhea, "Foes")
    foes.get_by_text("Everyone").click()
    button(foes, "Hide all").click()
    expect(foes).to_contain_text("Bandit D")
    foes.get_by_label("Who").select_option(label="Gaoler")
    button(foes, "Add").click()
    follow(foes, "Gaoler")
    rhea.get_by_label("Amount").fill("10")
    button(rhea, "Award").click()
    expect(rhea.locator("#purse")).to_have_text("2 pezzi and 2 florins")  # he came with 12 florins
    go_to(rhea, "Encounters")
    follow(rhea, "The Mill")
    follow(rhea, "Board")


def draw_the_mill(rhea):
    board = Board(rhea)
    button(rhea, "Gaoler").click()
    board.pick((8, 11))
    expect(board.token("Gaoler")).to_be_visible()
    board.draw("Inner wall", (12, 6), (12, 12))
    board.draw("Trap", (20, 16))
    button(rhea, "Move or change").click()
    board.drag((12, 9), (10, 9))
    expect(rhea.locator("#wall-grips .wall")).to_have_attribute("data-points", near("10 6,10 12"))
    board.drag((10, 12), (10, 17))
    expect(rhea.locator("#wall-grips .wall")).to_have_attribute("data-points", near("10 6,10 17"))
    board.drag((20, 16), (12.5, 9))
    expect(rhea.locator("#drawings .trap")).to_have_attribute("data-points", near("12.5 9"))
    rhea.locator("#drawings .trap").press("ArrowLeft")
    rhea.keyboard.press("Enter")
    expect(rhea.locator("#drawings .trap")).to_have_attribute("data-points", near("12 9"))
    board.draw("Door", (10.2, 7.5), (9.9, 10))
    button(rhea, "Move").click()
    for name, place in (("Aldric", (8, 8.5)), ("Madame Miste", (7, 11)), ("Wide Will", (8, 4))):
        board.drag(board.place_of(name), place)
        expect(board.token(name)).to_have_attribute("data-at", near("{:g} {:g}".format(*place)))


def start(rhea, *players):
    for page in players:
        go_to(page, "The Marches")
        assert "The Mill" not in page.content()
    button(rhea, "Start").click()
    for page in players:
        follow(page, "The Mill")
        assert "Bandit" not in page.content()
    return [Table(page) for page in (rhea, *players)]


def drug_the_guard(referee, miste):
    miste.select("Madame Miste", "Drug someone")
    miste.tick("Offer it to", "Gaoler")
    miste.tick("Circumstances", "their usual drink")
    miste.use_my_dice()
    miste.type_die("drugging", 6)
    expect(miste.latest).to_contain_text("Gaoler takes all of what Madame Miste offers")
    expect(referee.due).to_contain_text("Gaoler is drugged with a soporific")
    referee.due.get_by_label("Use my dice for what is due").check()
    for state in ("nauseous", "dazed", "in a drugged sleep"):
        button(referee.page, "End move").click()
        referee.type_die("against a drug", 0)
        expect(miste.figure("Gaoler")).to_contain_text(state)


def open_the_door(referee, aldric):
    board = Board(aldric.page)
    aldric.show("Board")
    button(aldric.page, "Fit").click()

    def walk(to):
        board.token("Aldric").tap(trial=True)  # which waits until it has stopped gliding
        board.touch((board.pixel(board.place_of("Aldric")), board.pixel(to)))

    expect(board.cloth).to_have_attribute("data-move", "4")
    walk((9.4, 8.5))
    expect(aldric.latest).to_contain_text("Aldric moves")
    for does in ("open", "shut", "open"):
        expect(aldric.page.locator("#drawings .door")).to_have_attribute("data-do", does)
        board.tap((10, 9.8))
        expect(board.proposal).to_contain_text(does.capitalize())
        aldric.page.locator("#deed-go").tap()
        expect(referee.latest).to_contain_text(f"Aldric {does}s the door")
    expect(aldric.page.locator("#drawings .door.open")).to_be_attached()
    walk((11.5, 8))
    expect(aldric.latest).to_contain_text("Aldric moves")
    expect(aldric.page.locator("#drawings .trap")).to_have_count(0)
    button(referee.due, "Throw to spot it").click()
    referee.type_die("spotting", 6)
    expect(aldric.page.locator("#drawings .trap")).to_have_count(1)


def spring_the_ambush(referee, will):
    for name in ("Bandit A", "Bandit B"):
        referee.select(name)
        referee.show("Act")
        button(referee.panel, "Bring into view").click()
        expect(referee.figure(name)).to_have_count(0)
    will.tick("At", "Bandit 1")
    will.use_my_dice()
    will.type_die("to hit", 9)
    will.type_die("strike", 8)  # 8 − 4 is a bandit's D
    for table in (referee, will):
        expect(table.latest).to_contain_text("Wide Will kills Bandit 1 with a shot")


def fight_on(referee, aldric, will):
    referee.press("Resume")
    expect(will.panel).to_contain_text("already shot this move")
    referee.select("Bandit 2")
    referee.show("Act")
    wolf = referee.order.get_by_role("group", name="Against").get_by_label("Wolf 1")
    expect(wolf).to_be_disabled()
    referee.order.get_by_text("Modifiers and options").click()
    referee.order.get_by_label("Ignore the board").check()
    wolf.check()
    referee.use_my_dice()
    referee.type_die("Bandit 2", 0)
    referee.type_die("Wolf 1", 9)
    expect(aldric.figure("Bandit 2")).to_contain_text("dead")
    referee.press("Undo")
    expect(aldric.figure("Bandit 2")).not_to_contain_text("dead")
    referee.press("Redo")
    expect(referee.due).to_contain_text("Morale of Foes")


def loot_and_split(referee, will):
    button(referee.menu(), "Finish the encounter").click()
    sam = will.page
    assert "Bandit C" not in sam.content()
    follow(will.panel, "Loot the fallen")
    expect(sam.locator("legend")).to_have_text(["Bandit 1", "Bandit 2", "Gaoler"])
    sam.get_by_label("Taken by").select_option(label="The party's pool")
    button(sam, "Take what is ticked").click()
    follow(sam, "The party's pool: split the coins")
    button(sam, "Split equally").click()
    expect(sam.locator("#ledger")).to_contain_text("Wide Will gets 1 pezzo, 1 florin and 3 pfenni")
    expect(sam.locator("#purse")).to_have_text("1 pfenni")
    assert not scrolls_sideways(sam)
