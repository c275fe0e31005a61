"""What is searched, besides whatever other apps register."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from uuid import UUID

from django.db.models import Q, QuerySet, Sum
from django.urls import reverse

from campaigns.database.batches import in_batches
from campaigns.house.looking_up import look_up
from campaigns.journal.access import pages_for, text_for
from campaigns.journal.markup import plain_words
from campaigns.journal.services import JOURNAL_ENTRY
from campaigns.log import index
from campaigns.log.reading import entries_for, reader_of
from campaigns.log.talk import CHAT_ENTRY
from campaigns.models import Member
from campaigns.search.sources import Hit, MoreResults, Query, register_source
from characters.access import characters_for, owns, parties_for
from characters.market.stock import Stall, merchants_for
from characters.models import Character, Item
from characters.natures import known_artefacts
from encounters.access import encounters_for, places_for
from encounters.passing_time.events import events_for
from encounters.passing_time.showing import day_url
from encounters.persons.access import noted_meetings, people_for
from encounters.persons.showing import show_people

MAX_HITS = 20  # from each source
MAX_ROWS = 2000  # characters or encounters, newest first
MAX_PLACES = 5000
MAX_ITEMS = 20_000
MAX_ENTRIES = 5000  # that the index could not rule out; a link goes further back


def journal(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield the matching journal pages, those that match by title first."""
    pages = pages_for(viewer)
    holds = "words__contains" if viewer.is_referee else "open_words__contains"
    for spellings in query.spellings:
        pages = pages.filter(Q(*((holds, each) for each in spellings), _connector=Q.OR))
    titles = sorted(pages.reverse().values_list("pk", "title"), key=lambda each: not query.touches(each[1]))
    best = [pk for pk, _ in titles[: MAX_HITS + 1]]
    for page in sorted(pages_for(viewer).filter(pk__in=best), key=lambda each: best.index(each.pk)):
        yield Hit(page.title, page.get_absolute_url(), plain_words(text_for(viewer, page.text)))


def _characters_with_pages(viewer: Member) -> QuerySet[Character]:
    return characters_for(viewer).exclude(role=Character.Role.EXTRA).select_related(None)


def characters(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield the characters and types whose card or readable notes match, those that match by name first."""
    campaign, rules = viewer.campaign, viewer.campaign.rules
    rows = _characters_with_pages(viewer).reverse()
    names = dict(rows.values_list("pk", "name")[:MAX_ROWS])
    named = {pk for pk, name in names.items() if query.touches(name)}
    for ids in (named, names.keys() - named):
        for character in in_batches(rows.filter(pk__in=ids), 100):
            face = campaign.ruleset.cards.face(character.read_card(campaign), rules)
            parts = [face.subtitle, *(row.value for row in face.rows), face.notes]
            if owns(viewer, character):
                parts.append(character.private_notes)
            if viewer.is_referee:
                parts.append(character.referee_notes)
            text = " · ".join(filter(None, parts))
            if query.matches(character.name, text):
                yield Hit(character.name, character.get_absolute_url(), text)


def people(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield the people that match by name, by what the viewer knows of them, or by a meeting."""
    meetings = defaultdict(list)
    for character_id, text in noted_meetings(viewer).values_list("character", "text")[:MAX_ITEMS]:
        meetings[character_id].append(text)
    for person in show_people(viewer, list(people_for(viewer).exclude(person=None).reverse()[:MAX_ROWS])):
        text = " · ".join(filter(None, [person.about, person.attitude, person.where, *meetings[person.id]]))
        if query.matches(person.name, text):
            yield Hit(person.name, person.url, text)


def kits(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield each holder of a matching item."""
    people, trade = _characters_with_pages(viewer).filter(role=Character.Role.CHARACTER), viewer.campaign.ruleset.trade
    natures = {name: each.nature for name, each in known_artefacts(viewer).items()}
    for column, holders, route in (("owner", people, "character"), ("party", parties_for(viewer), "pool")):
        items = Item.objects.filter(**{f"{column}__in": holders}).values_list("name", column, f"{column}__name")
        for name, holder_id, holder, count in items.annotate(Sum("count"))[:MAX_ITEMS]:
            text = " · ".join(filter(None, [trade.some(name, count), natures.get(name)]))
            if query.touches(f"{trade.label(name)} {natures.get(name, '')}") and query.matches(text, holder):
                yield Hit(holder, reverse(route, args=[viewer.campaign_id, holder_id]), text)


def merchants(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield the merchants that match by name, or by what they sell."""
    for merchant in merchants_for(viewer):
        listings = (offer.listing for offer in Stall(viewer.campaign, merchant).offers.values())
        wares = [listing.name for listing in listings if listing.ask and query.touches(listing.name)]
        if query.matches(merchant.name, merchant.description, *wares):
            yield Hit(
                merchant.name, merchant.get_absolute_url(), " · ".join(filter(None, [merchant.description, *wares]))
            )


def encounters(viewer: Member, query: Query) -> Iterator[Hit]:
    rows = encounters_for(viewer).only("name", "notes", "state", "campaign").reverse()
    for encounter in islice(in_batches(rows, 100), MAX_ROWS):
        notes = encounter.notes if viewer.is_referee else ""
        if query.matches(encounter.name, notes):
            yield Hit(encounter.name, encounter.get_absolute_url(), notes)


def adventures(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield the matching adventures and places, to a referee only. Places that match by name come first."""
    if not viewer.is_referee:
        return
    for adventure in in_batches(viewer.campaign.adventures.filter(deleted=False).reverse(), 100):
        if query.matches(adventure.name, adventure.notes):
            yield Hit(adventure.name, adventure.get_absolute_url(), adventure.notes)
    places = places_for(viewer).order_by("-encounter__created_at", "position")
    names = places.values_list("pk", "key", "title")[:MAX_PLACES]
    named = {pk: query.touches(f"{key} {title}") for pk, key, title in names}
    for by_name in (True, False):
        for place in in_batches(places.filter(pk__in=[pk for pk in named if named[pk] == by_name]), 100):
            text = f"{place.read_aloud}\n{place.notes}"
            if query.matches(str(place), text):
                yield Hit(f"{place} · {place.encounter}", place.get_absolute_url(), plain_words(text))


def calendar(viewer: Member, query: Query) -> Iterator[Hit]:
    """Yield the matching events, each at its next date or else its first."""
    campaign = viewer.campaign
    for event in events_for(viewer).values():
        if query.matches(event.title, event.text):
            hour = event.next_or_first(campaign.calendar, campaign.hour)
            text = " · ".join(filter(None, [campaign.calendar.words(hour), event.text]))
            yield Hit(event.title, day_url(campaign, hour), text)


def log(viewer: Member, query: Query) -> Iterator[Hit | MoreResults]:
    """Yield the matching entries, newest first, and then where to go on from if the search stopped early.

    The index rules most entries out. Only the sentences that this viewer reads rule one in.
    """
    entries, reader = entries_for(viewer), reader_of(viewer)
    before = entries.filter(uuid=query.before).values_list("id", flat=True).first() if query.before else None
    if query.before and not before:
        return
    not_undone = entries.filter(undone=False).exclude(kind=JOURNAL_ENTRY.key)
    found, stop = {}, None
    for read, entry in enumerate(index.candidates(viewer, not_undone, before, words=query.words), 1):
        lines = entry.sentences(reader)
        if query.matches(*lines):
            found[entry.pk] = " · ".join(lines)
        if len(found) == MAX_HITS or read == MAX_ENTRIES:
            stop = MoreResults(entry.uuid)
            break
    rows = list(entries.filter(id__in=found).defer("story", "changes", "data").order_by("-id"))
    places: dict[UUID | None, str] = dict(
        encounters_for(viewer).filter(pk__in={each.place for each in rows if each.place}).values_list("pk", "name")
    )
    log_url = reverse("log", args=[viewer.campaign_id])
    for row in rows:
        title = places.get(row.place) or viewer.campaign.name
        text = f"{row.author}: {found[row.pk]}" if row.kind == CHAT_ENTRY.key else found[row.pk]
        yield Hit(title, f"{log_url}?at={row.uuid}#entry-{row.uuid}", text, row.at)
    if stop:
        yield stop


def rules(viewer: Member, query: Query) -> Iterator[Hit]:
    for article, passages in look_up(viewer, query):
        yield Hit(article.topic.title, reverse("topic", args=[viewer.campaign_id, article.key]), passages[0])


register_source("Journal", journal, order=10)
register_source("Adventures and places", adventures, order=15)
register_source("Characters", characters, order=20)
register_source("People", people, order=25)
register_source("Kit", kits, order=30)
register_source("Market", merchants, order=35)
register_source("Encounters", encounters, order=40)
register_source("Calendar", calendar, order=50)
register_source("Rules", rules, order=80)
register_source("Log", log, order=90)
