"""The page of plans, the form for a new one, the referee's dialog, and the reports."""

from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from campaigns.calendar.views import clock_context
from campaigns.live.redrawing import redrawn_on_change
from campaigns.log.reading import show_all
from campaigns.models import Member
from campaigns.not_found import NotFound, uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.questions import Questions
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from characters.access import access_character
from characters.amendments.services import waiting_proposals
from characters.amendments.showing import show_proposals
from characters.plans import services
from characters.plans.loading import activity_of
from characters.plans.models import MAX_ANSWER_LENGTH
from characters.plans.planner import NextPlan
from characters.plans.reports import reports_for
from characters.plans.showing import show_plans, show_terms
from rules.engine.explain import capital
from rules.engine.fields import Field, Number, Text
from rules.interface.plans import Activity
from rules.refusal import Refusal

MAX_REPORTS = 50  # on their page; the log has the rest


@campaign_view("member", "GET")
@redrawn_on_change
def plans(request: HttpRequest, member: Member) -> HttpResponse:
    context = clock_context(member) | {"proposals": show_proposals(member, waiting_proposals(member))}
    return render(request, "plans/plans.html", context | show_plans(member))


@campaign_view("member", "GET")
@redrawn_on_change
def reports(request: HttpRequest, member: Member) -> HttpResponse:
    shown = show_all(member, reports_for(member)[: MAX_REPORTS + 1])
    context = {"campaign_id": member.campaign_id, "reports": shown[:MAX_REPORTS], "more": len(shown) > MAX_REPORTS}
    return render(request, "plans/reports.html", context)


@campaign_view("member", "GET", "POST")
def new_plan(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Offer the kinds of plan or, once one is chosen, ask its questions and show what their answers would come to."""
    campaign, character = member.campaign, access_character(member, character_id, to_change=True)
    coming, is_preview = NextPlan(member, character), "preview" in request.POST
    context: dict[str, Any] = {
        "campaign_id": campaign.pk,
        "name": str(character),
        "starts": campaign.calendar.words(coming.before.hour),
        "purse": campaign.ruleset.money(coming.before.coins),
        "follows": bool(coming.before.tasks),
    }
    if "kind" not in request.GET:
        kinds = campaign.ruleset.plans.activities.values()
        offers = [(each.key, each.label, each.about, coming.why_not(each)) for each in kinds]
        return render(request, "plans/kinds.html", context | {"kinds": offers})
    kind = services.kind_named(campaign, request.GET["kind"])
    form = Questions(lambda values: coming.questions(kind, values), post_data(request), chips=True)
    if is_preview:
        for name in [name for name in form.errors if not form.answers.get(name)]:  # it has yet to be answered
            del form.errors[name]
    elif attempt(form, lambda: services.add_plan(member, request_key(request), character_id, kind.key, form.values)):
        return redirect(f"{reverse('plans', args=[campaign.pk])}#plans-{character_id}")
    context |= {"form": form, "label": kind.label, "rule": kind.rule}
    if not form.errors:
        context |= _outlook(member, coming, kind, form)
    if is_preview:
        return render(request, "plans/questions.html", context)
    return form_page(request, "plans/new.html", context)


def _outlook(member: Member, coming: NextPlan, kind: type[Activity], form: Questions) -> dict[str, Any]:
    """Return the terms that the answers so far would give, or why they would be refused."""
    if form.unreadable:
        return {"problem": coming.why_not(kind)}
    try:
        task = coming.consider(kind, form.values)
    except Refusal as refusal:
        return {"problem": refusal.message}
    return {"title": capital(task.name), "terms": show_terms(member.campaign, task, approved=member.is_referee)}


@campaign_view("member", "POST")
def plan_step(request: HttpRequest, member: Member, character_id: UUID, plan_id: UUID) -> HttpResponse:
    """Move a plan earlier or later, or cancel it."""
    step, key = request.POST.get("step"), request_key(request)
    if step in ("earlier", "later"):
        services.move_plan(member, key, character_id, plan_id, earlier=step == "earlier")
    elif step == "cancel":
        services.cancel_plan(member, key, character_id, plan_id)
    else:
        raise NotFound
    return no_content()


@campaign_view("referee", "POST")
def approve(request: HttpRequest, member: Member) -> HttpResponse:
    """Approve the plans that the page showed, and no later ones."""
    services.approve_plans(member, request_key(request), list(map(uuid_or_not_found, request.POST.getlist("plan"))))
    return no_content()


@campaign_view("referee", "GET", "POST")
def decide(request: HttpRequest, member: Member, character_id: UUID, plan_id: UUID) -> HttpResponse:
    """The dialog in which the referee answers a project, gives a real die, or calls a plan off."""
    plan, step = services.access_plan(member, character_id, plan_id), request.GET.get("step", "decline")
    activity, which = activity_of(member.campaign, plan), (member, request_key(request), character_id, plan_id)
    field: Field
    service: Callable[..., object]
    if step == "answer":
        help_text = "Its player reads this when the project is done."
        field = Text("answer", "What comes of it", plan.answer, help_text, limit=MAX_ANSWER_LENGTH, long=True)
        service, verb = services.answer_plan, "Answer"
    elif step == "die" and activity.die:
        help_text = "It is kept secret until the plan is done. Left blank, the server throws."
        sides = activity.die.sides
        field = Number("face", f"The D{sides}, as it fell", plan.face, help_text, required=False, low=0, high=sides)
        service, verb = services.give_die, "Keep it"
    elif step == "decline":
        field = Text("reason", "Why", "", "Its player is told.", required=False, limit=MAX_ANSWER_LENGTH, long=True)
        service, verb = services.cancel_plan, "Call it off"
    else:
        raise NotFound
    form = Questions(lambda values: [field], post_data(request))
    if attempt(form, lambda: service(*which, form.values[field.name])):
        return no_content()
    context = {"form": form, "title": f"{plan.character}: {plan.name}", "words": activity.own_words, "verb": verb}
    return form_page(request, "plans/decide.html", context)
