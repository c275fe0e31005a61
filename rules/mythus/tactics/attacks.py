"""What a figure could do about its foes: whom to go for, with what, and how to get there."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import dist, inf

from msgspec.structs import replace

from rules.board.paths import Path
from rules.engine.briefs import Temper
from rules.interface.step import Step
from rules.mythus.fight.acting import Act
from rules.mythus.fight.distance import ARMS_LENGTH, is_at_arms_length, is_in_reach, nearest_dropped
from rules.mythus.fight.matchup import Matchup, as_known_to, fighter, matchup
from rules.mythus.fight.planning import Plan
from rules.mythus.fight.suggesting import best_plan, sized_up
from rules.mythus.figure.condition import victim_of
from rules.mythus.state.status import Figure
from rules.mythus.tactics.habits import REACH, by_temper, declared, describe_act, likes_to_throw
from rules.mythus.tactics.nerve import strength_left
from rules.mythus.turn.allowed import why_not_move
from rules.mythus.turn.hands import on_the_ground
from rules.mythus.turn.moves import Move, moves
from rules.mythus.turn.sequence import has_acted
from rules.refusal import Refusal
from rules.tactics.choosing import HEADLONG
from rules.tactics.fighting import Option, OptionKind
from rules.tactics.view import View

MOVING_UP = "moves up and "  # begins the reason for an attack after a move
MAX_TRIED = 3  # foes to which a way is looked for

# What a foe's claim on its attention is multiplied by.
BESET = 1.3  # a comrade is fighting it already
MOBBED = 0.3  # so many are that it would get in their way
MOB = 4
STAYING = 1.25  # it was fighting that one already
PINNED = 0.4  # someone else has hold of it
FOR_EACH_INCH = {"cautious": 0.93, "steady": 0.95, "reckless": 0.7, "beast": 0.8}

LEAVING = 1.5  # times the claim of the foe at hand, for which it turns its back on that one
NEXT_DOOR = 5.0  # inches within which it looks for such a foe
WORTH_A_THROW = 1.0  # point of damage, on average
WORTH_FETCHING = 1.5  # times the damage that it does without the weapon


class Attacks:
    """The options of one figure at one moment. Before it has a plan they are plans, and in its segment actions."""

    def __init__(self, view: View, figure: Figure, foes: Sequence[Figure], temper: Temper, *, may_move: bool) -> None:
        self.view, self.scene, self.rules = view, view.scene, view.rules
        self.figure, self.foes, self.temper = figure, foes, temper
        self.may_move = may_move and bool(view.scene.board)
        self._fighter = fighter(figure, view.rules)

    def options(self) -> Iterator[Option]:
        """Yield the best attack that needs no move, any much better that does, and the best throw."""
        figure, stance, brief = self.figure, self.figure.stance, self.figure.brief
        at_hand = [each for each in self.foes if is_at_arms_length(figure, each)]
        if not stance.plan and has_acted(stance):
            if at_hand or (likes_to_throw(self.figure) and self._missiles):
                yield Option("stand", 0, "stands its ground")
            return
        grappled = self.scene.figures.get(stance.held.by) if stance.held else victim_of(self.scene, figure.id)
        if grappled:
            yield self._blows(grappled, 1) or Option("stand", 0, f"struggles with {grappled.name}")
            return
        if stance.dropped and (fetch := self._fetch_weapon()):
            yield fetch
        near = next(filter(None, (self._blows(foe, score) for score, foe in self._ranked(at_hand))), None)
        if near:
            yield near
        others = [each for each in self.foes if each not in at_hand] if self.may_move else []
        if near and others:
            others = self._worth_leaving_for(others, self.scene[near.target])
        further = self._close_with(others, near.score * LEAVING if near else 0) if others else None
        if further:
            yield further
        is_sure_to_close = further and brief.duty in ("", "advance")
        if (
            self.scene.board
            and (likes_to_throw(self.figure) or not (near or is_sure_to_close))
            and (throw := self._throw())
        ):
            yield throw

    # Whom

    def _odds(self, foe: Figure) -> Matchup:
        return matchup(self._fighter, fighter(as_known_to(self.figure, foe, self.rules), self.rules))

    def _ranked(self, foes: Sequence[Figure]) -> list[tuple[float, Figure]]:
        """Return some foes with their claims, the greatest first: how soon each would fall, times the harm it does."""
        figure, found = self.figure, []
        is_headlong = self.temper in HEADLONG
        for foe in foes:
            known = as_known_to(figure, foe, self.rules)
            odds = matchup(self._fighter, fighter(known, self.rules))
            claim = min(odds.worth_in_a_ct / strength_left(known), 1) * (1 if is_headlong else 1 + odds.threat)
            claim *= self._leaning(foe)
            if figure.at and foe.at:
                claim *= FOR_EACH_INCH[self.temper] ** max(dist(figure.at, foe.at) - REACH, 0)
            found.append((claim, foe))
        return sorted(found, key=lambda each: -each[0])

    def _worth_leaving_for(self, others: Sequence[Figure], foe: Figure) -> list[Figure]:
        """Return those close by who may have a far greater claim than the foe at hand: any but its like, as hurt."""
        here, known = self.figure.at, as_known_to(self.figure, foe, self.rules)
        assert here
        close = (each for each in others if each.at and dist(here, each.at) <= NEXT_DOOR)
        return [
            each
            for each in close
            if (other := as_known_to(self.figure, each, self.rules)).card != known.card
            or LEAVING * strength_left(other) < strength_left(known)
        ]

    def _leaning(self, foe: Figure) -> float:
        comrades, leaning = self._comrades_on.count(foe.id), STAYING if foe.id == self.figure.stance.foe else 1
        if foe.stance.held:
            leaning *= PINNED
        if comrades >= MOB:
            return leaning * MOBBED
        return leaning * BESET if comrades and self.temper != "reckless" else leaning

    @cached_property
    def _comrades_on(self) -> list[str]:
        """The foe that each of its friends is going for."""
        view, own = self.view, self.figure.id
        return [each.stance.foe for each in view.friends() if each.id != own and view.footing(each) == "able"]

    # With what

    def _blows(self, foe: Figure, score: float, step: Step | None = None, *, is_far: bool = False) -> Option | None:
        """Return its best plan against a foe, from where it stands or where the step ends, if it has any."""
        figure = self.figure
        plan = best_plan(self.scene, figure, foe, self._odds(foe)).moves
        there = replace(figure, at=step.to) if step else figure
        if not (plan and (is_far or is_in_reach(self.scene, there, plan[0], foe.id))):
            return None
        return self._option("melee", score, by_temper(plan, figure, self.temper), foe, step)

    def _option(self, kind: OptionKind, score: float, plan: Sequence[Move], foe: Figure, step: Step | None) -> Option:
        figure, stance = self.figure, self.figure.stance
        if stance.plan:
            reason = describe_act(plan[0], foe)
            command: Act | Plan = Act(actor=figure.id, using=plan[0].key, target=foe.id)
        else:
            reason, command = declared(figure, plan, foe)
        if kind == "melee" and foe.id != stance.foe and not stance.held:
            reason += self._why(foe)
        return Option(kind, score, MOVING_UP + reason if step else reason, command, foe.id, step)

    def _why(self, foe: Figure) -> str:
        if foe.id in self._comrades_on:
            return ", ganging up"
        if foe.stance.delay:
            return ", who is stunned"
        return ", who is hurt" if foe.status.damage else ""

    # Getting there

    def _close_with(self, foes: Sequence[Figure], to_beat: float) -> Option | None:
        """Return the best attack that a move would bring within reach: in contact, or else from the second rank."""
        figure, here = self.figure, self.figure.at
        assert here
        inches = self.view.fighting.pace(self.scene, figure)
        near = [each for each in foes if inches and each.at and dist(here, each.at) - REACH <= inches]
        ranked = [(score, foe) for score, foe in self._ranked(near)[:MAX_TRIED] if score > to_beat]
        if ranked and figure.stance.start is None and figure.brief.duty in ("", "advance"):
            # Everyone will have moved by its segment, so the way is looked for only then.
            return self._blows(ranked[0][1], ranked[0][0], is_far=True)
        for in_contact in (True, False):
            for score, foe in ranked:
                ways = self.view.ways(figure)
                path = ways.to_contact(foe, inches) if in_contact else ways.to_contact(foe, inches, ARMS_LENGTH - 0.02)
                if (step := self._step(path)) and (option := self._blows(foe, score, step)):
                    return option
        return None

    def _step(self, path: Path | None) -> Step | None:
        if path is None or len(path) < 2:
            return None
        try:
            return self.view.fighting.step(self.scene, self.figure, path)
        except Refusal:
            return None

    # Throwing and fetching

    @property
    def _missiles(self) -> list[Move]:
        return [move for move in moves(self.figure, self.rules).values() if move.ranges]

    def _throw(self) -> Option | None:
        """Return the best throw of a weapon that it can spare. If it is free to move, it goes within long range."""
        figure, here = self.figure, self.figure.at
        assert here
        if not (missiles := self._missiles) or (self.temper in HEADLONG and not likes_to_throw(self.figure)):
            return None
        inches = self.view.fighting.pace(self.scene, figure) if self.may_move else 0
        furthest = max(move.ranges[-1] for move in missiles) + inches
        for score, foe in self._ranked([each for each in self.foes if each.at and dist(here, each.at) <= furthest]):
            odds = self._odds(foe)
            move = max(missiles, key=lambda each: odds.damages[each.key])
            if not self._is_worth_throwing(move, foe, odds) or why_not_move(self.scene, figure, move, foe.id):
                continue
            assert foe.at
            reach, step = move.ranges[-2:][0] if self.may_move else move.ranges[-1], None
            if dist(here, foe.at) > reach or not is_in_reach(self.scene, figure, move, foe.id):
                step = self._step(self.view.ways(figure).to_sight_of(foe, reach, inches)) if inches else None
                if not (step and is_in_reach(self.scene, replace(figure, at=step.to), move, foe.id)):
                    continue
            share = odds.damages[move.key] / max(odds.worth_in_a_ct, odds.damages[move.key])
            return self._option("shoot", score * share / 2, [move], foe, step)
        return None

    def _is_worth_throwing(self, move: Move, foe: Figure, odds: Matchup) -> bool:
        if likes_to_throw(self.figure):
            return odds.damages[move.key] > 0
        without = self._with_dropped((*self.figure.stance.dropped, move.step.item), foe)
        return odds.damages[move.key] >= WORTH_A_THROW and without.damage_in_a_ct >= odds.damage_in_a_ct

    def _with_dropped(self, dropped: tuple[str, ...], foe: Figure) -> Matchup:
        """Return the odds against a foe, if these were its weapons on the ground."""
        return sized_up(self.scene, replace(self.figure, stance=replace(self.figure.stance, dropped=dropped)), foe)

    def _fetch_weapon(self) -> Option | None:
        """Return picking up the nearest weapon that it has lost, if it fights much better with it."""
        figure, foe, index = self.figure, self.foes[0], nearest_dropped(self.figure)
        dropped, pick_up = figure.stance.dropped, moves(figure, self.rules)["pick_up"]
        armed = self._with_dropped(dropped[:index] + dropped[index + 1 :], foe)
        if armed.worth_in_a_ct <= WORTH_FETCHING * self._odds(foe).worth_in_a_ct:
            return None
        if why_not_move(self.scene, figure, pick_up, foe.id):
            return None
        if is_in_reach(self.scene, figure, pick_up, foe.id):
            return self._option("stand", inf, [pick_up], foe, None)
        (item, place), step = on_the_ground(figure)[index], None
        if self.may_move and place and (way := (ways := self.view.ways(figure)).to(place)):
            step = self._step(ways.walkable(ways.until_door(way)[0], self.view.fighting.pace(self.scene, figure)))
        if step and is_in_reach(self.scene, replace(figure, at=step.to), pick_up, foe.id):
            return self._option("stand", inf, [pick_up], foe, step)
        return Option("stand", 0, f"goes back for its {item}", step=step) if step else None
