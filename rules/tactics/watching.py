"""The ways in which a figure comes to notice a foe."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from math import dist
from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from rules.board.geometry import Point
from rules.board.paths import walks_along
from rules.engine.actions import Action, FigureAction
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure
from rules.tactics.senses import Eyes, Senses, players_sides

Sides = dict[str, list[str]]

GLIMPSE = 1.0  # inches between the places on a path at which a mover may be seen


_ROLE = attrgetter("id", "side", "brief.duty")


@lru_cache(16)
def _roster(roles: tuple[tuple[str, str, str], ...], players: frozenset[str]) -> tuple[Sides, Sides]:
    """Return by side the ids of all the figures, and of those for whom anything is remembered."""
    everyone: Sides = {}
    watchers: Sides = {}
    for figure_id, side, duty in roles:
        everyone.setdefault(side, []).append(figure_id)
        if duty or side in players:
            watchers.setdefault(side, []).append(figure_id)
    return everyone, watchers


class Watch:
    """The noticing that follows one action. Its lines are for the referee alone."""

    def __init__(self, senses: Senses, play: AnyPlay) -> None:
        self.senses, self.play, self.rules = senses, play, play.rules
        self.move = play.scene.move
        self.eyes, self.eyes_before = Eyes(senses.board, play.scene), Eyes(senses.board, play.start)
        self.players = players_sides(play.scene)
        self._woken: list[str] = []
        self._members, self._watching = _roster(tuple(map(_ROLE, play.scene.figures.values())), self.players)
        self.watchers = list(chain(*self._watching.values()))

    def has_mind(self, figure: AnyFigure) -> bool:
        """Return whether anything is remembered for a figure. One that the referee moves by hand needs nothing."""
        return bool(figure.brief.duty) or figure.side in self.players

    def is_of_party(self, figure: AnyFigure) -> bool:
        """Return whether a figure knows all that its side sees, and nothing that it only hears."""
        return figure.side in self.players or figure.brief.stranger

    def number(self, row: Any) -> int:
        return self.senses.number(self.rules, row)

    def _foes_among(self, side: str, figures: Iterable[AnyFigure]) -> list[AnyFigure]:
        """Return those that a side would take for a threat, if it saw them."""
        scene, is_threat = self.play.scene, self.senses.is_threat
        hostile = {each for each in scene.sides if scene.are_foes(side, each)}
        foes = [each for each in figures if each.side in hostile and not each.concealed and is_threat(each, self.rules)]
        if not scene.board:
            return foes
        return [each for each in foes if each.at and not (side in self.players and scene.board.is_unrevealed(each.at))]

    def foes_of(self, side: str) -> list[AnyFigure]:
        scene = self.play.scene
        hostile = (ids for other, ids in self._members.items() if scene.are_foes(side, other))
        return self._foes_among(side, map(scene.figures.__getitem__, chain(*hostile)))

    def _watchers_against(self, side: str) -> Iterable[str]:
        return chain(*(ids for other, ids in self._watching.items() if self.play.scene.are_foes(side, other)))

    def by_side(self, figure_ids: Iterable[str]) -> dict[str, list[AnyFigure]]:
        found: dict[str, list[AnyFigure]] = {}
        for figure in map(self.play.scene.figures.__getitem__, figure_ids):
            if figure.at or not self.play.scene.board:
                found.setdefault(figure.side, []).append(figure)
        return found

    def open_eyed(self, figures: Iterable[AnyFigure]) -> list[AnyFigure]:
        return [each for each in figures if self.senses.is_watchful(each, self.rules)]

    # Sight

    def look(self, watcher_ids: Sequence[str], target_ids: Sequence[str] | None = None) -> None:
        """Let some figures notice the foes that they see, or only those among `target_ids`."""
        if target_ids is not None and not target_ids:
            return
        curious = [each for each in watcher_ids if self._has_more_to_learn(self.play[each])]
        for side, watchers in self.by_side(curious).items():
            foes = self._foes_among(side, map(self.play.__getitem__, target_ids)) if target_ids else self.foes_of(side)
            for sleeper in (each for each in watchers if each.asleep):
                self._stir(sleeper, foes)
            awake = self.open_eyed(watchers)
            for watcher, seen in zip(awake, self.eyes.seen(awake, foes), strict=True):
                self._take_note(watcher, seen)

    def _has_more_to_learn(self, figure: AnyFigure) -> bool:
        return figure.mind.awareness != "hunting" or figure.mind.lead is not None or self.move != self.play.start.move

    def _take_note(self, watcher: AnyFigure, seen: Sequence[AnyFigure]) -> None:
        """Have a watcher notice a foe that it sees or, if all that it sees are furtive, owe a throw."""
        has_moved = watcher.id in self.play.trails
        for foe in seen:
            is_touching = self.senses.are_touching(watcher, foe)
            if not foe.mind.furtive or self.is_of_party(watcher):
                self.sight(watcher.id, foe, startled=is_touching and not has_moved)
                return
            if is_touching and has_moved:
                self.find_out(watcher.id, foe)
                return
        if seen:
            self._suspect(watcher, self._near(watcher, seen))

    def _near(self, watcher: AnyFigure, foes: Iterable[AnyFigure]) -> list[AnyFigure]:
        limit = self.number("near")
        return [each for each in foes if not (watcher.at and each.at) or dist(watcher.at, each.at) <= limit]

    def _stir(self, sleeper: AnyFigure, foes: Sequence[AnyFigure]) -> None:
        """Have a sleeper owe a throw if a foe is near, with no wall between."""
        near = self._near(sleeper, foes)
        if near and self.play.scene.board and sleeper.at:
            screen = self.senses.board.blocking(self.play.scene, "missiles")
            near = [each for each in near if each.at and not screen.first((sleeper.at, each.at))]
        self._suspect(sleeper, near)

    def _suspect(self, watcher: AnyFigure, foes: Sequence[AnyFigure]) -> None:
        mind = self.play[watcher.id].mind
        if foes and not mind.suspects and mind.threw != self.move and self.senses.is_conscious(watcher, self.rules):
            self.play.set_mind(watcher.id, suspects=foes[0].id)

    def passing(self, mover: AnyFigure) -> None:
        """Let a mover's foes notice it where it stops or on its way, and remember where they lost sight of it."""
        steps = [replace(mover, at=each[-1]) for each in walks_along(self.play.trails[mover.id], GLIMPSE)]
        for side, watchers in self.by_side(self._watchers_against(mover.side)).items():
            if not (steps_seen := self._foes_among(side, steps)):
                continue
            for sleeper in (each for each in watchers if each.asleep):
                self._stir(sleeper, steps_seen)
            awake = self.open_eyed(watchers)
            at_the_end = self.eyes.seen(awake, [each for each in steps_seen[-1:] if each.at == mover.at])
            rest = []
            for watcher, seen in zip(awake, at_the_end, strict=True):
                if not seen or mover.mind.furtive or self.senses.are_touching(watcher, mover):
                    rest.append(watcher)
                else:
                    self.sight(watcher.id, mover)
            for watcher, seen in zip(rest, self.eyes.seen(rest, steps_seen), strict=True):
                if seen:
                    self._glimpse(watcher, seen, steps)

    def _glimpse(self, watcher: AnyFigure, seen: Sequence[AnyFigure], steps: Sequence[AnyFigure]) -> None:
        """Take note of a mover that a watcher has seen at some of its steps."""
        if steps[0].mind.furtive and not self.is_of_party(watcher):
            self._suspect(watcher, self._near(watcher, seen))
        elif seen[-1] is steps[-1]:
            self.sight(watcher.id, seen[-1], startled=self.senses.are_touching(watcher, seen[0]))
        elif not self._sees_a_foe(watcher):
            self.sight(watcher.id, seen[-1], keeps_lead=True)
            vanished = steps[next(index for index, each in enumerate(steps) if each is seen[-1]) + 1]
            self._give_lead(watcher.id, vanished.at)

    def _sees_a_foe(self, watcher: AnyFigure) -> bool:
        foes = self.foes_of(watcher.side)
        plain = [each for each in foes if not each.mind.furtive or self.is_of_party(watcher)]
        return bool(self.eyes.seen([watcher], plain)[0])

    def lose_sight(self, watcher_ids: Sequence[str]) -> None:
        """Give a lead to each hunter that saw a foe before the action, and now sees none."""
        if self.eyes.optics is None or not (self.play.trails or self.eyes.optics is not self.eyes_before.optics):
            return
        before, minds = self.play.start, ((each, self.play[each].mind) for each in watcher_ids)
        hunters = [each for each, mind in minds if mind.awareness == "hunting" and not mind.lead]
        for side, watchers in self.by_side(each for each in hunters if self.play[each].brief.duty).items():
            foes = [each for each in self.foes_of(side) if not each.mind.furtive]
            awake = self.open_eyed(watchers)
            blind = [before[each.id] for each, seen in zip(awake, self.eyes.seen(awake, foes), strict=True) if not seen]
            were = [before[each.id] for each in foes if each.id not in self.play.trails]
            for watcher, seen in zip(blind, self.eyes_before.seen(blind, were), strict=True):
                if watcher.at and (places := [(dist(watcher.at, each.at), each.at) for each in seen if each.at]):
                    self._give_lead(watcher.id, min(places)[1])

    def sight(self, watcher_id: str, foe: AnyFigure, *, startled: bool = False, keeps_lead: bool = False) -> None:
        """Make a watcher hunt a foe that it has noticed. Its party knows too, and anyone else shouts."""
        watcher = self.play[watcher_id]
        if watcher.mind.awareness == "hunting":
            if watcher.mind.lead and not keeps_lead:
                self.play.set_mind(watcher_id, lead=None, searching=False, until=0)
            return
        told = [watcher]
        if self.is_of_party(watcher):
            friends = (each for each in map(self.play.__getitem__, self.watchers) if self.is_of_party(each))
            told = [each for each in friends if self.play.scene.are_friendly(watcher.side, each.side)]
        for each in told:
            self._rouse(each, awareness="hunting", lead=None, searching=False, until=0, suspects="")
            if startled and each.mind.awareness == "unaware":
                self.play.set_mind(each.id, startled=True)
        if self.is_of_party(watcher):
            return
        is_quiet = (
            watcher.concealed or watcher.brief.furtive or self.senses.gate.forbidden(watcher, self.rules, "speak")
        )
        heard = [] if is_quiet else self.noise(watcher.at, foe.at, watcher.side)
        shouts = ", and raises the alarm" if heard else ""
        self.play.say(f"{{who}} notices {{foe}}{shouts}", who=watcher, foe=foe, unnoticed=True, minor=True)

    def find_out(self, watcher_id: str, foe: AnyFigure) -> None:
        """Have a watcher notice a foe that it might have missed, who is then plain to all who see it."""
        if self.play[foe.id].mind.furtive:
            self.play.set_mind(foe.id, furtive=False)
        self.sight(watcher_id, self.play[foe.id])
        if not self._sees_a_foe(self.play[watcher_id]):
            self._give_lead(watcher_id, foe.at)

    def _rouse(self, figure: AnyFigure, **changes: Any) -> None:
        if figure.asleep:
            self.play.say("{who} wakes", who=figure, outward=True)
        if figure.mind.awareness == "unaware":
            changes["since"] = self.move
        self.play.set_mind(figure.id, **changes)

    def _give_lead(self, figure_id: str, place: Point | None) -> None:
        if place and self.play[figure_id].brief.duty:
            self.play.set_mind(figure_id, lead=place, searching=False, until=self.move + self.number("pursuit"))

    # Stealth and noise

    def note_stealth(self, command: Action) -> None:
        """Mark a mover as furtive, unless a hunter has it in view. Any other move, and any attack, ends that."""
        if not isinstance(command, FigureAction):
            return
        actor = self.play.start[command.actor]
        if actor.asleep and (actor.id in self.play.trails or command.shown_as):  # the referee has had it get up
            self.alert(actor, None)
        if self.senses.is_furtive(command):
            foes = self._foes_among(actor.side, map(self.play.start.__getitem__, self._watchers_against(actor.side)))
            hunters = self.open_eyed(each for each in foes if each.mind.awareness == "hunting")
            if not actor.mind.furtive and not any(self.eyes_before.seen(hunters, [actor])):
                self.play.set_mind(actor.id, furtive=True)
        elif actor.mind.furtive and (actor.id in self.play.trails or command.shown_as or command.loud):
            self.play.set_mind(actor.id, furtive=False)

    def hear(self, command: Action) -> None:
        """Spread the noise of a breach, or of an attack. One who is attacked knows where the attack came from."""
        if not isinstance(command, FigureAction):
            return
        actor = self.play[command.actor]
        if command.loud:
            self.noise(actor.at, None, actor.side)
        if command.shown_as:
            victims = [self.play[each] for each in command.aimed_at if each in self.play.scene.figures]
            for victim in (each for each in victims if not self.play.scene.are_friendly(actor.side, each.side)):
                if self.has_mind(victim) and self.senses.is_conscious(victim, self.rules):
                    self.alert(victim, actor.at)
                    self.look([victim.id])
                self.noise(victim.at, actor.at, victim.side)

    def noise(self, source: Point | None, lead: Point | None, side: str) -> list[AnyFigure]:
        """Alert those who hear a noise, and return them. Its maker's side is drawn to `lead`, and others to it."""
        scene = self.play.scene
        hearers = [
            figure
            for figure in map(self.play.__getitem__, self.watchers)
            if _is_idle(figure) and figure.side not in self.players and (figure.at or not scene.board)
            if self.senses.carries(scene, source, figure.at) and self.senses.is_conscious(figure, self.rules)
        ]
        for each in hearers:
            self.alert(each, lead if scene.are_friendly(side, each.side) else source)
        return hearers

    def alert(self, figure: AnyFigure, lead: Point | None) -> None:
        """Put a figure on its guard, unless it has something better to go on."""
        if _is_idle(figure):
            self._rouse(figure, awareness="alerted", until=self.move + self.number("calm"))
            self._give_lead(figure.id, lead)
            if figure.asleep:
                self._woken.append(figure.id)

    def open_eyes(self) -> None:
        """Let those who have just been woken look about. Their shouts may wake others."""
        while woken := self._woken:
            self._woken = []
            self.look(woken)


def _is_idle(figure: AnyFigure) -> bool:
    """Return whether a figure has nothing better to go on than a new noise."""
    mind = figure.mind
    return mind.awareness != "hunting" and (mind.lead is None or mind.searching)
