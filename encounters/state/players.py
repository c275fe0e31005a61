"""The players at a table, and which of them its move still waits for."""

from collections.abc import Iterable
from uuid import UUID

import msgspec

from campaigns.access import current_members
from campaigns.log.reading import reader_of
from campaigns.models import Member
from encounters.models import Done
from encounters.state.table import Table
from rules.engine.scene import AnyFigure
from rules.engine.secrecy import sees


def done_at(table: Table) -> Done:
    """Return who has pressed Done in the present move. By post, a Done given out of danger does not cover a fight."""
    encounter = table.encounter
    done = msgspec.convert(encounter.done, Done)
    has_lapsed = done.at_ease and encounter.pace.by_post and not table.at_ease
    return done if done.move == encounter.move and not has_lapsed else Done(encounter.move)


def turn_move(table: Table) -> int:
    """Return the move in which the players' present turn began. By post, a walk out of danger may have ended more."""
    return done_at(table).since or table.encounter.move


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


def still_to_play(table: Table) -> list[Member]:
    """Return the players who are not done, and have a figure that can act."""
    done = done_at(table).players
    return [
        player
        for player, figures in players_at(table).items()
        if player.pk not in done and any(can_act(table, each) for each in figures)
    ]


def known_to(viewer: Member, table: Table, players: Iterable[Member]) -> list[Member]:
    """Return those of these players whom the viewer may be told of. To name one who is hidden would betray them."""
    reader, cast, figures = reader_of(viewer), table.shown_cast, players_at(table)
    return [
        player
        for player in players
        if any(can_act(table, each) and sees(reader, cast, each.id) for each in figures.get(player, ()))
    ]


def has_foes_in_view(table: Table) -> bool:
    """Return whether the players can see any foe of theirs that still fights."""
    scene = table.scene
    ours = {each.side for figures in players_at(table).values() for each in figures}
    in_view = (each for each in scene.figures.values() if not each.hidden and can_act(table, each))
    foes = (each for each in in_view if any(scene.are_foes(side, each.side) for side in ours))
    return any(table.ruleset.tactics.can_fight(scene, each) for each in foes)
