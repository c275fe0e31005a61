"""Brings one open page up to date. A first connection, a reconnection and a notice all come through `catch_up`."""

import json
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils.html import format_html

from campaigns.caching import Cache
from campaigns.database.compiled import Compiled, Slot
from campaigns.giving_way import giving_way
from campaigns.live.models import OpenPage
from campaigns.log.reading import PAGE, entries_for, entries_of, lines_in, page_of, show_all
from campaigns.log.undoing import MAX_AT_ONCE, UNDO_AND_REDO_KEYS
from campaigns.models import Entry, Member
from campaigns.web.access import viewer_query
from campaigns.web.fragments import Region

# Gives a page's live regions as HTML by element id, or raises NotFound if the viewer may no longer see the page.
Regions = Callable[[Member, Cache], Mapping[str, str | Region]]
# Draws a page's panel, or its selected figure's options on the board, from what it last asked the panel to show.
Panel = Callable[[Member, Cache, bytes], Mapping[str, Any]]


@dataclass
class Watcher:
    """One open page: who is looking, what it shows, and what it has been sent."""

    page_id: UUID
    campaign_id: UUID
    session_key: str
    member_id: UUID
    viewer_id: UUID  # differs while a referee views the page as a player
    role: str  # of the viewer, when the page was drawn
    regions: Regions
    place: UUID | None = None  # whose log the page shows, if any
    panel: Panel | None = None
    options: Panel | None = None
    signals_of: UUID | None = None  # the place whose signals the page gets
    signals: deque[str] = field(default_factory=deque)  # their events, until they are sent
    after: int = 0  # the cursor: the id of the last entry that has been dealt with
    lost_cursor: bool = False  # its log ends with an entry that is gone, or that its viewer may no longer read
    sent_hashes: dict[str, int] = field(default_factory=dict)  # of each region's last HTML
    drawn_from: dict[str, bytes] = field(default_factory=dict)  # the digest of each `Region` when last drawn
    saw_change: bool = False  # whether its last event told of more than who is online
    awaits_options: bool = False  # a region has changed since it last got them


def catch_up(watcher: Watcher, viewer: Member, cache: Cache) -> str:
    """Return the event that brings the page up to date, or nothing if nothing that this viewer may see has changed."""
    log, cursor = _new_log_html(watcher, viewer, cache) if watcher.place else ("", None)
    changed = {}
    for name, region in giving_way(watcher.regions(viewer, cache).items()):
        if isinstance(region, Region):
            if watcher.drawn_from.get(name) == (digest := region.digest):
                continue
            watcher.drawn_from[name] = digest
            html: str = cache(digest, region.__str__)
        else:
            html = region
        if watcher.sent_hashes.get(name) != hash(html):
            watcher.sent_hashes[name] = hash(html)
            changed[name] = format_html('<div id="live-{}" hx-swap-oob="morph">{}</div>', name, html)
    table_changed = bool(changed.keys() - {"online"})
    watcher.saw_change = bool(log) or table_changed
    if table_changed and watcher.options:
        watcher.awaits_options = True
    if not log and not changed:
        return ""
    # A lone carriage return would end the line too, and let a user's text pose as a field of the event.
    data = "".join([log, *changed.values()]).replace("\r", "").replace("\n", "\ndata: ")
    return f"id: {cursor}\ndata: {data}\n\n" if cursor else f"data: {data}\n\n"


def panel_event(watcher: Watcher, viewer: Member, cache: Cache, page: OpenPage | None = None) -> str:
    """Return the event that draws the page's action panel again.

    It names the request that it answers, so that a page which has since asked for something else can tell.
    """
    if watcher.panel is None:
        return ""
    panel: dict[str, object] = {"page": watcher.page_id.hex}
    if page and page.asked:
        panel |= {"request": page.request, **watcher.panel(viewer, cache, bytes(page.asked))}
    return f"event: panel\ndata: {json.dumps(panel)}\n\n"


def options_event(watcher: Watcher, viewer: Member, cache: Cache, page: OpenPage) -> str:
    """Return the event with the selected figure's options. An empty one tells the page not to wait for any."""
    watcher.awaits_options = False
    options = watcher.options(viewer, cache, bytes(page.asked)) if watcher.options and page.asked else {}
    return f"event: options\ndata: {json.dumps(options)}\n\n"


def options_put_off(watcher: Watcher) -> str:
    """Return the event that tells a page to ask for its options when its person next turns to the board."""
    watcher.awaits_options = False
    return 'event: options\ndata: {"later": true}\n\n'


def _new_log_html(watcher: Watcher, viewer: Member, cache: Cache) -> tuple[str, UUID | None]:
    """Move the cursor on, and return the HTML of the new entries with the id of the last that is shown.

    A page that is far behind, or has lost its cursor, gets the newest page of the log in place of its own.
    """
    after, lost_cursor = watcher.after, watcher.lost_cursor
    watcher.lost_cursor = False
    new = cache(("log", watcher.place, after), lambda: _entries_after(watcher.campaign_id, watcher.place, after)[::-1])
    if not new:
        return "", None
    watcher.after = new[-1].pk
    context: dict[str, Any] = {"campaign_id": watcher.campaign_id, "place": watcher.place}
    context["query"] = viewer_query(watcher.member_id, watcher.viewer_id)
    if len(new) > PAGE:
        # A whole new page for no reason that a player can see would betray a run of secret entries.
        theirs = entries_for(viewer).filter(place=watcher.place) | _entries_of_place(watcher).filter(
            kind__in=UNDO_AND_REDO_KEYS
        )
        new = list(theirs.filter(id__gt=after, id__lte=watcher.after).order_by("-id")[: MAX_AT_ONCE + 1])[::-1]
    if lines_in(new) > PAGE or len(new) > MAX_AT_ONCE or lost_cursor:
        page = page_of(viewer, entries_for(viewer).filter(place=watcher.place, id__lte=watcher.after))
        shown = page.entries
        context["page"] = page
    else:
        shown = context["entries"] = show_all(viewer, new)
        turned = tuple(each for entry in new for each in entry.data.get("turns", ()))
        if turned:
            earlier = _entries_of_place(watcher).filter(uuid__in=turned, id__lte=after).order_by("id")
            context["turned"] = show_all(viewer, cache((turned, after), lambda: list(earlier)))
    if not (shown or context.get("turned") or lost_cursor):
        return "", None
    region = Region("live/log.html", context)
    return cache(region.digest, region.__str__), shown[-1].id if shown else None


def _entries_of_place(watcher: Watcher) -> QuerySet[Entry]:
    return entries_of(watcher.campaign_id).filter(place=watcher.place)


@Compiled
def _entries_after(campaign_id: Slot, place: Slot, cursor: Slot) -> QuerySet[Entry]:
    """Select the newest entries past a cursor: one more than a page, if there are that many."""
    return entries_of(campaign_id).filter(place=place, id__gt=cursor).order_by("-id")[: PAGE + 1]
