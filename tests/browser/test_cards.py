import re

from playwright.sync_api import expect

from tests.browser.browsers import PHONE
from tests.browser.pages import button, scrolls_sideways


def editor(sample, user, *device):
    page = sample.page(user, *device)
    page.goto(sample.url("edit-card", sample.character("Wide Will").pk))
    return page


def save(page):
    button(page, "Save card").click()
    expect(page.get_by_role("link", name="Edit card")).to_be_visible()


def test_two_people_editing_different_fields_both_keep_their_change(sample):
    rhea, pat = editor(sample, sample.referee), editor(sample, sample.player)
    rhea.get_by_label("Speaks").fill("Edin, Simnith")
    pat.get_by_label("Description").fill("Retired arbalister")

    save(rhea)
    save(pat)

    expect(pat.locator(".card")).to_contain_text("Edin, Simnith")
    expect(pat.locator(".card")).to_contain_text("Retired arbalister")


def test_two_people_editing_one_field_see_both_values(sample):
    rhea, pat = editor(sample, sample.referee), editor(sample, sample.player)
    rhea.get_by_label("Description").fill("Deserter")
    pat.get_by_label("Description").fill("Hero")
    save(rhea)

    button(pat, "Save card").click()

    expect(pat.locator("#card-form").get_by_role("alert")).to_contain_text("“Deserter”")
    expect(pat.get_by_label("Description")).to_have_value("Hero")
    save(pat)
    expect(pat.locator(".card")).to_contain_text("Hero")


def test_a_card_is_edited_on_a_phone_without_scrolling_sideways(sample):
    page = editor(sample, sample.referee, PHONE)
    page.get_by_label("Name", exact=True).fill("W" * 40)
    page.get_by_label("Mo: inches a move").fill("quick")
    expect(page.locator("#preview h3")).to_have_text("W" * 40)

    button(page, "Save card").click()

    expect(page.locator("#card-form").get_by_role("alert")).to_have_text("“quick” is not a number.")
    expect(page.get_by_label("Mo: inches a move")).to_be_focused()
    assert not scrolls_sideways(page)
    page.get_by_label("Mo: inches a move").fill('7"')
    save(page)
    expect(page.locator(".card .stats")).to_contain_text('7"')
    assert not scrolls_sideways(page)


def test_changing_the_kit_keeps_what_is_typed_for_the_purse(sample):
    page = sample.page(sample.referee)
    page.goto(sample.url("character", sample.character("Wide Will").pk))
    page.get_by_label("Amount").fill("2")

    page.get_by_label("Item", exact=True).fill("Rope")
    button(page, "Add").click()
    expect(page.locator("#kit")).to_contain_text("Rope")
    expect(page.get_by_label("Item", exact=True)).to_have_value("")
    button(page, "Pay").click()

    expect(page.locator("#purse")).to_have_text("3 pezzi, 6 florins and 5 pfenni")


def test_a_player_is_guided_to_a_new_character_on_a_phone(sample):
    type(sample.player).objects.filter(pk=sample.player.pk).update(username="W" * 40)
    page = sample.page(sample.player, PHONE)
    page.goto(sample.url("characters"))
    assert not scrolls_sideways(page)
    page.get_by_role("link", name="Make a character").first.click()
    page.get_by_label("Name", exact=True).fill("Dame Orla")
    page.get_by_label("Sex").select_option("woman")
    page.get_by_label("Armour").select_option("plate")
    page.get_by_label("Shield").check()
    expect(page.locator("#preview .stats")).to_contain_text("5/6/7")
    expect(page.locator("#preview .stats")).to_be_in_viewport()
    assert not scrolls_sideways(page)

    button(page, "Change numbers").click()
    page.get_by_label("Mo: inches a move").wait_for()
    page.go_back()
    expect(page.locator("#preview")).to_contain_text(re.compile("Dame Orla.*5/6/7", re.DOTALL))
    button(page, "Change numbers").click()
    page.get_by_label("Mo: inches a move").fill("9")
    expect(page.locator("#preview .stats")).to_contain_text('9"')
    button(page, "Save card").click()

    expect(page.get_by_role("link", name="Edit card")).to_be_visible()
    expect(page.locator(".card")).to_contain_text(re.compile('Dame Orla.*9".*5/6/7.*Shield', re.DOTALL))


def test_a_card_copied_as_text_reads_back_the_same(sample):
    miste, page = sample.character("Madame Miste"), sample.page(sample.player)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(sample.url("character", miste.pk))
    page.get_by_text("As rulebook text").click()

    button(page, "Copy").click()

    expect(page.locator("#notice")).to_contain_text("Copied.")
    campaign = sample.campaign
    [read] = campaign.ruleset.cards.read(page.evaluate("navigator.clipboard.readText()"), campaign.rules)
    assert (read.name, read.card, read.kit) == (miste.name, miste.read_card(campaign), miste.read_kit())
