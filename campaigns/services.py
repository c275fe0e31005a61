from collections.abc import Iterator, Mapping
from typing import Any
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404

from campaigns.access import current_members, require_referee
from campaigns.log.changes import setting
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story
from campaigns.models import Campaign, Member, Role
from rules.explain import Line


@transaction.atomic
def found_campaign(user: Any, key: UUID, name: str) -> Member:
    """The request's key becomes the campaign's id, so a double click founds one."""
    campaign, created = Campaign.objects.get_or_create(pk=key, defaults={"name": name})
    if not created:
        return get_object_or_404(current_members(), campaign=campaign, user=user)
    return Member.objects.create(campaign=campaign, user=user, role=Role.REFEREE)


def change_settings(by: Member, key: UUID, values: Mapping[str, Any]) -> None:
    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        changes = setting(member.campaign, **values)
        words = {
            "name": "The campaign is now called {name}",
            "players_type_dice": f"Players may {'now' if values['players_type_dice'] else 'no longer'} type real dice",
        }
        if changes:
            lines = tuple(Line(words[change.field], values={"name": values["name"]}) for change in changes)
            yield Outcome("settings", Story(lines), changes)

    record(by, key, decide)
