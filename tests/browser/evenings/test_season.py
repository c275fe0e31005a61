"""A season of Morval Earth: a fight, ten days on the road, a month in town, and an old foe met again.

Nothing is left to luck. The fight's dice are typed, the ambush is certain, and no plan ends in a throw.
"""

from uuid import uuid4

from playwright.sync_api import expect

from characters.belongings.services import change_purse
from encounters.travel import editing
from tests import factories
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, arrive, button, follow, go_to, scrolls_sideways
from tests.driver import Person

KNIGHT, WILL, MISTE = "Sir Hardasbras", "Wide Will", "Madame Miste"
BANDIT = "Noll Coldwater"
PEZZO = 100  # pfenni


def test_a_group_plays_a_season(sample):
    users = set_the_stage(sample)
    rhea = sample.page(sample.referee)
    ann, bob, pat = (sample.page(user, PHONE) for user in users)
    lose_at_the_ford(Table.open(rhea, sample.url("table", sample.ford.pk)))
    travel_ten_days(rhea, pat, sample)
    plan_a_month(ann, bob, pat, sample)
    pass_the_month(rhea, ann, bob, pat)
    meet_the_bandit_again(rhea, ann)

    knight, will, miste = map(sample.character, (KNIGHT, WILL, MISTE))
    assert (knight.status["harm"], knight.card["tired"]) == ("unhurt", 6)
    assert "magic_bolt" in miste.card["spells"]
    assert will.coins == 30 * PEZZO - 10 * 2 * PEZZO + 28 * 280  # less his board, and with a soldier's wages


def set_the_stage(sample):
    """Each character has a player, and Saltby is 100 miles off, over a bridge that is always watched."""
    campaign = sample.campaign
    referee = campaign.members.get(user=sample.referee)
    ann, bob = (factories.MemberFactory(campaign=campaign, user__username=name) for name in ("Ann", "Bob"))
    pat = campaign.members.get(user=sample.player)
    for name, player, pezzi in ((KNIGHT, ann, 50), (MISTE, bob, 50), (WILL, pat, 30)):
        campaign.characters.filter(name=name).update(controller=player, coins=0)
        change_purse(referee, uuid4(), sample.character(name).pk, pezzi * PEZZO, "savings")

    start = campaign.locations.get(name="Willow Ford")
    for name, miles, x in (("Heath", 40, 300), ("Tollbridge", 10, 200), ("Saltby", 50, 100)):
        values = {"name": name, "x": x, "y": 850, "found": True, "has_beds": True, "has_healer": name == "Saltby"}
        end = editing.add_place(referee, uuid4(), values)
        road = {"start_id": start.pk, "end_id": end.pk, "kind": "road", "miles": miles, "found": True}
        way, start = editing.add_way(referee, uuid4(), road), end
        if name == "Tollbridge":
            ambush = factories.EncounterFactory(by=referee, name="Toll takers")
            factories.add_figures(referee, ambush, campaign.characters.get(name="Bandit archer", role="type"))
            form = Person(campaign, sample.referee, referee).get("way", way).form("miles")
            assert form.send(meets=ambush, chance=6).status == 204
    return ann.user, bob.user, pat.user


def finish(table):
    button(table.menu(), "Finish the encounter").click()
    expect(table.latest).to_contain_text("The encounter ends")


def lose_at_the_ford(table):
    table.select("Bandit 2", "Fight")
    table.tick("Against", KNIGHT)
    table.use_my_dice()
    table.type_die("Bandit 2, melee", "7 0")
    table.type_die("parry", 0)
    expect(table.figure(KNIGHT)).to_contain_text("crippled")
    table.press("Leave the encounter")
    button(table.menu(), "Survivors…").click()
    table.dialog.get_by_label("Name for Bandit 2").fill(BANDIT)
    button(table.dialog, "Keep Bandit 2").click()
    expect(table.dialog).to_contain_text(f"{BANDIT} got away kept")
    button(table.dialog, "Close").click()
    finish(table)


def travel_ten_days(rhea, pat, sample):
    pat.goto(sample.url("region"))
    pat.get_by_label("Go to").select_option(label="Saltby")
    expect(pat.locator("#quote")).to_contain_text("10 days, 60 pezzi")
    expect(pat.locator("#quote")).to_contain_text(f"{KNIGHT} must be carried")
    button(pat, "Propose it").click()
    expect(pat.locator("#party")).to_contain_text("Pat proposes going to Saltby")

    go_to(rhea, "Camp")
    button(rhea, "Accept and set out").click()
    expect(rhea.locator("#meeting")).to_contain_text("The party has met Toll takers")
    expect(pat.locator("#party")).to_contain_text("5 miles from Heath")
    expect(pat.locator("body")).not_to_contain_text("Toll takers")
    button(rhea, "Fight it").click()
    arrive(rhea, "Toll takers")
    table = Table(rhea)
    expect(table.figure(KNIGHT)).to_contain_text("crippled")
    table.select("Bandit archer")
    table.press("Leave the encounter")
    finish(table)

    go_to(rhea, "Camp")
    button(rhea, "Go on").click()
    expect(rhea.locator("#position")).to_contain_text("The party is at Saltby")
    expect(rhea.locator(".today")).to_have_text("Day 11 of moon 1, year 1, 08:00")


def begin_plan(page, kind):
    follow(page, "Add a plan")
    follow(page.locator("main"), kind)


def add_plan(page, outlook):
    """Once the form has caught up with the answers."""
    expect(page.locator("main")).to_contain_text(outlook)
    button(page, "Add to the plans").click()
    arrive(page, "Plans")


def plan_a_month(ann, bob, pat, sample):
    for page in (ann, bob, pat):
        page.goto(sample.url("camp"))
    # Of 21 days' rest, the road gave 2½ and the ambush took 1. A bed and a healer halve what is left.
    expect(ann.locator("#hurt")).to_contain_text("in 9 days and 18 hours")
    begin_plan(ann, "Rest")
    add_plan(ann, "Fit again in 10 days")
    begin_plan(ann, "Train")
    ann.get_by_label("Fa, stamina").check()
    add_plan(ann, "Training in Fa, stamina")
    assert not scrolls_sideways(ann)

    begin_plan(bob, "Learn a spell")
    bob.get_by_label("Spell").select_option("magic_bolt")
    add_plan(bob, "Learning Magic Bolt")

    begin_plan(pat, "Train")
    pat.get_by_label("Basic Me").check()
    expect(pat.locator("main")).to_contain_text("18 pezzi and 8 florins too little")
    follow(pat, "Back")
    follow(pat.locator("main"), "Work")
    pat.get_by_label("Days").fill("28")
    add_plan(pat, "78 pezzi and 4 florins")


def pass_the_month(rhea, ann, bob, pat):
    follow(rhea, "All plans")
    button(rhea, "Approve all 2 that wait").click()
    expect(button(rhea, "Approve")).to_have_count(0)
    button(rhea, "Pass time until the plans are done…").click()
    expect(rhea.get_by_role("dialog")).to_contain_text("If 28 days pass")
    button(rhea, "Pass the time").click()
    expect(rhea.locator("main")).to_contain_text("It is Day 11 of moon 2")

    news = (f"{KNIGHT} is fit again", f"{MISTE} has learnt Magic Bolt", f"{WILL} earns 78 pezzi and 4 florins")
    for page, text in zip((ann, bob, pat), news, strict=True):
        follow(page, "Reports")
        expect(page.locator("main .entry")).to_have_count(1)
        expect(page.locator("main .entry")).to_contain_text(text)


def meet_the_bandit_again(rhea, ann):
    go_to(rhea, "Camp")
    follow(rhea.locator("#people"), BANDIT)
    button(rhea, "Put them in it").click()
    arrive(rhea, f"Meeting {BANDIT}")
    button(rhea, "Start").click()
    expect(Table(rhea).figure(BANDIT)).to_be_visible()

    go_to(ann, "Camp")
    follow(ann.locator("#people"), BANDIT)
    for text in ("hostile", "Ambush at the Ford, as Bandit 2", f"Meeting {BANDIT}"):
        expect(ann.locator("main")).to_contain_text(text)
