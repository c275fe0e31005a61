from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaigns.access import uuid_or_404
from campaigns.live.pages import Once, Regions, Watcher, catch_up
from campaigns.log.reading import entries_for
from campaigns.models import Member

WATCHER = "morval.watcher"


def open_stream(
    request: HttpRequest, member: Member, viewer: Member, regions: Regions, place: UUID | None = None
) -> HttpResponse:
    """Answer with the stream's first event. `Streams` keeps the response open once Django has let go of it."""
    if request.method == "HEAD":  # a page asking why its stream ended
        return HttpResponse()
    session_key = request.session.session_key or ""
    watcher = Watcher(member.campaign_id, session_key, member.pk, viewer.pk, viewer.role, regions, place)
    if cursor := request.headers.get("Last-Event-ID") or request.GET.get("after"):
        watcher.after = entries_for(viewer).filter(uuid=uuid_or_404(cursor)).values_list("id", flat=True).first() or 0
    first = catch_up(watcher, viewer, Once())
    getattr(request, "scope", {})[WATCHER] = watcher
    return HttpResponse(first, content_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
