"""Every kind of page meets as much of WCAG 2.2 AA as a machine can check, in both themes and on a phone."""

import re
from collections import defaultdict
from io import BytesIO
from uuid import uuid4
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from playwright.sync_api import expect

from campaigns.notices.models import Channel, Destination
from encounters import services as encounters
from encounters.adventures import unrefereed
from encounters.board.setting_out import set_out
from encounters.play import figures
from encounters.playtest import services as playtests
from encounters.rehearsal.models import Rehearsal
from morval_site.accounts import links
from morval_site.accounts.forms import FirstAccountForm, ForgottenForm
from tests import factories
from tests.browser.access.audit import Audit, in_page, problems
from tests.browser.access.routes import morval_group, mythus_group
from tests.browser.board import Board
from tests.browser.browsers import LAPTOP
from tests.browser.pages import button, wait_until_live
from tests.campaigns.jobs.running import finish_job, run_tasks
from tests.campaigns.test_access import routes
from tests.driver import Person
from tests.encounters.adventuring import build_mill
from tests.encounters.effects.preparing import add_table
from tests.morval_site.exchange.files import exported

TITLE = re.compile("<title>(.*?)</title>")


@pytest.fixture
def audit():
    audit = Audit()
    yield audit
    assert not audit.found, "\n".join(audit.found)


def visit(page, url):
    page.goto(url)
    if page.locator("[data-stream]").count():
        wait_until_live(page)


def refused(page, submit):
    button(page, submit).click()
    expect(page.locator(".error").first).to_be_visible()


def in_dialog(audit, opener, state):
    opener.click()
    expect(opener.page.get_by_role("dialog")).to_be_visible()
    audit(opener.page, state)
    opener.page.keyboard.press("Escape")


def walk(audit, page, server, person, addresses):
    titled, is_referee = defaultdict(set), person.member.is_referee
    for route, url in addresses:
        if route.callback.access == "referee" and not is_referee:
            continue
        answer = person.open(url)
        if route.name == "between-fights":
            answer = person.open(answer.location)
        if answer.status != 200:
            audit.note(url, [("not shown", answer.status)] * is_referee)
        elif "<!DOCTYPE" in answer.html:
            titled[TITLE.search(answer.html)[1]].add(route.name)
            if audit.is_new(url, answer.html, route.name):
                visit(page, server.url + answer.url)
                audit(page, f"({route.name}, as {person.user})")
    assert titled
    audit.note("Title", [(title, names) for title, names in titled.items() if len(names) > 1])


def test_every_page_of_a_campaign_as_each_role_under_each_rule_set(sample, audit):
    pages = {user: sample.page(user) for user in (sample.referee, sample.player)}
    for group in (morval_group(sample), mythus_group(sample)):
        for addresses in group.stages():
            for person in (group.referee, group.player):
                walk(audit, pages[person.user], sample.server, person, addresses)


def test_every_page_outside_a_campaign(sample, browsers, audit):
    browsers.expect_errors("status of 4(04|10)")
    page, stranger, rhea = sample.page(sample.referee), browsers.new(), sample.referee
    invitation = factories.InvitationFactory(campaign=sample.campaign)
    exporter = Person(sample.campaign, rhea)
    finish_job(exporter, exporter.client.post(exporter.url("export-campaign")))
    mailbox = Destination.objects.create(user=rhea, channel=Channel.MAIL, address="rhea@example.org")
    paths = {
        "campaigns": [(page, "/"), (page, "/nowhere/")],
        "password": [(page, reverse("accounts:password"))],
        "address": [(page, reverse("accounts:address"))],
        "confirm-address": [(page, links.confirmation_path(rhea, "rhea@example.org"))],
        "import-campaign": [(page, reverse("import-campaign"))],
        "join": [(stranger, reverse("join", args=[each])) for each in (invitation.token, "expired")],
        "first-account": [(stranger, links.first_account_path())],
        "forgotten": [(stranger, reverse("accounts:forgotten"))],
        "reset": [(stranger, links.reset_path(sample.player))],
        "job": [(page, exporter.url("export-campaign"))],  # which shows the finished job
        "notices": [(page, reverse("notices"))],
        "stop-notices": [(stranger, f"{mailbox.stop_path}?kind=turn")],
        "sign-in": [(stranger, reverse("accounts:sign-in"))],
    }
    only_lead_on = {"sign-out", "demo", "add-sample", "restore-campaign", "landed", "job-download"}
    only_lead_on |= {"add-device", "remove-device", "trial-notice", "api-root"}
    for_programs = {"manifest", "service-worker", "api-description", "api-gateway", "api-reference"}
    outside = {route.name for route, names in routes() if "campaign_id" not in names}
    assert {*paths, *only_lead_on, *for_programs} == outside

    for browser, path in (each for several in paths.values() for each in several):
        browser.goto(sample.server.url + path)
        audit(browser)
    stranger.get_by_label("Name").fill("Nobody")
    stranger.get_by_label("Password").fill("wrong")
    refused(stranger, "Sign in")
    audit(stranger, "refused")
    stranger.goto(sample.server.url + reverse("api-reference"))
    audit.note("API", [each for each in problems(stranger) if each[0] != "residue"])  # its text is all keys

    # These need a server that is new, broken or otherwise set up, so they are drawn here and served in its name.
    errors = sorted(path.name for path in (settings.BASE_DIR / "templates").glob("[45]*.html"))
    drawn = {name: {"explanation": "That is more than 16 MB."} for name in errors if name != "404.html"} | {
        "accounts/first_account.html": {"form": FirstAccountForm({"username": "Ann"})},
        "accounts/forgotten.html": {"form": ForgottenForm(), "sends_mail": True},
        "accounts/locked_out.html": {"minutes": 10},
    }
    stranger.route("**/drawn", lambda route: route.fulfill(body=html, content_type="text/html"))
    for name, context in drawn.items():
        if audit.is_new(name, html := render_to_string(name, context)):
            stranger.goto(sample.server.url + "/drawn")
            audit(stranger)


def test_pages_that_answer_a_form(sample, audit, tmp_path):
    group, page = morval_group(sample), sample.page(sample.referee)
    visit(page, sample.url("paste"))
    page.get_by_label("Cards, as the rulebook prints them").fill(page.locator("pre").inner_text() + "\nLikes cheese")
    button(page, "Preview").click()
    expect(page.locator(".remark")).to_contain_text("cheese")
    audit(page)

    visit(page, sample.url("people"))
    button(page, "Make a link").click()
    expect(page.get_by_label("For a player")).to_be_visible()
    page.locator(".account summary").click()
    audit(page, "with a link and a menu")

    visit(page, sample.url("edit-card", group.hero.pk))
    page.locator("#card-form .number").first.fill("lots")
    refused(page, "Save card")
    expect(page.locator("#card-form .number").first).to_be_focused()
    audit(page, "refused")

    visit(page, sample.url("merchant", sample.campaign.merchants.get(name="Odo the pedlar").pk))
    button(page, "One Dagger more").click()
    button(page, "Haggle").click()
    expect(button(page, "Throw")).to_be_visible()
    audit(page, "haggling")

    visit(page, sample.url("board", sample.gaol.pk))
    page.locator("button[data-tool=change]").click()
    page.locator("#drawings .door").first.press("Enter")
    expect(page.get_by_role("dialog")).to_be_visible()
    audit(page, "changing a door")

    ZipFile(BytesIO(exported(group.player, "export-copy"))).extractall(tmp_path)
    titles = set()
    for name in ("index.html", "log-1.html"):
        page.goto((tmp_path / name).as_uri())
        titles.add(page.title())
        audit(page, "offline")
    assert len(titles) == 2


def test_the_table_with_its_dialogs_and_menus(sample, audit):
    referee = sample.table(sample.referee)
    page = referee.page

    referee.select("Sir Hardasbras")
    referee.tick("Against", "Bandit 1", "Bandit 2")
    referee.panel.get_by_text("More", exact=True).click()
    referee.menu()
    audit(page, "with odds and menus")
    referee.select("Wide Will", "Close in or change aim")
    referee.tick("Against", "Bandit 3")
    referee.throw()
    in_dialog(audit, button(referee.due, "Odds").first, "odds")
    with referee.new_entry():  # only the round: a morale test could send Miste running
        button(referee.due, "Throw").first.click()
    in_dialog(audit, button(referee.log, "Overrule…").last, "overruling")
    in_dialog(audit, button(referee.log, "Undo…").last, "undoing")
    in_dialog(audit, page.locator(".jump-button"), "finding")
    in_dialog(audit, button(referee.menu(), "Keyboard shortcuts…"), "shortcuts")
    referee.select("Madame Miste", "Cast")
    referee.use_my_dice()
    referee.throw_in_hand.locator("[name=face]").fill("77")
    refused(referee.throw_in_hand, "Enter")
    page.get_by_text("Filter", exact=True).click()
    expect(page.get_by_label("Whispers")).to_be_visible()
    audit(page, "waiting for a die")


def test_a_deed_orders_a_plan_and_tables_beside_a_board(sample, audit):
    sample.lay_boards()
    player = sample.table(sample.player)
    Board(player.page).token("Bandit 2").click()
    expect(button(Board(player.page).proposal, "Throw")).to_be_enabled()
    audit(player.page, "with a deed proposed")
    button(player.page, "Cancel").click()
    player.choose("Shoot")
    button(player.page, "Figures").click()
    audit(player.page, "unfolded beside a board")

    referee = sample.table(sample.referee)
    page = referee.page
    button(page, "Orders").click()
    expect(page.locator("#orders-who")).to_be_visible()
    audit(page, "giving orders")
    button(page, "Play the foes").click()
    expect(button(page, "Accept")).to_be_visible()
    audit(page, "with a plan")
    add_table(sample.ford)
    button(referee.menu(), "Tables, triggers and flags…").click()
    expect(button(page, "Odds…").first).to_be_visible()
    audit(page, "with tables at hand")
    button(page, "Odds…").first.click()
    expect(page.locator("#dialog .odds")).to_be_visible()
    audit(page, "throwing on a table")


def test_an_adventure_from_its_notes_to_its_table(sample, audit, monkeypatch):
    rhea, page = sample.campaign.members.get(user=sample.referee), sample.page(sample.referee)
    encounters.finish(rhea, uuid4(), sample.ford.pk)
    mill = build_mill(rhea, sample.character("Wide Will").party)
    figures.add_figures(rhea, uuid4(), mill.cellar.pk, mill.cellar.sides.last().pk, "ready:Bandit", 5)
    set_out(rhea, uuid4(), mill.cellar.pk, "rest", (5, 7))
    monkeypatch.setattr(playtests, "RUNS", 3)
    with transaction.atomic():  # so that the server's worker does not find the task
        playtests.playtest(rhea, uuid4(), mill.adventure, [mill.gate, mill.stairs, mill.foot], 5)
        run_tasks()
    row = Rehearsal.objects.get(state="done")
    for route, *ids in (["playtest"], ["playtest-heat", row.pk, mill.cellar.pk], ["watch-playtest", row.pk, "worst"]):
        visit(page, sample.url(route, mill.adventure.pk, *ids))
        audit(page)

    visit(page, sample.url("paste-notes", mill.yard.pk))
    page.get_by_label("Your numbered notes").fill("7. Well\n> It is dry.\nThrow D6: 1-5 nothing; 6 a rat")
    button(page, "Preview").click()
    expect(page.locator(".written-table")).to_be_visible()
    audit(page, "previewed")

    visit(page, sample.url("board", mill.yard.pk))
    board = Board(page)
    board.draw("Chest", (10.5, 2))
    in_dialog(audit, button(page, "Fill it…"), "filling a chest")
    board.choose("Pin")
    board.pick((20, 5))
    expect(page.get_by_label("To read aloud")).to_be_visible()
    audit(page, "adding a place")

    visit(page, sample.url("adventure", mill.adventure.pk))
    in_dialog(audit, button(page, "With no referee…"), "handing over")
    button(page, "Start").click()
    expect(button(page, "Read aloud")).to_be_visible()
    audit(page, "with a place's notes")

    unrefereed.hand_over(rhea, uuid4(), mill.adventure.pk, blind=False, group_may_undo=True)
    player = sample.page(sample.player)
    visit(player, sample.url("table", mill.yard.pk))
    audit(player, "with no referee")


def test_the_checks_can_fail(browsers):
    page = browsers.new()
    page.set_content(
        """<html lang="en"><title>Faults</title><meta name="viewport" content="width=device-width">
        <style>@media (prefers-color-scheme: dark) { p { color: #bbb } }</style>
        <main><h1>One</h1><h1>Two</h1><p style="width: 330px">end_move by None, {{ name }}</p><input>
        <p><button style="opacity: 0">Unseen</button></p><p><a href="#">Covered</a></p>
        <div style="position: fixed; inset: 14rem 0 0; background: white"></div></main>"""
    )

    found = problems(page, stops=True, passed=(passed := {}))

    assert {where[:5] for kind, where in found if kind == "color-contrast"} == {"dark:"}
    assert {re.search(r">(\w*)", where)[1] for kind, where in found if "focus" in kind} == {"Unseen", "Covered"}
    others = [kind for kind, _ in found if kind not in ("color-contrast", "focus out of sight")]
    assert sorted(others) == ["label", "not one h1", "residue", "residue", "residue", "scrolls sideways"]
    assert "H1" in passed["light"]
    page.locator("main").evaluate("main => { main.style.background = '#222'; }")
    assert any(where.startswith("light: <h1>") for _, where in problems(page, passed=passed))


def test_focus_that_scrolls_under_a_sticky_bar_is_found(browsers):
    page, rows = browsers.new(), '<p style="height: 80px"><a href="#">Row</a></p>' * 20
    bar = '<div style="position: sticky; bottom: 0; height: 200px; background: white"></div>'
    page.set_content(f"<main>{rows}{bar}</main>")

    assert in_page(page, "stopsOutOfSight")
    page.add_style_tag(content="html { scroll-padding-bottom: 200px }")
    assert in_page(page, "stopsOutOfSight") == []


def test_an_abbreviation_explains_itself_on_hover_focus_and_tap(sample):
    page = sample.page(sample.player, LAPTOP | {"has_touch": True})
    page.goto(sample.url("character", sample.character("Wide Will").pk))
    page.mouse.move(-1, -1)  # it starts in the corner, where it would point at something else after a tap

    for word, show in (("TR", "tap"), ("Fa", "focus"), ("Mo", "hover")):
        term = page.locator(".card abbr").get_by_text(word, exact=True)
        meaning = term.get_attribute("title")
        getattr(term, show)()
        expect(page.get_by_role("tooltip")).to_have_text(meaning)
