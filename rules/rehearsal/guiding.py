"""Getting the party to where it is wanted, which at the table its players would see to."""

from collections.abc import Iterable, Sequence
from math import dist
from typing import ClassVar

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.engine.actions import TableAction
from rules.engine.briefs import MAX_PLACES
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.tactics.posts import ARRIVED

SAME_GROUP = 4.0  # inches within which two foes are looked for in one place


class Remark(TableAction, frozen=True, kw_only=True):
    """Say something in the log, and change nothing."""

    key: ClassVar[str] = "remark"
    label: ClassVar[str] = "Remark"

    text: str

    def resolve(self, play: AnyPlay) -> None:
        play.tell("{text}", text=self.text)


class HeadFor(TableAction, frozen=True, kw_only=True):
    """Give some figures new places to advance to. It is a command so that fights which come to it share the result."""

    key: ClassVar[str] = "head_for"
    label: ClassVar[str] = "Head for"

    figures: tuple[str, ...]
    places: tuple[Point, ...]

    def resolve(self, play: AnyPlay) -> None:
        for figure in map(play.__getitem__, self.figures):
            brief, mind = replace(figure.brief, places=self.places), replace(figure.mind, leg=0)
            play.scene.figures[figure.id] = replace(figure, brief=brief, mind=mind)


class FindSecretDoors(TableAction, frozen=True, kw_only=True):
    """Bring hidden doors to light, as a party with nowhere else to go would in the end."""

    key: ClassVar[str] = "find_secret_doors"
    label: ClassVar[str] = "Find the secret doors"

    doors: tuple[str, ...]

    def resolve(self, play: AnyPlay) -> None:
        play.tell("With no other way on, the party searches until it has found the secret doors")
        for door in self.doors:
            play.reveal_feature(door)


def towards_foes(scene: AnyScene, seekers: Sequence[str], foes: Iterable[AnyFigure]) -> HeadFor | None:
    """Return the command that sends seekers to the nearest foes, or None if they are on their way to one already.

    Those who lie concealed are looked for last.
    """
    first, spots = scene[seekers[0]], {each.at: each.concealed for each in foes if each.at}
    if not (here := first.at):
        return None
    for goal in first.brief.places[first.mind.leg :][:1]:
        if dist(goal, here) > ARRIVED and any(dist(goal, each) <= SAME_GROUP for each in spots):
            return None
    places: list[Point] = []
    for spot in sorted(spots, key=lambda each: (spots[each], dist(here, each))):
        if all(dist(spot, each) > SAME_GROUP for each in places):
            places.append(spot)
    return HeadFor(figures=tuple(seekers), places=tuple(places[:MAX_PLACES]))
