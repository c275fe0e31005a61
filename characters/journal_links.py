"""Lets the journal's links name characters."""

from collections.abc import Iterable
from typing import Any

from campaigns.journal.links import Target, targets, tie_loose_links
from campaigns.models import Member
from characters.access import characters_for
from characters.models import Character


def link_targets(viewer: Member) -> Iterable[Target]:
    """Return the characters that a link can name for this viewer."""
    return targets(viewer, "character", characters_for(viewer).filter(role=Character.Role.CHARACTER), "name")


def keep_links_on_rename(instance: Character, update_fields: Iterable[str] | None, **kwargs: Any) -> None:
    """Keep the journal's links working when a character is about to be saved under a new name."""
    if "name" in (update_fields or ()) and instance.role == Character.Role.CHARACTER:
        old = Character.objects.get(pk=instance.pk)
        tie_loose_links(old.campaign_id, old.name, old.pk, public=old.is_public)
