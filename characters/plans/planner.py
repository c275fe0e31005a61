"""Looking ahead through some characters' plans."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import prefetch_related_objects
from msgspec.structs import replace

from campaigns.models import Campaign, Member
from characters.access import in_play_for
from characters.amendments.approval import figure_once_approved
from characters.goods.kits import is_dead
from characters.healing.spans import fixed_spans
from characters.market.wages import ForeseenWages, current_hires, payer_of
from characters.models import Character, Hire, Proposal
from characters.plans.loading import activity_of, amenities_of, open_plans, task_of
from characters.plans.models import MAX_NAME_LENGTH, Plan
from characters.showing import as_figure
from rules.engine.fields import Field, Values
from rules.engine.scene import AnyFigure, AnyScene, Scene
from rules.interface.healing import Span
from rules.interface.plans import Activity, Setting
from rules.plans.forecast import Forecast, forecast
from rules.plans.queue import Task, why_not_take_up
from rules.refusal import Refusal

MAX_PLANS = 20  # in one character's queue


class Planner:
    """Some characters' queues, with all that it takes to forecast them. No query is made for each character."""

    def __init__(
        self, campaign: Campaign, characters: Sequence[Character], spans: Mapping[str, Sequence[Span]] | None = None
    ) -> None:
        """`spans` are their `fixed_spans`, if the caller has them."""
        self.campaign, self.characters, self._given_spans = campaign, characters, spans
        self.figures = _figures_of(campaign, characters)
        self.queues = open_plans(campaign, characters, self.figures)

    def queue(self, character: Character) -> list[Plan]:
        return self.queues.get(character.pk, [])

    def tasks(self, character: Character) -> list[Task]:
        return [task_of(self.campaign, plan) for plan in self.queue(character)]

    def forecast(
        self, character: Character, tasks: Sequence[Task] | None = None, figure: AnyFigure | None = None
    ) -> Forecast:
        """Return what the character's queue will come to. Other tasks or another figure can stand in for its own."""
        tasks, figure_id = self.tasks(character) if tasks is None else tasks, str(character.pk)
        setting = self.setting
        if figure:
            scene = replace(setting.scene, figures={**setting.scene.figures, figure_id: figure})
            setting = Setting(setting.ruleset, scene, setting.amenities)
        hires = self.hires.get(character.pk)
        pay_wages = ForeseenWages(hires).pay if hires else None
        return forecast(setting, figure_id, tasks, character.coins, self._spans.get(figure_id, ()), pay_wages)

    @cached_property
    def hires(self) -> dict[UUID, list[Hire]]:
        """The hires of the living, by the id of the purse that pays them."""
        by_payer = defaultdict(list)
        for hire in current_hires(self.campaign).filter(employer__in=self.characters):
            if not is_dead(self.campaign, hire.character):
                by_payer[payer_of(hire).pk].append(hire)
        return dict(by_payer)

    @cached_property
    def setting(self) -> Setting:
        """A scene of the characters, and of those on whom their plans depend."""
        campaign = self.campaign
        plans = (plan for queue in self.queues.values() for plan in queue)
        if missing := {each for plan in plans for each in activity_of(campaign, plan).helpers} - self.figures.keys():
            helpers = campaign.characters.filter(pk__in=missing, archived=False).select_related("type")
            self.figures |= _figures_of(campaign, list(helpers))
        ground = campaign.ruleset.stored.ground()
        scene: AnyScene = Scene(campaign.rules, self.figures, {}, ground, hour=campaign.hour, in_encounter=False)
        return Setting(campaign.ruleset, scene, amenities_of(campaign))

    @cached_property
    def _spans(self) -> Mapping[str, Sequence[Span]]:
        return fixed_spans(self.campaign, self.characters) if self._given_spans is None else self._given_spans


def _figures_of(campaign: Campaign, characters: Sequence[Character]) -> dict[str, AnyFigure]:
    prefetch_related_objects([each for each in characters if each.loaded_kit is None], "items")
    return {str(each.pk): as_figure(campaign, each, natures={}) for each in characters}


class NextPlan:
    """A plan that a member is making, to follow all that is in a character's queue."""

    def __init__(self, member: Member, character: Character) -> None:
        self.member, self.character = member, character
        if character.role != Character.Role.CHARACTER or character.archived:
            raise Refusal("Only a named character who is in play makes plans.")
        self.planner = Planner(member.campaign, [character])
        self.before = self.planner.forecast(character)
        known = _figures_of(member.campaign, in_play_for(member))
        self.planner.figures.update(known)
        scene = replace(self.planner.setting.scene, figures=known, hour=self.before.hour)
        self.setting = Setting(member.campaign.ruleset, scene, self.planner.setting.amenities)  # as the member knows it

    def why_not(self, kind: type[Activity]) -> str:
        """Return why nothing of this kind can be planned, or "" if it can."""
        if len(self.before.tasks) >= MAX_PLANS:
            return f"{self.character} has {MAX_PLANS} plans already."
        return why_not_take_up(self.setting, self.before.figure, kind)

    def questions(self, kind: type[Activity], values: Values) -> Iterator[Field]:
        """Yield the questions that are the member's to answer."""
        for field in kind.fields(self.setting, self.before.figure, values):
            if self.member.is_referee or not field.referee_only:
                yield field

    def consider(self, kind: type[Activity], values: Values) -> Task:
        """Return the task that these answers make, with its terms and its hours. Refuse if it could not be done."""
        if why := self.why_not(kind):
            raise Refusal(why)
        activity = self._activity(kind, values)
        if not set(activity.helpers) <= self.setting.scene.figures.keys():
            raise Refusal("That choice is no longer possible.")
        name = activity.name(self.setting, self.before.figure)[:MAX_NAME_LENGTH]
        tasks = [*self.planner.tasks(self.character), Task(id="", activity=activity, name=name)]
        after = self.planner.forecast(self.character, tasks).tasks
        if problem := after[-1].problem:
            raise Refusal(problem.message + self._after_what(), problem.field)
        self._check_against_requests(tasks)
        return after[-1]

    def _after_what(self) -> str:
        if not self.before.tasks:
            return ""
        wages = ", and the hirelings' wages" if self.character.pk in self.planner.hires else ""
        return f" That is after the plans that come before it{wages}."

    def _check_against_requests(self, tasks: Sequence[Task]) -> None:
        """Refuse a last task that waiting requests would make impossible, such as a spell that is learnt already."""
        figure = self.planner.figures[str(self.character.pk)]
        waiting = self.character.proposals.filter(state=Proposal.State.WAITING)
        approved = figure_once_approved(self.member.campaign, figure, waiting)
        if approved != figure and (problem := self.planner.forecast(self.character, tasks, approved).tasks[-1].problem):
            raise Refusal(f"Requests that are waiting come first. After them: {problem.message}", problem.field)

    def _activity(self, kind: type[Activity], values: Values) -> Activity:
        answers: dict[str, Any] = {}
        for field in self.questions(kind, answers):
            answers[field.name] = values.get(field.name, field.default)
        try:
            return msgspec.convert({name: value for name, value in answers.items() if value is not None}, kind)
        except msgspec.ValidationError as error:
            raise Refusal(f"Those answers make no plan: {error}.") from None


def planned_spans(
    campaign: Campaign, characters: Sequence[Character], spans: Mapping[str, Sequence[Span]]
) -> Iterable[tuple[UUID, Span]]:
    """Tell healing when each character will be working, and when resting with hired care."""
    planner = Planner(campaign, characters, spans)
    planning = (each for each in characters if planner.queue(each))
    return [(each.pk, span) for each in planning for span in planner.forecast(each).spans]
