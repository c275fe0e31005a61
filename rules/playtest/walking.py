"""Leading the party from one place of its route to the next, and fighting whatever it meets."""

from math import dist
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.adventure.figures import is_drawn, is_in, living
from rules.adventure.sites import Site
from rules.engine.briefs import Brief
from rules.engine.scene import AnyFigure
from rules.playtest.commands import GiveOrders, NoteProgress
from rules.playtest.expedition import Expedition
from rules.playtest.rummaging import find_a_way, rummage, share_keys
from rules.rehearsal.fight import by_lot, in_the_fight, is_quiet, is_unchanged
from rules.rehearsal.guiding import Remark
from rules.rehearsal.setup import PARTY_SQUAD
from rules.rehearsal.stage import Hurt
from rules.tactics.posts import ARRIVED

MAX_MOVES_A_LEG = 120
MAX_CROSSINGS_A_LEG = 20
PATIENCE = 3  # moves for which the party faces a foe that it can do nothing about, before it walks on
AT_THEIR_MERCY = 12.0  # inches from a foe
TIME_TO_COME_ROUND = 20  # moves, for a party that is all struck down with no foe about

Ending = Literal["won", "through", "lost", "beaten", "stalled"]
ENDINGS: dict[Ending, str] = {
    "won": "The adventure is won",
    "through": "The party comes to the end of its route",
    "lost": "The adventure is lost",
    "beaten": "The party is beaten",
    "stalled": "A fight goes on without end",
}


class Leg(Struct):
    """What befell the party on its way to one place of its route, and there."""

    hurts: list[tuple[str, Hurt]]  # each with its board
    reached: bool = False


class RunIsOver(Exception):
    def __init__(self, ending: Ending) -> None:
        self.ending = ending


class Walk:
    """One run along the route."""

    def __init__(self, stage: Expedition) -> None:
        self.stage, self.plan = stage, stage.plan
        self.legs: list[Leg] = []
        self.moves = 0
        self._own_orders = {each: stage.scene[each].brief for each in stage.party}
        self._at = ""  # the last place that was reached

    def play(self) -> Ending:
        """Visit each place in turn. One to which there is no way is passed over."""
        ending: Ending = "through"
        try:
            for number, place in enumerate(self.plan.route):
                self.legs.append(leg := Leg([]))
                if number == 0:
                    self.stage.start()
                try:
                    self._visit(place, leg)
                finally:
                    self._count_hurts()
        except RunIsOver as over:
            ending = over.ending
        self.stage.do(Remark(text=ENDINGS[ending]))
        return ending

    def _visit(self, place: str, leg: Leg) -> None:
        stage = self.stage
        try:
            leg.reached = self._get_to(place)
        except RunIsOver:
            site = stage.script.sites.get(place)
            leg.reached = bool(site and any(self._is_at(site, each) for each in stage.members()))
            raise
        if not leg.reached:
            stage.do(Remark(text=f"The party finds no way to {self.plan.name_of(place)}, and goes on without it"))
        elif self.plan.searches and place in stage.script.sites:
            rummage(self, place)
        self._check_the_end()

    def _count_hurts(self) -> None:
        """Put down to this leg, and this board, the hurts since the last count."""
        self.legs[-1].hurts += [(self.stage.board_id, each) for each in self.stage.hurts]
        self.stage.hurts.clear()

    def _cross(self, place: str) -> None:
        self._count_hurts()
        self.stage.cross(place)
        self._at = place

    def _get_to(self, place: str) -> bool:
        """Go to a place by whatever exits lie between, and return whether the party got there."""
        stage, plan, tried = self.stage, self.plan, set()
        for _ in range(MAX_CROSSINGS_A_LEG):
            self._check_the_end()
            if beyond := stage.sent_to or (place if plan.exits.get(self._at) == place else ""):
                self._cross(beyond)
            elif plan.board_of[place] == stage.board_id:
                is_there = self._walk_to_place(place)
                if not stage.sent_to or self._is_at(stage.script.sites[place], self.leader()):
                    self._at = place if is_there else ""
                    return is_there or bool(stage.sent_to)
            else:
                ways = [each for each in plan.exits_towards(stage.board_id, plan.board_of[place]) if each not in tried]
                if not ways:
                    return False
                way = self._at if self._at in ways else ways[0]
                if self._walk_to_place(way):
                    self._cross(plan.exits[way])
                elif not stage.sent_to:
                    tried.add(way)
        return False

    def able(self) -> list[AnyFigure]:
        return [each for each in in_the_fight(self.stage) if each.id in self.stage.party]

    def leader(self) -> AnyFigure | None:
        return min(self.able(), key=lambda each: not each.brief.leads, default=None)

    def _is_at(self, site: Site, figure: AnyFigure | None) -> bool:
        scene = self.stage.scene
        if not is_drawn(scene, site):
            return self.stage.script.sites.get(scene.progress.here) is site
        return bool(figure and figure.id in scene.figures and is_in(self.plan.ruleset, scene, site, figure.at))

    def _walk_to_place(self, place: str) -> bool:
        stage, site = self.stage, self.stage.script.sites[place]
        if not is_drawn(stage.scene, site):
            stage.do(NoteProgress(progress=replace(stage.scene.progress, here=place)))
        return self.walk_to(site)

    def walk_to(self, site: Site, *, explores: bool = True) -> bool:
        """Go to the middle of a site on this board, and deal with any foes there.

        Return False if an effect sends it elsewhere first, or there is no way. If it `explores`, it looks for one.
        """
        stage, idle, doors_tried = self.stage, 0, set[str]()
        for _ in range(MAX_MOVES_A_LEG):
            self._check_the_end()
            if stage.sent_to:
                return False
            leader, walks_on = self.leader(), idle >= PATIENCE
            is_free, is_there = walks_on or is_quiet(stage), self._is_at(site, leader)
            gap = dist(leader.at, site.middle) if leader and leader.at and site.middle else 0
            if is_free and is_there and (gap <= ARRIVED or idle):
                return True
            if idle and is_quiet(stage):
                if not (explores and find_a_way(self, doors_tried)):
                    return False
                idle = 0
                continue
            share_keys(self)
            self._give_orders(site, walks_on=walks_on)
            was_at = [each.at for each in self.able()]
            is_idle = not self.play_move()
            if walks_on and is_idle:
                return is_there
            has_only_walked = walks_on and was_at != [each.at for each in self.able()] and not is_quiet(stage)
            idle = idle + 1 if is_idle or has_only_walked else 0
        if is_quiet(stage):
            return False
        raise RunIsOver("stalled")

    def play_move(self) -> bool:
        """Play and end a move for everyone. Return whether the party did anything."""
        stage, began = self.stage, self.stage.scene
        # One who is hidden and has no orders waits for a trigger to bring it in.
        playing = [key for key in by_lot(stage) if began[key].brief.duty or not began[key].concealed]
        busy = stage.play_move(playing)
        if not stage.is_interrupted:
            stage.end_move()
        self.moves += 1
        ours = [each for each in stage.party if each in began.figures]
        return not (busy.isdisjoint(ours) and is_unchanged(began, stage.scene, ours))

    def _give_orders(self, site: Site, *, walks_on: bool) -> None:
        stage, is_fighting = self.stage, not is_quiet(self.stage)
        places = (site.middle,) if stage.scene.board and site.middle else ()
        briefs = {}
        for figure in (stage.scene[each] for each in stage.party if each in stage.scene.figures):
            own = self._own_orders[figure.id]
            brief = replace(own, duty="go" if walks_on and places else "advance", places=places or _staying(figure))
            # Between fights, the wounded keep up with the rest.
            brief = replace(brief, withdraws_when_hurt=own.withdraws_when_hurt and is_fighting)
            if brief != figure.brief:
                briefs[figure.id] = brief
        if briefs:
            stage.do(GiveOrders(briefs=briefs))

    def _check_the_end(self) -> None:
        """Raise `RunIsOver` if the adventure has ended, or none of the party is left in it."""
        stage = self.stage
        for _ in range(TIME_TO_COME_ROUND):
            if finale := stage.scene.progress.finale:
                raise RunIsOver("won" if finale.won else "lost")
            if self.able():
                return
            if not any(self._may_come_round(each) for each in living(self.plan.ruleset, stage.scene, stage.party)):
                break
            stage.end_move()
        raise RunIsOver("beaten")

    def _may_come_round(self, figure: AnyFigure) -> bool:
        """Return whether one who is out of the fight is still here, and has no foe standing over it."""
        scene, here = self.stage.scene, figure.at
        foes = (each for each in in_the_fight(self.stage) if scene.are_foes(figure.side, each.side))
        is_watched = any(not (here and each.at) or dist(here, each.at) <= AT_THEIR_MERCY for each in foes)
        return not (figure.mind.left or is_watched)


def _staying(figure: AnyFigure) -> tuple[tuple[float, float], ...]:
    """Return the places for one who has none to go to. With none at all, it would search the whole board."""
    return (figure.at,) if figure.at else ()


def marching_orders(own: Brief, *, furtive: bool) -> Brief:
    """Return the orders of one of the party. It keeps its own limits and likings, and goes with the rest."""
    prefers = own.prefers or ("shoot" if own.duty == "shoot" else "")
    together = {"duty": "advance", "places": (), "whom": "", "squad": PARTY_SQUAD, "stranger": True}
    return replace(own, prefers=prefers, furtive=furtive or own.furtive, **together)
