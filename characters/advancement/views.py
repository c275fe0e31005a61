"""The referee's award, and the page on which a character's experience is spent."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.live.redrawing import redrawn_on_change
from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from characters.access import access_character
from characters.advancement import services
from characters.advancement.forms import AwardForm, SpendForm
from characters.advancement.showing import show_advances
from characters.models import Character


@campaign_view("referee", "GET", "POST")
def award(request: HttpRequest, member: Member) -> HttpResponse:
    """Award experience, from a dialog. `?who=` ticks only those characters."""
    form, key = AwardForm(member, post_data(request), request.GET.getlist("who")), request_key(request)

    def give() -> None:
        answers = form.cleaned_data
        services.award(member, key, answers["who"], answers["points"], answers["reason"])

    if attempt(form, give):
        return no_content()
    context = {"form": form, "title": f"Award {services.advancement_of(member.campaign).points}", "verb": "Award it"}
    return form_page(request, "forms/dialog.html", context)


@campaign_view("member", "GET", "POST")
@redrawn_on_change
def advance(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Show what a character's experience would buy. A POST asks for one advance."""
    character = access_character(member, character_id, to_change=request.method == "POST")
    if character.role != Character.Role.CHARACTER:
        raise NotFound
    form, key = SpendForm(post_data(request)), request_key(request)

    def spend() -> None:
        services.spend(member, key, character_id, form.cleaned_data["advance"], form.cleaned_data["steps"] or 1)

    if attempt(form, spend):
        return redirect(request.path)
    return form_page(request, "advancement/advance.html", show_advances(member, character) | {"form": form})
