"""The member in whose name an adventure, or an encounter played by post, does what a referee would."""

from collections.abc import Iterable, Iterator
from uuid import uuid5

from msgspec.structs import replace

from campaigns.log.recording import Outcome
from campaigns.models import Campaign, Member, Role
from encounters.models import Adventure, Encounter
from encounters.state.table import Table


def narrator_of(campaign: Campaign, adventure: Adventure | Encounter) -> Member:
    """Return the adventure as a member, with a referee's authority. The caller holds the lock.

    It has no account and counts as removed, so it is in no list of people, and nobody can take its seat.
    """
    kept, key = campaign.under_lock, uuid5(adventure.pk, "narrator")
    if key not in kept:
        values = {"name": adventure.name[:40], "role": Role.REFEREE, "removed_at": adventure.created_at}
        kept[key], _ = campaign.members.update_or_create(pk=key, defaults=values)
    narrator: Member = kept[key]
    return narrator


def narrator_at(encounter: Encounter) -> Member:
    """Return the narrator of an encounter's adventure or, if it has none, its own."""
    return narrator_of(encounter.campaign, encounter.adventure or encounter)


def signed(table: Table, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Pass on what is no player's doing. With no referee, its author is the adventure, whoever made the request."""
    adventure = table.encounter.adventure
    author = narrator_of(table.campaign, adventure) if adventure and adventure.unrefereed else None
    return (replace(each, author=author) for each in outcomes)
