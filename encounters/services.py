"""The life of an encounter: made, copied, started, paused, finished."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.changes import Change, column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, record
from campaigns.log.story import plain_story
from campaigns.log.undoing import linked
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound, get_or_not_found
from characters.access import characters_for, parties_for
from characters.goods.kits import is_dead
from characters.models import Character
from encounters.access import access_encounter, boards_of, deleted_encounters, new_side
from encounters.board.copying import copy_board
from encounters.limits import check_room_for_board, check_room_for_places
from encounters.models import Adventure, Encounter, Figure, Presence, State
from encounters.play.outcomes import outcome_of
from encounters.play.starting import begin
from encounters.rehearsal.services import cancel
from encounters.state.arrangement import PREPARE_ENTRY, Arrangement, open_arrangement
from encounters.state.draft import Draft
from encounters.state.history import table_as_prepared
from encounters.state.numbering import last_numbers
from encounters.state.prepared_copies import copy_prepared
from encounters.state.table import Table
from rules.dice.sources import RandomDice
from rules.engine.resolve import resolve
from rules.refusal import Refusal

PAUSE_ENTRY = EntryKind("pause", LogFilter.STAGING, final=True)  # put right by pausing again
FINISH_ENTRY = EntryKind("finish", LogFilter.STAGING)  # written by a rule set's `finish` action


def create(by: Member, key: UUID, name: str, party_id: UUID | None = None) -> Encounter:
    """Create an encounter with two sides: the party, if one is given, and an empty one for the foes."""

    return encounter_created_by(record(by, key, lambda member: [creation(member, name, party_id)]))


def creation(member: Member, name: str, party_id: UUID | None = None, adventure: Adventure | None = None) -> Outcome:
    """Save a new encounter, and return the outcome that puts the party in it."""
    encounter = _new_encounter(member, name, adventure=adventure)
    party = get_or_not_found(parties_for(member), pk=party_id) if party_id else None
    ours = new_side(encounter, party.name if party else "The party" if adventure else "Friends", 0)
    ours.save()
    new_side(encounter, "Foes", 1).save()
    arrangement = Arrangement(Table(encounter))
    if party:
        company = characters_for(member).filter(party=party, archived=False).prefetch_related("items")
        if living := [each for each in company if not is_dead(member.campaign, each)]:
            arrangement.add_characters(living, ours, hidden=False, revealed=False)
    return private_outcome(encounter, "{name} is being prepared", arrangement.draft.changes)


def copy(by: Member, key: UUID, encounter_id: UUID) -> Encounter:
    """Copy an encounter into preparation, as it was prepared but with its present name and notes.

    Extras are made anew from their types and keep their numbers.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        table = Table.of(member, encounter_id)
        if table.between_fights:
            raise NotFound
        new, ids = copy_encounter(member, table, f"{table.encounter.name[:73]} (copy)")
        if not table.encounter.adventure_id:  # a board's triggers name places, and are copied with their adventure
            copy_prepared([str(encounter_id)], ids)
        yield private_outcome(new, "{name} is being prepared")

    return encounter_created_by(record(by, key, decide))


def copy_encounter(
    member: Member, table: Table, name: str, adventure: Adventure | None = None
) -> tuple[Encounter, dict[str, str]]:
    """Save a copy of an encounter as it started. Return it with the new ids, by the old."""
    old = table.encounter
    new = _new_encounter(member, name, adventure=adventure, notes=old.notes, open_table=old.open_table)
    new.plays_at_end_move, new.waits_for_dice = old.plays_at_end_move, old.waits_for_dice
    new.triggers_fire = old.triggers_fire
    new.by_post, new.wait_minutes, new.goes_on = old.by_post, old.wait_minutes, old.goes_on
    prepared = table_as_prepared(table)
    figures = _copy_sides_and_figures(prepared, new)
    new.numbers = last_numbers(figures.values())
    new.save()
    copy_board(prepared, new, figures)
    sides = {side.position: str(side.pk) for side in new.sides.all()}
    ids = {side_id: sides[side.position] for side_id, side in prepared.sides.items()}
    return new, ids | {each: str(figure.character_id) for each, figure in figures.items()} | {str(old.pk): str(new.pk)}


def _copy_sides_and_figures(table: Table, new: Encounter) -> dict[str, Figure]:
    """Save them in the new encounter, and return the new figures by the ids of the old."""
    stored = table.ruleset.stored
    sides = {side_id: new_side(new, side.name, side.position) for side_id, side in table.sides.items()}
    rows = [row for row in table.rows.values() if row.presence != Presence.ABSENT]
    characters = {row.character_id: _character_for_copy(row, as_json(stored.status())) for row in rows}
    Character.objects.bulk_create(each for each in characters.values() if each.role == Character.Role.EXTRA)
    for side_id, old_side in table.sides.items():
        side = sides[side_id]
        side.leader = characters.get(old_side.leader_id) if old_side.leader_id else None
        side.neutral = old_side.neutral
        side.allies = [str(sides[ally].pk) for ally in old_side.allies if ally in sides]
        side.save()
    figures = Figure.objects.bulk_create(
        Figure(
            encounter=new,
            character=characters[row.character_id],
            side=sides[str(row.side_id)],
            position=position,
            presence=Presence.PRESENT,
            hidden=row.hidden,
            revealed=row.revealed,
            series=row.series,
            number=row.number,
            letter=row.letter,
            stance=as_json(stored.stance()),
            brief=_brief_for_copy(row, characters),
        )
        for position, row in enumerate(rows)
    )
    return {str(row.character_id): figure for row, figure in zip(rows, figures, strict=True)}


def _brief_for_copy(row: Figure, characters: Mapping[UUID, Character]) -> dict[str, Any]:
    """Return a figure's orders, with the copy of whoever it is to follow or protect."""
    whom = next((new for old, new in characters.items() if str(old) == row.brief.get("whom")), None)
    return {**row.brief, "whom": str(whom.pk)} if whom else dict(row.brief)


def _character_for_copy(row: Figure, status: Any) -> Character:
    """Return a new, unsaved extra of the same type. Any other character is shared with the copy."""
    old = row.character
    if old.role != Character.Role.EXTRA:
        return old
    name = "" if row.series else old.name
    return Character(campaign_id=old.campaign_id, role=old.role, type_id=old.type_id, name=name, status=status)


def edit(by: Member, key: UUID, encounter_id: UUID, values: Mapping[str, Any]) -> list[Entry]:
    """Set any of `name`, `notes` and `open_table`."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        encounter = access_encounter(member, encounter_id)
        yield private_outcome(encounter, "{name} is edited", column_changes(encounter, **values))

    return record(by, key, decide)


def delete(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    """Put an encounter out of sight. Nothing of it is lost, so `bring_back` gives it whole."""

    def decide(member: Member) -> Iterator[Outcome]:
        arrangement = open_arrangement(member, encounter_id)
        if not arrangement.preparing:
            raise Refusal("Only an encounter in preparation can be deleted.")
        encounter = arrangement.encounter
        for rehearsal_id in encounter.rehearsals.values_list("pk", flat=True):
            cancel(member, rehearsal_id)
        yield private_outcome(encounter, "{name} is deleted", column_changes(encounter, state=State.DELETED))

    return record(by, key, decide)


def bring_back(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    """Return a deleted encounter to preparation."""

    def decide(member: Member) -> Iterator[Outcome]:
        encounter = get_or_not_found(deleted_encounters(member), pk=encounter_id)
        if encounter.adventure:
            check_room_for_board(encounter.adventure)
            check_room_for_places(encounter.adventure, encounter.places.filter(deleted=False).count())
        yield private_outcome(encounter, "{name} is brought back", column_changes(encounter, state=State.PREPARING))

    return record(by, key, decide)


def start(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    """Bring every figure into the fight, and open the encounter to the players."""
    return record(by, key, lambda member: [begin(open_arrangement(member, encounter_id))])


def pause(by: Member, key: UUID, encounter_id: UUID, *, paused: bool) -> list[Entry]:
    """Pause play, or resume it."""

    def decide(member: Member) -> Iterator[Outcome]:
        encounter = _table_under_way(member, encounter_id).encounter
        if changes := column_changes(encounter, state=State.PAUSED if paused else State.RUNNING):
            yield Outcome(
                PAUSE_ENTRY, plain_story("Play is paused" if paused else "Play goes on"), changes, encounter.pk
            )

    return record(by, key, decide)


def finish(by: Member, key: UUID, encounter_id: UUID) -> list[Entry]:
    """End the fight as the rule set says, and free its characters. A board is finished with its whole adventure."""

    def decide(member: Member) -> Iterator[Outcome]:
        encounter = _table_under_way(member, encounter_id).encounter
        boards = boards_of(encounter.adventure) if encounter.adventure else [encounter]
        return finishing(member, [each for each in boards if each.under_way], key)

    return record(by, key, decide)


def finishing(member: Member, encounters: Sequence[Encounter], key: UUID) -> Iterator[Outcome]:
    """Yield the outcomes that finish encounters which are under way. One Undo takes them all back."""
    for encounter in encounters:
        table = Table.of(member, encounter.pk)
        if table.encounter.unfinished_throws.exists():
            where = f" in {encounter}" if len(encounters) > 1 else ""
            raise Refusal(f"A throw is still waiting for its dice{where}. Finish or cancel it first.")
        command, draft = table.ruleset.play.finish(), Draft()
        play = resolve(command, table.scene, RandomDice())
        for row in table.figures.values():
            draft.set(row.character, engaged_in=None)
        draft.set(table.encounter, state=State.FINISHED)
        outcome = outcome_of(table, command, play, draft=draft)
        outcome.data["hour"] = member.campaign.hour
        yield linked(outcome, key.hex) if len(encounters) > 1 else outcome


def _table_under_way(member: Member, encounter_id: UUID) -> Table:
    """Load a running or paused encounter for a referee, and refuse any other."""
    require_referee(member)
    table = Table.of(member, encounter_id)
    if not table.encounter.under_way:
        raise Refusal("This encounter is not under way.")
    return table


def _new_encounter(member: Member, name: str, **values: Any) -> Encounter:
    require_referee(member)
    campaign = member.campaign
    return Encounter.objects.create(
        campaign=campaign, name=name, ground=as_json(campaign.ruleset.stored.ground()), **values
    )


def private_outcome(encounter: Encounter, text: str, changes: Sequence[Change] = ()) -> Outcome:
    """Return an outcome of preparation, which only referees can read."""
    return Outcome(
        PREPARE_ENTRY, plain_story(text, name=encounter.name).secret(), changes, data={"encounter": encounter.pk}
    )


def encounter_created_by(entries: list[Entry]) -> Encounter:
    """Find the encounter from the log, so that a repeated request gets the same one."""
    return get_or_not_found(Encounter.objects, pk=entries[0].data["encounter"])
