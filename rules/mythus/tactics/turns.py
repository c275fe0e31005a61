"""One CT for the figures that play themselves: their plans, and then each one's move and actions in its segment."""

from collections.abc import Iterator
from math import dist

from rules.interface.autopilot import Decision
from rules.mythus.fight.acting import Act, Break
from rules.mythus.fight.distance import is_at_arms_length, is_in_reach
from rules.mythus.fight.giving_up import GiveUp
from rules.mythus.fight.planning import Forgo, Plan
from rules.mythus.figure.condition import is_fleeing, pace
from rules.mythus.state.status import Figure
from rules.mythus.tactics.attacks import MOVING_UP
from rules.mythus.tactics.habits import carrying_on, describe_act, lets_them_come
from rules.mythus.tactics.nerve import is_badly_hurt, is_dazed
from rules.mythus.turn.allowed import why_not_move
from rules.mythus.turn.moves import BLOWS, moves
from rules.mythus.turn.sequence import has_acted
from rules.mythus.turn.timeline import awaiting_initiative, next_segment
from rules.tactics.choosing import HEADLONG, choose
from rules.tactics.playing import Move
from rules.tactics.squads import leader_of

FURTHEST_THROW = 20.0  # inches beyond its move, within which a foe is worth a plan

Place = tuple[float, int]  # on the timeline: the segment, and what breaks a tie


class Turns:
    """Plays a CT as far as the first thing that is somebody else's to do. Begun again, it goes on from there."""

    def __init__(self, move: Move) -> None:
        self.move, self.fighting = move, move.fighting
        self._moved = {each for each in move.figure_ids if move.scene[each].stance.moved}  # it has had its turn to
        self._stopped: set[str] = set()  # a command of theirs was not carried out
        self._lingering: set[str] = set()  # they have left their moves until last
        self._places: dict[str, tuple[Figure, Place | None]] = {}
        self._others_must_plan = False

    def play(self) -> Iterator[Decision]:
        yield from self._decide_breaks()
        yield from self._plan()
        yield from self._march()
        answered: set[str] = set()
        while True:
            while turn := self._next():
                if turn.id not in self.move.figure_ids:
                    yield from self._wait(f"waits for {turn.name} to act")
                    return
                yield from self._take_turn(turn)
            if self._others_must_plan:
                yield from self._wait("waits until everyone has thrown initiative")
                return
            if not (idle := [each for each in self._ours() if each.id not in answered and _is_idle(each)]):
                return
            for figure in sorted(idle, key=lambda each: each.stance.start or 0):
                answered.add(figure.id)
                yield from self._answer(figure.id)

    def _ours(self) -> list[Figure]:
        figures = self.move.scene.figures
        return [figures[each] for each in self.move.figure_ids if each in figures and each not in self._stopped]

    def _do(self, decision: Decision) -> Iterator[Decision]:
        yield decision
        if decision.command and not self.move.carried_out:
            self._stopped.add(decision.figure)

    def _act(self, figure_id: str, *, quietly: bool = False) -> Iterator[Decision]:
        """Yield what its orders have a figure do now. One that has spoken already holds `quietly`."""
        self._moved.add(figure_id)
        self._places.pop(figure_id, None)
        for decision in self.move.act(figure_id):
            if decision.command or not quietly:
                yield from self._do(decision)

    # Before the timeline

    def _plan(self) -> Iterator[Decision]:
        """Yield a plan for each that owes one. While nobody knows of a foe or waits for them, none is needed."""
        move = self.move
        owing = awaiting_initiative(move.scene)
        ours = [each.id for each in owing if each.id in move.figure_ids and each.id not in self._stopped]
        self._others_must_plan = any(each.id not in move.figure_ids for each in owing)
        has_begun = self._others_must_plan or any(each.stance.start is not None for each in move.scene.figures.values())
        if has_begun or any(move.view(each).foes(move.scene[each]) for each in ours):
            for figure_id in ours:
                yield from self._plan_for(figure_id)

    def _plan_for(self, figure_id: str) -> Iterator[Decision]:
        scene = self.move.scene
        figure = scene[figure_id]
        foe = self._foe_at_hand(figure)
        if foe and (decision := carrying_on(scene, figure, foe, self.fighting.temper(figure, scene.rules))):
            yield from self._do(decision)
        elif not self._lets_them_come(figure_id):
            yield from self._declare(figure_id)
        figure = self.move.scene[figure_id]
        if figure.stance.start is None and figure_id not in self._stopped and not self._is_down(figure):
            defend = Plan(actor=figure_id, circumstances=figure.stance.circumstances)
            yield from self._do(Decision(figure_id, "plans no attack", defend))

    def _declare(self, figure_id: str) -> Iterator[Decision]:
        """Yield the plan of a figure that means to attack, leaving any move for its segment, or its giving up."""
        decision = self._choice_near_a_foe(figure_id)
        command = decision and (decision.then or decision.command)
        if decision and isinstance(command, Plan | GiveUp):
            reason = decision.reason.removeprefix(MOVING_UP)
            yield from self._do(Decision(figure_id, reason, command, decision.target))

    def _choice_near_a_foe(self, figure_id: str) -> Decision | None:
        """Return what a figure would do now, unless it is too far from any foe for that to be an attack."""
        view = self.move.view(figure_id)
        figure = view.scene[figure_id]
        if not (foe := self._foe_at_hand(figure)):
            foe = next(iter(view.foes(figure)), None)
            if not foe or (
                figure.at and foe.at and dist(figure.at, foe.at) > pace(figure, view.rules) + FURTHEST_THROW
            ):
                return None
        return choose(view, figure)

    def _march(self) -> Iterator[Decision]:
        """Yield the steps of those who have no initiative, such as the unseen. Meeting a foe calls for it."""
        move = self.move
        if all(each.stance.start is not None or self._is_down(each) for each in self._ours()):
            return
        for figure_id in move.order():
            figure = move.scene.figures.get(figure_id)
            if figure and figure.stance.start is None and not (figure_id in self._moved or figure_id in self._stopped):
                yield from self._declare(figure_id)
                if move.scene[figure_id].stance.start is None and figure_id not in self._stopped:
                    yield from self._act(figure_id)
                if move.scene[figure_id].stance.start is not None:
                    yield from self._plan()
        yield from self._plan()

    # The timeline

    def _next(self) -> Figure | None:
        """Return whose turn is next. Nobody waits for a hidden figure, since the wait would betray it."""
        first, earliest, places = None, None, self._places
        for figure in self.move.scene.figures.values():
            known = places.get(figure.id)
            if known is None or known[0] is not figure:
                known = places[figure.id] = figure, self._place_of(figure)
            place = known[1]
            if place is None or (earliest and earliest <= place):
                continue
            if not (figure.id in self._stopped or (self._others_must_plan and figure.stance.plan)):
                first, earliest = figure, place
        return first

    def _place_of(self, figure: Figure) -> Place | None:
        """Return when a figure next acts or, if it has no plan, when it moves."""
        stance, is_ours = figure.stance, figure.id in self.move.figure_ids
        if stance.start is None or stance.delay:
            return None
        if stance.plan:
            segment = next_segment(figure, self.move.scene.rules)
            return (segment, -figure.card["PNSpd"]) if is_ours or not figure.hidden else None
        if not is_ours or figure.id in self._moved or figure.id in self._lingering:
            return None
        if has_acted(stance) or self._is_down(figure):
            return None
        return stance.start, -figure.card["PNSpd"]

    def _take_turn(self, figure: Figure) -> Iterator[Decision]:
        move = self.move
        if not figure.stance.plan:
            if self._lets_them_come(figure.id):
                self._lingering.add(figure.id)
                self._places.pop(figure.id)
                yield Decision(figure.id, "lets its foes move first, so as not to walk into their blows")
            elif not self._lets_its_leader_go_first(figure):
                yield from self._act(figure.id)
                yield from self._plan()
            return
        if decision := self._as_planned(figure):
            yield from self._do(decision)
        else:
            yield from self._think_again(figure)
        now = move.scene[figure.id]
        if now.stance.held or figure.stance.held:
            yield from self._decide_breaks()
        is_done = not now.stance.plan and has_acted(now.stance) and figure.id not in self._stopped
        if is_done and move.scene.board and not (self._foe_at_hand(now) or self._is_down(now)):
            yield from self._act(figure.id, quietly=True)  # it has the rest of its move
        if decision is None or figure.hidden != now.hidden or move.scene[figure.id].at != figure.at:
            yield from self._plan()  # for any who have come into view

    def _lets_them_come(self, figure_id: str) -> bool:
        figure = self.move.scene[figure_id]
        if self._foe_at_hand(figure) or is_fleeing(figure) or is_badly_hurt(figure):
            return False
        view = self.move.view(figure_id)
        return any(lets_them_come(view, figure, foe) for foe in view.foes(view.scene[figure_id])[:1])

    def _lets_its_leader_go_first(self, figure: Figure) -> bool:
        """Put a follower's move just after the next turn of the one that it follows, if that one has yet to move."""
        if not (figure.brief.squad or figure.brief.whom):
            return False
        leader = leader_of(self.move.view(figure.id), figure)
        ahead = leader.id if leader and leader.id != figure.id else figure.brief.whom
        own, theirs = self._places[figure.id][1], self._places.get(ahead, (figure, None))[1]
        is_coming = ahead in self.move.figure_ids and not (ahead in self._moved or ahead in self._stopped)
        if not (own and theirs and is_coming) or own[0] != figure.stance.start:
            return False
        self._places[figure.id] = figure, (theirs[0] + 0.5, own[1])
        return True

    def _as_planned(self, figure: Figure) -> Decision | None:
        """Return the next action of the plan, if it can be made from where the figure stands and still has a point."""
        scene, step = self.move.scene, figure.stance.plan[0]
        planned, foe = moves(figure, scene.rules).get(step.move), scene.figures.get(step.target)
        if planned is None or foe is None or figure.brief.duty in ("withdraw", "go"):
            return None
        if is_dazed(figure) and not figure.played:  # it may have had enough
            return None
        if planned.ranges and step.move not in figure.stance.usual:  # a foe may have come within reach of a blow
            return None
        if not self._may_attack(figure, foe):
            return None
        # A plan is kept to what fits, so only a grip or the referee can have barred a blow.
        is_plain = planned.kind in BLOWS and not (
            figure.stance.held or figure.status.effects or figure.status.conditions
        )
        if (not is_plain and why_not_move(scene, figure, planned, foe.id)) or not is_in_reach(
            scene, figure, planned, foe.id
        ):
            return None
        return Decision(
            figure.id, describe_act(planned, foe), Act(actor=figure.id, using=step.move, target=foe.id), foe.id
        )

    def _think_again(self, figure: Figure) -> Iterator[Decision]:
        """Yield the best that a figure can do in its segment. If that is no attack, it drops its plan."""
        yield from self._act(figure.id, quietly=True)
        now = self.move.scene[figure.id]
        if is_fleeing(now) or (self._has_yet_to_act(figure) and now.at != figure.at):
            yield from self._act(figure.id, quietly=True)
        if self._has_yet_to_act(figure):
            yield from self._do(Decision(figure.id, "can make no attack now, and holds back", Forgo(actor=figure.id)))

    def _has_yet_to_act(self, before: Figure) -> bool:
        stance = self.move.scene[before.id].stance
        return bool(stance.plan) and stance.done == before.stance.done and before.id not in self._stopped

    def _answer(self, figure_id: str) -> Iterator[Decision]:
        """Yield a move that was left until last, or a late plan against a foe who has since come within reach."""
        if figure_id not in self._lingering:
            decision = self._choice_near_a_foe(figure_id)
            if not (decision and isinstance(decision.then or decision.command, Plan)):
                return
        yield from self._act(figure_id, quietly=True)
        yield from self._plan()

    def _decide_breaks(self) -> Iterator[Decision]:
        """Yield each holder's choice about a victim at its mercy. Only the reckless and beasts maim."""
        scene = self.move.scene
        for victim in list(scene.figures.values()):
            held = victim.stance.held
            if held and held.at_mercy and held.by in self.move.figure_ids and held.by not in self._stopped:
                spare = self.fighting.temper(scene[held.by], scene.rules) not in HEADLONG
                reason = f"{'spares' if spare else 'maims'} {victim.name}"
                yield from self._do(Decision(held.by, reason, Break(actor=held.by, spare=spare), victim.id))

    def _wait(self, reason: str) -> Iterator[Decision]:
        return (Decision(each.id, reason) for each in self._ours() if self._place_of(each))

    def _is_down(self, figure: Figure) -> bool:
        return self.fighting.footing(self.move.scene, figure) == "down"

    def _foe_at_hand(self, figure: Figure) -> Figure | None:
        """Return the one that a figure was fighting, if that one is still in the fight and within its reach."""
        foe = self.move.scene.figures.get(figure.stance.foe)
        is_there = foe and is_at_arms_length(figure, foe) and self._may_attack(figure, foe)
        return foe if foe and is_there and self.move.scene.are_foes(figure.side, foe.side) else None

    def _may_attack(self, figure: Figure, foe: Figure) -> bool:
        """Return whether a figure still knows where a foe is, and the foe still fights."""
        is_unseen = foe.hidden if figure.played else foe.concealed
        return not is_unseen and self.fighting.footing(self.move.scene, foe) == "able"


def _is_idle(figure: Figure) -> bool:
    stance = figure.stance
    return stance.start is not None and not (stance.delay or stance.fumbled or has_acted(stance))
