"""A campaign in which everything that follows the clock has work to do, in either rule set."""

from uuid import uuid4

from characters.cards.services import Newcomer, add_characters
from characters.models import Character, Hire, Item
from encounters.access import standing_table
from rules.adventure import effects as fx
from rules.adventure.tables import Band, ThrowTable
from tests.characters.plans.planning import add_plan
from tests.encounters.effects.preparing import add_table
from tests.encounters.passing_time.calendar import add_event

DAY = 24
LIKE = {"morval": "Spearman", "mythus": "Watchman"}
WOUNDS = {
    "morval": lambda n: {"harm": "wounded" if n % 3 else "crippled", "wounds": 1 + 2 * (n % 4)},
    "mythus": lambda n: {"damage": 20 + 7 * (n % 6), "conditions": ["broken_ribs"] if n % 2 else []},
}
AILMENT = {"morval": "nauseous", "mythus": "dazed"}


def busy_campaign(referee, size, *, pool):
    """Fill the party with the hurt. One in five is a hireling paid from its pool, and the rest have plans."""
    campaign = referee.campaign
    rules, party = campaign.ruleset_key, campaign.parties.get(open_to_players=True)
    ready = next(each for each in campaign.ruleset.cards.ready_made() if each.name == LIKE[rules])
    newcomers = [Newcomer(f"Hero {n}", ready.card, ready.kit, party_id=party.pk) for n in range(size)]
    heroes = list(add_characters(referee.member, uuid4(), newcomers))
    type(party).objects.filter(pk=party.pk).update(coins=pool)
    for n, hero in enumerate(heroes):
        Character.objects.filter(pk=hero.pk).update(status=hero.status | WOUNDS[rules](n), coins=50_000)
        Item.objects.create(owner=hero, name="Linen dressing", count=1 + n % 3)
        if n % 5 == 4:
            Hire.objects.create(character=hero, employer=heroes[0], party=party, wage=20 + n, paid_until=n, own_kit={})
        else:
            _make_plans(referee, hero, n)
    _fill_calendar(referee, heroes[1])
    return heroes


def _make_plans(referee, hero, n):
    add_plan(referee, hero, "rest", days=2 + n if n % 3 else 15 + n)
    add_plan(referee, hero, "project", text="Ask after the reeve", days=1 + n % 7)
    if referee.campaign.ruleset_key == "morval":
        add_plan(referee, hero, "craft", item="Spear")
        add_plan(referee, hero, "work", job="soldier", days=100 + 3 * n)
    else:
        add_plan(referee, hero, "craft", item="Dagger", other_skill=hero.card["skills"][0]["name"])
        add_plan(referee, hero, "project", text="Study the old maps", days=100 + 3 * n)


def _fill_calendar(referee, sickly):
    by, campaign = referee.member, referee.campaign
    luck = fx.Coins(amount=30), fx.Goods(item="Apple")
    table = ThrowTable("Luck", bands=(Band(1, 3, "none"), Band(4, 6, "a windfall", luck)))
    luck_id = str(add_table(standing_table(campaign), table, encounter_id=None).pk)
    ague = fx.GiveCondition(
        condition=AILMENT[campaign.ruleset_key], clock="hours", time=60, whom=fx.Whom("figure", str(sickly.pk))
    )
    add_event(by, "Market day", 2 * DAY + 3, every=7, effects=(fx.ThrowOn(table=luck_id, whom=fx.PARTY),))
    add_event(by, "The tithe", 10 * DAY, every=28, effects=(fx.Coins(amount=-10, each=True, whom=fx.PARTY),))
    add_event(by, "The marsh ague", 6 * DAY + 13, every=10, secret=True, effects=(ague,))
    add_event(by, "The new moon", 5 * DAY, every=28)
