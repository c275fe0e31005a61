"""Healing by the calendar, which is a house rule in every rule set.

A rule set lists the steps of a figure's recovery, each in hours of plain rest. Its table "healing" says how much more
or less an hour is worth for what the figure is doing and the care that it has. No die is thrown, so the same sum both
heals a figure and says when it will be fit.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.explain import count
from rules.engine.mending import UNMENDED, Care, Mending
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyFigure
from rules.interface.calendar import HOURS_A_DAY

Doing = Literal["resting", "working", "travelling", "fighting"]
DOINGS: tuple[Doing, ...] = get_args(Doing)  # of two at once, the later one here counts
STAYING = ("resting", "working")
HOUR_OF_REST = 100 * 100  # of progress: the percentage for what is being done, times that for the care
DRESSINGS = ("dressing", "bandage")  # what an item's name must hold to be one. The first kind is used first


class Span(Struct, frozen=True, omit_defaults=True):
    """How a character spends some hours of the campaign's clock, and what care is at hand then. Spans may overlap."""

    start: int = 0
    end: int | None = None  # None if no end is known
    doing: Doing = "resting"
    bed: bool = False
    healer: bool = False


class Regimen(Struct, frozen=True):
    """All that decides how fast a figure heals at one hour."""

    doing: Doing
    bed: bool
    healer: bool
    dressed: bool

    @property
    def stays(self) -> bool:
        """Whether the figure keeps to one place, where it can have a bed and a healer."""
        return self.doing in STAYING

    def pace(self, rules: Any) -> int:
        """Return the progress that an hour of it makes."""
        share = 100 if self.doing == "resting" else rules.number("healing", self.doing)
        care = {"bed": self.bed, "healer": self.healer, "dressing": self.dressed}
        return int(share * (100 + sum(rules.number("healing", name) for name, has in care.items() if has)))


class Course(Struct, frozen=True):
    """Where some time leaves a figure's recovery."""

    mending: Mending  # with all its progress, of which no step has yet been taken off
    care: Care
    dressings_used: int
    fit_at: int | None


def dressings_in(figure: AnyFigure) -> list[str]:
    """Return the names of the dressings that a figure carries, in the order in which they are used."""
    carried = sorted(item for item, number in figure.kit.items() if number > 0)
    return list(dict.fromkeys(item for kind in DRESSINGS for item in carried if kind in item.lower()))


def dressings_left(figure: AnyFigure) -> int:
    return sum(figure.kit[item] for item in dressings_in(figure))


def freshly_dressed(mending: Mending, rules: Any) -> Mending:
    return replace(mending, dressed=rules.number("healing", "dressing_days") * HOURS_A_DAY)


def regimen_at(hour: int, mending: Mending, care: Care, spans: Iterable[Span]) -> Regimen:
    """Return how a figure spends an hour. There is no bed on the road, and no healer in a fight."""
    now = [each for each in spans if each.start <= hour and (each.end is None or hour < each.end)]
    doing = max((each.doing for each in now), key=DOINGS.index, default=DOINGS[0])
    bed = doing in STAYING and (care.bed or any(each.bed for each in now))
    healer = doing in STAYING and (care.healer or any(each.healer for each in now))
    return Regimen(doing, bed, healer, mending.dressed > 0)


def course_of(figure: AnyFigure, rules: Any, rest: int, start: int, end: int | None, spans: Sequence[Span]) -> Course:
    """Follow a figure that needs so many hours of plain rest, until `end` or until it is fit, whichever is first."""
    mending, care = figure.status.mending, figure.status.care
    needed, hour, used = rest * HOUR_OF_REST, start, 0
    dressings = 0 if care.spares_dressings else dressings_left(figure)
    changes = {edge for each in spans for edge in (each.start, each.end) if edge is not None}
    if end is not None:
        changes.add(end)
    while hour != end:
        regimen = regimen_at(hour, mending, care, spans)
        if regimen.doing == "travelling" and (care.bed or care.healer):  # they are left behind
            care = replace(care, bed=False, healer=False)
        if not mending.dressed and used < dressings and regimen.pace(rules):
            mending, regimen, used = freshly_dressed(mending, rules), replace(regimen, dressed=True), used + 1
        pace = regimen.pace(rules)
        limits = [edge - hour for edge in changes if edge > hour]
        if mending.dressed:
            limits.append(mending.dressed)
        if pace:
            limits.append(max(1, -((mending.progress - needed) // pace)))
        if not limits:
            break
        hours = min(limits)
        hour += hours
        mending = replace(mending, progress=mending.progress + hours * pace, dressed=max(0, mending.dressed - hours))
        if mending.progress >= needed:
            return Course(mending, care, used, hour)
    return Course(mending, care, used, None)


@dataclass(frozen=True, kw_only=True)
class Healing:
    """One rule set's healing. Its status has a `mending` and a `care`, and its rulebook a table "healing"."""

    steps: Callable[[AnyFigure, Any], Sequence[int]]  # the hours of plain rest for each; none if time cannot help
    mended: Callable[[AnyFigure, Any, int], Any]  # the figure's status after so many of those steps
    hurt: Callable[[AnyFigure, Any], str]  # what ails it, as its card has it. Blank only if it is fit

    def fit_at(self, figure: AnyFigure, rules: Any, hour: int, spans: Sequence[Span]) -> int | None:
        """Return the hour at which a figure that is hurt will be fit, or None if it will not as things stand."""
        steps = self.steps(figure, rules)
        return course_of(figure, rules, sum(steps), hour, None, spans).fit_at if steps else None

    def after_rest(self, figure: AnyFigure, rules: Any, hours: int) -> Any:
        """Return a figure's status after so many hours of plain rest, with nothing from its kit."""
        if not (steps := self.steps(figure, rules)):
            return figure.status
        course = course_of(replace(figure, kit={}), rules, sum(steps), 0, hours, ())
        return self._status_after(figure, rules, steps, course)

    def heal(self, play: AnyPlay, figure_id: str, hours: int, spans: Sequence[Span]) -> None:
        """Heal a figure for some hours from now, using up its dressings."""
        figure, start = play[figure_id], play.scene.hour
        if not (steps := self.steps(figure, play.rules)):
            return
        course = course_of(figure, play.rules, sum(steps), start, start + hours, spans)
        for _ in range(course.dressings_used):
            play.change_kit(figure_id, dressings_in(play[figure_id])[0], -1)
        status = self._status_after(figure, play.rules, steps, course)
        play.set_status(figure_id, **{name: getattr(status, name) for name in status.__struct_fields__})

    def _status_after(self, figure: AnyFigure, rules: Any, steps: Sequence[int], course: Course) -> Any:
        progress, done = course.mending.progress, 0
        while done < len(steps) and progress >= steps[done] * HOUR_OF_REST:
            progress -= steps[done] * HOUR_OF_REST
            done += 1
        status = self.mended(figure, rules, done) if done else figure.status
        if done == len(steps):
            return replace(status, mending=UNMENDED, care=replace(course.care, bed=False, healer=False))
        return replace(status, mending=replace(course.mending, progress=progress), care=course.care)

    def report(self, play: AnyPlay) -> None:
        """Say who has healed since the play began, and what dressings that took."""
        for figure_id in play.touched:
            before, figure = play.start[figure_id], play[figure_id]
            if not (steps := self.steps(before, play.rules)):
                continue
            left, hurt = self.steps(figure, play.rules), self.hurt(figure, play.rules)
            if (used := dressings_left(before) - dressings_left(figure)) > 0:
                what = count(used, "dressing")
                play.say("{who} uses {what}", who=figure, what=what, gives_away=[figure_id], minor=True)
            if left and sum(left) < sum(steps):
                play.say("{who} is on the mend: {hurt}", who=figure, hurt=hurt, gives_away=[figure_id])
            elif not hurt:
                play.say("{who} is fit again", who=figure)


def set_back_by_fight(play: AnyPlay) -> None:
    """Take back some of the progress of everyone who was healing, at the end of a fight."""
    if not play.scene.in_encounter:
        return
    lost = play.rules.number("healing", "setback") * HOUR_OF_REST
    for figure in list(play.scene.figures.values()):
        if lost and (mending := figure.status.mending).progress:
            play.set_status(figure.id, mending=replace(mending, progress=max(0, mending.progress - lost)))
            play.say("The fight sets back {who}'s healing", who=figure, gives_away=[figure.id], minor=True)
