"""From the link that a new installation prints to a finished fight, with nothing but two browsers."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.browsers import NO_CONNECTION
from tests.browser.pages import Table, arrive, button, follow, go_to, sign_up, wait_until_live
from tests.servers import Server

PRINTED_CARDS = (Path(__file__).parents[1] / "examples" / "specimen-cards.txt").read_text()


def test_a_group_plays_its_first_fight_and_finds_it_there_after_a_restart(browsers):
    with Server() as server:
        rhea, pat = browsers.new(), browsers.new()
        found_a_campaign(rhea, server.first_account_link)
        join(pat, invite(rhea))
        paste_the_printed_cards(rhea)
        prepare(rhea)
        referee, player = start(rhea, pat)
        shoot(referee, player)
        fight_two_against_one(referee, player)
        cast(referee, player)
        break_morale(referee, player)
        undo(referee, player)
        finish(referee, player)
        before = referee.shown(), player.shown()

        browsers.expect_errors(NO_CONNECTION)
        server.restart()
        for table in (referee, player):
            table.page.reload()

        assert (referee.shown(), player.shown()) == before
        go_to(pat, "Characters")
        follow(pat, "Wide Will")
        expect(pat.locator("#kit li", has_text="Quarrel")).to_contain_text("7")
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


def invite(rhea):
    go_to(rhea, "People")
    button(rhea, "Make a link").click()
    return rhea.get_by_label("For a player").input_value()


def join(pat, link):
    pat.goto(link)
    sign_up(pat, "Pat", "Join the campaign")
    wait_until_live(pat)


def paste_the_printed_cards(rhea):
    go_to(rhea, "Characters")
    follow(rhea, "Paste cards")
    rhea.get_by_label("Cards, as the rulebook prints them").fill(PRINTED_CARDS)
    button(rhea, "Preview").click()
    expect(rhea.locator(".card h3")).to_have_text(["Sir Hardasbras", "Wide Will", "Madame Miste", "Tiger"])
    for name in ("Wide Will", "Madame Miste"):
        rhea.get_by_role("region", name=name).get_by_label("Played by").select_option(label="Pat")
    rhea.get_by_role("region", name="Tiger").get_by_label("Add as").select_option(label="A reusable type")
    button(rhea, "Add these cards").click()
    arrive(rhea, "Characters")


def prepare(rhea):
    go_to(rhea, "Encounters")
    rhea.get_by_label("Encounter's name").fill("The Toll Bridge")
    button(rhea, "Prepare").click()
    arrive(rhea, "The Toll Bridge")
    foes = rhea.locator("section.sheet").last
    foes.get_by_label("Who").select_option(label="Bandit")
    foes.get_by_label("How many").fill("4")
    foes.get_by_label("Cards face up").check()
    button(foes, "Add").click()
    expect(foes.locator(".name")).to_have_text([f"Bandit {number}" for number in (1, 2, 3, 4)])
    foes.get_by_label("Who").select_option(label="Tiger")
    foes.get_by_label("Hidden").check()
    button(foes, "Add").click()
    expect(foes.locator(".name")).to_have_count(5)


def start(rhea, pat):
    expect(pat.locator(".card h3")).to_have_text(["Sir Hardasbras", "Wide Will", "Madame Miste"])
    assert "Toll Bridge" not in pat.content()
    button(rhea, "Start").click()
    follow(pat, "The Toll Bridge")
    referee, player = Table(rhea), Table(pat)
    expect(referee.page.locator(".roster")).to_contain_text("Tiger")
    assert "Tiger" not in pat.content()
    return referee, player


def shoot(referee, player):
    player.tick("At", "Bandit 1")
    player.fill("Range in inches", '9"')
    expect(player.odds).to_contain_text("60%A miss")  # 6 or more, on a die of 0 to 9
    player.use_my_dice()
    player.type_die("to hit", 6)
    player.type_die("strike", 8)  # 8 − 4 is a bandit's D
    for table in (referee, player):
        expect(table.latest).to_contain_text("Wide Will kills Bandit 1 with a shot")
        expect(table.figure("Bandit 1")).to_contain_text("dead")


def fight_two_against_one(referee, player):
    referee.select("Sir Hardasbras")
    referee.tick("Against", "Bandit 2", "Bandit 3")
    referee.use_my_dice()
    referee.type_die("Bandit 2", 0)
    referee.type_die("Bandit 3", 2)
    referee.type_die("Sir Hardasbras", 9)
    for table in (referee, player):
        expect(table.latest).to_contain_text("Sir Hardasbras kills Bandit 2")
        expect(table.latest).to_contain_text("+3 two against one")
        expect(table.figure("Bandit 3")).to_contain_text("fighting Sir Hardasbras")


def cast(referee, player):
    player.select("Madame Miste", "Cast")
    player.tick("Spell", "Strike Dumb")
    player.tick("On", "Bandit 4")
    player.use_my_dice()
    player.type_die("casting", 9)
    for table in (referee, player):
        expect(table.latest).to_contain_text("Strike Dumb")
        expect(table.figure("Madame Miste")).to_contain_text("MPU 2/8")
        expect(table.figure("Bandit 4")).to_contain_text("dumb")


def break_morale(referee, player):
    referee.menu().get_by_label("Use my dice for what is due").check()
    referee.page.keyboard.press("Escape")
    button(referee.due.locator(".item", has_text="morale"), "Throw").click()
    referee.type_die("morale", 0)
    for table in (referee, player):
        expect(table.figure("Bandit 4")).to_contain_text("rout")


def undo(referee, player):
    referee.press("Undo")
    for table in (referee, player):
        expect(table.figure("Bandit 4")).not_to_contain_text("rout")
        expect(table.log.locator(".undone")).to_have_count(1)
    expect(referee.due).to_contain_text("Morale of Foes")


def finish(referee, player):
    button(referee.menu(), "Finish the encounter").click()
    for table in (referee, player):
        expect(table.panel).to_contain_text("This encounter is finished")
    assert "Tiger" not in player.page.content()
