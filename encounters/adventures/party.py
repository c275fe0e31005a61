"""Leaving an adventure and joining it, and what the referee says of the party."""

from collections.abc import Iterator
from uuid import UUID

from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from characters.access import access_own
from characters.goods.kits import is_dead
from characters.models import Character
from encounters.access import access_place
from encounters.adventures.boards import current_board
from encounters.board.setting_out import place_beside
from encounters.models import Encounter
from encounters.play.exits import party_side, say_party_is_at
from encounters.play.services import table_in_play
from encounters.state.arrangement import Arrangement, arrange
from encounters.state.places import party_figures
from encounters.state.table import Table
from rules.engine.explain import Line
from rules.refusal import Refusal


def is_at_ease(character: Character) -> bool:
    """Return whether a character is on a board of an adventure, and out of danger."""
    assert character.engaged_in
    board = (
        Encounter.objects.filter(pk=character.engaged_in, adventure__isnull=False).select_related("campaign").first()
    )
    return board is not None and Table(board).at_ease


def leave(by: Member, key: UUID, encounter_id: UUID, character_id: UUID) -> list[Entry]:
    """Take one of the member's characters out of the adventure, as to go back to town."""

    def decide(member: Member) -> Iterator[Outcome]:
        arrangement = Arrangement(_table_at_ease(member, encounter_id))
        row = arrangement.figure(access_own(member, character_id).pk)
        arrangement.remove(row)
        yield arrangement.outcome()

    return record(by, key, decide)


def join(by: Member, key: UUID, encounter_id: UUID, character_id: UUID) -> list[Entry]:
    """Bring one of the member's characters to where the party is, or where it left."""

    def decide(member: Member) -> Iterator[Outcome]:
        table, character = _table_at_ease(member, encounter_id), access_own(member, character_id)
        if character.role != Character.Role.CHARACTER or character.applying or not character.is_public:
            raise NotFound
        if is_dead(member.campaign, character):
            raise Refusal(f"{character} is dead.")
        if character.engaged_in:
            raise Refusal(f"{character} is already in an encounter.")
        fellows = [table.rows[each.id] for each in party_figures(table)]
        assert table.encounter.adventure
        is_where_it_left = (
            str(character.pk) in table.rows and current_board(member, table.encounter.adventure) == table.encounter
        )
        if not (fellows or is_where_it_left):
            raise Refusal("The party is not on this board.")
        arrangement = Arrangement(table)
        arrangement.add_characters([character], party_side(table), hidden=False, revealed=False)
        if fellows:
            place_beside(arrangement, [table.rows[str(character.pk)]], fellows[0])
        yield arrangement.outcome()

    return record(by, key, decide)


def _table_at_ease(member: Member, encounter_id: UUID) -> Table:
    table = table_in_play(member, encounter_id)
    if not table.at_ease:
        raise Refusal("Nobody comes or goes while moves are counted. Get out of danger first, or ask the referee.")
    return table


def count_moves(by: Member, key: UUID, encounter_id: UUID, *, counted: bool) -> list[Entry]:
    """Have moves counted on a board whether or not a foe is noticed, or stop that."""

    def change(arrangement: Arrangement) -> None:
        arrangement.draft.set(arrangement.encounter, moves_counted=counted)
        arrangement.lines.append(Line("Moves are counted" if counted else "Moves are counted only in danger"))

    return arrange(by, key, encounter_id, change)


def arrive(by: Member, key: UUID, place_id: UUID) -> list[Entry]:
    """Say that the party is at a place which no board shows."""
    place = access_place(by, place_id)

    def change(arrangement: Arrangement) -> None:
        if arrangement.preparing:
            raise Refusal("The party has not reached this board.")
        say_party_is_at(arrangement, str(place.pk))
        arrangement.lines.append(Line("The party is at {place}", values={"place": str(place)}, secret=True))

    return arrange(by, key, place.encounter_id, change)
