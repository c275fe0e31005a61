"""What the views of live pages call: to open a page's stream, and to tell it what the panel shows."""

import re
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from campaigns.caching import Cache
from campaigns.live.open_pages import open_page, save_panel_request
from campaigns.live.watching import Panel, Regions, Watcher, catch_up, panel_event
from campaigns.log.reading import entries_for
from campaigns.models import Member
from campaigns.not_found import uuid_or_not_found

PANEL_HEADER = "Morval-Panel"  # the page's id, and its number for this request
WATCHER = "morval.watcher"  # its key in the ASGI scope
EVENT_STREAM = "text/event-stream"
# HTML, and not an event of its own, so that the scripts of every earlier version obey it.
RELOAD = 'data: <div hx-swap-oob="beforeend:body"><meta http-equiv="refresh" content="0"></div>\n\n'


def open_stream(
    request: HttpRequest,
    member: Member,
    viewer: Member,
    regions: Regions,
    place: UUID | None = None,
    panel: Panel | None = None,
    *,
    signals_of: UUID | None = None,
    options: Panel | None = None,
) -> HttpResponse:
    """Answer with the stream's first event. `Streams` keeps the response open once Django has let go of it."""
    if request.method == "HEAD":  # a page asking why its stream ended
        return HttpResponse()
    if _is_from_another_version(request):
        return HttpResponse(RELOAD, content_type=EVENT_STREAM)
    after = 0
    if cursor := request.headers.get("Last-Event-ID") or request.GET.get("after"):
        after = entries_for(viewer).filter(uuid=uuid_or_not_found(cursor)).values_list("id", flat=True).first() or 0
    watcher = Watcher(
        page_id=open_page(member),
        campaign_id=member.campaign_id,
        session_key=request.session.session_key or "",
        member_id=member.pk,
        viewer_id=viewer.pk,
        role=viewer.role,
        regions=regions,
        place=place,
        panel=panel,
        options=options,
        signals_of=signals_of or place,
        after=after,
        lost_cursor=bool(cursor) and not after,
    )
    cache = Cache()
    first = catch_up(watcher, viewer, cache) + panel_event(watcher, viewer, cache)
    watcher.awaits_options = False  # the page has yet to say what is selected, and asks for its first by itself
    getattr(request, "scope", {})[WATCHER] = watcher
    return HttpResponse(first, content_type=EVENT_STREAM, headers={"X-Accel-Buffering": "no"})


def _is_from_another_version(request: HttpRequest) -> bool:
    """Return whether a browser's page has scripts and styles from before an upgrade. Those of 0.2.0 name none."""
    return request.headers.get("Accept") == EVENT_STREAM and request.GET.get("static") != settings.STATIC_URL


def note_asked(request: HttpRequest, member: Member, asked: bytes) -> None:
    """Note what the requesting page has asked its panel to show, for its stream to draw again.

    A page that is not noted here finds that its stream has no panel for it, and asks for one itself.
    """
    if sent := re.fullmatch(r"([0-9a-f]{32}) ([0-9]{1,9})", request.headers.get(PANEL_HEADER, "")):
        save_panel_request(member, UUID(sent[1]), int(sent[2]), asked)
