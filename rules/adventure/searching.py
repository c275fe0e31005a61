"""Searching for secret doors, traps and hidden goods. To players, a failure reads as if nothing were there."""

from math import dist
from typing import ClassVar

from rules.adventure.things import THINGS, middle_of
from rules.board.geometry import nearest, towards
from rules.board.state import Feature
from rules.engine.actions import FigureAction
from rules.engine.explain import Verdict
from rules.engine.play import AnyPlay
from rules.engine.progress import Event
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.reach import SHORT_OF

FOUND, MISSED = Verdict("found", "it is found", success=True), Verdict("missed", "it is missed")


def hidden_near(terrain: BoardRules, scene: AnyScene, figure: AnyFigure, inches: float) -> list[Feature]:
    """Return the hidden things within some inches of a figure's base, with no wall between."""
    if not (scene.board and figure.at):
        return []
    here, found = figure.at, []
    for thing in scene.board.hidden_things:
        place = min((nearest(each, here) for each in thing.segments), key=lambda at: dist(here, at), default=None)
        place = place or thing.points[0]
        gap = dist(here, place)
        face = towards(here, place, gap - SHORT_OF) if gap > SHORT_OF else here
        if gap - terrain.radius(figure) <= inches and not terrain.walled_off(scene, here, face, "sight"):
            found.append(thing)
    return found


def found_words(terrain: BoardRules, scene: AnyScene, thing: Feature) -> str:
    """Return what players are told has been found."""
    label = terrain.kinds_by_key(scene.rules)[thing.kind].label.lower()
    return thing.public_name or (f"some {label}" if label.endswith("s") else f"a {label}")


class Search(FigureAction, frozen=True, kw_only=True):
    """Search near by. The server throws in secret, once for each thing that is hidden there."""

    key: ClassVar[str] = "search"
    label: ClassVar[str] = "Search"
    group: ClassVar[str] = THINGS
    rule: ClassVar[str] = "things"
    verb: ClassVar[str] = "Search"
    throws: ClassVar[bool] = False  # being asked for dice, or shown odds, would tell what is there
    has_odds: ClassVar[bool] = False
    terrain: ClassVar[BoardRules]

    def looks(self, play: AnyPlay, thing: Feature | None) -> bool:
        """Throw in secret to find a thing, or with None for whatever the referee may have in mind."""
        raise NotImplementedError

    def spots_in_time(self, play: AnyPlay, trap: Feature) -> bool:
        """Throw in secret for a figure that is about to step on a hidden trap."""
        raise NotImplementedError

    def summary(self, scene: AnyScene) -> str:
        return "The throw is secret, so finding nothing proves nothing"

    def resolve(self, play: AnyPlay) -> None:
        actor = play[self.actor]
        play.tell("{who} searches", who=actor)
        play.events.append(Event("searches", actor.id))
        things = hidden_near(self.terrain, play.scene, actor, play.rules.number("things", "search"))
        if not things:
            self.looks(play, None)
        for thing in things:
            words = found_words(self.terrain, play.scene, thing)
            verdict = FOUND if self.looks(play, thing) else MISSED
            if play.settle(verdict, lambda: (FOUND, MISSED), more=True) == FOUND:
                play.reveal_feature(thing.id)
                play.say("{who} finds {what}", who=actor, what=words)
            else:
                play.say("{who} misses {what}", who=actor, what=words, unnoticed=True, at=middle_of(thing))
