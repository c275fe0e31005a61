"""Play with no referee: starting it, taking over, and what the players then do in the referee's place."""

from collections.abc import Iterator
from uuid import UUID

from campaigns.log.changes import Change, column_changes
from campaigns.log.recording import Outcome, record
from campaigns.log.story import Story, plain_story
from campaigns.models import Entry, Member
from campaigns.not_found import NotFound
from campaigns.people.services import go_blind
from encounters.access import access_adventure, boards_of, state_of
from encounters.adventures.boards import current_board
from encounters.adventures.running import ending
from encounters.adventures.services import starting
from encounters.models import Adventure, Encounter, State, UnfinishedMove
from encounters.play.done import NO_FIGURE, done_outcome
from encounters.play.exits import party_side
from encounters.play.orders import Order, Stale, check_move
from encounters.play.other_fights import other_fights_warning
from encounters.play.services import carry_out_or_hold, table_in_play
from encounters.play.starting import has_party
from encounters.play.taking_back import REFEREEING_ENTRY
from encounters.state.narrator import narrator_of, signed
from encounters.state.players import can_act, done_at, players_at
from encounters.state.table import Table
from rules.adventure.effects import EndAdventure
from rules.board.state import UNREVEALED_AREA
from rules.engine.explain import Line, listed
from rules.refusal import Refusal


def hindrances(adventure: Adventure, tables: list[Table]) -> list[str]:
    """Return what in an adventure would need a referee. It gives away no more than names of boards."""
    found = []
    if adventure.deleted or state_of(each.encounter for each in tables) == State.FINISHED:
        found.append(f"{adventure} is over. Reset it to play it again.")
    for table in tables:
        board = table.encounter
        unpinned = [each.key for each in board.places.filter(deleted=False) if not (each.pin or each.outline)]
        if not table.board.laid:
            found.append(f"{board} has no board laid, and foes play themselves only on one.")
        elif table.board.of_kind(UNREVEALED_AREA) and not table.board.unrevealed.is_empty:
            found.append(f"{board} has unrevealed areas, which only a referee can reveal. Rub them out, and use Sight.")
        elif unpinned:
            found.append(f"On {board}, set down the pin of {listed(unpinned[:10])}.")
        elif any(not row.at for row in table.figures.values() if not (row.hidden or row.character.is_public)):
            found.append(f"On {board}, some figures have not been set out.")
        if board.state == State.PAUSED:
            found.append(f"{board} is paused. Resume it first.")
        if table.unfinished_throws:
            found.append(f"A throw on {board} is waiting for its dice. Finish or cancel it first.")
    return found


def hand_over(by: Member, key: UUID, adventure_id: UUID, *, blind: bool, group_may_undo: bool) -> list[Entry]:
    """Have an adventure run itself, starting it if need be. With `blind`, the referee becomes one of its players."""

    def decide(member: Member) -> Iterator[Outcome]:
        adventure = access_adventure(member, adventure_id)
        tables = [Table(each) for each in boards_of(adventure)]
        if reasons := hindrances(adventure, tables):
            raise Refusal(" ".join(reasons))
        is_new = state_of(each.encounter for each in tables) == State.PREPARING
        here = next((each for each in tables if has_party(each) and (is_new or each.encounter.under_way)), None)
        if here is None:
            raise Refusal("Put the party on the board where it begins, under that board's Figures.")
        if not all(row.at for row in here.figures.values() if row.character.is_public):
            raise Refusal(f"Set the party out on {here.encounter} first.")
        changes: list[Change] = [*column_changes(adventure, unrefereed=True, group_may_undo=group_may_undo)]
        if blind:
            changes += _changes_to_play_the_unplayed(member, [each for each in tables if each.in_play] or [here])
            go_blind(member)
        elif not players_at(here):
            raise Refusal("None of the party has a player. Play it blind, or give the characters to players first.")
        UnfinishedMove.objects.filter(encounter__adventure=adventure).delete()
        text = "{who} plays {name} blind, with no referee" if blind else "{who} leaves {name} to run itself"
        yield _switch(adventure, here.encounter, plain_story(text, who=member, name=adventure.name), changes)
        member.campaign.under_lock.clear()  # its boards now have triggers to be watched
        if is_new:
            yield starting(member.campaign.adventures.get(pk=adventure_id))

    return record(by, key, decide)


def _changes_to_play_the_unplayed(member: Member, tables: list[Table]) -> list[Change]:
    """Return the changes that give the member those of the party who have no player."""
    party = {row.character for table in tables for row in table.figures.values()}
    unplayed = [each for each in party if each.is_public and not each.controller_id]
    return [change for each in unplayed for change in column_changes(each, controller_id=member.pk)]


def take_over(by: Member, key: UUID, adventure_id: UUID) -> list[Entry]:
    """Have the referee run an adventure again, from wherever it has got to."""

    def decide(member: Member) -> Iterator[Outcome]:
        adventure = access_adventure(member, adventure_id)
        if changes := column_changes(adventure, unrefereed=False):
            story = plain_story("{who} takes over as the referee of {name}", who=member, name=adventure.name)
            yield _switch(adventure, current_board(member, adventure), story, [*changes])

    return record(by, key, decide)


def _switch(adventure: Adventure, board: Encounter | None, story: Story, changes: list[Change]) -> Outcome:
    return Outcome(REFEREEING_ENTRY, story, changes, board.pk if board else None, data={"adventure": adventure.pk})


def _own_table(member: Member, encounter_id: UUID, move: int | None) -> Table:
    """Load a table that has no referee, for one of its players, and refuse what was meant for another move."""
    table = table_in_play(member, encounter_id)
    if not table.encounter.unrefereed:
        raise Stale("The referee runs this table, so nothing was done.")
    if member not in players_at(table):
        raise Refusal(NO_FIGURE)
    check_move(table, move)
    return table


def rest(by: Member, key: UUID, encounter_id: UUID, move: int | None, hour: int | None) -> list[Entry]:
    """Pass an hour out of danger. `hour` is the clock as the page had it."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = _table_at_ease(member, encounter_id, move)
        if table.ruleset.clock is None:
            raise NotFound
        if hour != table.campaign.hour:
            raise Stale(f"Time has moved on, so nothing was done. Now: {table.campaign.date}.")
        command = table.ruleset.clock.passing(0, 1)
        if other_fights_warning(table, command):
            raise Refusal("Hours cannot pass while there is a fight elsewhere.")
        yield from carry_out_or_hold(member, table, Order(command))

    return record(by, key, decide)


def end(by: Member, key: UUID, encounter_id: UUID, move: int | None) -> list[Entry]:
    """End the adventure out of danger: as won if every board has been reached and no foe stands, and else as lost."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = _table_at_ease(member, encounter_id, move)
        assert table.encounter.adventure
        won = all(_is_cleared(Table(each)) for each in boards_of(table.encounter.adventure))
        effect = EndAdventure(won=won, text="No foe is left standing." if won else "The party turns back.")
        yield done_outcome(table, key, done_at(table), [Line("{who} calls an end", values={"who": str(member)})])
        narrator = narrator_of(member.campaign, table.encounter.adventure)
        yield from signed(table, ending(narrator, table, effect))

    return record(by, key, decide)


def _table_at_ease(member: Member, encounter_id: UUID, move: int | None) -> Table:
    table = _own_table(member, encounter_id, move)
    if not table.at_ease:
        raise Refusal("Get out of danger first.")
    return table


def _is_cleared(table: Table) -> bool:
    scene, ours = table.scene, str(party_side(table).pk)
    foes = (each for each in scene.figures.values() if scene.are_foes(ours, each.side))
    return table.encounter.under_way and not any(can_act(table, each) for each in foes)
