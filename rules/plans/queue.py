"""One character's plans as the hours pass. Passing time and looking ahead both run this, so they agree."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from rules.dice.sources import Dice, TypedDice
from rules.engine.explain import Line, Throw, count
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyFigure
from rules.interface.calendar import HOURS_A_DAY, length_words
from rules.interface.healing import DOINGS, Doing, Span
from rules.interface.plans import MAX_DAYS, Activity, Setting, Terms
from rules.refusal import Refusal

HINDRANCES: dict[Doing, str] = {"travelling": "being away", "fighting": "being in a fight"}


class Task(Struct, kw_only=True):
    """A plan as the queue works on it."""

    id: str
    activity: Activity
    name: str  # the words that follow "begins"
    state: Literal["waiting", "begun", "done", "failed"] = "waiting"
    approved: bool = False
    terms: Terms | None = None  # once it has begun
    done: int = 0  # hours
    credited: int = 0  # of those, the hours whose gain has been had
    face: int | None = None  # of its die, if the referee has thrown that already
    answer: str = ""  # the referee's

    # What became of it while this queue ran.
    began_at: int | None = None
    ended_at: int | None = None
    problem: Refusal | None = None

    @property
    def is_open(self) -> bool:
        return self.state in ("waiting", "begun")

    @property
    def is_held_back(self) -> bool:
        return self.activity.approval == "start" and not self.approved

    @property
    def refund(self) -> int:
        """The share of its cost that is for days not yet begun."""
        if self.terms is None:
            return 0
        days_left = (self.terms.hours - self.done) // HOURS_A_DAY
        return self.terms.cost * days_left * HOURS_A_DAY // self.terms.hours

    @property
    def at_stake(self) -> int:
        """The hours that an interruption would lose."""
        if self.terms is None or not self.terms.stage:
            return 0
        return (self.done - self.credited) % self.terms.stage

    @property
    def hours_to_gain(self) -> int:
        assert self.terms
        return min(self.credited + (self.terms.stage or self.terms.hours), self.terms.hours) - self.done


class Request(Struct, frozen=True):
    """What a plan has gained, and the referee has yet to approve."""

    task: Task
    before: AnyFigure
    card: Any
    items: dict[str, int]
    used_up: dict[str, int]


class Queue:
    """Works through one figure's tasks. Call `attend` at the start and at each `next_hour`, and `elapse` between."""

    def __init__(self, figure_id: str, tasks: Sequence[Task], coins: int, day_words: Callable[[int], str]) -> None:
        self.figure_id, self.tasks, self.coins, self._day_words = figure_id, tasks, coins, day_words
        self.current: Task | None = None
        self.next_hour: int | None = None
        self.lines: list[Line | Throw] = []  # of its report
        self.requests: list[Request] = []
        self.spans: list[Span] = []  # how it has spent the time, for healing
        self._hindrance = ""
        self._days_paid = 0  # of the current task, and not yet told of

    def attend(
        self, setting: Setting, play: AnyPlay, dice: Dice | None, elsewhere: Sequence[Span], *, starts: bool = True
    ) -> None:
        """End whatever is finished or cannot go on and, if `starts`, take up the first task that can be done.

        With no dice, only what is certain is gained. `elsewhere` are the figure's journeys and fights.
        """
        hour = play.scene.hour
        if self.current:
            self._review(setting, play, dice, self.current)
        self.next_hour = None
        if not starts:
            return
        now = (each.doing for each in elsewhere if each.start <= hour and (each.end is None or hour < each.end))
        doing: Doing = max(now, key=DOINGS.index, default="resting")
        self._hindrance = HINDRANCES.get(doing, "")
        self._turn_to(setting, self._first_possible(setting, play, dice, doing), hour)
        if any(task.is_open for task in self.tasks):
            edges = [edge for each in elsewhere for edge in (each.start, each.end) if edge is not None and edge > hour]
            if self.current:
                edges.append(hour + self.current.hours_to_gain)
            self.next_hour = min(edges, default=None)

    def elapse(self, hours: int) -> None:
        """Spend hours on the current task, and earn its wage for each day that ends."""
        if (task := self.current) and task.terms:
            days = (task.done + hours) // HOURS_A_DAY - task.done // HOURS_A_DAY
            task.done += hours
            if task.terms.wage:
                self.coins += days * task.terms.wage
                self._days_paid += days

    @property
    def hours_to_wage(self) -> int | None:
        """The hours until a day's wage is next earned, if the current task has one."""
        task = self.current
        return HOURS_A_DAY - task.done % HOURS_A_DAY if task and task.terms and task.terms.wage else None

    def close(self, setting: Setting) -> None:
        """End the report with where each open task stands."""
        self._tell_of_wages(setting)
        for task in self.tasks:
            if not task.is_open:
                continue
            if task.is_held_back:
                self.say("{who} waits for the referee's approval before {name}", name=task.name)
            elif task is self.current and task.terms:
                left = length_words(task.terms.hours - task.done)
                self.say("{who} is still {name}, with {left} to go", name=task.name, left=left)
            elif self._hindrance:
                self.say("{who} has put off {name}, {why}", name=task.name, why=self._hindrance)

    def say(self, text: str, /, *, private: bool = False, **values: object) -> None:
        """Add a line to the report, in which `{who}` is the figure."""
        slots = {slot: str(value) for slot, value in values.items()}
        self.lines.append(Line(text, {"who": self.figure_id}, slots, (self.figure_id,) if private else ()))

    def _say_today(self, setting: Setting, text: str, task: Task, **values: object) -> None:
        self.say(
            f"{{today}}: {text}", private=False, today=self._day_words(setting.scene.hour), name=task.name, **values
        )

    # Taking up a task

    def _first_possible(self, setting: Setting, play: AnyPlay, dice: Dice | None, doing: Doing) -> Task | None:
        for task in self.tasks:
            if not task.is_open or task.is_held_back or doing == "fighting":
                continue
            if doing == "travelling" and not task.activity.goes_on_the_road:
                continue
            if task.state == "waiting":
                self._begin(setting, play[self.figure_id], task)
            elif task is not self.current:
                self._review(setting, play, dice, task)
            if task.state == "begun":
                return task
        return None

    def _begin(self, setting: Setting, figure: AnyFigure, task: Task) -> None:
        money = setting.ruleset.money
        try:
            terms = terms_of(setting, figure, task.activity)
            if terms.cost > self.coins:
                has, short = money(self.coins), money(terms.cost - self.coins)
                raise Refusal(f"It costs {money(terms.cost)}, and {figure.name} has {has}: {short} too little.")
        except Refusal as refusal:
            task.state, task.problem = "failed", refusal
            self._say_today(setting, "{who} cannot begin {name}. {why}", task, why=refusal.message)
            return
        self.coins -= terms.cost
        task.state, task.terms, task.began_at = "begun", terms, setting.scene.hour
        text = "{who} pays {sum}, and begins {name}" if terms.cost else "{who} begins {name}"
        self._say_today(setting, text, task, sum=money(terms.cost))

    def _turn_to(self, setting: Setting, task: Task | None, hour: int) -> None:
        """Make a task the current one. Any other loses the stage that it was part of the way through."""
        for other in self.tasks:
            if other is not task and other.state == "begun" and (lost := other.at_stake):
                other.done -= lost
                self._say_today(setting, "{who} breaks off {name}, and loses {time}", other, time=length_words(lost))
        if task is self.current:
            return
        self._put_down(setting)
        self.current = task
        if task and task.terms:
            doing: Doing = "resting" if task.terms.restful else "working"
            self.spans.append(Span(hour, None, doing, task.terms.bed, task.terms.healer))

    def _put_down(self, setting: Setting) -> None:
        if self.current:
            self._tell_of_wages(setting)
            self.spans[-1] = replace(self.spans[-1], end=setting.scene.hour)
            self.current = None

    def _tell_of_wages(self, setting: Setting) -> None:
        if self._days_paid and self.current and self.current.terms:
            earned = setting.ruleset.money(self._days_paid * self.current.terms.wage)
            self.say("{who} earns {sum} in {time}", sum=earned, time=count(self._days_paid, "day"))
        self._days_paid = 0

    # Ending one

    def _review(self, setting: Setting, play: AnyPlay, dice: Dice | None, task: Task) -> None:
        """Give a begun task whatever it has earned, and end it if it is finished or cannot go on."""
        try:
            while task.state == "begun":
                figure = play[self.figure_id]
                if why := why_unfit(setting, figure, type(task.activity)) or task.activity.why_stop(setting, figure):
                    raise Refusal(why)
                if task.hours_to_gain > 0:
                    return
                self._gain(setting, play, dice, task)
        except Refusal as refusal:
            refund = task.refund
            self.coins += refund
            self._end(setting, task)
            task.state, task.problem = "failed", refusal
            text = "{who} gives up {name}, and gets back {sum}. {why}" if refund else "{who} gives up {name}. {why}"
            self._say_today(setting, text, task, sum=setting.ruleset.money(refund), why=refusal.message)

    def _end(self, setting: Setting, task: Task) -> None:
        task.ended_at = setting.scene.hour
        if task is self.current:
            self._put_down(setting)

    def _gain(self, setting: Setting, play: AnyPlay, dice: Dice | None, task: Task) -> None:
        assert task.terms
        activity, before = task.activity, play[self.figure_id]
        thrown = dice if dice and task.face is None else TypedDice(task.face or 0)
        scratch: AnyPlay = Play(replace(play.scene, figures={before.id: before}), thrown)
        made = (activity.gain if dice else activity.foresee)(setting, scratch, before.id)
        task.credited = task.done + task.hours_to_gain
        if task.credited >= task.terms.hours:
            task.state = "done"
            self._end(setting, task)
            self._say_today(setting, "{who} finishes {name}", task)
        self.lines += scratch.details
        if scratch.headline:
            self.lines.append(scratch.headline)
        if activity.is_answered:
            self.lines += answer_lines(before.id, activity, task.answer)
        after = scratch[before.id]
        if activity.approval == "gain" and not task.approved and (made or after.card != before.card):
            used_up = Counter(before.kit) - Counter(after.kit)
            self.requests.append(Request(task, before, after.card, dict(made), dict(used_up)))
            self.say("What {who} gains waits for the referee's approval")
            after, made = replace(after, card=before.card), {}
        _become(play, after)
        for item, number in made.items():
            play.change_kit(before.id, item, number)


def terms_of(setting: Setting, figure: AnyFigure, activity: Activity) -> Terms:
    """Return an activity's terms for a figure as it now stands, or refuse."""
    if why := why_not_take_up(setting, figure, type(activity)):
        raise Refusal(why)
    terms = activity.terms(setting, figure)
    if terms.hours > MAX_DAYS * HOURS_A_DAY:
        raise Refusal(f"It would take {length_words(terms.hours)}, and no plan takes more than {MAX_DAYS}.")
    return terms


def why_not_take_up(setting: Setting, figure: AnyFigure, kind: type[Activity]) -> str:
    """Return why the figure cannot begin anything of this kind, or "" if it can."""
    return why_unfit(setting, figure, kind) or kind.why_not(setting, figure)


def why_unfit(setting: Setting, figure: AnyFigure, kind: type[Activity]) -> str:
    """Return what lasting state keeps the figure from an activity. Fatigue, fear and the like do not."""
    ruleset = setting.ruleset
    if ruleset.trade.is_dead(figure):
        return f"{figure.name} is dead."
    if not kind.abilities:
        return ""
    return ruleset.play.gate.forbidden(ruleset.plans.rested(figure, setting.rules), setting.rules, *kind.abilities)


def answer_lines(figure_id: str, activity: Activity, answer: str) -> list[Line]:
    """Return the lines that tell a player, and nobody else, what came of a project."""
    who = {"who": figure_id}
    reply = "The referee answers: {text}" if answer else "The referee has yet to answer"
    return [
        Line("{who} set out to do this: {text}", who, {"text": activity.own_words}, (figure_id,)),
        Line(reply, {}, {"text": answer}, (figure_id,)),
    ]


def _become(play: AnyPlay, after: AnyFigure) -> None:
    before = play[after.id]
    if after.card != before.card:
        play.set_card(after.id, **asdict(after.card))
    if after.status != before.status:
        play.set_status(after.id, **asdict(after.status))
    for item, number in after.kit.items():
        if number != before.kit.get(item, 0):
            play.change_kit(after.id, item, number - before.kit.get(item, 0))
