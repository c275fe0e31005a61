"""Walking out of danger. It is made of ordinary moves, which end by themselves, so everything else keeps its pace."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from math import dist, inf
from uuid import UUID

from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.log.batches import as_one_line
from campaigns.log.changes import Set, column_changes
from campaigns.log.recording import Outcome, record
from campaigns.models import Member
from encounters.board.doors import cannot_work_doors, is_at_door
from encounters.board.dragging import Drag
from encounters.board.knowing import known_scene, own_figure, walker_for
from encounters.board.moving import check_unmoved, walk_outcome
from encounters.foes.lineup import Lineup
from encounters.foes.playing import Playing
from encounters.play.consent import Held, others_to_play
from encounters.play.errands import LATER
from encounters.play.offers import selected
from encounters.play.orders import Order, Stale
from encounters.play.services import carry_out, table_in_play
from encounters.play.triggers import fire_by_themselves
from encounters.state.following import Follower
from encounters.state.narrator import narrator_of, signed
from encounters.state.places import party_figures
from encounters.state.players import done_at, known_to, players_at, turn_move
from encounters.state.scripts import script_of
from encounters.state.table import Table
from rules.adventure.stopping import would_notice
from rules.board.geometry import Point, rounded
from rules.board.paths import Path, path_length, split
from rules.engine.actions import Due
from rules.engine.explain import listed
from rules.engine.progress import Firing
from rules.interface.approach import Approach, approach, ways_along
from rules.interface.doors import key_for
from rules.interface.lights import TendLight
from rules.interface.step import Step
from rules.interface.walker import DOOR_TOLL
from rules.refusal import Refusal

MAX_MOVES = 60
MAX_ENTRIES = 400  # so that one Undo reaches them all
MAX_STRETCHES = 6  # of one figure's move, between doors and turnings in the dark
FILE_SPACING = 3.0  # inches for each follower, within which the leader keeps to its pace
NEAR_ENOUGH = 0.3  # inches that are not worth a follower's while

Steps = Generator[Outcome, None, None]


class Stopped(Exception):
    """Something has happened that the party would stop for."""


def walk(by: Member, key: UUID, encounter_id: UUID, drag: Drag, *, together: bool) -> str:
    """Walk a figure to a point with its group, or the whole party, in file behind it. Return what there is to tell."""
    notices = []

    def decide(member: Member) -> Iterator[Outcome]:
        table = table_in_play(member, encounter_id)
        walkers = walkers_of(member, table, drag, together=together)
        check_unmoved(table, drag.figure, drag.start, drag.move)
        walking = Walking(member, table, walkers, drag, key.hex)
        lying = _burning_at_hand(table, walkers)
        yield from as_one_line(walking.outcomes(), key.hex, "The party walks on")
        notices.append(walking.notice)
        if left := lying - _burning_at_hand(table, walkers):
            notices.append(f"The {min(left)} is left burning on the ground. Torch or lantern, under More, picks it up.")
        if together and (staying := known_to(member, table, others_to_play(table, member))):
            notices.append(f"The figures of {listed([str(each) for each in staying])} follow only after their Done.")

    record(by, key, decide)
    return " ".join(filter(None, notices))


def _burning_at_hand(table: Table, walkers: Sequence[str]) -> set[str]:
    """Return the names of the burning lights that the walkers could pick up, such as one set down to shoot."""
    action, scene = table.ruleset.play.actions.get(TendLight.key), table.scene
    if not (action and issubclass(action, TendLight)):
        return set()
    here = (scene[each] for each in walkers if each in scene.figures)
    lights = (light for each in here for light in action.lights_at_hand(scene, each))
    return {light.values["item"].lower() for light in lights if light.values["across"]}


def walkers_of(member: Member, table: Table, drag: Drag, *, together: bool) -> list[str]:
    """Return the leader, and then those who follow in the order of their distance from it. Steeds go with riders.

    By post, another player's figures follow only once that player is done.
    """
    leader = own_figure(member, table, drag.figure)
    party = {each.id: each.at for each in party_figures(table) if each.at}
    if not table.at_ease or leader.id not in party:
        raise Stale("Moves are being counted now, so nothing was done.")
    chosen = party.keys() if together else party.keys() & selected(member, table, drag.group)
    chosen = chosen - _staying(member, table)
    companions = table.ruleset.board.step.companions
    carried = {each for rider in (leader.id, *chosen) for each in companions(table.scene, table.scene[rider])}
    followers = [each for each in party if each in chosen and each not in (leader.id, *carried)]
    return [leader.id, *sorted(followers, key=lambda each: dist(party[each], party[leader.id]))]


def _staying(member: Member, table: Table) -> set[str]:
    """Return the figures of the other players who, by post, are not yet done."""
    return {each.id for player in others_to_play(table, member) for each in players_at(table)[player]}


def whole_way(member: Member, table: Table, drag: Drag) -> tuple[Path, str]:
    """Return the way that the leader would take, through any doors, and why it cannot if it cannot."""
    walker = walker_for(member, table, known_scene(member, table), drag.figure)
    goal = rounded(table.board.clamp(drag.to))
    found = approach(walker, goal, drag.gait)
    if not found.ways:
        return found.path, found.why_not
    route = walker.route(goal, walker.going(DOOR_TOLL, even_locked=True)) if found.door else None
    return route.path if route else found.path, table.ruleset.board.step.why_not(table.scene, walker.figure)


class Walking:
    """One walk, under the campaign's lock. Its routes use only what the member knows."""

    def __init__(self, member: Member, table: Table, walkers: Sequence[str], drag: Drag, batch: str) -> None:
        self.member, self.table, self.batch = member, table, batch
        self.leader, *self.followers = walkers
        self.goal, self.gait = rounded(table.board.clamp(drag.to)), drag.gait
        self.follower = Follower(table)
        self.entries = 0
        self.has_moved = False  # anyone has gone anywhere, or tried a door
        self.needs_another_move = False
        self.is_shut_out = False  # by a locked door, which is not tried again while the others catch up
        self.why_stopped = ""
        self.left_behind: dict[str, None] = {}

    @property
    def notice(self) -> str:
        names = [self.table.scene[each].name for each in self.left_behind]
        return " ".join(filter(None, [self.why_stopped, f"{listed(names)} could not follow." if names else ""]))

    def outcomes(self) -> Steps:
        """Yield every step, door and end of a move on the way, or refuse if nobody gets anywhere."""
        if owed := self._throws_owed():
            raise Refusal(f"First settle what is due: {owed[0].text}.")
        if reason := self._why_held(self.leader):
            raise Refusal(reason)
        try:
            yield from self._moves()
        except Stopped:
            self.why_stopped = "" if self.table.at_ease else "A foe is about. Moves are counted from here."
            return
        except Held as held:
            self.why_stopped = f"The walk can go no further until Done is pressed by {held.whom}."
        if not self.has_moved:
            raise Refusal(self.why_stopped or "There is no room to go any nearer.")

    def _moves(self) -> Steps:
        for number in range(MAX_MOVES):
            entries_before, self.needs_another_move = self.entries, False
            yield from self._lead()
            yield from self._follow()
            is_stuck = number > 0 and self.entries == entries_before
            if is_stuck or not self.needs_another_move:
                return
            if self.entries > MAX_ENTRIES:
                break
            yield from self._end_move()
        self.why_stopped = "That is a long way. Pick the place again to go on."

    def _lead(self) -> Steps:
        """Take the leader as far as the slowest can follow in this move."""
        ahead, length = self._place(self.leader), FILE_SPACING * len(self.followers)
        paces = (self._pace(each) for each in self.followers if dist(self._place(each), ahead) <= length)
        inches = min((pace for pace in paces if pace >= 1), default=inf)
        if not self.is_shut_out:
            self.why_stopped = yield from self._go(self.leader, self.goal, inches)

    def _follow(self) -> Steps:
        ahead = self.leader
        for figure_id in self.followers:
            reason = self._why_held(figure_id) or (yield from self._go(figure_id, self._place(ahead)))
            if reason:
                self.left_behind[figure_id] = None
            else:
                self.left_behind.pop(figure_id, None)
                ahead = figure_id

    def _go(self, figure_id: str, goal: Point, inches: float = inf) -> Generator[Outcome, None, str]:
        """Move one figure towards a point, opening doors, for one move at most. Return why it can get no nearer."""
        least = 0.01 if figure_id == self.leader else NEAR_ENOUGH
        for _ in range(MAX_STRETCHES):
            found, step = self._plan(figure_id, goal, inches)
            if not found.ways:
                return found.why_not
            if step and path_length(path := step.path(self.table.scene)) >= least:
                inches -= path_length(path)
                if not (yield from self._take(step)):
                    continue
            if dist(self._place(figure_id), found.path[-1]) >= least:
                self.needs_another_move = True
                return found.why_not if figure_id == self.leader else ""
            if found.barred_by:
                return f"{self.table.scene[found.barred_by].name} is in the way."
            if not found.door:
                return ""
            if reason := (yield from self._open(found.door)):
                return reason
        self.needs_another_move = True
        return ""

    def _plan(self, figure_id: str, goal: Point, inches: float) -> tuple[Approach, Step | None]:
        """Return the way towards a point, and the step along as much of it as this move and `inches` allow."""
        walker = walker_for(self.member, self.table, known_scene(self.member, self.table), figure_id)
        found = approach(walker, goal, self.gait)
        if found.why_not:
            return found, None
        step = found.ways[0].command
        shorter = walker.crowd.back_to_room(split(step.path(walker.scene), inches)[0])
        if len(shorter) > 1 and not (way := ways_along(walker, shorter, self.gait)[0]).why_not:
            step = way.command
        return found, step

    def _take(self, step: Step) -> Generator[Outcome, None, bool]:
        """Make a step. Return False if it met a wall or a door that was not known, and must be planned again."""
        outcome = walk_outcome(self.member, self.table, step)
        yield from self._record([outcome])
        self.has_moved = True
        yield from self._settle_secret_throws()
        if outcome.data["command"].blocked:
            return False
        if self._place(step.actor) != step.to:
            raise Stopped
        return True

    def _open(self, door_id: str) -> Generator[Outcome, None, str]:
        """Have whoever stands at a door open it, and return why it stays shut, if it does."""
        table, door = self.table, self.table.board.find(door_id)
        if door is None or door.hidden or not table.ruleset.board.kinds_by_key(table.campaign.rules)[door.kind].opens:
            return "There is no way through there."
        word = table.ruleset.board.word_for(table.scene, door)
        there = (each for each in (self.leader, *self.followers) if is_at_door(table, each, door))
        able = [each for each in there if not cannot_work_doors(table, each)]
        opener = max(able, key=lambda each: bool(key_for(table.scene[each], door)), default=None)
        if opener is None or door.open:
            return f"The {word} is in the way."
        command = table.ruleset.board.work_door(actor=opener, door=door_id, opening=True)
        yield from self._record(carry_out(self.member, table, Order(command)))
        self.has_moved = True
        if (now := table.board.find(door_id)) and now.open:
            return ""
        self.is_shut_out = True
        return f"The {word} is locked."

    def _end_move(self) -> Steps:
        """Let the referee's figures that have orders take their move, and end it."""
        table, party = self.table, {each.id for each in party_figures(self.table)}
        others = tuple(each.id for each in table.scene.figures.values() if each.brief.duty and each.id not in party)
        if others:
            assert table.encounter.adventure
            narrator = narrator_of(self.member.campaign, table.encounter.adventure)
            playing = Playing(narrator, table, Lineup(others), self.batch, told=others)
            yield from self._watch(signed(table, playing.outcomes()))
        # All who are awaited are spared alike: to stop only where a die is called for would betray a secret condition.
        ending = table.ruleset.play.end_move(spared=tuple(sorted(_staying(self.member, table))))
        order, same_turn = Order(ending, within_turn=True), self._keeping_the_turn()
        outcomes = signed(table, carry_out(self.member, table, order))
        yield from self._record(replace(each, changes=[*each.changes, *same_turn]) for each in outcomes)

    def _keeping_the_turn(self) -> list[Set]:
        """Return the changes by which, by post, everyone's turn and Done last into the next move."""
        table, encounter = self.table, self.table.encounter
        if not encounter.pace.by_post:
            return []
        done = replace(done_at(table), move=encounter.move + 1, at_ease=True, since=turn_move(table))
        return column_changes(encounter, done=as_json(done))

    def _settle_secret_throws(self) -> Steps:
        """Make the referee's throws for the party, as to spot a trap. One that players are not told of stops nobody."""
        party = {each.id for each in party_figures(self.table)} - _staying(self.member, self.table)
        for key in [due.key for due in self.table.due if due.routine and not due.owners and party & set(due.about)]:
            if due := next((each for each in self.table.due if each.key == key and each.choices), None):
                outcomes = list(carry_out(self.member, self.table, Order(due.choices[0].command)))
                yield from self._record(outcomes)
                if any(each.story.audience() != () for each in outcomes):
                    raise Stopped

    def _record(self, outcomes: Iterable[Outcome]) -> Steps:
        return self._watch(self.follower.follow_each(outcomes))

    def _watch(self, outcomes: Iterable[Outcome]) -> Steps:
        """Pass on outcomes that the table follows, and the triggers that they fire.

        Then stop for danger, for any new harm, for a throw that is a player's to make, and for a trigger that shows.
        """
        harms, waiting, has_news = self._harms(), self.table.scene.progress.waiting, False
        for outcome in outcomes:
            self.entries += 1
            yield outcome
        for outcome in fire_by_themselves(self.member, self.follower):
            self.entries += 1
            has_news = has_news or outcome.story.audience() != () or LATER in outcome.data
            yield outcome
        set_off = (each for each in self.table.scene.progress.waiting if each not in waiting)
        has_news = has_news or not self._harms() <= harms or any(map(self._is_noticed, set_off))
        if has_news or not self.table.at_ease or self._throws_owed():
            raise Stopped

    def _is_noticed(self, firing: Firing) -> bool:
        script, walkers = script_of(self.table), [self.leader, *self.followers]
        concerned = [each for each in walkers if each in firing.who] if firing.who else walkers
        return any(would_notice(script, self.table.scene, each, script.triggers[firing.trigger]) for each in concerned)

    def _harms(self) -> set[tuple[str, str]]:
        """Return each walker's id with each of its troubles."""
        badges, scene = self.table.ruleset.display.badges, self.table.scene
        walkers = (self.leader, *self.followers)
        return {
            (each, it.label)
            for each in walkers
            for it in badges(scene[each], scene.rules)
            if it.tone in ("bad", "warn")
        }

    def _throws_owed(self) -> list[Due]:
        """Return the throws, such as for wading, that the walkers' players have been asked for."""
        walkers, figures = {self.leader, *self.followers}, self.table.scene.figures
        owed = (due for due in self.table.due if due.routine and due.choices and walkers & set(due.owners))
        return [due for due in owed if not any(figures[each].hidden for each in due.about if each in figures)]

    def _why_held(self, figure_id: str) -> str:
        return self.table.ruleset.board.step.why_not(self.table.scene, self.table.scene[figure_id])

    def _pace(self, figure_id: str) -> float:
        budgets = self.table.ruleset.board.budgets(self.table.scene, self.table.scene[figure_id], self.gait)
        return budgets[0].inches if budgets else 0

    def _place(self, figure_id: str) -> Point:
        at = self.table.scene[figure_id].at
        if at is None:
            raise Stopped
        return at
