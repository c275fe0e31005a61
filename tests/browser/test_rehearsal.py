"""The referee rehearses the gaol, reads a fight, and balances it."""

from uuid import uuid4

from playwright.sync_api import expect

from encounters.play import figures
from tests.browser.access.audit import problems
from tests.browser.pages import arrive, button, follow

PATIENCE = 240_000  # milliseconds; on a busy machine a worker gets only what others leave


def test_rehearse_read_a_fight_balance_and_cancel(sample):
    rhea, keepers = sample.campaign.members.get(user=sample.referee), sample.gaol.sides.get(name="Keepers")
    figures.add_figures(rhea, uuid4(), sample.gaol.pk, keepers.pk, "ready:Bandit")
    page = sample.page(sample.referee)
    page.goto(sample.url("prepare", sample.gaol.pk))
    for side in sample.gaol.sides.filter(name="What lives below"):
        side.figures.all().delete()

    button(page, "Rehearse").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_label("Seed").fill("41")
    expect(page.locator("#verdict")).to_contain_text("of fights go to The Company", timeout=PATIENCE)
    expect(page.locator("#findings")).to_contain_text("50 fights from 18 inches apart")
    expect(page.get_by_label("Seed")).to_have_value("41")

    follow(page, "Watch the worst fight")
    expect(page.locator("#tokens .token")).to_have_count(7)
    button(page, "Step on").click()
    expect(page.locator("#replay-clock")).to_contain_text("step 2 of")
    expect(page.locator(".latest")).to_contain_text("Why:")
    follow(page, "Back to the rehearsal")
    arrive(page, "rehearsal")

    page.get_by_label("Is nearest").fill("97")
    button(page, "Balance it").click()
    button(page, "Cancel").click()
    expect(page.get_by_text("The rehearsal was cancelled.")).to_be_visible()
    expect(page.locator("#verdict")).to_be_visible()
    expect(page.get_by_label("Is nearest")).to_have_value("97")

    page.get_by_label("Until the chance that").select_option("defeat")
    page.get_by_label("Is nearest").fill("1%")
    button(page, "Balance it").click()
    expect(page.locator("#nearest")).to_contain_text("× Bandit comes nearest to 1%", timeout=PATIENCE)
    page.get_by_text("Every number tried").click()
    page.get_by_role("button", name="Use 1", exact=True).click()
    expect(page.locator("#curve")).to_contain_text("The encounter now has 1.")
    expect(page.locator("#findings")).to_contain_text("have changed since")
    assert sample.gaol.figures.filter(presence="present", character__type__name="Bandit").count() == 1
    assert problems(page) == []
