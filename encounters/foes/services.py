"""Play the foes: starting a move, going on with it after a wait, and running it at End move."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from hashlib import blake2b
from uuid import UUID, uuid4

import msgspec
from django.db import transaction
from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.database.json_values import as_json
from campaigns.log.changes import column_changes
from campaigns.log.recording import Outcome, append_all, locked, record
from campaigns.log.story import plain_story
from campaigns.log.undoing import UNDO_ENTRY
from campaigns.models import Entry, Member
from encounters.access import access_encounter
from encounters.foes.lineup import Lineup, Part, lineup_of, usual_parts
from encounters.foes.playing import Playing
from encounters.models import UnfinishedMove
from encounters.play import services as play_services
from encounters.play.consent import others_to_play
from encounters.play.holding import holding
from encounters.play.orders import Order, Stale, check_move
from encounters.play.real_dice import CANCEL_ENTRY
from encounters.play.services import carry_out, table_in_play
from encounters.state import loading
from encounters.state.arrangement import PREPARE_ENTRY
from encounters.state.players import players_at
from encounters.state.table import Table
from rules.refusal import Refusal

NO_BOARD = "Figures play themselves only on a board, where they can tell who is near. Set one up first."
STALE_PLAN = "Things have changed since that plan was made, so nothing was done. Look at it again."


def why_not_playable(table: Table) -> str:
    """Return why figures cannot play themselves at a table, or "" if they can."""
    if table.ruleset.autopilot is None:
        return f"Figures do not play themselves in {table.ruleset.name}."
    return "" if table.board.laid else NO_BOARD


def plan_guard(table: Table) -> str:
    """Return a digest of all that a plan rests on. It is for the referee alone: it changes with any secret."""
    state = replace(table.scene, rules=table.campaign.house_rules)
    return blake2b(msgspec.json.encode(state, order="deterministic"), digest_size=8).hexdigest()


def play(
    by: Member,
    key: UUID,
    encounter_id: UUID,
    move: int | None,
    parts: Mapping[str, Part] | None = None,
    *,
    guard: str | None = None,
) -> list[str]:
    """Play figures by their orders, and return why any could not obey.

    With no `parts`, it plays the `usual_parts`. A `guard` has it refuse if the table has changed since the plan.
    """
    stuck: list[str] = []

    def decide(member: Member) -> Iterator[Outcome]:
        table = table_in_play(member, encounter_id)
        if _has_begun(table, key):
            return
        check_move(table, move)
        if reason := why_not_playable(table):
            raise Refusal(reason)
        if guard is not None and guard != plan_guard(table):
            raise Stale(STALE_PLAN)
        lineup = lineup_of(member, table, usual_parts(table) if parts is None else parts)
        if not lineup.figures:
            raise Refusal("There is nobody to play.")
        stuck.extend((yield from _begin(member, table, lineup, key.hex)))

    record(by, key, decide)
    return stuck


def end_move(by: Member, key: UUID, encounter_id: UUID, move: int | None, *, typed: bool = False) -> list[str]:
    """End the move, after the foes have been played if the encounter's switch is on. Return why any could not obey.

    `move` is the one that the referee was shown, and `typed` asks for real dice. By post it waits for every player,
    and on a timeline their plans are carried out first.
    """
    stuck: list[str] = []
    encounter = access_encounter(by, encounter_id)
    if not (encounter.plays_at_end_move or encounter.pace.by_post):
        play_services.end_move(by, key, encounter_id, move, typed=typed)
        return stuck

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        table = table_in_play(member, encounter_id)
        if _has_begun(table, key):
            return
        check_move(table, move)
        players = others_to_play(table, None)
        if players or (table.encounter.pace.by_post and table.ruleset.play.by_timeline and players_at(table)):
            yield holding(member, table, Order(table.ruleset.play.end_move()), players)
            return
        plays_foes = table.encounter.plays_at_end_move and not why_not_playable(table)
        lineup = lineup_of(member, table, usual_parts(table)) if plays_foes else Lineup(())
        stuck.extend((yield from _begin(member, table, lineup, key.hex, ends_move=True, typed=typed)))

    record(by, key, decide)
    return stuck


def _has_begun(table: Table, key: UUID) -> bool:
    """Return whether this is a retry of a request that has only begun to wait, and so made no entry."""
    return any(each.lot == key.hex for each in table.unfinished_moves)


def _begin(
    member: Member, table: Table, lineup: Lineup, batch: str, *, ends_move: bool = False, typed: bool = False
) -> Generator[Outcome, None, list[str]]:
    """Play a lineup as far as it can go. It takes its figures over from any move that was still being played."""
    for earlier in table.unfinished_moves:
        theirs = msgspec.convert(earlier.lineup, Lineup)
        if set(theirs.figures).isdisjoint(lineup.figures) or not (member.is_referee or earlier.author == member):
            continue
        if any(throw.lot == earlier.lot for throw in table.unfinished_throws):
            raise Stale("A throw is still waiting for its dice. The move goes on by itself once they are in.")
        earlier.lineup = as_json(
            replace(theirs, figures=tuple(each for each in theirs.figures if each not in lineup.figures))
        )
        if earlier.lineup["figures"]:
            earlier.save()
        else:
            earlier.delete()
    waiting = UnfinishedMove(
        encounter=table.encounter,
        author=member,
        move=table.encounter.move,
        lot=batch,
        lineup=as_json(lineup),
        ends_move=ends_move,
    )
    return (yield from _go_on(table, waiting, typed=typed))


def _go_on(table: Table, waiting: UnfinishedMove, *, typed: bool = False) -> Generator[Outcome, None, list[str]]:
    """Play on, and then keep the row for as long as there may be more to do. Return why any could not obey."""
    member, is_new = waiting.author, waiting._state.adding
    lineup = msgspec.convert(waiting.lineup, Lineup)
    lineup = replace(lineup, figures=tuple(each for each in lineup.figures if each in table.controlled_by(member)))
    playing = Playing(member, table, lineup, waiting.lot, told=waiting.told)
    yield from playing.outcomes()
    if playing.is_waiting or (table.ruleset.play.by_timeline and not waiting.ends_move):
        waiting.told = [*waiting.told, *playing.stuck]
        waiting.save()
        rest = [f"The rest waits for {playing.held.whom} to be done."] if playing.held else []
        return [*rest, *playing.stuck.values()]
    if not is_new:
        waiting.delete()
    if waiting.ends_move:
        yield from carry_out(member, table, Order(table.ruleset.play.end_move(), typed=typed, batch=waiting.lot))
    return list(playing.stuck.values())


def play_on(member: Member, key: UUID, entries: Sequence[Entry]) -> None:
    """Go on with the moves that were waiting at any table where something has happened. It is a sequel to the log."""
    latest = {entry.place: entry for entry in entries if entry.place and entry.kind != "chat"}
    for place, entry in latest.items():
        moves = loading.unfinished_moves(place)
        if moves and entry.kind in (UNDO_ENTRY.key, CANCEL_ENTRY.key):
            UnfinishedMove.objects.filter(encounter=place).delete()
            continue
        resume_moves(member, key, place, [each for each in moves if each.lot != key.hex])
        if member.is_referee and any(_starts_timeline(member, each) for each in entries if each.place == place):
            _begin_next_turn(member, key, place)


def resume_moves(member: Member, key: UUID, place: UUID, pending: list[UnfinishedMove] | None = None) -> None:
    """Go on with some of the moves that wait at a table, or with all, until none can do more."""
    pending = loading.unfinished_moves(place) if pending is None else pending
    while pending:
        waiting = pending.pop(0)
        if _resume(member, key, waiting):  # which may have brought on another's turn
            pending = [each for each in loading.unfinished_moves(place) if each.lot != waiting.lot]


def _resume(member: Member, key: UUID, waiting: UnfinishedMove) -> list[Entry]:
    waiting.author.campaign = member.campaign
    table = Table(member.campaign.encounters.get(pk=waiting.encounter_id))
    is_over = waiting.move != table.encounter.move or not table.encounter.under_way
    if is_over or waiting.author.removed_at or why_not_playable(table):
        waiting.delete()
        return []
    if not table.in_play:
        return []
    try:
        with transaction.atomic():
            return append_all(waiting.author, key, _go_on(table, waiting))
    except Refusal:  # what it waited for must stand all the same
        UnfinishedMove.objects.filter(encounter=table.encounter, lot=waiting.lot).delete()
        return []


def _starts_timeline(member: Member, entry: Entry) -> bool:
    rules = member.campaign.ruleset.play
    return rules.by_timeline and entry.kind == rules.end_move.key


def _begin_next_turn(member: Member, key: UUID, place: UUID) -> None:
    """Where figures act by a timeline, the switch has the foes take their turns from the start of each move."""
    encounter = access_encounter(member, place)
    if encounter.plays_at_end_move and (table := Table(encounter)).in_play and not why_not_playable(table):
        append_all(member, key, _begin(member, table, lineup_of(member, table, usual_parts(table)), uuid4().hex))


def stop(by: Member, encounter_id: UUID) -> None:
    """Stop waiting to go on with a move: the member's own, or for a referee any. What was done stands."""
    with locked(by.campaign_id):
        moves = access_encounter(by, encounter_id).unfinished_moves
        (moves.all() if by.is_referee else moves.filter(author=by)).delete()


def set_switches(by: Member, key: UUID, encounter_id: UUID, **switches: bool) -> list[Entry]:
    """Set an encounter's `plays_at_end_move` or `waits_for_dice`."""

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        encounter = access_encounter(member, encounter_id)
        if changes := column_changes(encounter, **switches):
            story = plain_story("How the foes are played in {name} is changed", name=encounter.name).secret()
            yield Outcome(PREPARE_ENTRY, story, changes, data={"encounter": encounter.pk})

    return record(by, key, decide)
