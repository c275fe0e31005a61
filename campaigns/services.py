"""Creates, changes, deletes and restores campaigns."""

from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from campaigns.access import current_members, require_referee
from campaigns.log.changes import column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, append_with_sequels, locked, record
from campaigns.log.story import Story, plain_story
from campaigns.models import GRACE, Campaign, Member, Role
from campaigns.not_found import get_or_not_found
from campaigns.people.services import PEOPLE_ENTRY
from rules.engine.explain import Line
from rules.registry import DEFAULT

SETTINGS_ENTRY = EntryKind("settings", LogFilter.CAMPAIGN)


@transaction.atomic
def create_campaign(user: Any, key: UUID, name: str, ruleset_key: str = DEFAULT) -> Member:
    """Create a campaign with the user as its referee. The key becomes its id, so a double click makes only one."""
    campaign, created = Campaign.objects.get_or_create(pk=key, defaults={"name": name, "ruleset_key": ruleset_key})
    if not created:
        return get_or_not_found(current_members(), campaign=campaign, user=user)
    return Member.objects.create(campaign=campaign, user=user, role=Role.REFEREE)


def change_settings(by: Member, key: UUID, values: Mapping[str, Any]) -> None:
    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        changes = column_changes(member.campaign, **values)
        may_type = values.get("players_type_dice")
        words = {
            "name": "The campaign is now called {name}",
            "players_type_dice": f"Players may {'now' if may_type else 'no longer'} type real dice",
        }
        if changes:
            lines = tuple(Line(words[change.field], values={"name": values.get("name", "")}) for change in changes)
            yield Outcome(SETTINGS_ENTRY, Story(lines), changes)

    record(by, key, decide)


def delete_campaign(by: Member, key: UUID) -> None:
    """Close the campaign to everyone at once. It can be restored until the grace period ends."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        if Campaign.objects.filter(pk=member.campaign_id, deleted_at=None).update(deleted_at=timezone.now()):
            yield Outcome(PEOPLE_ENTRY, plain_story("{who} deletes the campaign", who=member))

    record(by, key, decide)


def deleted_memberships(user: Any) -> QuerySet[Member]:
    """Return the user's memberships of deleted campaigns that can still be restored."""
    members = Member.objects.filter(user=user, removed_at=None, campaign__deleted_at__gt=timezone.now() - GRACE)
    return members.select_related("campaign", "user")


def restore_campaign(user: Any, campaign_id: UUID) -> Campaign:
    """Reopen a deleted campaign, for one of its referees."""
    referees = Member.objects.filter(user=user, role=Role.REFEREE, removed_at=None)
    member = get_or_not_found(referees.exclude(campaign__deleted_at__lte=timezone.now() - GRACE), campaign=campaign_id)
    with locked(campaign_id) as campaign:
        if campaign.deleted_at:
            campaign.deleted_at = None
            campaign.save(update_fields=["deleted_at"])
            story = plain_story("{who} restores the campaign", who=member)
            append_with_sequels(member, uuid4(), [Outcome(PEOPLE_ENTRY, story)])
        return campaign


def purge_deleted() -> None:
    """Erase the campaigns whose grace has run out, each in a transaction of its own."""
    overdue = Campaign.objects.filter(deleted_at__lte=timezone.now() - GRACE)
    while True:
        with transaction.atomic():
            campaign = overdue.select_for_update(skip_locked=True).first()
            if campaign is None:
                return
            campaign.delete()
