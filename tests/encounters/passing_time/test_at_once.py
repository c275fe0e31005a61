"""Passing many days at once comes to the same as passing them one at a time, with the same dice."""

from uuid import uuid4

import pytest

from campaigns.travel.models import Location
from characters.models import Proposal
from characters.plans.models import Plan
from characters.showing import recoveries
from encounters.travel import editing
from rules.dice.sources import RandomDice
from tests import factories
from tests.encounters.passing_time.busy import DAY, busy_campaign
from tests.encounters.passing_time.calendar import pass_time
from tests.encounters.travel.conftest import draw_region, travel
from tests.state import fresh, game_state, last_entry


class CountedDice(RandomDice):
    def __init__(self, seed):
        super().__init__(seed)
        self.fallen = []

    def face(self, die):
        self.fallen.append(face := super().face(die))
        return face


@pytest.fixture(params=["morval", "mythus"])
def campaign(db, request):
    return factories.CampaignFactory(ruleset_key=request.param)


def story_so_far():
    """All that time changes, less what only counts the presses: the table's moves, and the ids of new requests."""
    state = game_state()
    for encounter in state["encounter"].values():
        del encounter["move"]
    waiting = Proposal.objects.filter(state="waiting")
    state["proposal"] = sorted(map(str, waiting.values_list("character", "items", "card_values", "reason")))
    state["plan"] = {row["id"]: row for row in Plan.objects.values()}
    state["found"] = set(Location.objects.filter(found=True).values_list("name", flat=True))
    return state


def fit_dates(campaign):
    dates = recoveries(fresh(campaign), campaign.characters.all())
    return {key: words.partition(", in ")[0] for key, words in dates.items()}


def test_28_days_at_once_equal_28_single_days(referee, campaign, monkeypatch):
    """There are wounds, dressings, timed conditions, plans, a journey, events, and wages from a pool that runs dry."""
    heroes = busy_campaign(referee, 5, pool=20_000)
    region, table = draw_region(referee), campaign.throw_tables.get()
    editing.edit_way(referee.member, uuid4(), region.road.pk, {"miles": 75, "table_id": table.pk})
    travel(referee, region.cove, one_day=True)
    type(heroes[0].party).objects.filter(pk=heroes[0].party_id).update(coins=300)
    before = story_so_far()

    def pass_in_steps(*steps):
        dice = CountedDice(3)
        monkeypatch.setattr("encounters.play.services.server_dice", lambda: dice)
        for days in steps:
            pass_time(referee, days=days)
        assert fresh(campaign).hour == 29 * DAY
        return dice.fallen, story_so_far()

    dice, at_once = pass_in_steps(28)
    last = last_entry(chained=True)
    assert referee.post("undo", last, through=last.uuid, scope="lot").status == 204
    assert story_so_far() == before

    foretold = fit_dates(campaign)
    assert pass_in_steps(*[1] * 28) == (dice, at_once)
    assert {} != fit_dates(campaign) != foretold
    assert fit_dates(campaign).items() <= foretold.items()
    assert len(dice) > 8
    assert fresh(campaign).party_at == region.cove
    assert Plan.objects.filter(state="done").count() > 4
    assert "cannot pay" in referee.get("log")
