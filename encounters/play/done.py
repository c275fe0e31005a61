"""Whom a move waits for when there is no referee to end it."""

from campaigns.live.presence import live_pages
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.models import Member
from encounters.play.due import due_for
from encounters.play.real_dice import owns_die
from encounters.state.players import done_at, players_at, still_to_play
from encounters.state.table import Table
from rules.engine.actions import Due

DONE_ENTRY = EntryKind("done", LogFilter.STAGING)


def due_of(player: Member, table: Table) -> list[Due]:
    """Return what is due that a player has to settle for their own figures."""
    own = {each.id for each in players_at(table)[player]}
    return [due for due in due_for(player, table) if due.choices and own & set(due.owners)]


def is_move_over(table: Table) -> bool:
    """Return whether the move waits for no player. Out of danger nobody waits, so one player's word ends it."""
    return bool(table.at_ease and done_at(table).players) or not still_to_play(table)


def absent_players(viewer: Member, table: Table) -> list[Member]:
    """Return the others who are waited for, to play or for a die, and who have no page open."""
    throws, waited_for = table.unfinished_throws, [] if table.at_ease else still_to_play(table)
    waited_for += [each for each in players_at(table) if any(owns_die(each, table, throw) for throw in throws)]
    others = [each for each in dict.fromkeys(waited_for) if each != viewer]
    pages = table.cache("pages", lambda: live_pages(table.campaign.pk)) if others else ()
    return [each for each in others if not any(page.member_id == each.pk for page in pages)]
