"""A Morval group around a real table: no board, real dice, a shared screen and twenty foes."""

from playwright.sync_api import expect

from campaigns.models import Entry
from tests.browser.access.audit import problems
from tests.browser.browsers import PHONE
from tests.browser.pages import (
    Table,
    arrive,
    button,
    follow,
    found_with_real_dice,
    go_to,
    scrolls_sideways,
    sign_up,
    wait_until_live,
)

CAMPAIGN, FIGHT = "Thursday table", "The mill"


def test_a_group_fights_twenty_foes_with_real_dice_and_a_shared_screen(sample):
    rhea, ann = sample.page(sample.referee), sample.browsers.new(PHONE, "dark")
    gather(rhea, ann, sample.server.url)
    prepare(rhea)
    referee, player, screen = sit_down(rhea, ann)
    loose_a_volley_by_mistake(referee, screen)
    hide_everyone_by_mistake(referee, screen)
    pick_two_by_touch(player)
    fight_with_real_dice(referee, player, screen)
    overrule_a_death(referee, player)
    play_a_whole_move_in_five_clicks(referee)
    assert_all_in_sight(screen)


def gather(rhea, ann, url):
    ann.goto(found_with_real_dice(rhea, url, CAMPAIGN, "Morval Earth"))
    sign_up(ann, "Ann", "Join the campaign")
    arrive(ann, CAMPAIGN)
    for page, names in ((ann, ["Sir Hardasbras", "Wide Will"]), (rhea, ["Sergeant", "Spearman", "Knight errant"])):
        go_to(page, "Characters")
        for name in names:
            follow(page, "Pick a ready-made card")
            button(page, f"Add {name}").click()
            arrive(page, "Characters")


def prepare(rhea):
    go_to(rhea, "Encounters")
    rhea.get_by_label("Encounter's name").fill(FIGHT)
    button(rhea, "Prepare").click()
    arrive(rhea, FIGHT)
    foes = rhea.get_by_role("region", name="Foes")
    for kind, count, in_all in (("Bandit", 17, 17), ("Bandit archer", 4, 21)):
        foes.get_by_label("Who").select_option(label=kind)
        foes.get_by_label("How many").fill(str(count))
        button(foes, "Add").click()
        expect(foes.locator(".name")).to_have_count(in_all)
    leader = button(foes.get_by_role("group", name="Bandit 1", exact=True), "Leader")
    leader.click()
    expect(leader).to_have_attribute("aria-pressed", "true")
    button(rhea, "Start").click()


def sit_down(rhea, ann):
    referee = Table(rhea)
    for left in (1, 0):
        button(referee.due, "Approve").first.click()
        expect(button(referee.due, "Approve")).to_have_count(left)
    with rhea.expect_popup() as opened:
        referee.menu().get_by_role("link", name="Shared screen").click()
    rhea.keyboard.press("Escape")
    wait_until_live(opened.value)
    expect(button(rhea, "Time, morale and ground…")).to_be_in_viewport(ratio=0.99)
    return referee, Table.open(ann, rhea.url), opened.value


def assert_all_in_sight(screen):
    names = screen.locator(".standing .name")
    expect(names).to_have_count(26)
    expect(screen.locator(".standing li").last).to_be_in_viewport(ratio=0.98)
    expect(screen.locator(".latest .headline").first).to_be_in_viewport(ratio=0.9)


def loose_a_volley_by_mistake(referee, screen):
    referee.select("Bandit archer 1")
    referee.select_too("Bandit archer 4", 4, "Shift")
    referee.tick("At", "Wide Will")
    referee.fill("Range in inches", "4")
    expect(referee.odds).to_contain_text("15% to succeed Bandit archer 1–4 at Wide Will")
    referee.use_my_dice()
    for number in (1, 2, 3, 4):  # never reaching for the mouse
        expect(referee.due.get_by_label(f"D10 for Bandit archer {number}")).to_be_focused()
        referee.page.keyboard.type(f"{number}\n")
    expect(screen.locator(".latest")).to_contain_text("Bandit archer 4 misses Wide Will")
    expect(screen.locator(".fallen .die")).to_have_text(["4"])

    referee.press("Undo")

    expect(referee.log.locator(".undone")).to_have_count(4)
    expect(referee.figure("Bandit archer 1")).to_contain_text("Shots 8")


def hide_everyone_by_mistake(referee, screen):
    button(referee.page, "Foes").click()
    expect(referee.panel.get_by_role("heading", level=2)).to_have_text("21 figures")
    referee.press("Hide")
    expect(screen.locator(".standing .name")).to_have_count(5)
    referee.press("Undo")
    assert_all_in_sight(screen)
    size = screen.locator(".standing .name").last.evaluate("name => parseFloat(getComputedStyle(name).fontSize)")
    assert size >= 24  # to be read across a room


def pick_two_by_touch(player):
    player.show("Figures")
    button(player.page, "Select several").tap()
    button(player.page, "Bandit 1").tap()
    expect(player.notice).to_contain_text("Only your own")
    button(player.page, "Wide Will").tap()
    player.show("Act")
    expect(player.panel).to_contain_text("2 figures Sir Hardasbras and Wide Will")
    expect(button(player.panel, "Hide")).to_have_count(0)
    assert not scrolls_sideways(player.page)


def fight_with_real_dice(referee, player, screen):
    for first, second, foe in (("Bandit 3", "Bandit 4", "Wide Will"), ("Bandit 1", "Bandit 2", "Sir Hardasbras")):
        referee.select(first)
        referee.select_too(second, 2, "Control")
        referee.choose("Close in or change aim")
        referee.tick("Against", foe)
        referee.throw()
    button(referee.due.locator(".item", has_text="Sir Hardasbras"), "Odds").click()
    expect(referee.dialog).to_contain_text("Bandit 1 is killed")
    button(referee.dialog, "Close").click()
    referee.due.get_by_label("Use my dice for what is due").check()
    button(referee.due, "Settle all").click()
    expect(referee.throw_in_hand).to_have_count(2)
    expect(button(referee.due, "Cancel throw")).to_have_count(1)  # only one is spread out

    referee.type_die("Bandit 3, melee; then Bandit 4, Wide Will", "9 8")
    die = player.throw_in_hand.get_by_label("D10 for Wide Will")
    die.fill("10")
    die.press("Enter")
    expect(player.throw_in_hand.get_by_role("alert")).to_contain_text("0 to 9")
    expect(die).to_have_value("10")
    button(player.throw_in_hand, "0").tap()
    expect(player.figure("Wide Will")).to_contain_text("dead")
    referee.type_die("Bandit 1, melee", "0 2 9")

    expect(screen.locator(".latest .headline").first).to_have_text("Sir Hardasbras kills Bandit 1")
    expect(player.latest.locator(".die.typed")).to_have_text(["0", "2", "9"])


def overrule_a_death(referee, player):
    button(referee.entries.filter(has_text="kills Wide Will"), "Overrule…").click()
    referee.dialog.get_by_label("Wide Will is wounded").check()
    button(referee.dialog, "Overrule").click()

    for table in (referee, player):
        expect(table.figure("Wide Will")).to_contain_text("wounded")
        expect(table.latest).to_contain_text("overrule")
        expect(table.figure("Bandit 1")).to_contain_text("dead")  # the other melee's dice stand
    referee.due.get_by_label("Use my dice for what is due").uncheck()
    referee.press("End move")


def play_a_whole_move_in_five_clicks(referee):
    page = referee.page
    clicks = page.evaluate_handle(
        "() => { const all = []; addEventListener('pointerdown', () => all.push(1)); return all }"
    )

    button(page, "Foes").click()
    expect(referee.panel.get_by_role("heading", level=2)).to_have_text("20 figures")
    referee.tick("Against", "The party: all")
    expect(referee.odds.locator(".prospect summary b")).to_have_count(5)
    assert problems(page) == []
    referee.throw()
    referee.press("Settle all")
    expect(button(referee.due, "Throw")).to_have_count(0)
    referee.press("End move")

    expect(referee.clock).to_contain_text("Move 3")
    assert clicks.evaluate("all => all.length") == 5
    move = Entry.objects.filter(campaign__name=CAMPAIGN, move=2)
    fought = {part["name"] for each in move.filter(kind="fight") for part in each.story["cast"].values()}
    assert sum(name.startswith("Bandit") for name in fought) == 20
    assert move.filter(kind="morale").exists()
