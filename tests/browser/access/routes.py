"""Every address in a campaign that answers with a whole page, found by walking the URL map."""

import re
from uuid import uuid4

from django.urls import reverse

from campaigns.models import Campaign
from characters.models import Merchant
from encounters import services
from encounters.passing_time.events import save_event
from encounters.passing_time.models import DatedEvent
from morval_site.sample.tora import build_tora
from rules.adventure.dated import CalendarEvent, Schedule
from rules.adventure.effects import Harm
from tests.campaigns.test_access import ROUTES
from tests.driver import Person
from tests.encounters.adventuring import build_mill
from tests.encounters.effects.preparing import ASKED, add_table, add_trigger
from tests.rehearsals import finished_rehearsal

# Files, streams, and what needs something to have happened, which is checked at the table or in an adventure.
NOT_PAGES = re.compile(
    r"export-encounter|.*stream|page-picture|portrait|token-portrait|map|earlier|move-figure|deeds|in-sight|"
    r"map-file|tables-at-hand|throw-on-table|fire-trigger|fire-due|playtest-progress|playtest-heat|watch-playtest|"
    r"decide-plan|rehearsal-progress|feature|undo|overrule|due-odds|orders|plan|standing-orders|"
    r"region-picture|new-location|edit-location|new-way|way|"
    r"adventure-table|walk|handout|place-notes|new-place|edit-place|reset-adventure|no-referee|"
    r"pace|adventure-pace|your-turn|"
    r"award|quest-reward|give-reward|survivors"
)
IN_PREPARATION = {
    "prepare",
    "rehearsal",
    "rehearsed-fight",
    "watch-rehearsal",
    "rehearsal-heat",
    "side",
    "new-side",
    "figure",
    "board",
}
AFTERWARDS = {"replay", "loot"}
QUERIES = {
    "new-plan": ["", "?kind=craft"],
    "search": ["?q=marlwick", "?q=zebra"],
    "merchant": ["", "?sell=1"],
    "reference": ["", "?q=wound"],
}


class Group:
    """One of the samples, a blow into its fight. `queries` has a route's query strings, where it needs any."""

    def __init__(self, campaign, sample, hero, fight, prepared, queries):
        Campaign.objects.update(players_type_dice=True)
        members = [campaign.members.get(user=user) for user in (sample.referee, sample.player)]
        self.referee, self.player = (Person(campaign, member.user, member) for member in members)
        self.hero, self.fight, self.prepared = campaign.characters.get(name=hero), fight, prepared
        self.queries = QUERIES | {"item": [f"?item={min(self.hero.read_kit())}"]} | queries
        topics = campaign.ruleset.reference.articles(campaign.rules)
        topic, sheet = next((topic, sheet) for topic in topics for sheet in topic.sheets if sheet.key)
        self.table_of_rules = {"section": sheet.section, "key": sheet.key}
        mill = build_mill(members[0], self.hero.party)
        self.person = campaign.characters.get(person__known=True)
        save_event(members[0], uuid4(), None, CalendarEvent("Market day", Schedule(50, "day", 7)))
        self.ids = {
            "event_id": DatedEvent.objects.filter(campaign=campaign).last().pk,
            "place_id": mill.gate.pk,
            "adventure_id": mill.adventure.pk,
            "key": topic.key,
            "section": "options",
            "campaign_id": campaign.pk,
            "character_id": self.hero.pk,
            "holder_id": self.hero.pk,
            "party_id": self.hero.party_id,
            "page_id": campaign.pages.get(kind="quest").pk,
            "merchant_id": Merchant.objects.filter(campaign=campaign).last().pk,
            "side_id": prepared.sides.last().pk,
            "figure_id": prepared.figures.last().character_id,
            "rehearsal_id": finished_rehearsal(prepared).pk,
            "table_id": add_table(fight).pk,
            "trigger_id": add_trigger(fight, ASKED, Harm(hazard="fall")).pk,
            "which": "worst",
            "location_id": campaign.locations.first().pk,
        }

    def stages(self):
        """The addresses to visit during the fight, and then those to visit when it is over, with loot to be had."""
        yield [(route, url) for route, url in self.addresses() if route.name not in AFTERWARDS]
        self.fight.campaign.characters.filter(role="extra", name="Bandit chief").update(status={"harm": "dead"})
        services.finish(self.referee.member, uuid4(), self.fight.pk)
        yield [(route, url) for route, url in self.addresses() if route.name in {*AFTERWARDS, "table"}]

    def addresses(self):
        """A new route is among them by itself. If it takes a new kind of id, that fails here until it is given one."""
        for route, names in ROUTES:
            if "GET" in route.callback.methods and not NOT_PAGES.fullmatch(route.name):
                ids = self.ids | {"encounter_id": (self.prepared if route.name in IN_PREPARATION else self.fight).pk}
                if route.name == "person":
                    ids["character_id"] = self.person.pk
                if "section" in names and "key" in names:
                    ids |= self.table_of_rules
                path = reverse(route.name, kwargs={name: ids[name] for name in names})
                yield from ((route, path + query) for query in self.queries.get(route.name, [""]))


def morval_group(sample):
    sample.lay_boards()
    group = Group(sample.campaign, sample, "Wide Will", sample.ford, sample.gaol, {"hire": ["?kind=Soldier"]})
    chief = sample.ford.figures.get(character__name="Bandit chief")
    group.player.act(sample.ford, group.hero, "shoot", target=chief.character)
    return group


def mythus_group(sample):
    campaign = build_tora(sample.referee, sample.player)
    brawl, by = campaign.encounters.get(), campaign.members.get(user=sample.referee)
    rematch = services.copy(by, uuid4(), brawl.pk)
    services.start(by, uuid4(), brawl.pk)
    group = Group(campaign, sample, "Ilse Marrow", brawl, rematch, {"hire": []})  # nobody is for hire in Mythus
    group.referee.act(brawl, None, "initiative")
    return group
