"""Who has a page open, and what is chosen in its panel."""

from collections.abc import Collection
from uuid import UUID

from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from campaigns.access import current_members
from campaigns.caching import Cache
from campaigns.database.compiled import Compiled, Slot
from campaigns.live.models import OpenPage
from campaigns.live.presence import FORGOTTEN_AFTER, live_pages
from campaigns.log.recording import wake_pages
from campaigns.models import Member
from campaigns.web.fragments import fragment
from rules.text.sorting import alphabetical

MAX_QUERY_LENGTH = 64 * 1024


@Compiled
def _members(campaign_id: Slot) -> QuerySet[Member]:
    return current_members().filter(campaign=campaign_id)


def pages_of(campaign_id: UUID, cache: Cache) -> dict[UUID, OpenPage]:
    """Return the campaign's open pages by id."""
    return cache("pages", lambda: {page.pk: page for page in live_pages(campaign_id)})


def members_of(campaign_id: UUID, cache: Cache) -> dict[UUID, Member]:
    """Return the campaign's current members by id."""
    return cache("members", lambda: {member.pk: member for member in _members(campaign_id)})


def show_online(viewer: Member, cache: Cache) -> str:
    """Render who is online. The viewer always is, though their page is drawn before its stream opens."""
    online = {viewer.pk, *(page.member_id for page in pages_of(viewer.campaign_id, cache).values())}
    people = sorted(members_of(viewer.campaign_id, cache).values(), key=alphabetical)
    context = {
        "online": [str(member) for member in people if member.pk in online],
        "away": [str(member) for member in people if member.pk not in online],
    }
    return fragment("live/online.html", context)


def open_page(member: Member) -> UUID:
    """Record a page as open and return its id. If its member was away, the others are told."""
    was_online = any(page.member_id == member.pk for page in live_pages(member.campaign_id))
    page = OpenPage.objects.create(campaign_id=member.campaign_id, member_id=member.pk)
    if not was_online:
        wake_pages(member.campaign_id)
    return page.pk


def save_panel_request(member: Member, page_id: UUID, number: int, asked: bytes) -> None:
    """Store what one of the member's pages has asked its panel to show, unless that is too long."""
    if len(asked) <= MAX_QUERY_LENGTH:
        with connection.cursor() as cursor:
            cursor.execute(
                f"UPDATE {OpenPage._meta.db_table} SET request = %s, asked = %s WHERE id = %s AND member_id = %s",
                [number, asked, page_id, member.pk],
            )


def sweep(still_open: Collection[UUID], closed: Collection[UUID]) -> None:
    """Renew the open pages, forget the closed and the stale, and tell each campaign that someone has thereby left."""
    now = timezone.now()
    OpenPage.objects.filter(pk__in=still_open).update(seen_at=now)
    ended = OpenPage.objects.filter(Q(pk__in=closed) | Q(seen_at__lt=now - FORGOTTEN_AFTER))
    if leaving := dict(ended.values_list("member_id", "campaign_id")):
        ended.delete()
        staying = set(OpenPage.objects.filter(member_id__in=leaving).values_list("member_id", flat=True))
        for campaign_id in {campaign for member, campaign in leaving.items() if member not in staying}:
            wake_pages(campaign_id)
