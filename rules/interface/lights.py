"""Candles, torches and lanterns: lit from the kit, held, set down, picked up and put out.

A light in hand is part of its bearer's status. One that is set down leaves the kit and becomes a drawing on the board.
A rule set that uses them has a table "lights" with a row for each kind, giving the diameter that it lights.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any, ClassVar
from uuid import NAMESPACE_OID, uuid5

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.board.state import LIGHT, Board, Feature
from rules.board.vectors import vectors
from rules.engine.actions import FigureAction
from rules.engine.display import Sign
from rules.engine.fields import Field, Option, Pick, Values
from rules.engine.needs import Aim, Needs, Reach
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.board import BoardRules
from rules.interface.sight import Vision
from rules.refusal import Refusal

DOUSE, SET_DOWN, KINDLE, PICK_UP = "douse", "set_down", "kindle", "pick_up"
WITHIN_REACH = Reach(1.5)  # of a light on the ground, from the middle of a figure

_KINDS = re.compile(r"\b(?:(?P<candle>candles?)|(?P<torch>torch(?:es)?)|(?P<lantern>lanterns?|lamps?(?! oil)))\b", re.I)


@lru_cache(maxsize=1024)
def kind_of_light(item: str) -> str:
    """Return "candle", "torch" or "lantern" if an item's name says that it is one, or else ""."""
    found = _KINDS.search(item)
    return (found.lastgroup or "") if found else ""


def diameter_of(item: str, figure: AnyFigure, rules: Any) -> float:
    """Return how many inches across a burning item lights, or 0 if it is no light or has left the figure's kit."""
    kind = kind_of_light(item)
    if kind and any(count > 0 and kind_of_light(name) == kind for name, count in figure.kit.items()):
        return max(float(rules.number("lights", kind)), 0)
    return 0


def lying_items(board: Board | None) -> Counter[str]:
    """Count the items that lie on the board as lights."""
    lights = board.of_kind(LIGHT) if board else ()
    return Counter(each.values["item"] for each in lights if "item" in each.values)


def add_light(play: AnyPlay, at: Point, name: str, across: float, **values: str) -> None:
    """Draw a flame on the board. Its id follows from the scene, so that the same throw made again gives the same."""
    board = play.scene.board
    assert board
    light_id = str(uuid5(NAMESPACE_OID, f"{play.scene.move} {at} {[each.id for each in board.of_kind(LIGHT)]}"))
    answers = {"across": across, "colour": "flame", **values}
    light = Feature(light_id, LIGHT, "spot", (at,), name, answers, name_shown=True)
    play.set_board(replace(board, features=(*board.features, light)))


def set_down(play: AnyPlay, figure_id: str, item: str) -> None:
    """Take a light out of a figure's kit, and leave it burning where the figure stands."""
    figure = play[figure_id]
    assert figure.at
    add_light(play, figure.at, item, diameter_of(item, figure, play.rules), item=item)
    play.change_kit(figure_id, item, -1)


def free_the_hand(play: AnyPlay, figure_id: str, item: str) -> None:
    """Set down the light of a figure that needs both hands, if the board has sight. Elsewhere it is just put away."""
    if can_set_down(play.scene, play[figure_id]):
        set_down(play, figure_id, item)
        play.say("{who} sets down the {item}, still burning", who=play[figure_id], item=item.lower())


def can_set_down(scene: AnyScene, figure: AnyFigure) -> bool:
    return bool(scene.board and scene.board.sight and figure.at)


def put_out(play: AnyPlay, light: Feature) -> None:
    """Put out a light that lies on the board. It can still be picked up."""
    assert play.scene.board
    dark = replace(light, name=f"{light.values['item']}, out", values=light.values | {"across": 0})
    play.set_board(play.scene.board.with_feature(dark))


class TendLight(FigureAction, frozen=True, kw_only=True):
    """Light, put out, set down or pick up a light. A rule set subclasses it, and says what a figure's hands hold."""

    key: ClassVar[str] = "light"
    label: ClassVar[str] = "Torch or lantern"
    rule: ClassVar[str] = "lights"
    verb: ClassVar[str] = "Do it"
    throws: ClassVar[bool] = False

    deed: str  # DOUSE or SET_DOWN; KINDLE and an item, as in "kindle:Torch"; or PICK_UP and a drawing's id

    @classmethod
    def in_hand(cls, scene: AnyScene, actor: AnyFigure) -> str:
        """Return the kit's name for the light that the figure holds, or ""."""
        raise NotImplementedError

    @classmethod
    def in_kit(cls, actor: AnyFigure) -> list[str]:
        """Return the names of the items that the figure could light."""
        return [item for item, count in actor.kit.items() if count > 0 and kind_of_light(item)]

    def hold(self, play: AnyPlay, item: str) -> None:
        """Put a burning item in the actor's hand, or with "" leave the hand free."""
        raise NotImplementedError

    @classmethod
    def is_offered(cls, scene: AnyScene, actor: AnyFigure) -> bool:
        return bool(scene.board and scene.board.has_darkness) or bool(cls._deeds(scene, actor))

    @classmethod
    def other_reason(cls, scene: AnyScene, actor: AnyFigure) -> str:
        return "" if cls._deeds(scene, actor) else f"{actor.name} has no torch, lantern or candle to hand."

    @classmethod
    def fields(cls, scene: AnyScene, actor: AnyFigure, values: Values) -> Iterator[Field]:
        deeds = cls._deeds(scene, actor)
        yield Pick("deed", "What to do", deeds[0].value if deeds else None, options=tuple(deeds))

    @classmethod
    def _deeds(cls, scene: AnyScene, actor: AnyFigure) -> list[Option]:
        """Return what the figure could do with a light now."""
        deeds = []
        if held := cls.in_hand(scene, actor):
            if can_set_down(scene, actor):
                deeds.append(Option(SET_DOWN, f"Set down the {held.lower()}"))
            deeds.append(Option(DOUSE, f"Put out the {held.lower()}"))
        for light in cls.lights_at_hand(scene, actor):
            label = f"Pick up the {light.values['item'].lower()}"
            deeds.append(Option(f"{PICK_UP}:{light.id}", label, sign=Sign("", at=light.points[0])))
        for item in cls.in_kit(actor):
            if item != held:
                across = diameter_of(item, actor, scene.rules)
                deeds.append(Option(f"{KINDLE}:{item}", f"Light the {item.lower()}", hint=f"{across:g}″ across"))
        return deeds

    @classmethod
    def lights_at_hand(cls, scene: AnyScene, actor: AnyFigure) -> Iterator[Feature]:
        """Yield the lights that lie within the figure's reach."""
        if not (scene.board and actor.at):
            return
        for light in scene.board.of_kind(LIGHT):
            is_an_item = "item" in light.values and not light.hidden
            if is_an_item and not cls.gate.measure(scene, actor, Aim("deed", WITHIN_REACH, point=light.points[0])):
                yield light

    def also_requires(self, scene: AnyScene) -> Needs | None:
        """Ask that the figure be out of melee, unless it only lets go of its light or puts it out."""
        return None if self.deed in (DOUSE, SET_DOWN) else Needs(out_of_melee=True)

    def resolve(self, play: AnyPlay) -> None:
        actor = play[self.actor]
        if self.deed not in [each.value for each in self._deeds(play.scene, actor)]:
            raise Refusal(f"{actor.name} has no such light to hand.", "deed")
        deed, _, which = self.deed.partition(":")
        held = self.in_hand(play.scene, actor)
        if deed == KINDLE:
            self.hold(play, which)
            play.tell("{who} lights the {item}", who=actor, item=which.lower())
        elif deed == PICK_UP:
            self._pick_up(play, which)
        elif deed == SET_DOWN:
            set_down(play, actor.id, held)
            self.hold(play, "")
            play.tell("{who} sets down the {item}", who=actor, item=held.lower())
        else:
            self.hold(play, "")
            play.tell("{who} puts out the {item}", who=actor, item=held.lower())

    def _pick_up(self, play: AnyPlay, light_id: str) -> None:
        """Take a light off the board. One that is still burning goes into the hand, and any other into the kit."""
        board = play.scene.board
        assert board
        light = board.find(light_id)
        assert light
        item = light.values["item"]
        play.set_board(replace(board, features=tuple(each for each in board.features if each.id != light_id)))
        play.change_kit(self.actor, item, 1)
        if light.values["across"]:
            self.hold(play, item)
        play.tell("{who} picks up the {item}", who=play[self.actor], item=item.lower())


def light_up(play: AnyPlay, board_rules: BoardRules, action: type[TendLight], figure_ids: Iterable[str]) -> None:
    """Have each of these figures light the best light in its kit, if it stands in the dark and cannot see there."""
    for figure_id in figure_ids:
        scene, figure = play.scene, play[figure_id]
        items = action.in_kit(figure)
        if not (items and figure.at) or board_rules.dark_sight(scene, figure) or action.why_not(scene, figure):
            continue
        if not Vision(board_rules, scene).are_lit(vectors([figure.at]))[0]:
            best = max(items, key=partial(diameter_of, figure=figure, rules=scene.rules))
            action(actor=figure_id, deed=f"{KINDLE}:{best}").hold(play, best)
