"""A player's copy: web pages of what they may see, made from the same projections as the site's own."""

import re
from collections.abc import Iterator
from itertools import islice
from math import ceil
from typing import IO, Any

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import mark_safe
from msgspec.structs import replace

from campaigns.jobs.progress import with_progress
from campaigns.journal.access import pages_for, text_for
from campaigns.journal.links import Directory, ties_of
from campaigns.journal.markup import render_text
from campaigns.journal.pictures import may_see_picture, pictures_in
from campaigns.log.reading import entries_for, show_all
from campaigns.models import Member
from characters.access import characters_for, owns, parties_for
from characters.belongings.showing import show_items
from characters.quests.services import quest_of
from characters.quests.showing import known_reward
from characters.showing import show_character
from encounters.persons.meetings import meetings_with_each
from encounters.persons.showing import listed_people, show_person
from encounters.travel.atlas import Atlas
from encounters.travel.showing import show_list
from morval_site.exchange import archive
from morval_site.exchange.whole import database_snapshot

ENTRIES_A_PAGE = 1000
STYLES = ("css/tokens.css", "css/base.css", "css/card.css", "css/log.css", "css/story.css")
FONT = "fonts/alegreya-bold.woff2"


def export_copy(viewer: Member, file: IO[bytes]) -> None:
    """Write a zip of static pages: the cards, pools, people, places, journal and log as this player sees them."""
    assert not viewer.is_referee
    campaign = viewer.campaign
    with database_snapshot(), archive.open_writer(file, "player", campaign) as writer:
        entries = entries_for(viewer).order_by("id")
        parts = range(1, ceil(entries.count() / ENTRIES_A_PAGE) + 1)
        common = {"name": campaign.name, "styles": STYLES, "parts": parts, "credit": campaign.ruleset.credit}
        pictures: set[object] = set()
        meetings = meetings_with_each(viewer, listed_people(viewer))
        context = {
            "date": campaign.date,
            "made": timezone.now(),
            "reader": str(viewer),
            "characters": list(_characters(viewer, pictures)),
            "pools": [
                {"name": each.name, "kit": show_items(viewer, each), "purse": campaign.ruleset.money(each.coins)}
                for each in parties_for(viewer).prefetch_related("items")
            ],
            "places": show_list(Atlas.of(viewer)),
            "people": [(show_person(viewer, person), its) for person, its in meetings.items()],
            "pages": list(_pages(viewer, pictures)),
        }
        writer.archive.writestr("index.html", render_to_string("exchange/copy/index.html", common | context))
        rest = entries.iterator(ENTRIES_A_PAGE)
        for part in with_progress(parts, "Writing the log", len(parts)):
            shown = show_all(viewer, islice(rest, ENTRIES_A_PAGE))
            # Links and portraits would lead to the site, which a copy does without.
            log = {"part": part, "entries": [replace(each, rule="", portrait=(), pieces=()) for each in shown]}
            writer.archive.writestr(f"log-{part}.html", render_to_string("exchange/copy/log.html", common | log))
        writer.pictures(campaign, pictures)
        for name in (*STYLES, FONT):
            writer.archive.writestr(name, (settings.BASE_DIR / "static" / name).read_bytes())


def _characters(viewer: Member, pictures: set[object]) -> Iterator[dict[str, Any]]:
    """Yield each character as the copy shows it, and add its portrait to `pictures`."""
    campaign = viewer.campaign
    for each in characters_for(viewer).filter(applying=False).prefetch_related("items"):
        pictures.add(each.portrait_id)
        portrait = archive.picture_path(each.portrait_id) if each.portrait_id else ""
        yield {
            "id": each.pk,
            "card": replace(show_character(campaign, each), url="", portrait=portrait),
            "archived": each.archived,
            "kit": show_items(viewer, each),
            "purse": campaign.ruleset.money(each.coins),
            "notes": each.private_notes if owns(viewer, each) else "",
        }


def _pages(viewer: Member, pictures: set[object]) -> Iterator[dict[str, Any]]:
    """Yield each journal page as the copy shows it, and add its pictures to `pictures`."""
    directory = Directory(viewer)
    anchors = {target.url: f"#{target.id}" for target in directory.by_id.values()}
    for page in pages_for(viewer).select_related("quest").prefetch_related("links"):
        text = text_for(viewer, page.text)
        shown = [each for each in pictures_in(text) if may_see_picture(viewer, each)]
        pictures.update(shown)
        files = {reverse("page-picture", args=[viewer.campaign_id, each]): archive.picture_path(each) for each in shown}
        body = _with_local_links(render_text(text, directory, ties_of(page)), anchors | files)
        reward = known_reward(viewer, quest_of(page))
        yield {"id": page.pk, "title": page.title, "kind": page.get_kind_display(), "body": body, "reward": reward}


def _with_local_links(html: str, addresses: dict[str, str]) -> str:
    """Return the HTML with each link into the site led to the same thing in the copy, or removed."""

    def local(found: re.Match[str]) -> str:
        return f'{found[1]} {found[2]}="{addresses[found[3]]}"' if found[3] in addresses else found[1]

    return mark_safe(re.sub(r'(<(?:a|img)\b[^<>]*?) (href|src)="(/[^"<>]*)"', local, html))
