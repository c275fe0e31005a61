"""Pages that are mostly forms keep up by fetching themselves again. Their stream says only when to."""

from django.http import HttpRequest, HttpResponse

from campaigns.access import campaign_view
from campaigns.live.views import open_stream
from campaigns.log.reading import entries_for
from campaigns.models import Member


def stamp(viewer: Member) -> str:
    """It changes with the newest entry that the viewer may read, and so never tells of a secret one."""
    return str(entries_for(viewer).order_by("-id").values_list("uuid", flat=True).first())


@campaign_view("member", "GET")
def stream(request: HttpRequest, member: Member) -> HttpResponse:
    return open_stream(request, member, member, lambda viewer, once: {"stamp": stamp(viewer)})
