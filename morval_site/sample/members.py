"""What the samples do for their members."""

from typing import Any
from uuid import UUID

from campaigns.models import Campaign, Member, Role

UNREAD_ENTRIES = 2


def add_player(campaign: Campaign, user: Any) -> UUID | None:
    """Make the user a player, and return the member's id. Without a user, return None."""
    if user is None:
        return None
    return Member.objects.create(campaign=campaign, user=user, role=Role.PLAYER).pk


def leave_a_little_news(campaign: Campaign) -> None:
    """Mark all but the last entries as seen, so that the home page's news is not the whole building of the sample."""
    campaign.members.update(seen_until=campaign.entries.latest("id").pk - UNREAD_ENTRIES)
