"""What is searched, besides whatever other apps register."""

import re
from collections.abc import Iterator
from uuid import UUID

from django.db.models import QuerySet, Sum, TextField
from django.db.models.functions import Cast
from django.urls import reverse

from campaigns.journal.access import pages_for, text_for
from campaigns.journal.markup import plain_words
from campaigns.journal.services import KIND
from campaigns.log.reading import ShownLine, entries_for, show_all
from campaigns.log.story import UNSEEN
from campaigns.models import Entry, Member
from campaigns.searching import GoOn, Hit, Query, register_source
from characters.access import characters_for, owns, parties_for
from characters.belongings.natures import known_natures
from characters.market.stock import Stall, merchants_for
from characters.models import Character, Item
from encounters.access import encounters_for

MOST_HITS = 20  # from each source
MOST_ROWS = 2000  # characters or encounters, newest first
MOST_ITEMS = 20_000
MOST_ENTRIES = 5000  # at a time; a link goes further back
BATCH = 100


def journal(viewer: Member, query: Query) -> Iterator[Hit]:
    pages = pages_for(viewer)
    for word in query.words:
        pages = pages.filter(**{f"{'words' if viewer.is_referee else 'open_words'}__contains": word})
    titles = sorted(pages.reverse().values_list("pk", "title"), key=lambda each: not query.touches(each[1]))
    best = [pk for pk, _ in titles[: MOST_HITS + 1]]
    for page in sorted(pages_for(viewer).filter(pk__in=best), key=lambda each: best.index(each.pk)):
        yield Hit(page.title, page.get_absolute_url(), plain_words(text_for(viewer, page.text)))


def _with_pages(viewer: Member) -> QuerySet[Character]:
    return characters_for(viewer).exclude(role=Character.Role.EXTRA).select_related(None)


def characters(viewer: Member, query: Query) -> Iterator[Hit]:
    campaign, rules = viewer.campaign, viewer.campaign.rules
    for each in sorted(_with_pages(viewer).reverse()[:MOST_ROWS], key=lambda each: not query.touches(each.name)):
        face = campaign.ruleset.card_face(each.read_card(campaign), rules)
        notes = [face.notes, each.private_notes * owns(viewer, each), each.referee_notes * viewer.is_referee]
        text = " · ".join(filter(None, [face.subtitle, *(row.value for row in face.rows), *notes]))
        if query.matches(each.name, text):
            yield Hit(each.name, each.get_absolute_url(), text)


def kits(viewer: Member, query: Query) -> Iterator[Hit]:
    people, trade = _with_pages(viewer).filter(role=Character.Role.CHARACTER), viewer.campaign.ruleset.trade
    natures = {name: each.nature for name, each in known_natures(viewer).items()}
    for column, holders, route in (("owner", people, "character"), ("party", parties_for(viewer), "pool")):
        items = Item.objects.filter(**{f"{column}__in": holders}).values_list("name", column, f"{column}__name")
        for name, holder_id, holder, count in items.annotate(Sum("count"))[:MOST_ITEMS]:
            text = " · ".join(filter(None, [trade.some(name, count), natures.get(name)]))
            if query.touches(f"{trade.label(name)} {natures.get(name, '')}") and query.matches(text, holder):
                yield Hit(holder, reverse(route, args=[viewer.campaign_id, holder_id]), text)


def merchants(viewer: Member, query: Query) -> Iterator[Hit]:
    """By name, or by what they sell."""
    for each in merchants_for(viewer):
        listings = (offer.listing for offer in Stall(viewer.campaign, each).offers.values())
        wares = [listing.name for listing in listings if listing.ask and query.touches(listing.name)]
        if query.matches(each.name, each.description, *wares):
            yield Hit(each.name, each.get_absolute_url(), " · ".join(filter(None, [each.description, *wares])))


def encounters(viewer: Member, query: Query) -> Iterator[Hit]:
    for each in encounters_for(viewer).only("name", "notes", "state", "campaign").reverse()[:MOST_ROWS]:
        notes = each.notes if viewer.is_referee else ""
        if query.matches(each.name, notes):
            yield Hit(each.name, each.get_absolute_url(), notes)


def log(viewer: Member, query: Query) -> Iterator[Hit | GoOn]:
    """The stored story rules most entries out quickly. Only the sentences that this viewer reads rule one in."""
    entries = entries_for(viewer).filter(undone=False).exclude(kind=KIND).order_by("-id")
    if query.before:
        entries = entries.filter(id__lt=entries_for(viewer).filter(uuid=query.before).values("id")[:1])
    stored = list(entries.values_list("id", "uuid", Cast("story", TextField()))[: MOST_ENTRIES + 1])
    # A word can be made of a name and the letters after its slot, as in "{who}'s".
    parts = Query(tuple(part for word in query.words for part in re.findall(r"\w+", word) if part not in UNSEEN))
    likely = [pk for pk, _, story in stored[:MOST_ENTRIES] if parts.matches(story)]
    places = dict(encounters_for(viewer).values_list("pk", "name"))
    named = dict(_with_pages(viewer).values_list("pk", "name"))
    found = 0
    for start in range(0, len(likely), BATCH):
        for entry in entries.filter(id__in=likely[start : start + BATCH]).defer("changes", "data"):
            entry.changes, entry.data = [], {}  # they only decide which buttons an entry has
            for shown in show_all(viewer, [entry]):
                lines = [shown.headline, *(each.text for each in shown.details if isinstance(each, ShownLine))]
                if query.matches(*lines):
                    yield Hit(*_where(viewer, entry, places, named), " · ".join(filter(None, lines)), shown.at)
                    found += 1
            if found == MOST_HITS:
                yield GoOn(entry.uuid)
                return
    if len(stored) > MOST_ENTRIES:
        yield GoOn(stored[MOST_ENTRIES - 1][1])


def _where(viewer: Member, entry: Entry, places: dict[UUID, str], named: dict[UUID, str]) -> tuple[str, str]:
    if entry.place in places:
        return places[entry.place], reverse("table", args=[viewer.campaign_id, entry.place])
    for subject in entry.subjects:
        if subject in named and show_all(viewer, [entry], about=str(subject)):
            return named[subject], reverse("character", args=[viewer.campaign_id, subject])
    return viewer.campaign.name, viewer.campaign.get_absolute_url()


def rules(viewer: Member, query: Query) -> Iterator[Hit]:
    articles = viewer.campaign.ruleset.articles(viewer.campaign.rules)
    for article in sorted(articles, key=lambda each: not query.touches(each.topic.title)):
        title = article.topic.title
        if passage := next((each for each in article.passages if query.matches(title, each)), None):
            yield Hit(title, reverse("topic", args=[viewer.campaign_id, article.key]), passage)


register_source("Journal", journal, order=10)
register_source("Characters", characters, order=20)
register_source("Kit", kits, order=30)
register_source("Market", merchants, order=35)
register_source("Encounters", encounters, order=40)
register_source("Rules", rules, order=80)
register_source("Log", log, order=90)
