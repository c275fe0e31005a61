"""The views of play by post."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import trigger_client_event

from campaigns.log.imported import catching_bad_import
from campaigns.models import Member
from campaigns.not_found import NotFound, uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.inputs import int_or_none
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from encounters.access import access_encounter
from encounters.models import Adventure
from encounters.play import holding
from encounters.play.done import go_on_without, set_done
from encounters.post import services
from encounters.post.forms import PaceForm
from encounters.replay.showing import show_step, show_to_read
from encounters.state.history import step_asked
from encounters.state.visits import missed_between, missed_by

MAX_STEPS = 12  # of a playback. With more entries than that, several are played at a time


@campaign_view("member", "GET", "POST")
def pace(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Ask in a dialog how a table is played. It is for the referee, who may be playing blind."""
    return _pace_dialog(request, member, encounter_id, None)


@campaign_view("referee", "GET", "POST")
def adventure_pace(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    return _pace_dialog(request, member, None, adventure_id)


def _pace_dialog(
    request: HttpRequest, member: Member, encounter_id: UUID | None, adventure_id: UUID | None
) -> HttpResponse:
    row = services.access_pace(member, encounter_id, adventure_id)
    form, key = PaceForm.of(row, post_data(request)), request_key(request)
    if attempt(form, lambda: services.set_pace(member, key, encounter_id, adventure_id, **form.settings())):
        if encounter_id and access_encounter(member, encounter_id).under_way:  # its log says so
            return no_content()
        how = "by post" if form.cleaned_data["by_post"] else "live"
        return trigger_client_event(no_content(), "notice", {"text": f"{row} is played {how}."})
    context = {"form": form, "name": row.name, "by_post": row.by_post, "is_adventure": isinstance(row, Adventure)}
    return form_page(request, "encounters/post/pace.html", context)


@campaign_view("member", "POST")
def done(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Carry out Done, or one of the buttons that go with it."""
    key, move = request_key(request), int_or_none(request.POST.get("move"))
    match request.POST.get("step"):
        case "done" | "not-done" as step:
            set_done(member, key, encounter_id, move, is_done=step == "done")
        case "go-on":
            go_on_without(member, key, encounter_id, move)
        case "cancel":
            holding.cancel(member, encounter_id, uuid_or_not_found(request.POST.get("held")))
        case _:
            raise NotFound
    return no_content()


@campaign_view("member", "GET")
def your_turn(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Play back what has happened since the member's last visit, on the board or in words, on the way to the table."""
    encounter = access_encounter(member, encounter_id)
    if "since" in request.GET:
        since, through = (uuid_or_not_found(request.GET.get(name)) for name in ("since", "through"))
        missed = missed_between(member, encounter, since, through)
    else:
        missed = missed_by(member, encounter)
    if missed is None:
        return redirect(encounter)
    context = {
        "campaign_id": member.campaign_id,
        "title": encounter.name,
        "table_url": reverse("table", args=[member.campaign_id, encounter_id]),
        "cut_short": missed.cut_short,
    }
    with catching_bad_import(member.campaign_id, missed.entries[-1].uuid):
        if not encounter.board.get("laid"):
            context["entries"] = show_to_read(member, missed.entries)
            return render(request, "encounters/post/in_words.html", context)
        steps = missed.in_steps(MAX_STEPS)
        step = step_asked(request.GET.get("step", "1"), len(steps))
        context |= show_step(member, encounter, steps[step - 1])
        context |= {"step": step, "last": len(steps), "span": missed.query}
        return render(request, "encounters/post/playback.html", context)
