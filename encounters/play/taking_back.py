"""A player's Undo, with no referee. It takes back one request, and all that the adventure did in reply."""

from collections.abc import Iterator
from uuid import UUID

from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.reading import entries_for
from campaigns.log.recording import Outcome, record
from campaigns.log.undoing import undo_entries, with_dependents
from campaigns.models import Entry, Member
from encounters.models import Figure, Presence, UnfinishedThrow
from encounters.play.orders import Stale
from encounters.state.table import Table
from rules.refusal import Refusal

# The start of play with no referee, and its end. A player's Undo does not reach past it.
REFEREEING_ENTRY = EntryKind("refereeing", LogFilter.STAGING, final=True)


def may_undo(player: Member, table: Table) -> bool:
    """Return whether someone is the adventure's only player, or one of a group that is allowed to undo."""
    adventure = table.encounter.adventure
    if not (adventure and adventure.unrefereed) or adventure.deleted:
        return False
    rows = Figure.objects.filter(encounter__adventure=adventure, character__controller__removed_at=None)
    rows = rows.exclude(presence=Presence.ABSENT).exclude(character__controller=None)
    players = table.cache("adventure's players", lambda: set(rows.values_list("character__controller", flat=True)))
    return player.pk in players and (adventure.group_may_undo or len(players) == 1)


def last_request(player: Member, table: Table) -> Entry | None:
    """Return the newest action at the table that the player knows of, if a player's request led to it."""
    actions = entries_for(player).filter(place=table.encounter.pk, chained=True, undone=False)
    last = actions.order_by("-id").first()
    if last is None:
        return None
    switches = player.campaign.entries.filter(kind=REFEREEING_ENTRY.key).order_by("-id")
    switch = switches.filter(data__adventure=str(table.encounter.adventure_id)).values_list("id", "key").first()
    if switch and (switch[0] > last.pk or switch[1] == last.key):
        return None
    is_referees = last.author.is_referee and not last.author.removed_at and last.author != player
    return None if is_referees else last


def take_back(by: Member, key: UUID, encounter_id: UUID, shown: UUID) -> list[Entry]:
    """Undo the latest request at a table. `shown` is the `last_request` that the page knew of."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = Table.of(member, encounter_id)
        if not may_undo(member, table):
            raise Stale("Players cannot undo in this adventure.")
        last = last_request(member, table)
        if last is None or last.uuid != shown:
            raise Stale("More has happened since. Look at the log, then undo again.")
        made = Entry.objects.filter(author__campaign=member.campaign, key=last.key, chained=True, undone=False)
        UnfinishedThrow.objects.filter(encounter=table.encounter).delete()
        yield from undo_entries(member, with_dependents(member.campaign, list(made.order_by("id"))))

    try:
        return record(by, key, decide)
    except Stale:
        raise
    except Refusal as refusal:
        raise Refusal("That can no longer be undone.") from refusal  # the cause may name something secret
