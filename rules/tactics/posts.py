"""Where a figure's orders take it while it has no foe, and how far it has got."""

from collections.abc import Sequence
from math import dist

from rules.board.geometry import Point
from rules.board.shapes import NOWHERE
from rules.engine.actions import Action
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.step import Step
from rules.interface.walker import layout_of
from rules.tactics import terrain
from rules.tactics.senses import Senses

ARRIVED = 1.25  # inches from a place, which is near enough even if a friend stands on it


def post_of(figure: AnyFigure) -> Point:
    """Return where a figure that is on the board stood when it first moved under its orders."""
    post = figure.mind.post or figure.at
    assert post
    return post


def waypoints(rules: BoardRules, scene: AnyScene, figure: AnyFigure) -> Sequence[Point]:
    """Return the places that a figure is to go to in turn.

    A patrol of one place goes there and back. One that is to advance, and was given no place, searches the board.
    """
    brief = figure.brief
    if brief.duty == "patrol":
        return (*brief.places, post_of(figure)) if len(brief.places) == 1 else brief.places
    if brief.duty != "advance":
        return ()
    if brief.places or figure.played or not (scene.board and (scene.board.features or scene.board.dark)):
        return brief.places
    screen = rules.barriers(scene.board, scene.rules).screen("movement")
    return terrain.tour(layout_of(scene.board, rules, scene.rules, screen, NOWHERE)[0], post_of(figure))


def legs_to_come(figure: AnyFigure, count: int) -> Sequence[int]:
    """Return the numbers of the waypoints that are left, in order. Only an advance to given places comes to an end."""
    if figure.brief.duty == "advance" and figure.brief.places:
        return range(figure.mind.leg, count)
    return [(figure.mind.leg + each) % count for each in range(count)]


def keep_track(senses: Senses, play: AnyPlay, figure_id: str, command: Action) -> None:
    """Note what a move has done for a figure under orders: left its post, reached a waypoint or reached its lead."""
    figure, trail = play[figure_id], play.trails[figure_id]
    if not (figure.brief.duty and figure.at):
        return
    if figure.mind.post is None:
        play.set_mind(figure_id, post=trail[0])
    mind = play[figure_id].mind
    if mind.lead and not mind.searching and dist(mind.lead, figure.at) <= ARRIVED:
        until = play.scene.move + senses.number(play.rules, "search")
        play.set_mind(figure_id, awareness="alerted", searching=True, until=until)
    if not (isinstance(command, Step) and command.actor == figure_id and command.waypoint is not None):
        return
    place = waypoints(senses.board, play.scene, play[figure_id])[command.waypoint : command.waypoint + 1]
    leg = command.waypoint + 1 if place and dist(place[0], figure.at) <= ARRIVED else command.waypoint
    if leg != mind.leg:
        for member in _with_its_squad(play.scene, figure):
            play.set_mind(member, leg=leg)


def _with_its_squad(scene: AnyScene, figure: AnyFigure) -> list[str]:
    """Return a figure and the rest of its squad, any of whom may have to lead on from where it has got to."""
    if not figure.brief.squad:
        return [figure.id]
    return [each.id for each in scene.members(figure.side) if each.brief.squad == figure.brief.squad]
