"""What is typed and not yet saved outlives links, other controls, reloads and an expired sign-in."""

import pytest
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.pages import arrive, button, go_to, wait_until_live

RESTORED = "Your draft is restored"


def stored_drafts(page):
    return page.evaluate("Object.entries(localStorage).filter(([key]) => key.startsWith('morval-draft')).join()")


def test_every_long_form_keeps_its_own_draft_through_a_link(sample):
    page, will = sample.page(sample.referee), sample.character("Wide Will").pk
    forms = {
        sample.url("prepare", sample.gaol.pk): "#details textarea",
        sample.url("prepare", sample.ford.pk): "#details textarea",
        sample.url("edit-card", will): "#card-form [name=name]",
        sample.url("character", will): "#private-notes textarea",
        sample.url("new-page"): "#id_text",
        sample.url("paste"): "#paste textarea",
        sample.url("amend", "spells"): "main form [type=text]",
    }
    for number, (url, field) in enumerate(forms.items()):
        page.goto(url)
        expect(page.get_by_text(RESTORED)).to_have_count(0)
        page.locator(field).first.fill(f"Draft {number}")
        go_to(page, "Rules")

    for number, (url, field) in enumerate(forms.items()):
        page.goto(url)
        expect(page.locator(field).first).to_have_value(f"Draft {number}")
        expect(page.get_by_text(RESTORED)).to_be_visible()


def test_an_amount_left_in_the_purse_is_not_kept(sample):
    page, url = sample.page(sample.referee), sample.url("character", sample.character("Wide Will").pk)
    page.goto(url)
    page.locator("#change-purse [name=amount]").fill("12")
    page.locator("#private-notes textarea").fill("Owes Odo")
    go_to(page, "Rules")

    page.goto(url)

    expect(page.locator("#private-notes textarea")).to_have_value("Owes Odo")
    expect(page.locator("#change-purse [name=amount]")).to_have_value("")


def test_notes_outlive_a_refusal_and_another_control_until_they_are_saved(sample):
    page = sample.page(sample.referee)
    page.goto(sample.url("prepare", sample.gaol.pk))
    notes, name = page.locator("#details textarea"), page.locator("#details [name=name]")
    notes.fill("The gaoler lies")
    name.fill("")
    button(page, "Save").click()
    expect(page.locator("#details .error")).to_be_visible()

    button(page, "Add a side").click()
    expect(page.locator("#details .error")).to_have_count(0)
    expect(notes).to_have_value("The gaoler lies")

    name.fill("The Gaol")
    button(page, "Save").click()
    arrive(page, "The Gaol")
    assert stored_drafts(page) == ""


def test_a_card_comes_back_after_an_expired_sign_in_for_its_typist_alone_and_can_be_discarded(sample):
    page, url = sample.page(sample.referee), sample.url("edit-card", sample.character("Wide Will").pk)
    page.goto(url)
    description = page.get_by_label("Description")
    saved = description.input_value()
    description.fill("Secretly the heir")
    Session.objects.all().delete()
    page.reload()
    expect(button(page, "Sign in")).to_be_visible()

    sample.sign_in(page, sample.player)
    page.goto(url)
    page.get_by_label("Name", exact=True).fill("Wider Will")
    expect(page.locator("#preview")).to_contain_text("Wider Will")
    expect(description).to_have_value(saved)

    sample.sign_in(page, sample.referee)
    page.goto(url)
    expect(page.locator("#preview")).to_contain_text("Secretly the heir")
    button(page, "Discard it").click()
    expect(description).to_have_value(saved)
    expect(page.get_by_text(RESTORED)).to_have_count(0)
    assert "heir" not in stored_drafts(page)


def test_a_draft_shows_what_was_saved_since_and_leaves_other_fields_to_it(sample):
    url = sample.url("edit-card", sample.character("Wide Will").pk)
    mine, theirs = sample.page(sample.referee), sample.page(sample.referee)
    mine.goto(url)
    mine.get_by_label("Description").fill("Retired arbalister")
    theirs.goto(url)
    theirs.get_by_label("Description").fill("Deserter")
    theirs.get_by_label("Name", exact=True).fill("Wider Will")
    button(theirs, "Save card").click()
    expect(theirs.get_by_role("link", name="Edit card")).to_be_visible()

    mine.reload()

    expect(mine.locator(".draft")).to_contain_text("“Description” has been saved as:Deserter")
    expect(mine.get_by_label("Description")).to_have_value("Retired arbalister")
    expect(mine.get_by_label("Name", exact=True)).to_have_value("Wider Will")
    button(mine, "Save card").click()
    expect(mine.locator(".error")).to_contain_text("Someone else has just changed this to “Deserter”")


def test_a_save_in_another_tab_leaves_this_tabs_draft(sample):
    first, url = sample.page(sample.referee), sample.url("prepare", sample.gaol.pk)
    second = first.context.new_page()
    for page in (first, second):
        page.goto(url)
    first.locator("#details textarea").fill("The gaoler lies")
    second.locator("#details [name=name]").fill("The Gaol")
    button(second, "Save").click()
    arrive(second, "The Gaol")
    first.wait_for_function("() => JSON.stringify(localStorage).includes('The gaoler lies')")

    first.reload()

    expect(first.locator("#details textarea")).to_have_value("The gaoler lies")
    expect(first.locator("#details [name=name]")).to_have_value("The Gaol")


def test_a_restored_journal_page_is_merged_with_what_was_saved_since(sample):
    found = sample.campaign.pages.filter(secret=False).first()
    mine, theirs = sample.page(sample.referee), sample.page(sample.referee)
    for page, text in ((mine, f"My opening\n\n{found.text}"), (theirs, f"{found.text}\n\nTheir ending")):
        page.goto(sample.url("edit-page", found.pk))
        page.locator("#id_text").fill(text)
    button(theirs, "Save").click()
    expect(theirs.get_by_role("link", name="Edit")).to_be_visible()

    mine.reload()
    expect(mine.get_by_text(RESTORED)).to_be_visible()
    button(mine, "Save").click()

    expect(mine.get_by_role("link", name="Edit")).to_be_visible()
    expect(mine.locator("main")).to_contain_text("My opening")
    expect(mine.locator("main")).to_contain_text("Their ending")


def test_pasted_text_is_kept_through_its_preview_and_dropped_when_the_cards_are_added(sample):
    page = sample.page(sample.referee)
    page.goto(sample.url("paste"))
    text = page.locator("pre.notation").text_content()
    page.locator("#paste textarea").fill(text)
    button(page, "Preview").click()
    arrive(page, "Check the cards")

    page.reload()
    expect(page.locator("#paste textarea")).to_have_value(text)
    button(page, "Preview").click()
    with page.expect_navigation():
        page.locator("[name=confirm]").click()

    assert stored_drafts(page) == ""


@pytest.mark.parametrize("is_sent_first", [False, True])
def test_a_whispers_target_outlives_a_reload(sample, is_sent_first):
    player = sample.table(sample.player)
    player.page.get_by_text("To everyone", exact=True).click()
    player.page.locator("#hearers").get_by_label("Rhea").check()
    if is_sent_first:
        player.say("A word")
    player.chat.fill("I pocket the")

    player.page.reload()
    wait_until_live(player.page)

    expect(player.page.locator("#whisper summary")).to_have_text("Whispering to Rhea")
    expect(player.chat).to_have_value("I pocket the")
    player.say("I pocket the ring")
    expect(player.latest).to_contain_text("Whispered to Rhea")

    player.page.reload()
    expect(player.page.locator("#whisper summary")).to_have_text("Whispering to Rhea")
    expect(player.page.locator(".draft")).to_have_count(0)
    player.page.locator("#whisper summary").click()
    expect(player.page.locator("#hearers").get_by_label("Rhea")).to_be_checked()
    button(player.page, "Speak to everyone").click()
    assert stored_drafts(player.page) == ""


def test_no_password_is_kept_and_signing_out_drops_the_drafts(sample):
    page = sample.page(sample.player)
    page.goto(sample.url("new-page"))
    page.get_by_label("Title").fill("My plan")
    page.goto(sample.server.url + reverse("accounts:password"))
    page.locator("[type=password]").first.fill("a long way")
    assert "My plan" in stored_drafts(page)
    assert "a long way" not in stored_drafts(page)

    page.locator(".account summary").click()
    button(page, "Sign out").click()

    expect(button(page, "Sign in")).to_be_visible()
    assert stored_drafts(page) == ""
