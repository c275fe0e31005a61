"""What a player's figure may go by when it is played for them: only what the player knows."""

from functools import partial

from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member, Role
from encounters.board.knowing import known_ground, known_scene
from encounters.foes.lineup import Lineup
from encounters.state.table import Table
from rules.engine.briefs import NEW_MIND, NO_BRIEF, Brief
from rules.engine.secrecy import reads_all, sees
from rules.interface.autopilot import Known

ASLEEP = Brief(duty="sleep")  # the one order that shows


def known_to_player_of(table: Table, lineup: Lineup, figure_id: str) -> Known | None:
    """Return the table as a figure's player knows it, or None if it is the referee's figure."""
    player_id = table.rows[figure_id].character.controller_id
    if player_id is None:
        return None
    player = Member(id=player_id, campaign=table.campaign, role=Role.PLAYER)
    return table.cache(("known", player_id, id(lineup)), partial(_known_to, player, table, lineup))


def _known_to(player: Member, table: Table, lineup: Lineup) -> Known:
    """A figure whose card is face down is replaced by a typical one of the same looks. Nobody's orders show."""
    scene, cast, reader = known_scene(player, table), table.shown_cast, reader_of(player)
    figures = {}
    for figure in (each for each in scene.figures.values() if sees(reader, cast, each.id)):
        if figure.id in table.controlled_by(player):
            figures[figure.id] = figure
        elif shown := figure if reads_all(reader, cast, [figure.id]) else table.look_alike(figure):
            figures[figure.id] = replace(shown, brief=ASLEEP if figure.asleep else NO_BRIEF, mind=NEW_MIND)
    own = replace(
        lineup, instead={each: lineup.instead[each] for each in lineup.instead.keys() & table.controlled_by(player)}
    )
    scene = own.briefed(replace(scene, figures=figures))
    return known_ground(player, table, scene) if table.scene.board else Known(replace(scene, board=None))
