"""Sends pictures to a browser. The view that calls these must have checked that the viewer may see the picture."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from uuid import UUID

from django.http import HttpResponse
from django.http.response import HttpResponseBase

from campaigns.jobs import queue
from campaigns.jobs.responses import TaskFileResponse
from campaigns.models import Campaign
from campaigns.not_found import get_or_not_found
from campaigns.pictures.cutting import cut_stored_map
from campaigns.pictures.tiles import NotCut

CACHED_FOR_SECONDS = 30 * 24 * 60 * 60  # groups meet weeks apart


def serve_picture(campaign: Campaign, picture_id: UUID) -> HttpResponse:
    """Send a stored picture. Browsers cache it, so put the picture's id in the address."""
    picture = get_or_not_found(campaign.pictures, pk=picture_id)
    return cacheable_picture(bytes(picture.content))


def serve_tile(picture_id: UUID, read: Callable[[], bytes]) -> HttpResponseBase:
    """Send the tile that `read` returns. Browsers cache it, so put its version in the address.

    If the map has first to be cut, the answer waits for that. It is not cached, since the task may yet fail.
    """
    with suppress(NotCut):
        return cacheable_picture(read())
    row = queue.enqueue_once(cut_stored_map, str(picture_id))

    def chunks() -> Iterator[bytes]:
        with suppress(NotCut):
            yield read()

    if row.finished_at:
        return HttpResponse(chunks(), content_type="image/webp")
    return TaskFileResponse(row.pk, chunks(), content_type="image/webp")


def cacheable_picture(content: bytes) -> HttpResponse:
    """Send a WebP picture that browsers may keep."""
    headers = {"Cache-Control": f"private, max-age={CACHED_FOR_SECONDS}, immutable", "Vary": "Cookie"}
    headers["Content-Encoding"] = "identity"  # or it would be gzipped, for nothing
    return HttpResponse(content, content_type="image/webp", headers=headers)
