"""Plans and reports as one viewer's template receives them."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Struct

from campaigns.log.reading import show_all
from campaigns.models import Campaign, Member
from characters.access import controls, in_play_for
from characters.amendments.services import waiting_proposals
from characters.models import Character
from characters.plans.loading import activity_of, is_away
from characters.plans.models import Plan
from characters.plans.planner import Planner
from characters.plans.reports import reports_for
from rules.engine.explain import capital
from rules.interface.calendar import HOURS_A_DAY, length_words
from rules.plans.queue import Task
from rules.text.sorting import alphabetical

MAX_DAYS_AT_ONCE = 364
APPROVALS = {
    "gain": "Unless the plan is approved first, what it gives will wait as a request.",
    "start": "It begins only once it is approved.",
}


class ShownTerms(Struct, frozen=True):
    """What a plan takes, costs and gives, and when it ends."""

    takes: str
    costs: str
    gives: str
    ends: str
    notes: list[str]


class ShownPlan(Struct, frozen=True):
    """One line of a queue. Another player gets only its title, its progress and its end."""

    id: UUID
    title: str
    progress: str  # blank until it has begun
    ends: str
    terms: ShownTerms | None = None
    problem: str = ""
    own_words: str = ""
    refund: str = ""
    wants_approval: bool = False
    is_approved: bool = False  # having needed to be
    # For the referee alone.
    may_decline: bool = False
    takes_answer: bool = False
    answer: str = ""
    takes_die: bool = False
    face: int | None = None


class ShownQueue(Struct, frozen=True):
    """One character's plans."""

    id: UUID
    name: str
    url: str
    purse: str
    may_change: bool
    is_own: bool
    is_away: bool
    plans: list[ShownPlan]
    ends_at: int | None  # the hour of the clock


def show_terms(campaign: Campaign, task: Task, *, approved: bool) -> ShownTerms:
    """Put into words a task that has been forecast, and that can be done."""
    terms, money = task.terms, campaign.ruleset.money
    assert terms
    notes = []
    if not approved and task.activity.approval:
        notes.append(APPROVALS[task.activity.approval])
    if terms.stage:
        notes.append(f"A fight or a journey loses the part of {length_words(terms.stage)} that it breaks into.")
    ends = "" if task.ended_at is None else campaign.calendar.words(task.ended_at)
    return ShownTerms(length_words(terms.hours), money(terms.cost), terms.gives, ends, notes)


def _show_plan(viewer: Member, plan: Plan, now: Task, then: Task) -> ShownPlan:
    """`now` is the plan's task as it stands, and `then` as it is forecast."""
    campaign, activity, title, progress = viewer.campaign, now.activity, capital(plan.name), ""
    if now.terms and now.state == "begun":
        progress = f"{length_words(now.terms.hours - now.done)} to go"
    ends = "" if then.problem or then.ended_at is None else campaign.calendar.day_words(then.ended_at)
    if not controls(viewer, plan.character):
        return ShownPlan(plan.pk, title, progress, ends)
    return ShownPlan(
        plan.pk,
        title,
        progress,
        ends,
        terms=None if then.problem or not then.terms else show_terms(campaign, then, approved=plan.approved),
        problem=then.problem.message if then.problem else "",
        own_words=activity.own_words,
        refund=campaign.ruleset.money(now.refund) if now.refund else "",
        wants_approval=bool(activity.approval) and not plan.approved,
        is_approved=bool(activity.approval) and plan.approved,
        may_decline=viewer.is_referee and plan.author_id not in (None, viewer.pk),
        takes_answer=viewer.is_referee and activity.is_answered,
        answer=plan.answer if viewer.is_referee else "",
        takes_die=viewer.is_referee and activity.die is not None,
        face=plan.face if viewer.is_referee else None,
    )


def show_queues(viewer: Member, characters: Sequence[Character]) -> list[ShownQueue]:
    """Return the queues of those who have plans or a player, the viewer's own first."""
    campaign, planner, shown = viewer.campaign, Planner(viewer.campaign, characters), []
    for character in sorted(characters, key=lambda each: (each.controller_id != viewer.pk, alphabetical(each))):
        queue, tasks = planner.queue(character), planner.tasks(character)
        is_dead = campaign.ruleset.trade.is_dead(planner.figures[str(character.pk)])
        if not queue and (character.controller_id is None or is_dead):
            continue
        forecast = planner.forecast(character, tasks).tasks if queue else []
        shown.append(
            ShownQueue(
                character.pk,
                str(character),
                character.get_absolute_url(),
                campaign.ruleset.money(character.coins),
                controls(viewer, character),
                character.controller_id == viewer.pk,
                is_away(campaign, character),
                [_show_plan(viewer, *each) for each in zip(queue, tasks, forecast, strict=True)],
                max((task.ended_at for task in forecast if task.ended_at is not None), default=None),
            )
        )
    return shown


def unanswered(viewer: Member) -> QuerySet[Plan]:
    """Return the projects that are done and wait for the referee's answer: a player's own, or for a referee all."""
    kinds = [key for key, kind in viewer.campaign.ruleset.plans.activities.items() if kind.is_answered]
    plans = Plan.objects.filter(character__campaign=viewer.campaign, kind__in=kinds, state=Plan.State.DONE, answer="")
    plans = plans.filter(character__archived=False).select_related("character")
    return plans if viewer.is_referee else plans.filter(character__controller=viewer)


def show_plans(viewer: Member) -> dict[str, Any]:
    """Return the context of the page of plans, and of Camp's section."""
    campaign, characters = viewer.campaign, in_play_for(viewer)
    queues = show_queues(viewer, characters)
    listed = {each.id for each in queues}
    context: dict[str, Any] = {
        "queues": queues,
        "unanswered": [
            {"id": each.pk, "character_id": each.character_id, "who": str(each.character)}
            | {"words": activity_of(campaign, each).own_words}
            for each in unanswered(viewer)
        ],
        **show_latest_report(viewer),
    }
    if viewer.is_referee:
        context["to_approve"] = [plan.id for queue in queues for plan in queue.plans if plan.wants_approval]
        context["unlisted"] = [
            (each.pk, str(each)) for each in sorted(characters, key=alphabetical) if each.pk not in listed
        ]
        context["until_done"] = _until_done(campaign, queues)
    return context


def _until_done(campaign: Campaign, queues: Sequence[ShownQueue]) -> dict[str, Any] | None:
    """Return the time to pass for every plan to be done, or as much of it as can pass at once."""
    hours = max((each.ends_at or 0 for each in queues), default=0) - campaign.hour
    if hours <= 0:
        return None
    passed = min(hours, MAX_DAYS_AT_ONCE * HOURS_A_DAY)
    days, odd_hours = divmod(passed, HOURS_A_DAY)
    return {"days": days, "hours": odd_hours, "words": length_words(passed), "all": passed == hours}


def show_camp_plans(viewer: Member) -> dict[str, Any] | None:
    """Return the context of Camp's section, or None until somebody could plan."""
    if not viewer.campaign.ruleset.plans.activities:
        return None
    context = show_plans(viewer)
    if viewer.is_referee:  # Camp shows the advances that wait under experience
        context["requests"] = waiting_proposals(viewer).filter(advance="").count()
    return context if context["queues"] or context["unanswered"] or context["report"] else None


def show_latest_report(viewer: Member) -> dict[str, Any]:
    return {"report": next(iter(show_all(viewer, reports_for(viewer)[:1])), None)}


def show_home_plans(viewer: Member) -> dict[str, Any]:
    """Return what the home page's tiles need: a player's latest report, or how many plans the referee has to see."""
    if not viewer.is_referee:
        return show_latest_report(viewer) | {"may_plan": bool(viewer.campaign.ruleset.plans.activities)}
    planned = Plan.objects.filter(character__campaign=viewer.campaign, character__archived=False, state__in=Plan.OPEN)
    return {"plans_open": planned.count(), "plans_unanswered": unanswered(viewer).count()}
