"""Downtime in Morval Earth. Sums are in pfenni, of which ten make a florin."""

import pytest

from campaigns.models import Campaign
from characters.models import Character, Hire, Proposal
from characters.plans.models import Plan
from tests import factories
from tests.characters.plans.planning import add_plan, ask_for_plan, decide, give_coins, pass_days, report, set_status
from tests.encounters.travel.conftest import draw_region, travel
from tests.morval_site.exchange.files import edited, exported, upload
from tests.notices import deliver, push_service, subscribe  # noqa: F401
from tests.state import everything_stored, fresh, game_state, last_entry

SECRET, ANSWER = "Bribe the {ferryman}", "He names Marlwick"


def states(character):
    return list(character.plans.values_list("state", flat=True))


def test_a_plan_says_beforehand_what_it_takes_costs_and_gives(player, will):
    give_coins(will, 5000)
    add_plan(player, will, "work", job="soldier", days=7)
    before = everything_stored()

    page = ask_for_plan(player, will, "train", what="melee", steps=1, preview="yes")

    assert "Takes 24 days Costs 28 pezzi and 8 florins Gives Basic Me, 0 → +1 Ends Day 4 of moon 2" in page
    assert everything_stored() == before


def test_wages_come_day_by_day_and_pay_for_the_next_plan(referee, player, will):
    add_plan(player, will, "work", job="soldier", days=7)
    add_plan(player, will, "train", what="tr")
    pass_days(referee, 3, 5)
    assert fresh(will).coins == 3 * 280

    referee.open(referee.get("plans").tree.css_first("#until-done").attributes["hx-get"]).form("hours").send()

    assert (fresh(will).coins, states(will), fresh(will.campaign).hour) == (7 * 280 - 9 * 120, ["done"] * 2, 16 * 24)
    assert "earns 11 pezzi and 2 florins in 4 days" in report(player)
    assert all("Wide Will's downtime, from Day 4 of moon 1" in player.get(page) for page in ("home", "camp", "reports"))


@pytest.mark.parametrize(
    ("kind", "answers", "why"),
    [
        ("train", {"what": "melee"}, "It costs 28 pezzi and 8 florins, and Wide Will has nothing"),
        ("work", {"job": "mounted_knight", "days": 1}, "It takes an officer"),
        ("work", {"job": "soldier", "days": 0}, "Enter a number from 1 to 364"),
        ("spell", {}, "Choose one"),
        ("craft", {"item": "Plate armour", "number": 99}, "no plan takes more than 728"),
    ],
)
def test_an_impossible_plan_says_why_and_changes_nothing(player, will, kind, answers, why):
    before = everything_stored()

    page = ask_for_plan(player, will, kind, **answers)

    assert (page.status, everything_stored()) == (422, before)
    assert why in page


def test_a_purse_that_is_short_on_the_day_loses_only_that_plan(referee, player, other_player, will, miste):
    give_coins(will, 1080)
    add_plan(player, will, "train", what="tr")
    add_plan(player, will, "work", job="soldier", days=2)
    add_plan(other_player, miste, "work", job="skilled_woman", days=2)
    give_coins(will, 1079)
    assert "it will come to nothing" in player.get("plans")

    pass_days(referee, 2)

    assert (states(will), fresh(will).coins, fresh(miste).coins) == (["failed", "done"], 1079 + 560, 400)
    assert "cannot begin training in TR" in report(player)
    assert "1 pfenni too little" in report(player)


@pytest.mark.parametrize(("wage", "left"), [(200, 7 * 280 - 8 * 200), (300, 7 * 280 - 6 * 300)])
def test_a_forecast_pays_the_hirelings_as_time_will(referee, player, will, miste, wage, left):
    """Eight days have begun when seven end, and those that the purse cannot meet stay owed."""
    Hire.objects.create(character=miste, employer=will, wage=wage, paid_until=0, own_kit={})
    add_plan(player, will, "work", job="soldier", days=7)

    refused = ask_for_plan(player, will, "train", what="tr")
    pass_days(referee, 7)

    assert f"Wide Will has {will.campaign.ruleset.money(left)}:" in refused
    assert "and the hirelings' wages" in refused
    assert fresh(will).coins == left


def test_the_page_of_plans_tells_only_the_referee_why_the_time_stopped(referee, player, will):
    Campaign.objects.update(stopped_for="Zzplot", hours_left=48)

    assert "stopped for: Zzplot Pass the other 2 days" in referee.get("plans")
    assert "Zzplot" not in player.get("plans").everything


def test_time_that_is_undone_in_camp_is_redone_there(referee, player, will):
    add_plan(player, will, "work", job="soldier", days=2)
    pass_days(referee, 2)
    after = game_state()
    undo = referee.get("camp").tree.css_first(".clock-strip > [hx-get]").attributes["hx-get"]
    referee.open(undo).button("/undo/").send()
    assert fresh(will).coins == 0

    referee.get("camp").button("/redo/").send()

    assert game_state() == after


def test_camp_lists_the_conditions_that_outlast_a_fight(player, will):
    set_status(will, effects=[{"condition": "nauseous", "clock": "hours", "left": 48}])

    assert " ".join(player.get("camp").tree.css_first("#hurt li").text().split()) == "Wide Will: nauseous, 2 days"


def test_plans_are_reordered_unless_that_makes_one_impossible(player, other_player, will):
    work = add_plan(player, will, "work", job="soldier", days=7)
    train, rest = add_plan(player, will, "train", what="tr"), add_plan(player, will, "rest", days=1)

    assert player.post("plan-step", will, rest, step="earlier").status == 204
    assert player.post("plan-step", will, work, step="later").status == 204
    assert "In that order, Wide Will could not begin training" in player.post("plan-step", will, work, step="later")
    assert other_player.post("plan-step", will, work, step="cancel").status == 404
    assert ask_for_plan(other_player, will, "rest", days=1).status == 404
    assert list(will.plans.all()) == [rest, work, train]


def test_cancelling_returns_the_cost_of_the_days_not_begun_and_only_once(referee, player, will):
    give_coins(will, 1080)
    plan = add_plan(player, will, "train", what="tr")
    pass_days(referee, 2, 1)

    statuses = [player.post("plan-step", will, plan, step="cancel").status for _ in range(2)]

    assert (statuses, fresh(will).coins) == ([204, 409], 6 * 120)


def test_what_raises_a_card_waits_for_the_referee_unless_the_plan_was_approved(referee, player, will):
    give_coins(will, 9000)
    first, *_ = (add_plan(player, will, "train", what=what) for what in ("tc", "tr", "tr"))
    assert player.post("approve-plans", plan=first).status == 404
    referee.post("approve-plans", plan=first)

    pass_days(referee, 27)

    assert (fresh(will).card["tc"], fresh(will).card["tr"]) == (1, 0)
    for request in Proposal.objects.all():
        referee.post("proposal", request, approve="yes")
    assert fresh(will).card["tr"] == 2


def test_a_spell_is_learnt_once(referee, other_player, miste):
    give_coins(miste, 9000)
    add_plan(other_player, miste, "spell", spell="ignite")
    assert ask_for_plan(other_player, miste, "spell", spell="ignite").status == 422

    pass_days(referee, 9)
    assert "After them: Madame Miste knows Ignite already" in ask_for_plan(other_player, miste, "spell", spell="ignite")
    assert "1 request waits for you" in referee.get("camp")
    assert "adds Ignite Approve" in referee.get("plans")
    referee.post("proposal", Proposal.objects.get(), approve="yes")

    assert set(fresh(miste).card["spells"]) == {*miste.card["spells"], "ignite"}


@pytest.mark.parametrize(("face", "made"), [(5, 0), (6, 3)])
def test_crafting_without_a_trade_takes_a_6(referee, will, dice, face, made):
    give_coins(will, 192)
    add_plan(referee, will, "craft", item="Quarrel", number=3)
    dice(face)

    pass_days(referee, 2)

    assert (fresh(will).read_kit()["Quarrel"], fresh(will).coins) == (8 + made, 0)


def test_a_project_is_private_and_its_answer_secret_until_it_is_done(referee, player, other_player, will, miste):
    def seen_by(person):
        pages = [person.get(page) for page in ("plans", "reports", "camp", "home", "log")]
        text = "".join(page.html for page in pages) + person.get("search", q="ferryman").text
        return SECRET in text, ANSWER in text

    plan = add_plan(player, will, "project", text=SECRET, days=2)
    assert decide(referee, plan, "answer", answer=ANSWER).status == 204
    pass_days(referee, 1)
    assert [seen_by(player), seen_by(other_player)] == [(True, False), (False, False)]

    pass_days(referee, 1)

    assert [seen_by(player), seen_by(other_player)] == [(True, True), (False, False)]


def test_a_late_answer_and_a_refusal_are_reported_too(referee, player, will):
    first, second = (add_plan(player, will, "project", text=SECRET, days=1) for _ in range(2))
    pass_days(referee, 1)
    assert "waits for the referee's answer" in referee.get("plans")

    decide(referee, first, "answer", answer=ANSWER)
    assert ANSWER in report(player)
    decide(referee, second, "decline", reason="He has gone")

    assert ("He has gone" in report(player), states(will)) == (True, ["done", "cancelled"])


def test_the_crippled_must_rest_first_and_work_is_not_rest(referee, player, will, knight):
    set_status(will, harm="crippled")
    assert "Wide Will is crippled" in ask_for_plan(player, will, "work", job="soldier", days=1)
    player.get("new-plan", will, kind="rest").form("days").send()
    add_plan(player, will, "work", job="soldier", days=1)
    Plan.objects.all().delete()
    for each in (will, knight):
        set_status(each, harm="wounded", wounds=1)
    add_plan(player, will, "work", job="soldier", days=9)

    pass_days(referee, 2)

    assert fresh(will).status["mending"].get("progress", 0) < fresh(knight).status["mending"]["progress"]


def test_28_days_at_once_equal_28_single_days_and_one_undo_takes_them_back(referee, player, will, knight, miste, dice):
    give_coins(knight, 2000)
    set_status(knight, harm="wounded", wounds=1)
    add_plan(player, will, "work", job="soldier", days=20)
    add_plan(player, will, "train", what="melee")  # for which the wages leave too little
    for hireling, wage in ((miste, 200), (factories.CharacterFactory(campaign=will.campaign), 150)):
        Hire.objects.create(character=hireling, employer=will, wage=wage, paid_until=0, own_kit={})
    add_plan(referee, knight, "rest", days=2, bed=True, healer=True)
    add_plan(referee, knight, "craft", item="Spear")
    add_plan(referee, knight, "work", job="sergeant", days=30)

    def outcome():
        rows = Character.objects.order_by("pk").values_list("coins", "status", "card")
        return list(rows), list(Plan.objects.values_list("state", "done")), fresh(knight).read_kit()

    referee.open(referee.get("between-fights").location)
    before = game_state()
    dice(9, 9)
    pass_days(referee, 28)
    at_once = outcome()
    referee.post("undo", last_entry(), through=last_entry().uuid, scope="lot")
    assert game_state() == before
    for _ in range(28):
        pass_days(referee, 1)

    assert outcome() == at_once
    assert (states(will), at_once[2]["Spear"]) == (["done", "failed"], 1)


def test_a_player_learns_nothing_of_the_plans_of_a_character_whom_they_do_not_know(referee, player, will):
    spy = factories.CharacterFactory(campaign=will.campaign, name="Zebedee")
    add_plan(referee, spy, "rest", days=3)

    pass_days(referee, 1)

    assert "Zebedee" in referee.get("reports")
    assert not any("Zebedee" in player.get(page).html for page in ("plans", "reports", "camp", "home", "log"))


def test_on_the_road_only_a_project_for_the_road_goes_on(referee, player, will):
    give_coins(will, 5000)
    region = draw_region(referee)
    add_plan(player, will, "work", job="soldier", days=3)
    add_plan(player, will, "project", text=SECRET, days=2, on_the_road=True)
    pass_days(referee, 1)

    travel(referee, region.cove)

    assert list(will.plans.values_list("state", "done")) == [("begun", 24), ("done", 48)]
    assert "has put off working as a soldier, being away" in report(player)
    pass_days(referee, 2)
    assert states(will) == ["done", "done"]


def test_a_report_sends_its_player_a_notice(referee, player, other_player, will, push_service):  # noqa: F811
    phones = [subscribe(each, push_service) for each in (player, other_player)]
    add_plan(player, will, "rest", days=1)

    pass_days(referee, 1)
    deliver()

    assert [["Wide Will's downtime" in str(each) for each in phone.got] for phone in phones] == [[True], []]


def test_plans_are_exported_and_a_damaged_one_is_refused(referee, player, will):
    add_plan(player, will, "work", job="soldier", days=3)
    pass_days(referee, 1)
    file = exported(referee)

    damaged = upload(referee, edited(file, "plan", lambda rows: rows[0]["answers"].update(days=-1)))
    upload(referee, file)

    assert "plan of working as a soldier" in damaged.html
    assert list(Plan.objects.values_list("state", "done")) == [("begun", 24)] * 2
