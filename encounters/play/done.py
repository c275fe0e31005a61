"""Whom a move waits for when there is no referee to end it."""

from uuid import UUID

import msgspec

from campaigns.access import current_members
from campaigns.live.presence import live_pages
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.models import Member
from encounters.models import Done
from encounters.play.due import due_for
from encounters.play.real_dice import owns_die
from encounters.state.table import Table
from rules.engine.actions import Due
from rules.engine.scene import AnyFigure

DONE_ENTRY = EntryKind("done", LogFilter.STAGING)


def done_at(table: Table) -> Done:
    """Return who has pressed Done in the present move."""
    done = msgspec.convert(table.encounter.done, Done)
    return done if done.move == table.encounter.move else Done(table.encounter.move)


def players_at(table: Table) -> dict[Member, list[AnyFigure]]:
    """Return each current member who plays any figure at the table, with those figures."""
    return table.cache("players at", lambda: _figures_by_player(table))


def _figures_by_player(table: Table) -> dict[Member, list[AnyFigure]]:
    figures: dict[UUID, list[AnyFigure]] = {}
    for figure_id, row in table.figures.items():
        if row.character.controller_id:
            figures.setdefault(row.character.controller_id, []).append(table.scene[figure_id])
    if table.members is None:
        table.members = list(current_members().filter(campaign=table.campaign).exclude(user=None).order_by("pk"))
    return {member: figures[member.pk] for member in table.members if member.pk in figures}


def can_act(table: Table, figure: AnyFigure) -> bool:
    """Return whether a figure looks able to do anything. A secret condition must not show by who is waited for."""
    ruleset = table.ruleset
    is_out = ruleset.trade.is_dead(figure) or ruleset.play.gate.is_visibly_out(figure, table.scene.rules)
    return not (is_out or figure.mind.left)


def due_of(player: Member, table: Table) -> list[Due]:
    """Return what is due that a player has to settle for their own figures."""
    own = {each.id for each in players_at(table)[player]}
    return [due for due in due_for(player, table) if due.choices and own & set(due.owners)]


def still_to_play(table: Table) -> list[Member]:
    """Return the players who are not done, and have a figure that can act."""
    done = done_at(table).players
    return [
        player
        for player, figures in players_at(table).items()
        if player.pk not in done and any(can_act(table, each) for each in figures)
    ]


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
