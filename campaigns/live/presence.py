"""Which of a campaign's pages are open now."""

from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from campaigns.database.compiled import Compiled, Slot
from campaigns.live.models import OpenPage

FORGOTTEN_AFTER = timedelta(seconds=60)  # for the pages of a process that was stopped or killed


@Compiled
def _seen_since(campaign_id: Slot, since: Slot) -> QuerySet[OpenPage]:
    return OpenPage.objects.filter(campaign_id=campaign_id, seen_at__gt=since)


def live_pages(campaign_id: UUID) -> list[OpenPage]:
    """Return the pages that were renewed lately.

    Nothing is swept while the server is stopped, so older rows may remain.
    """
    return _seen_since(campaign_id, timezone.now() - FORGOTTEN_AFTER)
