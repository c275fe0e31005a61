"""The loop that plays a move. The table, its preview and a rehearsal all drive this one."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from math import dist
from typing import Any, TypeVar

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.dice.sources import MiddlingDice, NeedsDie, TypedDice
from rules.engine.actions import Action, Due
from rules.engine.briefs import Temper
from rules.engine.play import AnyPlay
from rules.engine.resolve import check, resolve
from rules.engine.scene import AnyFigure, AnyScene
from rules.interface.approach import as_it_turns_out
from rules.interface.autopilot import Decision, Decisions, Knows
from rules.interface.history import History
from rules.interface.step import Step
from rules.refusal import Refusal
from rules.tactics.choosing import choose
from rules.tactics.fighting import Fighting
from rules.tactics.noticing import look_about
from rules.tactics.squads import leader_of
from rules.tactics.view import View
from rules.tactics.watching import Watch

MAX_STEPS = 8  # of one figure at a stretch: enough for several doors

Result = TypeVar("Result")


class Move:
    """One move being played for some figures. A rule set's `Fighting.play` is given it."""

    def __init__(
        self,
        fighting: Fighting,
        scene: AnyScene,
        figure_ids: Collection[str],
        knows: Knows | None,
        history: History | None = None,
    ) -> None:
        self.fighting, self.scene = fighting, scene
        self.figure_ids = dict.fromkeys(each for each in figure_ids if each in scene.figures)
        self.carried_out = True  # the last command that was yielded
        self._knows, self._history = knows, history
        self._views: dict[str, View] = {}
        self._tried: set[str] = set()  # the keys of what was due

    def view(self, figure_id: str) -> View:
        """Return the scene as a figure's player knows it now, or else as its side does."""
        side = self.scene[figure_id].side
        if self._knows and (known := self._knows(figure_id)):
            return View(self.fighting, known.scene, side, known)
        if side not in self._views:
            self._views[side] = View(self.fighting, self.scene, side)
        self._views[side].follow(self.scene)
        return self._views[side]

    def recall(self, key: Hashable, work_out: Callable[[], Result]) -> Result:
        """Return something that depends only on the scene and a key. In a rehearsal, an earlier fight may have it."""
        return self._history.recall(self.scene, key, work_out) if self._history else work_out()

    def order(self) -> Sequence[str]:
        """Return those who are not down: squads' leaders, then whoever is nearest a foe, and last any escort."""
        return self.recall(("order", *self.figure_ids), self._order)

    def _order(self) -> list[str]:
        places: dict[str, list[Any]] = {}
        keys = {}
        for figure_id in self.figure_ids:
            view, figure = self.view(figure_id), self.scene[figure_id]
            if view.footing(figure) == "down":
                continue
            if figure.side not in places:
                foes = (each for each in view.scene.figures.values() if not view.is_friend(each))
                places[figure.side] = [each.at for each in foes if each.at]
            gap = min(map(partial(dist, figure.at), places[figure.side]), default=0) if figure.at else 0
            leads = leader_of(view, figure) is figure
            keys[figure_id] = bool(figure.brief.whom), not leads, gap
        return sorted(keys, key=keys.__getitem__)

    def act(self, figure_id: str) -> Iterator[Decision]:
        """Yield one figure's steps until it has done one thing: moved, attacked, or moved and attacked."""
        for number in range(MAX_STEPS):
            yield from self._settle_own(figure_id)
            figure = self.scene[figure_id]
            decision = self.recall(("choice", figure_id), lambda: self._choose(figure_id))
            if decision.command is None:
                if number == 0:
                    yield decision
                return
            planned = decision.command
            if isinstance(planned, Step) and self._knows and self._knows(figure_id):
                real = as_it_turns_out(self.fighting.board, self.scene, planned, keep_out_of_paint=True)
                decision = replace(decision, command=real)
            yield decision
            if not self.carried_out or figure_id not in self.scene.figures:
                return
            goes_on = decision.goes_on
            if isinstance(planned, Step):
                yield from self._settle_own(figure_id)
                now = self.scene[figure_id]
                if now.at == planned.to and decision.then and self.is_possible(decision.then):
                    yield replace(decision, command=decision.then, then=None)
                    return
                has_news = now.at != planned.to or now.mind.awareness != figure.mind.awareness
                goes_on = now.at != figure.at and (goes_on or has_news or decision.then is not None)
            if not goes_on:
                return

    def _choose(self, figure_id: str) -> Decision:
        view = self.view(figure_id)
        return choose(view, view.scene[figure_id])

    def is_possible(self, command: Action) -> bool:
        """Return whether a command passes the gate now."""
        try:
            check(command, self.scene)
        except Refusal:
            return False
        return True

    def settle(self, dues: Callable[[AnyScene], Iterable[Due]]) -> Iterator[Decision]:
        """Yield the first choice of each routine due that concerns these figures or their sides, once each."""
        while due := next(filter(self._is_ours, dues(self.scene)), None):
            self._tried.add(due.key)
            command = due.choices[0].command
            yield Decision(getattr(command, "actor", ""), due.text, command)

    def _is_ours(self, due: Due) -> bool:
        if not (due.routine and due.choices) or due.key in self._tried:
            return False
        if any(each in self.figure_ids for each in due.about):
            return True
        sides = [each for each in due.about[:1] if each in self.scene.sides]
        return bool(sides) and any(self.scene[each].side in sides for each in self.figure_ids)

    def _settle_own(self, figure_id: str) -> Iterator[Decision]:
        def owed(scene: AnyScene) -> list[Due]:
            return self.recall(("owed", figure_id), lambda: list(self.fighting.owed(scene, scene[figure_id])))

        return self.settle(owed)


class Pilot:
    """The `Autopilot` of a rule set that has a `Fighting`."""

    def __init__(self, fighting: Fighting) -> None:
        self.fighting = fighting

    def play_move(
        self, scene: AnyScene, figure_ids: Collection[str], knows: Knows | None = None, history: History | None = None
    ) -> Decisions:
        move = Move(self.fighting, scene, figure_ids, knows, history)
        senses = self.fighting.senses
        for part in (move.settle(senses.dues), self.fighting.play(move), move.settle(senses.dues)):
            for decision in part:
                after = yield decision
                move.carried_out = after is not None
                move.scene = after or move.scene

    def preview(self, scene: AnyScene, figure_ids: Collection[str], knows: Knows | None = None) -> list[Decision]:
        decisions: list[Decision] = []

        def knows_so_far(figure_id: str) -> Any:
            """Move the figures that a player knows of as the preview has, though it shows them nothing new."""
            known = knows(figure_id) if knows else None
            if known is None:
                return None
            figures = {
                each: figure if scene[each] is start[each] else replace(scene[each], card=figure.card)
                for each, figure in known.scene.figures.items()
            }
            return replace(known, scene=replace(known.scene, figures=figures))

        start, steps, after = scene, self.play_move(scene, figure_ids, knows and knows_so_far), None
        with suppress(StopIteration):
            while True:
                decisions.append(decision := steps.send(after))
                after = None
                if decision.command:
                    with suppress(NeedsDie, Refusal):
                        # A throw with no verdict, such as initiative, only sets the order of what follows.
                        dice = TypedDice() if decision.command.has_odds else MiddlingDice()
                        scene = after = resolve(decision.command, scene, dice).scene
        return decisions

    def look(self, play: AnyPlay) -> None:
        look_about(self.fighting.senses, play)

    def alert(self, play: AnyPlay, figure_ids: Collection[str], lead: Point | None) -> None:
        watch = Watch(self.fighting.senses, play)
        for figure_id in figure_ids:
            watch.alert(play[figure_id], lead)
        watch.open_eyes()

    def temper(self, figure: AnyFigure, rules: Any) -> Temper:
        return self.fighting.temper(figure, rules)
