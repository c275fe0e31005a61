"""Resting, working, training and projects, which are alike in every rule set."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, ClassVar

from msgspec import Meta
from msgspec.structs import asdict

from rules.engine.durations import EffectT
from rules.engine.fields import Field, Number, Option, Pick, Text, Toggle, Values
from rules.engine.needs import Ability
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure
from rules.interface.advancement import MAX_STEPS, Advance
from rules.interface.calendar import HOURS_A_DAY, length_words
from rules.interface.healing import Span
from rules.interface.plans import Activity, Approval, Job, Setting, Terms
from rules.refusal import Refusal

USUAL_DAYS = 7
MAX_ASKED_DAYS = 364
MAX_PROJECT_LENGTH = 1000
MAX_SPENT = 999_999
Days = Annotated[int, Meta(ge=1, le=MAX_ASKED_DAYS)]


def days_field(default: int = USUAL_DAYS, help_text: str = "") -> Number:
    return Number("days", "Days", default, help_text, low=1, high=MAX_ASKED_DAYS)


def outlasting_a_night(effects: Iterable[EffectT]) -> tuple[EffectT, ...]:
    """Return the effects that will still hold in a day's time."""
    return tuple(
        each for each in effects if each.clock == "lasting" or (each.clock == "hours" and each.left > HOURS_A_DAY)
    )


def taught(setting: Setting, days: int, gives: str) -> Terms:
    """Return the terms of so many days under a hired teacher."""
    days = max(days, 1)
    return Terms(days * HOURS_A_DAY, gives, cost=days * setting.coins("teacher"))


def making(setting: Setting, worth: int, gives: str, *, buys_materials: bool = True) -> Terms:
    """Return the terms of making something that a merchant would sell for this much."""
    days = max(-(-worth // max(setting.coins("made"), 1)), 1)
    cost = -(-worth * setting.number("materials") // 100) if buys_materials else 0
    return Terms(days * HOURS_A_DAY, gives, cost=cost)


def in_brief(setting: Setting, terms: Terms) -> str:
    """Return the time and the cost, as a hint beside an option."""
    cost = setting.ruleset.money(terms.cost) if terms.cost else ""
    return ", ".join(filter(None, [length_words(terms.hours), cost]))


class Rest(Activity, frozen=True, kw_only=True):
    """Days of rest, with a bed and a healer if they can be had."""

    key: ClassVar[str] = "rest"
    label: ClassVar[str] = "Rest"
    about: ClassVar[str] = "Heal, faster with a bed and a healer"
    abilities: ClassVar[tuple[Ability, ...]] = ()

    days: Days
    bed: bool = False
    healer: bool = False

    @classmethod
    def fields(cls, setting: Setting, figure: AnyFigure, values: Values) -> Iterator[Field]:
        ruleset, here, hour = setting.ruleset, setting.amenities, setting.scene.hour
        if here.bed is None:
            yield Toggle(
                "bed", "Pay for a bed", False, f"{ruleset.money(ruleset.plans.bed_price(setting.rules))} a night."
            )
        if here.healer is None:
            yield Toggle("healer", "Pay a healer", False, f"{ruleset.money(setting.coins('healer'))} a day.")
        care = Span(bed=bool(here.bed or values.get("bed")), healer=bool(here.healer or values.get("healer")))
        if setting.healing and (fit_at := setting.healing.fit_at(figure, setting.rules, hour, [care])):
            days = -((hour - fit_at) // HOURS_A_DAY)
            yield days_field(min(days, MAX_ASKED_DAYS), f"Fit again in {length_words(days * HOURS_A_DAY)}.")
        else:
            yield days_field()

    def name(self, setting: Setting, figure: AnyFigure) -> str:
        return "resting" + (" in a bed" if self.bed else "") + (" under a healer" if self.healer else "")

    def terms(self, setting: Setting, figure: AnyFigure) -> Terms:
        ruleset, here, daily = setting.ruleset, setting.amenities, 0
        if self.bed and not here.bed:
            if here.bed is False:
                raise Refusal("There is no bed to be had here.", "bed")
            daily += ruleset.plans.bed_price(setting.rules)
        if self.healer and not here.healer:
            if here.healer is False:
                raise Refusal("There is no healer to be had here.", "healer")
            daily += setting.coins("healer")
        gives = "Healing" if setting.healing and setting.healing.hurt(figure, setting.rules) else "Time at ease"
        hours = self.days * HOURS_A_DAY
        return Terms(hours, gives, cost=self.days * daily, restful=True, bed=self.bed, healer=self.healer)


class Work(Activity, frozen=True, kw_only=True):
    """Days of work for a wage."""

    key: ClassVar[str] = "work"
    label: ClassVar[str] = "Work"
    about: ClassVar[str] = "Earn a daily wage"
    abilities: ClassVar[tuple[Ability, ...]] = ("work", "hands")

    job: str
    days: Days

    @classmethod
    def fields(cls, setting: Setting, figure: AnyFigure, values: Values) -> Iterator[Field]:
        jobs = setting.ruleset.plans.jobs(figure, setting.rules)
        options = tuple(
            Option(job.key, job.name, job.why_not, hint=f"{setting.ruleset.money(job.wage)} a day")
            for job in sorted(jobs, key=lambda job: (bool(job.why_not), -job.wage))
        )
        yield days_field()
        yield Pick("job", "Job", next((each.value for each in options if not each.why_not), None), options=options)

    def _job(self, setting: Setting, figure: AnyFigure) -> Job:
        job = next((each for each in setting.ruleset.plans.jobs(figure, setting.rules) if each.key == self.job), None)
        if job is None:
            raise Refusal("Nobody is hiring for that work.", "job")
        if job.why_not:
            raise Refusal(f"{job.name}: {job.why_not}", "job")
        return job

    def name(self, setting: Setting, figure: AnyFigure) -> str:
        return f"working {self._job(setting, figure).doing}"

    def terms(self, setting: Setting, figure: AnyFigure) -> Terms:
        wage, money = self._job(setting, figure).wage, setting.ruleset.money
        return Terms(self.days * HOURS_A_DAY, f"{money(self.days * wage)}, at {money(wage)} a day", wage=wage)


class Train(Activity, frozen=True, kw_only=True):
    """Make an advance from the table of experience, paying for it in days and fees instead."""

    key: ClassVar[str] = "train"
    label: ClassVar[str] = "Train"
    about: ClassVar[str] = "Better the card under a paid teacher"

    what: str
    steps: Annotated[int, Meta(ge=1, le=MAX_STEPS)] = 1

    @staticmethod
    def _advances(setting: Setting, figure: AnyFigure) -> list[Advance]:
        advancement = setting.ruleset.advancement
        return list(advancement.advances(figure.card, setting.rules)) if advancement else []

    @classmethod
    def why_not(cls, setting: Setting, figure: AnyFigure) -> str:
        return "" if setting.number("train_days") else "In this campaign, only experience betters a card."

    @classmethod
    def fields(cls, setting: Setting, figure: AnyFigure, values: Values) -> Iterator[Field]:
        options = tuple(
            Option(each.key, each.label, hint=f"{each.change}: {in_brief(setting, _lessons(setting, each.cost, ''))}")
            for each in cls._advances(setting, figure)
            if not each.why_not
        )
        yield Pick("what", "What to better", None, options=options)
        yield Number("steps", "Steps", 1, low=1, high=MAX_STEPS)

    @property
    def approval(self) -> Approval:
        return "gain"

    @property
    def advance(self) -> tuple[str, int]:
        return self.what, self.steps

    def _course(self, setting: Setting, figure: AnyFigure) -> list[Advance]:
        """Return each step in turn, or refuse if one is not open."""
        advancement, card, course = setting.ruleset.advancement, figure.card, []
        for _ in range(self.steps):
            step = advancement.find(card, self.what, setting.rules) if advancement else None
            if step is None:
                raise Refusal(f"{figure.name} has no such thing to better.", "what")
            if step.why_not:
                raise Refusal(f"{step.label}: {step.why_not}", "steps")
            card = step.card
            course.append(step)
        return course

    def name(self, setting: Setting, figure: AnyFigure) -> str:
        return f"training in {self._course(setting, figure)[0].label}"

    def terms(self, setting: Setting, figure: AnyFigure) -> Terms:
        course = self._course(setting, figure)
        return _lessons(setting, sum(step.cost for step in course), _whole_change(course))

    def gain(self, setting: Setting, play: AnyPlay, figure_id: str) -> Mapping[str, int]:
        course = self._course(setting, play[figure_id])
        play.set_card(figure_id, **asdict(course[-1].card))
        play.say("{who} has trained for {change}", who=play[figure_id], change=_whole_change(course))
        return {}


def _lessons(setting: Setting, points: int, gives: str) -> Terms:
    return taught(setting, points * setting.number("train_days"), gives)


def _whole_change(course: list[Advance]) -> str:
    """Put several steps into words, as in "TR, 0 → +2"."""
    return f"{course[0].label}, {course[0].change.partition(' → ')[0]} → {course[-1].change.rpartition(' → ')[2]}"


class Project(Activity, frozen=True, kw_only=True):
    """Days spent on whatever a player describes."""

    key: ClassVar[str] = "project"
    label: ClassVar[str] = "A project"
    about: ClassVar[str] = "Anything else, in your own words"
    abilities: ClassVar[tuple[Ability, ...]] = ()
    is_answered: ClassVar[bool] = True

    text: Annotated[str, Meta(min_length=1, max_length=MAX_PROJECT_LENGTH)]
    days: Days
    spends: Annotated[int, Meta(ge=0, le=MAX_SPENT)] = 0  # in the coin of the table "downtime"
    on_the_road: bool = False

    @classmethod
    def fields(cls, setting: Setting, figure: AnyFigure, values: Values) -> Iterator[Field]:
        ruleset, private = setting.ruleset, "Only you and the referee can read it."
        coin = next(each for each in ruleset.kit.coins if each.value == ruleset.plans.coin)
        yield Text("text", f"What {figure.name} sets out to do", "", private, limit=MAX_PROJECT_LENGTH, long=True)
        yield days_field()
        yield Number("spends", f"Spend, in {coin.plural}", None, required=False, low=0, high=MAX_SPENT)
        yield Toggle("on_the_road", "It can be done on the road", False)

    @property
    def goes_on_the_road(self) -> bool:
        return self.on_the_road

    @property
    def own_words(self) -> str:
        return self.text

    def name(self, setting: Setting, figure: AnyFigure) -> str:
        return "working on a project"

    def terms(self, setting: Setting, figure: AnyFigure) -> Terms:
        return Terms(self.days * HOURS_A_DAY, "The referee's answer", cost=self.spends * setting.ruleset.plans.coin)
