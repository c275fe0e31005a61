"""Copying an adventure as it was prepared."""

from campaigns.models import Member
from encounters.access import boards_of
from encounters.models import Adventure
from encounters.services import copy_encounter
from encounters.state.prepared_copies import copy_prepared
from encounters.state.table import Table


def copy_adventure(member: Member, old: Adventure, name: str) -> tuple[Adventure, dict[str, str]]:
    """Save a copy with each board as it started, and return it with the new id of all that was copied, by the old.

    Places, tables and triggers are copied as they are now written. The caller holds the lock.
    """
    new = member.campaign.adventures.create(name=name, notes=old.notes, location_id=old.location_id)
    boards, ids = list(boards_of(old)), {str(old.pk): str(new.pk)}
    for board in boards:
        ids |= copy_encounter(member, Table(board), board.name, new)[1]
    return new, copy_prepared([str(board.pk) for board in boards], ids)
