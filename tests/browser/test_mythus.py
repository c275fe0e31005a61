"""A Mythus evening in two browsers, with every die that matters typed."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.browser.browsers import PHONE
from tests.browser.pages import Table, arrive, button, follow, scrolls_sideways
from tests.factories import MemberFactory

HIT, NON_VITAL = 20, 90


def chip(page, group, name):
    return page.get_by_role("group", name=group, exact=True).get_by_label(re.compile(rf"^\s*{re.escape(name)}"))


def build_kai(page):
    page.get_by_label("Name", exact=True).fill("Kai")
    for label, number in {"PMCap": 16, "PMSpd": 16, "PNCap": 20, "PNSpd": 20, "HTH, Lethal": 45}.items():
        page.get_by_label(label, exact=True).fill(str(number))
    page.get_by_label("HTH, Non-Lethal").fill("45")
    page.get_by_label("Other K/S areas").fill("Smithing 60")
    page.get_by_label("Has the Martial Arts K/S area").check()
    expect(page.get_by_text("Starts at 24.").last).to_be_attached()
    expect(chip(page, "Sweeps/Throws", "Leg Sweep")).to_be_disabled()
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
    expect(page.locator("#preview")).to_contain_text("Escapes/Defenses 45 Finger Peel")
    assert Axe().run(page).response["violations"] == []
    button(page, "Save card").click()
    arrive(page, "Kai")


def attack(table, who, foe, using, *faces):
    table.select(who, "Act now")
    table.tick("Against", foe)
    table.tick("With", using)
    expect(table.page.locator("#outlook")).to_contain_text("FAC")
    table.use_my_dice()
    for purpose, face in zip(("attack", "strike location", "damage", "damage"), faces, strict=False):
        table.type_die(purpose, face)


def test_a_martial_artist_is_built_crafts_a_dagger_and_fights_the_watch(sample):
    rhea, pat = sample.page(sample.referee), sample.page(sample.player, PHONE)
    rhea.goto(sample.server.url)
    button(rhea, "Add the Tora campaign").click()
    arrive(rhea, "Tora, 502")
    sample.campaign = tora = Campaign.objects.get(name="Tora, 502")
    MemberFactory(campaign=tora, user=sample.player)
    Campaign.objects.filter(pk=tora.pk).update(players_type_dice=True)
    brawl = tora.encounters.get(name="Brawl in Anvil Lane")

    pat.goto(sample.url("characters"))
    follow(pat, "Write a card")
    build_kai(pat)
    assert not scrolls_sideways(pat)

    pat.goto(sample.url("between-fights"))
    player = Table(pat)
    player.select("Kai", "Craft an item")
    player.order.get_by_label("Item", exact=True).select_option("Dagger")
    player.tick("Quality", "Exceptional")
    expect(player.order).to_contain_text("Dagger (Exceptional) is worth 360 BUCs")
    player.use_my_dice()
    player.type_die("crafting", 15)
    expect(player.latest).to_contain_text("Kai makes Dagger (Exceptional)")
    assert sample.character("Kai").read_kit() == {"Dagger (Exceptional)": 1}
    player.choose("How to defend")
    player.tick("Parry or block", "Never")
    player.throw()

    # The printed watchman cannot grab, so the referee teaches the type.
    rhea.goto(sample.url("edit-card", tora.characters.get(role="type").pk))
    rhea.get_by_label("HTH, Non-Lethal").fill("30")
    button(rhea, "Save card").click()
    expect(rhea.locator("#notation")).to_contain_text("Non-Lethal")
    brawl.figures.filter(character__role="character").delete()
    rhea.goto(sample.url("prepare", brawl.pk))
    rhea.get_by_label("Who").first.select_option(label="Kai")
    button(rhea, "Add").first.click()
    expect(rhea.get_by_role("link", name="Kai")).to_be_visible()
    rhea.get_by_role("button", name="Start").click()
    referee = Table(rhea)
    player = Table.open(pat, sample.url("table", brawl.pk))

    with referee.new_entry():
        button(referee.due, "Throw").click()
    player.select("Kai", "Plan the CT")
    player.tick("First", "Jab")
    expect(player.order.locator(".summary")).to_have_text(re.compile("^Jab"))
    player.order.locator("[name=second][value=grab]").check()
    player.order.locator("[name=third][value=joint_lock]").check()
    expect(player.order).to_contain_text("Jab, Grab, Joint Lock: 16 segments")
    player.use_my_dice()
    player.type_die("initiative", 1)
    expect(rhea.locator("#timeline [aria-current]")).to_have_text("Kai Jab")
    expect(pat.locator("#timeline .moment")).to_have_count(5)
    for page in (rhea, pat):
        assert Axe().run(page).response["violations"] == []
        assert not scrolls_sideways(page)

    attack(player, "Kai", "Watchman 1", "Jab", HIT, NON_VITAL, 4, 3)
    expect(referee.figure("Watchman 1")).to_contain_text("PD 6/80")  # 7, +1, less 2 for leather
    attack(player, "Kai", "Watchman 1", "Grab", HIT)
    attack(player, "Kai", "Watchman 1", "Joint Lock", HIT)
    expect(referee.figure("Watchman 1")).to_contain_text("in Kai's Joint Lock")
    attack(referee, "Watchman 2", "Kai", "Grab", HIT)
    expect(player.figure("Kai")).to_contain_text("in Watchman 2's Grab")

    referee.press("End CT")
    expect(player.clock).to_contain_text("CT 2")
    attack(player, "Kai", "Watchman 2", "Finger Peel", HIT, NON_VITAL, 1, 1)
    expect(referee.latest).to_contain_text("Kai's Finger Peel breaks Watchman 2's grip")
    attack(player, "Kai", "Watchman 2", "Uppercut", HIT, NON_VITAL, 3, 3)
    player.type_die("damage", 3)
    for face in (0, 9):
        referee.type_die("stun", face)
    expect(player.figure("Watchman 2")).to_contain_text("stunned")
    expect(referee.figure("Watchman 2")).to_contain_text("11 segments")  # 10 + 9, less RL 8
    referee.press("Undo")
    expect(player.figure("Watchman 2")).not_to_contain_text("stunned")
