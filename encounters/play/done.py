"""Done, by which a move ends by post or with no referee. By post it also consents to the move's throws."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from msgspec.structs import replace

from campaigns.access import any_player
from campaigns.database.json_values import as_json
from campaigns.live.presence import live_pages
from campaigns.log.changes import column_changes
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.reading import entries_for
from campaigns.log.recording import Outcome, record
from campaigns.log.story import story_from
from campaigns.log.undoing import BATCH_KEY
from campaigns.models import Entry, Member
from encounters.models import Done, Encounter
from encounters.play.consent import RELIED_ON
from encounters.play.due import due_for
from encounters.play.orders import Stale, check_move
from encounters.play.real_dice import owns_die
from encounters.play.services import table_in_play
from encounters.state.players import can_act, done_at, known_to, players_at, still_to_play, turn_move
from encounters.state.table import Table
from rules.engine.actions import Due
from rules.engine.explain import Line, listed
from rules.refusal import Refusal

DONE_ENTRY = EntryKind("done", LogFilter.STAGING)
NO_FIGURE = "You have no figure at this table."


def set_done(by: Member, key: UUID, encounter_id: UUID, move: int | None, *, is_done: bool = True) -> list[Entry]:
    """Say that a player is done with this move, or take that back unless it has been used."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = _table_with_done(member, encounter_id, move)
        if member not in players_at(table):
            raise Refusal(NO_FIGURE)
        done = done_at(table)
        if is_done == (member.pk in done.players) and member.pk not in done.away:
            return
        if not is_done and (reason := why_done_stands(member, table)):
            raise Stale(reason)
        others, away = ([each for each in ids if each != member.pk] for ids in (done.players, done.away))
        after = replace(done, players=[*others, member.pk] if is_done else others, away=away)
        text = "{whom} is done" if is_done else "{whom} is not done after all"
        yield done_outcome(table, key, after, _lines_about(table, [member], text, minor=True))

    return record(by, key, decide)


def why_done_stands(player: Member, table: Table) -> str:
    """Return why a player who is done cannot take that back, or "" if they can. A secret throw does not count."""
    if not table.encounter.pace.by_post:
        return ""
    if player.pk in done_at(table).away:
        return "Your time was up, so there is no Done to take back."
    entries = entries_for(player).filter(place=table.encounter.pk, move__gte=turn_move(table), chained=True)
    if entries.filter(undone=False, **{f"data__{RELIED_ON}__contains": [str(player.pk)]}).exists():
        return "Dice have been thrown on your Done, so it can no longer be taken back."
    return ""


def go_on_without(by: Member, key: UUID, encounter_id: UUID, move: int | None) -> list[Entry]:
    """Count as done, for this move, the `absent_players`. Their figures follow any standing orders."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = _table_with_done(member, encounter_id, move)
        if table.encounter.pace.by_post and not may_set_pace(member, table.encounter):
            raise Refusal("By post, everyone has until their time is up.")
        if not table.encounter.pace.by_post and member not in players_at(table):
            raise Refusal(NO_FIGURE)
        absent = absent_players(member, table)
        if not absent:
            raise Stale("Nobody is missing, so nothing was done.")
        yield leaving_behind(table, key, absent, "{who} goes on without {whom}", who=str(member))

    return record(by, key, decide)


def leaving_behind(table: Table, key: UUID, players: Sequence[Member], text: str, **values: str) -> Outcome:
    """Return the outcome that counts some players as done and away. They fill the text's slot {whom}."""
    done, ids = done_at(table), [each.pk for each in players]
    after = replace(done, players=list(dict.fromkeys([*done.players, *ids])), away=[*done.away, *ids])
    return done_outcome(table, key, after, _lines_about(table, players, text, values=values))


def done_outcome(table: Table, key: UUID, done: Done, lines: Sequence[Line]) -> Outcome:
    """Return the outcome that stores who is done. One Undo takes it back with all that the table does in reply."""
    encounter, story = table.encounter, story_from(lines, table.shown_cast)
    changes = column_changes(encounter, done=as_json(replace(done, at_ease=table.at_ease)))
    return Outcome(DONE_ENTRY, story, changes, encounter.pk, encounter.move, chained=True, data={BATCH_KEY: key.hex})


def _lines_about(
    table: Table, players: Sequence[Member], text: str, *, values: dict[str, str] | None = None, minor: bool = False
) -> list[Line]:
    """Say something of players. Of one whose figures are hidden, it is said only to those who see one."""
    hidden = {each: _hidden_figure_of(table, each) for each in players}
    groups = [([each for each in players if not hidden[each]], "")]
    groups += [([each], figure_id) for each, figure_id in hidden.items() if figure_id]
    return [
        Line(
            text,
            values={**(values or {}), "whom": listed([str(each) for each in group])},
            causes=(figure_id,) if figure_id else (),
            minor=minor,
        )
        for group, figure_id in groups
        if group
    ]


def _hidden_figure_of(table: Table, player: Member) -> str:
    """Return the id of a figure for which a player is waited for, unless everyone can see one of those."""
    if known_to(any_player(player), table, [player]):
        return ""
    figures = players_at(table)[player]
    unseen = (each for each in figures if table.shown_cast[each.id].seen_by is not None)
    return next((each.id for each in sorted(unseen, key=lambda each: not can_act(table, each))), "")


def _table_with_done(member: Member, encounter_id: UUID, move: int | None) -> Table:
    """Load a table at which players press Done, and refuse what was meant for another turn."""
    table = table_in_play(member, encounter_id)
    if not (table.encounter.unrefereed or table.encounter.pace.by_post):
        raise Stale("The referee runs this table live, so nothing was done.")
    if move is None or not turn_move(table) <= move <= table.encounter.move:
        check_move(table, move)
    return table


def may_set_pace(member: Member, encounter: Encounter) -> bool:
    """Return whether a member is the referee, or would be if they were not playing this adventure blind."""
    return member.is_referee or (member.blind and encounter.unrefereed)


def due_of(player: Member, table: Table) -> list[Due]:
    """Return what is due that a player has to settle for their own figures."""
    own = {each.id for each in players_at(table)[player]}
    return [due for due in due_for(player, table) if due.choices and own & set(due.owners)]


def is_move_over(table: Table) -> bool:
    """Return whether the move waits for no player. Live and out of danger, one player's word ends it."""
    needs_only_one = table.at_ease and not table.encounter.pace.by_post
    return bool(needs_only_one and done_at(table).players) or not still_to_play(table)


def absent_players(viewer: Member, table: Table) -> list[Member]:
    """Return the others who are waited for, to play or for a die, and who have no page open.

    By post, where nobody is expected to have one, it is all who are still to play.
    """
    if table.encounter.pace.by_post:
        return [each for each in still_to_play(table) if each != viewer]
    throws, waited_for = table.unfinished_throws, [] if table.at_ease else still_to_play(table)
    waited_for += [each for each in players_at(table) if any(owns_die(each, table, throw) for throw in throws)]
    others = [each for each in dict.fromkeys(waited_for) if each != viewer]
    pages = table.cache("pages", lambda: live_pages(table.campaign.pk)) if others else ()
    return [each for each in others if not any(page.member_id == each.pk for page in pages)]
