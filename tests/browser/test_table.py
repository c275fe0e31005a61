"""Acting at the table: odds, the log, and undoing."""

import re

import pytest
from django.db import transaction
from playwright.sync_api import expect

from campaigns.log.reading import PAGE
from tests.browser.browsers import LAPTOP, PHONE
from tests.browser.pages import Table, button, follow


def kill_with_the_archer(referee):
    referee.select("Bandit archer")
    referee.tick("At", "Wide Will")
    referee.fill("Range in inches", "4")
    referee.use_my_dice()
    referee.type_die("to hit", 9)
    referee.type_die("strike", 9)  # 9 − 4 is Will's D
    expect(referee.figure("Wide Will")).to_contain_text("dead")


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_a_plain_shot_or_fight_fits_one_screen_with_its_odds(sample, device):
    player = sample.table(sample.player, device)

    def assert_in_sight(*parts):
        for part in (*parts, player.odds.locator("li").last, button(player.order, "Throw")):
            expect(part).to_be_in_viewport(ratio=0.99)
        questions, foot = (player.page.locator(each).bounding_box() for each in ("#questions", "#order-foot"))
        assert questions["y"] + questions["height"] <= foot["y"]

    player.tick("At", "Bandit 1")
    player.fill("Range in inches", "9")
    assert_in_sight(player.panel.get_by_role("heading", level=2))
    player.choose("Fight")
    player.tick("Against", "Bandit 1")
    assert_in_sight(player.panel.get_by_role("heading", level=2))


def test_a_phone_keeps_the_newest_entry_in_sight_and_opens_the_log_from_it(sample):
    player = sample.table(sample.player, PHONE)

    for text in ("First", "Second"):
        sample.say(text)
        expect(button(player.page, f"Rhea {text}")).to_be_visible()
    button(player.page, "Rhea Second").tap()

    expect(player.chat).to_be_visible()


def test_earlier_entries_are_fetched_on_request(sample):
    for number in range(PAGE):
        sample.say(f"Line {number}")
    player = sample.table(sample.player)
    expect(player.entries.first).to_contain_text("Line 0")

    button(player.log, "Earlier entries").click()

    expect(player.entries.first).to_contain_text("Ambush at the Ford begins")
    expect(player.entries).to_have_count(PAGE + 2)


def test_a_long_log_drops_entries_but_keeps_a_readers_place_and_the_way_to_each(sample):
    def say(numbers):
        with transaction.atomic():
            for number in numbers:
                sample.say(f"Line {number}.")
        expect(player.latest).to_contain_text(f"Line {number}.")

    def shown():
        return [int(each) for each in re.findall(r"Line (\d+)", player.log.text_content())]

    player = sample.table(sample.player)
    say(range(40))
    say(range(40, 80))
    assert shown() == list(range(30, 80))
    expect(player.latest).to_be_in_viewport()

    read = player.entries.filter(has_text="Line 35.")
    read.scroll_into_view_if_needed()
    place = read.bounding_box()
    say(range(80, 120))
    say(range(120, 160))
    assert (shown(), read.bounding_box()) == ([*range(30, 80), *range(150, 160)], place)

    for name, brings in (("Later", "Line 129."), ("Later", "Line 149."), ("Earlier", "Line 0.")):
        button(player.log, f"{name} entries").click()
        expect(player.log).to_contain_text(brings)
    assert shown() == list(range(160))
    expect(button(player.log, "Later entries")).to_have_count(0)


def test_the_referee_is_told_which_targets_are_hidden(sample):
    referee = sample.table(sample.referee)

    referee.select("Sir Hardasbras")

    expect(referee.order.get_by_role("checkbox", name="hidden")).to_have_accessible_name("Old Reedstalker hidden")


def test_undo_shows_what_it_takes_with_it_and_redo_brings_it_back(sample):
    referee = sample.table(sample.referee)
    kill_with_the_archer(referee)
    referee.press("End move")

    button(referee.entries.filter(has_text="kills Wide Will"), "Undo…").click()
    expect(referee.dialog.locator(".entry")).to_have_count(2)
    button(referee.dialog, "Undo all 2").click()

    expect(referee.clock).to_contain_text("Move 1")
    expect(referee.figure("Wide Will")).not_to_contain_text("dead")
    referee.press("Redo")
    expect(referee.figure("Wide Will")).to_contain_text("dead")


def test_viewing_as_a_player_shows_their_table_and_cannot_act(sample):
    referee, player = sample.table(sample.referee), sample.table(sample.player)

    follow(referee.menu(), "View as Pat")

    assert Table(referee.page).shown() == player.shown()
    expect(button(referee.order, "Throw")).to_be_disabled()


def test_a_pause_and_an_arrival_reach_the_player(sample):
    referee, player = sample.table(sample.referee), sample.table(sample.player)

    button(referee.menu(), "Pause").click()
    expect(player.panel).to_contain_text("Play is paused")
    referee.press("Resume")
    expect(button(player.order, "Throw")).to_be_visible()
    follow(referee.menu(), "Arrivals")
    bandits = referee.page.get_by_role("region", name="Bandits")
    bandits.get_by_label("Who").select_option(label="Bandit")
    button(bandits, "Add").click()

    expect(player.order.get_by_label("Bandit 5")).to_be_visible()
