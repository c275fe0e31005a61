"""Which pages a member may read, and how much of each."""

from uuid import UUID

from django.db.models import Q, QuerySet

from campaigns.journal.models import JournalPage
from campaigns.journal.passages import open_part
from campaigns.models import Member
from campaigns.not_found import get_or_not_found


def pages_for(viewer: Member) -> QuerySet[JournalPage]:
    """Return the pages that the viewer may read."""
    pages = JournalPage.objects.filter(campaign_id=viewer.campaign_id, deleted=False).defer("words", "open_words")
    if viewer.is_referee:
        return pages
    return pages.filter(Q(readers=[]) | Q(readers__contains=[viewer.pk]), secret=False)


def access_page(viewer: Member, page_id: UUID) -> JournalPage:
    """Return a page that the viewer may read, or raise `NotFound`.

    A referee can still open a deleted one, to bring it back.
    """
    pages = JournalPage.objects.filter(campaign_id=viewer.campaign_id) if viewer.is_referee else pages_for(viewer)
    return get_or_not_found(pages, pk=page_id)


def text_for(viewer: Member, text: str) -> str:
    """Return a page's text without whatever is hidden from the viewer."""
    return text if viewer.is_referee else open_part(text)
