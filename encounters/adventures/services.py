"""The life of an adventure: made, started, finished, reset, copied, deleted."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from campaigns.access import require_referee
from campaigns.journal.models import JournalLink
from campaigns.log.changes import Add, Change, column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.log.undoing import changes_of
from campaigns.models import Entry, Member
from campaigns.not_found import get_or_not_found
from campaigns.travel.access import access_location
from characters.access import characters_for, parties_for
from characters.models import Character
from encounters import services as encounters
from encounters.access import access_adventure, boards_of, state_of
from encounters.adventures.copying import copy_adventure
from encounters.models import Adventure, Encounter, State
from encounters.play.starting import begin, has_party
from encounters.state.arrangement import PREPARE_ENTRY, Arrangement
from encounters.state.table import Table
from rules.refusal import Refusal


def create(by: Member, key: UUID, name: str, party_id: UUID | None = None) -> Adventure:
    """Create an adventure with one board, which has the party on it."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        adventure = member.campaign.adventures.create(name=name)
        yield _private_outcome(adventure, "{name} is being prepared")
        yield encounters.creation(member, name, party_id, adventure)

    return _adventure_created_by(record(by, key, decide))


def edit(by: Member, key: UUID, adventure_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of `name`, `notes` and `location_id`."""

    def decide(member: Member) -> Iterator[Outcome]:
        adventure = access_adventure(member, adventure_id)
        columns = dict(values)
        if "location_id" in values:
            columns["location_id"] = (
                access_location(member, values["location_id"]).pk if values["location_id"] else None
            )
        yield _private_outcome(adventure, "{name} is edited", column_changes(adventure, **columns))

    return record(by, key, decide)


def start(by: Member, key: UUID, adventure_id: UUID) -> Encounter:
    """Start the first board that has the party on it, and return that."""
    entries = record(by, key, lambda member: [starting(access_adventure(member, adventure_id))])
    return get_or_not_found(Encounter.objects, pk=entries[0].place)


def starting(adventure: Adventure) -> Outcome:
    """Return the outcome that starts an adventure. The caller holds the lock."""
    boards = list(boards_of(adventure))
    if state_of(boards) != State.PREPARING:
        raise Refusal(f"{adventure} has already started.")
    table = next(filter(has_party, map(Table, boards)), None)
    if table is None:
        raise Refusal("Put the party on the board where it begins, under that board's Figures.")
    return begin(Arrangement(table))


def finish(by: Member, key: UUID, adventure_id: UUID) -> list[Entry]:
    """Finish every board that is under way."""

    def decide(member: Member) -> Iterator[Outcome]:
        adventure = access_adventure(member, adventure_id)
        if not (boards := _under_way(adventure)):
            raise Refusal(f"{adventure} is not under way.")
        yield from encounters.finishing(member, boards, key)

    return record(by, key, decide)


def copy(by: Member, key: UUID, adventure_id: UUID) -> Adventure:
    """Copy an adventure into preparation, as it was prepared but with its present notes."""

    def decide(member: Member) -> Iterator[Outcome]:
        old = access_adventure(member, adventure_id)
        new, _ = copy_adventure(member, old, f"{old.name[:73]} (copy)")
        yield _private_outcome(new, "{name} is being prepared")

    return _adventure_created_by(record(by, key, decide))


def reset(by: Member, key: UUID, adventure_id: UUID) -> Adventure:
    """Put a copy, as it was prepared, in an adventure's place. What was played is finished, and kept as deleted."""

    def decide(member: Member) -> Iterator[Outcome]:
        old = access_adventure(member, adventure_id)
        if old.deleted or state_of(boards_of(old)) == State.PREPARING:
            raise Refusal(f"{old} has no play to reset.")
        new, ids = copy_adventure(member, old, old.name)
        links = list(JournalLink.objects.filter(page__campaign=member.campaign, target__in=ids))
        for link in links:
            link.target = UUID(ids[str(link.target)])
        JournalLink.objects.bulk_update(links, ["target"])
        put_away = column_changes(old, deleted=True, name=f"{old.name[:68]} (as played)")
        yield _private_outcome(new, "{name} is reset", put_away)
        yield from encounters.finishing(member, _under_way(old), key)

    return _adventure_created_by(record(by, key, decide))


def what_has_left(member: Member, adventure: Adventure) -> list[str]:
    """Return the goods and coins that the party has gained by play in an adventure. A reset takes none of it back."""
    campaign = member.campaign
    ours = {str(each.pk) for each in characters_for(member).filter(role=Character.Role.CHARACTER) if each.is_public}
    ours |= {str(each.pk) for each in parties_for(member) if each.open_to_players}
    entries = campaign.entries.filter(place__in=boards_of(adventure).values("pk"), chained=True, undone=False)
    gains: Counter[str | None] = Counter()  # by item, and coins under None
    for entry in entries.filter(changes__contains=[{"type": "add"}]).only("changes").iterator():
        net: Counter[str | None] = Counter()
        for change in changes_of(entry):
            if isinstance(change, Add) and change.subject in ours:
                net[change.field if change.store in ("kit", "stowed") else None] += change.amount
        gains += +net
    ruleset = campaign.ruleset
    return [ruleset.money(count) if item is None else ruleset.trade.some(item, count) for item, count in gains.items()]


def set_deleted(by: Member, key: UUID, adventure_id: UUID, *, deleted: bool) -> list[Entry]:
    """Put an adventure out of sight, or bring it back. Nothing of it is lost."""

    def decide(member: Member) -> Iterator[Outcome]:
        adventure = access_adventure(member, adventure_id)
        if deleted and _under_way(adventure):
            raise Refusal(f"{adventure} is under way. Finish it first.")
        text = "{name} is deleted" if deleted else "{name} is brought back"
        yield _private_outcome(adventure, text, column_changes(adventure, deleted=deleted))

    return record(by, key, decide)


def _under_way(adventure: Adventure) -> list[Encounter]:
    return [board for board in boards_of(adventure) if board.under_way]


def _private_outcome(adventure: Adventure, text: str, changes: Sequence[Change] = ()) -> Outcome:
    story = plain_story(text, name=adventure.name).secret()
    return Outcome(PREPARE_ENTRY, story, changes, data={"adventure": adventure.pk})


def _adventure_created_by(entries: list[Entry]) -> Adventure:
    """Find the adventure from the log, so that a repeated request gets the same one."""
    return get_or_not_found(Adventure.objects, pk=entries[0].data["adventure"])
