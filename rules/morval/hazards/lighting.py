"""Lights in Morval Earth: the action that tends them, fires that give light, and the gust that puts them out."""

from typing import ClassVar

from rules.board.geometry import Point, Polygon, contains
from rules.board.state import LIGHT
from rules.engine.needs import Needs
from rules.interface import lights
from rules.morval.action import FigureAction
from rules.morval.figure.carrying import carried_items, is_a
from rules.morval.figure.hands import LIGHTS, WEAPON, light_in_hand
from rules.morval.terms import Figure, Play, Scene

ALIGHT = ("crippled", "dead")  # the results of fire that leave a thing burning


class TendLight(lights.TendLight, FigureAction, frozen=True, kw_only=True):
    """A light takes the hand that would hold a shield."""

    group: ClassVar[str] = "Hazards"
    requires: ClassVar[Needs] = Needs(("hands", "work"))

    @classmethod
    def in_hand(cls, scene: Scene, actor: Figure) -> str:
        return light_in_hand(actor)

    @classmethod
    def in_kit(cls, actor: Figure) -> list[str]:
        return [items[0] for kind in LIGHTS if (items := carried_items(actor, kind))]

    def hold(self, play: Play, item: str) -> None:
        play.set_status(self.actor, holding=next((kind for kind in LIGHTS if is_a(item, kind)), WEAPON))


def start_fire(play: Play, at: Point | None) -> None:
    """Leave a fire burning at a place on a board with sight. It gives light until the referee rubs it out."""
    if at and play.scene.board and play.scene.board.sight:
        lights.add_light(play, at, "Fire", play.rules.number("lights", "fire"))


def blow_out(play: Play, figures: list[Figure], covered: Polygon) -> None:
    """Put out the lights that these figures hold, and those that have been set down within an outline."""
    for figure in figures:
        if item := light_in_hand(figure):
            play.set_status(figure.id, holding=WEAPON)
            play.say("{who}'s {item} is blown out", who=figure, item=item.lower(), outward=True)
    if not (play.scene.board and covered):
        return
    for light in play.scene.board.of_kind(LIGHT):
        if "item" in light.values and light.values["across"] and contains(covered, light.points[0]):
            lights.put_out(play, light)
            play.say("The {item} is blown out", item=light.values["item"].lower(), outward=True, at=light.points[0])
