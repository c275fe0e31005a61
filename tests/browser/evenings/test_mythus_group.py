"""A Mythus group's first evening, in three browsers, with every die that matters typed."""

import re

from playwright.sync_api import expect

from tests.browser.access.audit import violations
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, arrive, button, follow, found_with_real_dice, go_to, scrolls_sideways, sign_up

HIT, ULTRA_VITAL, NON_VITAL = 20, 5, 90
CAMPAIGN, BRAWL = "The Lantern Quarter", "The watch at the door"


def test_a_group_makes_personas_shops_crafts_trains_and_fights_the_watch(sample):
    rhea, ana, ben = sample.page(sample.referee), sample.browsers.new(PHONE), sample.browsers.new(PHONE, "dark")
    link = found_with_real_dice(rhea, sample.server.url, CAMPAIGN, "Mythus")
    for page, name in ((ana, "Ana"), (ben, "Ben")):
        page.goto(link)
        sign_up(page, name, re.compile("join", re.IGNORECASE))
        arrive(page, CAMPAIGN)
        go_to(page, "Characters")
    build_kai(ana)
    approve(rhea)  # her numbers are typed
    ana.reload()
    make_brona(ben)
    shop(rhea, ben)
    craft(ben)
    train(rhea, ana)
    pass_the_days(rhea, ana)
    prepare(rhea)
    referee = Table(rhea)
    kai, brona = (join_the_fight(page) for page in (ana, ben))
    plan(referee, kai, brona)
    grapple(referee, kai)
    escape(referee, kai, brona)
    finish(referee, brona)
    look_back(rhea, ana, ben)


def approve(rhea):
    go_to(rhea, CAMPAIGN)
    button(rhea, "Approve").click()
    expect(button(rhea, "Approve")).to_have_count(0)


def chip(page, group, name):
    return page.get_by_role("group", name=group, exact=True).get_by_label(re.compile(rf"^\s*{re.escape(name)}"))


def clipped_options(page):
    """The editor's lists that are narrower than their longest option needs."""
    return page.locator("#card-form select:visible").evaluate_all(
        """lists => lists.filter(list => {
            const free = list.cloneNode(true);
            free.style.cssText = "position: absolute; width: max-content; max-width: none";
            list.after(free);
            const clipped = free.offsetWidth > list.offsetWidth;
            free.remove();
            return clipped;
        }).map(list => list.name)"""
    )


def build_kai(page):
    follow(page, "Write a card")
    assert clipped_options(page) == []
    page.get_by_label("Name", exact=True).fill("Kai")
    for label, number in {"PMCap": 16, "PMSpd": 16, "PNCap": 20, "PNSpd": 20, "HTH, Lethal": 45}.items():
        page.get_by_label(label, exact=True).fill(str(number))
    page.get_by_label("HTH, Non-Lethal").fill("45")
    page.get_by_label("Acrobatics", exact=True).fill("35")
    page.get_by_label("Has the Martial Arts K/S area").check()
    expect(page.get_by_text("Starts at 24.").last).to_be_attached()
    expect(chip(page, "Sweeps/Throws", "Leg Sweep")).to_be_hidden()
    chip(page, "Sub-areas", "Sweeps/Throws").check()
    for technique in ("Scissors Sweep", "Hip Throw"):
        chip(page, "Sweeps/Throws", technique).check()
    expect(page.locator("#id_techniques_4_field")).to_contain_text("18 of 24 spent")
    expect(chip(page, "Sweeps/Throws", "Shoulder Throw")).to_be_disabled()
    expect(chip(page, "Holds/Disables", "Joint Lock")).to_be_disabled()
    for area, techniques in {
        "Holds/Disables": ("Grab", "Joint Lock"),
        "Boxing/Brawling": ("Jab", "Uppercut"),
        "Escapes/Defenses": ("Finger Peel",),
    }.items():
        for technique in techniques:
            chip(page, area, technique).check()
    page.get_by_label("STEEP", exact=True).fill("36")
    expect(page.locator("#preview")).to_contain_text("Acrobatics 35; Martial Arts 36")
    expect(page.locator("#preview")).to_contain_text("Escapes/Defenses 45 Finger Peel")
    assert violations(page) == []
    button(page, "Save card").click()
    arrive(page, "Kai")
    assert not scrolls_sideways(page)


def attack(table, who, foe, using, *faces):
    table.select(who, "Act now")
    table.tick("Against", foe)
    table.tick("With", using)
    expect(table.page.locator("#outlook")).to_contain_text("FAC")
    table.use_my_dice()
    for purpose, face in zip(("attack", "strike location", "damage", "damage"), faces, strict=False):
        table.type_die(purpose, face)


def make_brona(ben):
    follow(ben, "Make a character")
    ben.get_by_label("Name", exact=True).fill("Brona")
    ben.get_by_label("Calling").select_option("Smith")
    expect(ben.locator("#preview")).to_contain_text("Smithing 40")
    button(ben, "Save card").click()
    arrive(ben, "Brona")


def shop(rhea, ben):
    ben.get_by_label("Amount").fill("750")
    button(ben, "Ask for").click()
    go_to(rhea, CAMPAIGN)
    for waiting in (2, 1):  # the rod that a smith starts with, and the coins
        expect(button(rhea, "Approve")).to_have_count(waiting)
        button(rhea, "Approve").first.click()
    expect(button(rhea, "Approve")).to_have_count(0)
    go_to(rhea, "Market")
    rhea.get_by_text("Set up a merchant", exact=True).click()
    follow(rhea, "Armourer")
    rhea.get_by_label("Open:").check()
    button(rhea, "Save").click()
    expect(rhea.get_by_role("heading", level=1)).to_contain_text("Armourer")
    sheet = ben.url
    go_to(ben, "Market")
    follow(ben, "Armourer")
    button(ben, "One Leather armour more").tap()
    button(ben, "Pay 400 BUCs").tap()
    expect(ben.locator("main")).to_contain_text("Brona has 350 BUCs")
    ben.goto(sheet)


def start_a_plan(page, kind):
    follow(page, "Plan the days")
    follow(page, "Add a plan")
    follow(page, kind)


def craft(ben):
    sheet = ben.url
    start_a_plan(ben, "Craft")
    chip(ben, "Quality", "Exceptional").check()
    ben.get_by_label("Item", exact=True).select_option("Long sword")
    expect(ben.locator("#plan-outlook")).to_contain_text("Making Long sword (Exceptional)")
    expect(ben.locator("#plan-outlook")).to_contain_text("It is worth 1,400 BUCs")
    assert not scrolls_sideways(ben)
    button(ben, "Add to the plans").tap()
    arrive(ben, "Plans")
    ben.goto(sheet)
    follow(ben, "Act between fights")


def train(rhea, ana):
    go_to(rhea, "Camp")
    button(rhea, "Award AP…").click()
    rhea.get_by_label("AP", exact=True).fill("1")
    rhea.get_by_label("What for").fill("the brawl")
    button(rhea, "Award it").click()
    expect(rhea.locator("#experience")).to_contain_text("has 1")
    sheet = ana.url
    start_a_plan(ana, "Train in Martial Arts")
    button(ana, "Add to the plans").tap()
    arrive(ana, "Plans")
    ana.goto(sheet)
    follow(ana, "Act between fights")
    kai = Table(ana)
    kai.choose("How to defend")
    kai.tick("Parry or block", "Never")
    kai.throw()


def pass_the_days(rhea, ana):
    follow(rhea, "All plans")
    button(rhea, "Use my die…").click()
    rhea.get_by_label("The D100").fill("10")
    button(rhea, "Keep it").click()
    expect(rhea.locator("main")).to_contain_text("The die shows 10")
    button(rhea, "Approve").click()
    expect(button(rhea, "Approve")).to_have_count(0)
    button(rhea, "Pass time until the plans are done…").click()
    button(rhea, "Pass the time").click()
    expect(ana.locator("#log")).to_contain_text("has a STEEP of 37")
    expect(ana.locator("#log")).to_contain_text("Brona makes Long sword (Exceptional)")


def prepare(rhea):
    go_to(rhea, "Encounters")
    rhea.get_by_label("Encounter's name").fill(BRAWL)
    button(rhea, "Prepare").click()
    arrive(rhea, BRAWL)
    preparation, foes = rhea.url, rhea.get_by_role("region", name="Foes")
    foes.get_by_label("Who").select_option(label="Watchman")
    foes.get_by_label("How many").fill("2")
    button(foes, "Add").click()
    expect(foes).to_contain_text("Watchman 2")
    # The printed watchman cannot grab, so the referee teaches the type.
    go_to(rhea, "Types")
    follow(rhea, "Watchman")
    follow(rhea, "Edit card")
    rhea.get_by_label("HTH, Non-Lethal").fill("30")
    button(rhea, "Save card").click()
    expect(rhea.locator("#notation")).to_contain_text("Non-Lethal")
    rhea.goto(preparation)
    button(rhea, "Start").click()


def join_the_fight(page):
    """From between fights, which the start has taken this player's persona out of."""
    follow(page.locator("#panel"), "Encounters")
    follow(page.locator("main"), BRAWL)
    return Table(page)


def plan(referee, kai, brona):
    with referee.new_entry():
        button(referee.due, "Throw").click()
    with brona.new_entry():
        button(brona.due, "Only defend").tap()
    kai.select("Kai", "Plan the CT")
    kai.tick("First", "Jab")
    expect(kai.order.locator(".summary")).to_have_text(re.compile("^Jab"))
    kai.order.locator("[name=second]").select_option("grab")
    kai.order.locator("[name=third][value=joint_lock]").check()
    expect(kai.order).to_contain_text("Jab, Grab, Joint Lock: 16 segments")
    kai.use_my_dice()
    kai.type_die("initiative", 1)
    expect(referee.page.locator("#timeline [aria-current]")).to_have_text("Kai Jab")
    expect(kai.page.locator("#timeline .moment")).to_have_count(5)
    for page in (referee.page, kai.page):
        assert violations(page) == []
        assert not scrolls_sideways(page)

    screen = referee.page.context.new_page()
    screen.goto(referee.page.locator("#table-menu a", has_text="Shared screen").evaluate("link => link.href"))
    expect(screen.locator(".moment strong")).to_have_count(5)
    expect(screen.locator("#timeline")).not_to_contain_text("sword")
    assert screen.locator("#timeline").evaluate("line => line.scrollWidth <= line.clientWidth")
    screen.close()


def grapple(referee, kai):
    attack(kai, "Kai", "Watchman 1", "Jab", HIT, NON_VITAL, 4, 3)
    expect(referee.figure("Watchman 1")).to_contain_text("PD 6/80")  # 7, +1, less 2 for leather
    attack(referee, "Kai", "Watchman 1", "Grab", HIT)  # whether or not a watchman comes first
    attack(referee, "Kai", "Watchman 1", "Joint Lock", HIT)
    expect(referee.figure("Watchman 1")).to_contain_text("in Kai's Joint Lock")
    attack(referee, "Watchman 2", "Kai", "Grab", HIT)
    expect(kai.figure("Kai")).to_contain_text("in Watchman 2's Grab")


def escape(referee, kai, brona):
    referee.press("End CT")
    expect(kai.clock).to_contain_text("CT 2")
    expect(kai.order).to_contain_text("Kai has yet to plan this CT")
    expect(kai.page.locator("#throw")).to_be_hidden()
    for name in ("Watchman 1", "Watchman 2"):
        referee.select(name, "Plan the CT")
        referee.tick("First", "Short sword")  # which leaves no attack for a parry
        expect(referee.order.locator(".summary")).to_have_text(re.compile("^Short sword"))
        if not referee.order.get_by_label("Free modifier").is_visible():
            referee.order.locator("summary").click()
        referee.fill("Free modifier", "20")
        referee.fill("Reason for it", "taken aback")
        referee.throw()
    brona.select("Brona", "Plan the CT")
    brona.use_my_dice()
    brona.type_die("initiative", 0)
    kai.select("Kai", "Plan the CT")
    kai.tick("First", "Finger Peel")
    expect(kai.order.locator(".summary")).to_have_text(re.compile("^Finger Peel"))
    kai.order.locator("[name=second]").select_option("uppercut")
    expect(kai.order).to_contain_text("Finger Peel, Uppercut:")
    kai.use_my_dice()
    kai.type_die("initiative", 1)
    attack(kai, "Kai", "Watchman 2", "Finger Peel", HIT, NON_VITAL, 1, 1)
    expect(referee.latest).to_contain_text("Kai's Finger Peel breaks Watchman 2's grip")
    attack(kai, "Kai", "Watchman 2", "Uppercut", HIT, NON_VITAL, 3, 3)
    kai.type_die("damage", 3)
    for face in (0, 9):
        referee.type_die("stun", face)
    expect(kai.figure("Watchman 2")).to_contain_text("stunned")
    expect(referee.figure("Watchman 2")).to_contain_text("11 segments")  # 10 + 9, less RL 8


def finish(referee, brona):
    attack(brona, "Brona", "Watchman 2", "Long sword (Exceptional) (pierce)", HIT, ULTRA_VITAL, 6, 6)
    for _ in range(2):
        brona.type_die("damage", 6)
    expect(referee.latest).to_contain_text("Watchman 2 is left dying")  # 24, +2, +2, less 7, four times over
    with referee.new_entry():
        button(referee.due, "Lives").click()
    referee.select("Watchman 1", "Set status")
    referee.tick("Conditions", "Out of the fight")
    referee.throw()
    with referee.new_entry():
        button(referee.due, "Finish").click()
    expect(brona.clock).to_contain_text("finished")


def look_back(rhea, ana, ben):
    table = rhea.url
    follow(Table(rhea).menu(), "Loot the fallen")
    rhea.get_by_label("Taken by").select_option(label="The party's pool")
    button(rhea, "Take what is ticked").click()
    expect(Table.open(rhea, table).latest).to_contain_text("Loot goes to")
    go_to(rhea, "Market")
    follow(rhea, "The party's pool")
    expect(rhea.locator("main")).to_contain_text("Helmet, wear 1")

    follow(Table(ana).menu(), "Recap")
    expect(ana.locator("main")).to_contain_text("Kai gets Watchman 1 in a Joint Lock.")
    follow(ben, "Replay")
    ben.get_by_label("Step", exact=True).fill("4")
    expect(ben.locator("#timeline [aria-current]")).to_have_text("Kai Jab")
    go_to(rhea, "Characters")
    follow(rhea, "Brona")
    follow(rhea, "Print")
    expect(rhea.get_by_role("row", name="Long sword (Exceptional)")).to_contain_text("4D6+4")
    for page in (ana, ben):
        assert not scrolls_sideways(page)
