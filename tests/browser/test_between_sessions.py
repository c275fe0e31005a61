"""A week between two sessions, on phones."""

from uuid import uuid4

from playwright.sync_api import expect

from characters.belongings.services import change_purse
from encounters import services
from tests.browser.browsers import PHONE
from tests.browser.pages import arrive, button, follow, go_to, scrolls_sideways


def after_the_ambush(sample):
    """The chief is dead, the reeve has paid 100 pezzi and 3 pfenni, and players may use their own dice."""
    campaign = sample.campaign
    referee = campaign.members.get(user=sample.referee)
    type(campaign).objects.update(players_type_dice=True)
    campaign.characters.filter(role="extra", name="Bandit chief").update(status={"harm": "dead"})
    services.finish(referee, uuid4(), sample.ford.pk)
    change_purse(referee, uuid4(), campaign.parties.get().pk, 10_003, "the reeve's reward")


def visit(page, merchant, customer):
    go_to(page, "Market")
    follow(page, merchant)
    page.get_by_text("Shop as").click()
    follow(page.locator(".counter .menu"), customer)


def test_a_player_spends_the_loot_and_the_referee_looks_it_over(sample):
    after_the_ambush(sample)
    page = sample.page(sample.player, PHONE)
    page.goto(sample.url("characters"))
    follow(page, "Make a character")
    page.get_by_label("Name", exact=True).fill("Orla")
    button(page, "Save card").click()
    arrive(page, "Orla")

    go_to(page, "Market")
    follow(page, "The Company's pool")
    follow(page, "Give, split")
    button(page, "Split equally").click()
    expect(page.locator("#purse")).to_have_text("3 pfenni")
    expect(page.locator("#ledger")).to_contain_text("Orla gets 25 pezzi")

    visit(page, "Odo", "Orla")
    page.get_by_label("Search the wares").fill("shields")
    expect(page.locator(".wares li:visible")).to_have_count(1)
    button(page, "One Shield more").click()
    expect(button(page, "Pay 12 pezzi")).to_be_in_viewport()
    button(page, "Haggle").click()
    expect(page.get_by_role("list", name="Exact odds")).to_contain_text("50%")
    page.get_by_label("My own die").fill("4")
    button(page, "Throw").click()
    expect(page.locator("#price")).to_contain_text("10 pezzi and 8 florins")
    page.reload()
    assert not scrolls_sideways(page)
    page.get_by_label("My own die").fill("1")
    button(page, "Throw").click()
    expect(page.locator("#receipt")).to_contain_text("Orla must accept the price")
    expect(page.locator("#purse")).to_have_text("14 pezzi and 2 florins")

    follow(page.locator(".counter"), "Orla")
    page.get_by_text("Wield or wear something else").click()
    button(page, "Wield shield").click()
    expect(page.locator(".card")).to_contain_text("parries blows 7+")

    page.goto(sample.url("table", sample.ford.pk))
    page.get_by_label("More for this table").click()
    follow(page, "Loot the fallen")
    page.get_by_label("Taken by").select_option(label="Wide Will")
    button(page, "Take what is ticked").click()
    expect(page.get_by_text("Loot goes to Wide Will")).to_be_visible()
    visit(page, "Odo", "Wide Will")
    follow(page, "Sell")
    button(page, "One Dagger more").click()
    button(page, "Sell for 9 pezzi").click()
    expect(page.locator("#purse")).to_have_text("41 pezzi, 8 florins and 5 pfenni")

    visit(page, "The Drowned Rat", "Orla")
    follow(page, "Hire: Soldier")
    page.get_by_label("Name").fill("Hob")
    button(page, "Hire").click()
    expect(page.locator("#receipt")).to_contain_text("Orla hires Hob at 2 pezzi and 8 florins a day")

    desk = sample.page(sample.referee, PHONE, "dark")
    desk.goto(sample.url("home"))
    for news in ("Orla hires Hob", "Wide Will sells Dagger"):
        expect(desk.locator("main")).to_contain_text(news)
    button(desk.locator(".request").filter(has_text="Orla"), "Approve").click()
    expect(desk.locator(".request")).to_have_count(0)
    desk.goto(sample.url("character", sample.character("Orla").pk))
    button(desk, "Revert").click()
    expect(desk.locator(".card")).not_to_contain_text("parries")
    go_to(desk, "The Reeve's Silver")
    desk.locator(".today a").click()
    button(desk, "Pass time…").click()
    desk.get_by_role("dialog").get_by_label("Days").fill("3")
    expect(desk.get_by_role("dialog")).to_contain_text("If 3 days pass")
    button(desk, "Pass the time").click()
    expect(desk.locator("main")).to_contain_text("Orla pays Hob 8 pezzi and 4 florins for 3 days")

    orla = sample.character("Orla")
    assert (orla.coins, orla.read_kit()["Shield"]) == (2500 - 1080 - 4 * 280, 1)
