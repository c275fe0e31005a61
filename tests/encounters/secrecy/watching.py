"""All that a player is sent, searched for words that must not be in it."""

import html
import json
import re
from functools import cached_property
from io import BytesIO
from zipfile import ZipFile

from campaigns.log.filters import headings
from encounters.models import State
from encounters.play.offers import actions_for
from encounters.state.table import Table
from tests.api import Program
from tests.morval_site.exchange.files import exported
from tests.state import fresh

MARKER = r"Zq[a-z]{4,}"
TOKENS = re.compile(r'(?i)(csrfmiddlewaretoken" value=|csrf-?\w+"?[=:] ?)"?\w+')


class Spy:
    """A player who reads every byte. It looks for `MARKER` and for each of the words."""

    def __init__(self, player, hero, encounter, words):
        self.player, self.hero, self.encounter = player, hero, encounter
        self.words = set(words)
        self.stream = player.watch(encounter)
        self.leaks = []

    def read(self, where, text):
        text = html.unescape(text)
        if not (re.search(MARKER, text) or any(each in text for each in self.words)):
            return  # as nearly always, and the search below is slow
        text = TOKENS.sub("", text)
        for found in re.finditer("|".join([MARKER, *(rf"\b{re.escape(each)}\b" for each in self.words)]), text):
            around = " ".join(text[max(found.start() - 60, 0) : found.end() + 40].split())
            self.leaks.append(f"{where}: {found[0]} in “{around}”")

    def follow(self, where):
        """Read the stream's next event, and return it."""
        self.read(f"{where}, stream", event := self.stream.next())
        return event

    def get(self, route, *rows, **query):
        page = self.player.get(route, *rows, **query)
        assert page.status == 200, page
        self.read(f"{route} {query}", page.everything)
        return page

    @cached_property
    def program(self):
        return Program(self.player, may_write=False, encounter_id=self.encounter)

    def call(self, *operations):
        for name in operations:
            self.read(f"API {name}", json.dumps(self.program(name), ensure_ascii=False))

    def look_round_the_table(self):
        encounter = self.encounter
        self.call("read_encounter")
        self.get("table", encounter)
        self.get("log-filters", encounter)
        self.get("character", self.hero)
        if encounter.state != State.BETWEEN:
            self.get("shared-screen", encounter)
        member = fresh(self.player.member)
        table = Table.of(member, encounter.pk)
        for figure in list(table.figures)[:3]:
            self.get("panel", encounter, actor=figure)
        for action in actions_for(member, table, str(self.hero.pk)):
            self.get("panel", encounter, actor=self.hero, action=action.key)

    def look_round_the_campaign(self):
        self.call("read_log", "list_cards", "list_encounters", "list_pages")
        for route in ("home", "characters", "encounters", "log"):
            self.get(route)
        self.get("character", self.hero)
        self.get("log", figure=self.hero)
        self.get("log", kind=list(headings(self.player.campaign.ruleset_key)))
        for word in ("zq", "spell", "unseen", "hero", "charm"):
            found = self.player.get("search", q=word).response.context["groups"]
            hits = [hit for group in found for hit, _ in group["hits"] if "/rules/" not in hit.url]
            self.read(f"search {word}", " ".join(f"{hit.title} {hit.text}" for hit in hits))
        copy = ZipFile(BytesIO(exported(self.player, "export-copy")))
        for name in copy.namelist():
            if name.endswith(".html"):
                self.read(f"copy {name}", copy.read(name).decode())

    def look_back(self):
        """At a finished encounter."""
        self.get("recap", self.encounter)
        last = self.get("replay", self.encounter).response.context["last"]
        for step in range(last, 0, -4):  # each shows four entries above its own
            self.get("replay", self.encounter, step=step)
