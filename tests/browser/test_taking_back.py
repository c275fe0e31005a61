"""The dialogs that ask before an undo, an overrule or the passing of time takes more than was pressed for."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from campaigns.log import undoing
from encounters.state.history import start_entry
from tests.browser.browsers import LAPTOP, PHONE
from tests.browser.pages import button, scrolls_sideways
from tests.browser.test_table import kill_with_the_archer


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_die_is_retyped_and_redo_brings_back_the_first_result(sample, device):
    referee = sample.table(sample.referee, device)
    kill_with_the_archer(referee)
    for _ in range(4):
        sample.say("Alas! " * 60)
    referee.show("Log")
    expect(referee.entries.filter(has_text="Alas")).to_have_count(4)

    button(referee.entries.filter(has_text="kills Wide Will"), "Overrule…").click()
    referee.dialog.get_by_label("It should show").fill("0")
    assert not scrolls_sideways(referee.page)
    with referee.new_entry():
        button(referee.dialog, "Overrule").click()

    expect(referee.latest).to_contain_text("The referee changes a D10 from 9 to 0")
    expect(referee.latest).to_be_in_viewport()
    expect(referee.figure("Wide Will")).not_to_contain_text("dead")
    referee.press("Redo")
    expect(referee.figure("Wide Will")).to_contain_text("dead")


def test_undo_asks_before_it_takes_an_hour_that_was_passed_at_home(sample):
    referee = sample.table(sample.referee)
    referee.select("Sir Hardasbras", "Set status")
    referee.fill("Fatigue spent", "2")
    referee.throw()
    home = sample.page(sample.referee)
    home.goto(sample.url("home"))
    button(home, "+1 hour").click()
    expect(home.get_by_role("dialog")).to_contain_text("Sir Hardasbras: Ft 2/5 → 0/5")
    button(home, "Pass the time anyway").click()
    expect(referee.clock).to_contain_text("09:00")

    button(referee.page, "Undo").click()
    expect(referee.dialog).to_contain_text("1 hour passes at Ambush at the Ford")
    button(referee.dialog, "Undo all 3").click()

    expect(referee.clock).to_contain_text("08:00")
    expect(referee.dialog).to_be_hidden()


def test_undoing_the_start_takes_each_open_table_away(sample, browsers):
    browsers.expect_errors("status of 404")
    referee, player = sample.table(sample.referee), sample.table(sample.player)
    start, member = start_entry(sample.ford), sample.campaign.members.get(user=sample.referee)

    undoing.undo(member, uuid4(), start.uuid, undoing.latest_action_id(start))

    expect(referee.page).to_have_url(sample.url("prepare", sample.ford.pk))
    expect(player.page).to_have_url(sample.url("home"))
