"""Whom the table is waiting for."""

from collections.abc import Sequence

from campaigns.models import Member
from encounters.models import State
from encounters.play.real_dice import owns_die
from encounters.state.players import still_to_play
from encounters.state.table import Table
from rules.engine.actions import Due


def is_awaited(viewer: Member, table: Table, due: Sequence[Due]) -> bool:
    """Return whether it is the viewer's turn.

    It is a player's while a die or something `due` is theirs, or a figure of theirs has yet to act. It is the referee's
    once no player's figure is waited for. Out of danger there are no turns. By post, only Done counts.
    """
    if table.encounter.pace.by_post and table.in_play:
        players = still_to_play(table)
        return viewer in players or (viewer.is_referee and not (players or table.encounter.unrefereed))
    if table.encounter.unrefereed and table.in_play and not table.at_ease:
        return viewer in still_to_play(table) or (not viewer.is_referee and _owns_a_die(viewer, table))
    if table.at_ease:
        return not viewer.is_referee and (any(each.choices for each in due) or _owns_a_die(viewer, table))
    if viewer.is_referee:
        return table.encounter.state == State.RUNNING and not _has_player_to_act(table)
    if _owns_a_die(viewer, table):
        return True
    if table.encounter.state != State.RUNNING:
        return False
    own = (table.scene[each] for each in table.controlled_by(viewer))
    return any(each.choices for each in due) or any(table.ruleset.play.unspent(table.scene, figure) for figure in own)


def _owns_a_die(viewer: Member, table: Table) -> bool:
    return any(owns_die(viewer, table, throw) for throw in table.unfinished_throws)


def _has_player_to_act(table: Table) -> bool:
    with_something_due = {owner for due in table.due if due.choices for owner in due.owners}
    played = (each for each in table.scene.figures.values() if each.played)
    return any(each.id in with_something_due or table.ruleset.play.unspent(table.scene, each) for each in played)
