"""Journeys through the pages: what they cost, what stops them, and taking them back."""

from uuid import uuid4

import pytest

from characters.market.hiring import hire
from characters.models import Character, Party
from encounters.travel import editing
from encounters.travel.wayfaring import spans_of_the_party
from tests import factories
from tests.characters.plans.planning import set_status
from tests.encounters.travel.conftest import draw_region, press, travel, undo_last_move
from tests.morval_site.exchange.files import exported
from tests.morval_site.exchange.test_campaigns import imported
from tests.mythus.conftest import add_persona
from tests.notices import deliver, push_service, subscribe  # noqa: F401
from tests.state import everything_stored, fresh, game_state

ROWS = ("campaign", "party", "character", "location", "way", "hire", "travelproposal")


def state():
    stored = game_state()
    for row in stored["campaign"].values():
        row["travel"] = {key: value for key, value in row["travel"].items() if value}
    return {name: stored[name] for name in ROWS}


@pytest.fixture
def ambush(referee, region, company, bandit_type):
    """Met on the road to Birch on a 5 or a 6. It was prepared with nobody of the party in it."""
    prepared = factories.EncounterFactory(by=referee.member, name="Zzambush")
    factories.add_figures(referee.member, prepared, bandit_type, 2)
    form = referee.get("way", region.road).form("miles")
    assert form.send(meets=prepared, chance=2).status == 204
    return prepared


def test_a_journey_costs_what_was_quoted_and_one_undo_takes_it_back(campaign, referee, region, company, will):
    inn = factories.MerchantFactory(campaign=campaign, sections=["hirelings"])
    hire(referee.member, uuid4(), inn.pk, will.pk, kind="Soldier", name="Hob", purse="pool", quoted=280)
    page = referee.get("region", to=region.cove, by_land="rouncey")
    referee.get("between-fights")
    before = state()

    # For three, two days of meals 16, straw 4, stabling 5 and a rouncey 8; and 28 a day for Hob.
    assert "2 days, 25 pezzi and 4 florins" in page
    assert "The party's pool pays 25 pezzi and 4 florins" in page
    key = uuid4()
    assert [press(page, "set-out", key=key).status for _ in range(2)] == [302, 302]

    assert (fresh(campaign).hour, fresh(campaign).party_at) == (48, region.cove)
    assert fresh(company).coins == 5000 - 280 - 2540
    assert "The party arrives at Cove" in referee.get("region")
    undo_last_move(referee)
    assert state() == before


@pytest.mark.parametrize(
    ("to", "choices", "why"),
    [
        ("ash", {}, "already at Ash"),
        ("isle", {}, "is by sea. Choose a boat."),
        ("isle", {"by_water": "punt"}, "where a punt cannot go"),
        ("birch", {"by_land": "own"}, "None of the travellers"),
        ("isle", {"by_water": "cog"}, "5 pezzi and 2 florins too little"),
    ],
)
def test_an_impossible_journey_says_why_and_changes_nothing(referee, region, company, to, choices, why):
    before, query = everything_stored(), {"to": getattr(region, to).pk, **choices}

    page = referee.get("region", **query)
    forced = referee.send(f"{referee.url('travel')}?{page.url.partition('?')[2]}", {"step": "set-out"})

    assert (why in page, page.tree.css("#set-out")) == (True, [])
    assert (forced.status, why in forced) == (409, True)
    assert everything_stored() == before


def test_one_who_is_crippled_slows_a_party_that_walks(referee, region, company, knight):
    set_status(knight, harm="crippled", wounds=1)

    walking, riding = (referee.get("region", to=region.birch, by_land=each) for each in ("foot", "rouncey"))

    assert "3 days" in walking
    assert "Sir Hardasbras must be carried" in walking
    assert ("1 day" in riding, "must be carried" in riding) == (True, False)


def test_a_stop_is_forgotten_once_it_is_dealt_with(referee, region, ambush, dice):
    dice(5, 1)
    travel(referee, region.birch)
    assert "stopped for: An encounter" in referee.get("camp")

    press(referee.get("camp"), "go-on")

    assert "The party arrives at Birch" in referee.get("log")
    assert "Nothing comes of it" not in referee.get("log")


def test_a_stale_quote_and_a_running_fight_are_refused(campaign, referee, region, company, prepared, bandits):
    page = referee.get("region", to=region.birch)
    editing.edit_way(referee.member, uuid4(), region.road.pk, {"miles": 45})
    assert "has changed since" in press(page, "set-out")

    factories.start(referee.member, prepared)
    assert "still in an encounter" in press(page, "set-out")
    assert fresh(campaign).hour == 0


def test_an_encounter_stops_the_party_is_fought_and_can_be_met_again(campaign, referee, player, region, ambush, dice):
    dice(4, 5)
    travel(referee, region.cove)

    assert fresh(campaign).hour == 36
    assert "on the road, 22 miles from Ash and 8 miles from Birch" in player.get("camp")
    assert "Zz" not in player.get("camp").everything + player.get("log").everything + player.get("region").everything
    fought = referee.get("camp").button("/region/travel/").send()
    copy = campaign.encounters.get(state="running")
    assert fought.location == copy.get_absolute_url()
    assert Character.objects.filter(engaged_in=copy.pk).count() == 4
    assert fresh(ambush).state == "preparing"
    assert "still in an encounter" in referee.get("camp")
    assert "stopped for" not in referee.get("camp")

    referee.post("encounter-step", copy, step="finish")
    referee.post("pass-time", days=1, clock=36)
    assert "22 miles from Ash" in referee.get("camp")  # a halted party stays where it is
    dice(6)
    assert press(referee.get("camp"), "turn-back").status == 302
    assert "The party has met Zzambush" in referee.get("camp")
    dice(1)
    assert press(referee.get("camp"), "go-on").status == 204
    assert fresh(campaign).party_at == region.ash


def test_a_day_at_a_time_comes_to_the_same_as_all_at_once(campaign, referee, region, ambush, dice):
    dice(1, 2)
    travel(referee, region.cove)
    at_once = state()
    undo_last_move(referee)

    dice(1, 2)
    travel(referee, region.cove, one_day=True)
    for hour in (24, 48):
        assert referee.post("pass-time", days=1, clock=hour).status == 204

    assert state() == at_once


def test_a_party_that_is_robbed_on_the_way_halts_until_it_can_pay(campaign, referee, region, company):
    travel(referee, region.birch, one_day=True)
    Party.objects.update(coins=0)

    referee.post("pass-time", days=5, clock=24)

    assert fresh(campaign).hour == 25
    assert "too little" in referee.get("camp")
    travel(referee, region.birch, board="")
    assert fresh(campaign).party_at == region.birch


def test_healing_is_told_of_the_road_and_of_the_care_at_its_end(campaign, referee, region, company, will):
    travel(referee, region.cove, one_day=True)

    spans = [(each.start, each.end, each.doing, each.healer) for _, each in spans_of_the_party(fresh(campaign), [will])]

    assert spans == [(0, 72, "travelling", False), (72, None, "resting", True)]


def test_a_player_proposes_and_the_referee_accepts_in_one_click(
    campaign, referee, player, other_player, region, company
):
    for place in (region.cove, region.birch):
        press(player.get("region", to=place, by_land="rouncey"), "propose", reason="<b>Ale</b>")
    [proposal] = player.member.travel_proposals.filter(waiting=True)

    camp = other_player.get("camp")
    assert "Pip proposes going to Birch , by rouncey: 1 day, 6 pezzi and 6 florins. <b>Ale</b>" in camp
    assert "Pip proposes going to Birch Accept or decline it" in referee.get("home")
    assert other_player.post("propose-journey", drop=proposal).status == 404
    assert referee.get("camp").form("proposal").send().status == 204
    assert (fresh(campaign).party_at, fresh(proposal).waiting) == (region.birch, False)
    undo_last_move(referee)
    assert fresh(proposal).waiting


def test_a_proposal_and_its_answer_give_notices(referee, player, region, company, push_service):  # noqa: F811
    rheas, pips = subscribe(referee, push_service), subscribe(player, push_service)
    press(player.get("region", to=region.birch, by_land="rouncey"), "propose")
    deliver()
    referee.open(rheas.got[0]["path"]).form("proposal").send()
    deliver()

    assert rheas.got[0]["title"].startswith("Pip proposes going to Birch")
    assert ["Birch" in each["title"] for each in pips.got] == [True]


def test_a_party_rides_its_own_horses_into_a_fight_in_mythus(campaign, referee, party, dice):
    type(campaign).objects.update(ruleset_key="mythus")
    campaign.refresh_from_db()
    region = draw_region(referee)
    ilse = add_persona(referee, "Ilse", "Martial artist", {"Riding horse": 1}, party_id=party.pk)
    Character.objects.update(coins=100)

    travel(referee, region.cove, by_land="own", payer=ilse)

    assert (fresh(campaign).hour, fresh(ilse).coins) == (48, 100 - 2 * (10 + 5 + 5))
    watch = factories.EncounterFactory(by=referee.member)
    factories.add_figures(referee.member, watch, add_persona(referee, "Watchman", "Watchman", is_type=True))
    editing.edit_way(referee.member, uuid4(), region.road.pk, {"meets": watch.pk, "chance": 1})
    dice(6)
    travel(referee, region.ash, board="")
    assert referee.get("camp").button("/region/travel/").send().status == 302
    assert fresh(ilse).engaged_in not in (None, watch.pk)


def test_a_campaign_is_exported_at_an_encounter_and_goes_on_from_there(referee, region, ambush, dice):
    dice(6)
    travel(referee, region.birch)

    copy = imported(referee, exported(referee, "export-campaign"), as_exporter=True)

    assert copy.get("camp").button("/region/travel/").send().status == 302
    assert copy.campaign.characters.exclude(engaged_in=None).count() == 4
