"""The list of characters, and one character's page."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from campaigns.access import campaign_view, uuid_or_404
from campaigns.log.reading import entries_for, page_of
from campaigns.models import Member
from campaigns.web import attempt, done, form_page, request_key
from characters import services
from characters.access import access_character, characters_for, controls
from characters.amendments import decide_proposal, waiting
from characters.belongings.showing import belongings
from characters.forms import assignment_form
from characters.models import Character
from characters.showing import show_character, show_parties, show_proposals

HISTORY = 20


@campaign_view("member", "GET")
def characters(request: HttpRequest, member: Member) -> HttpResponse:
    context = {"parties": show_parties(member), "archived": _archived(member, Character.Role.CHARACTER)}
    return render(request, "characters/characters.html", context)


@campaign_view("referee", "GET")
def types(request: HttpRequest, member: Member) -> HttpResponse:
    rows = characters_for(member).filter(role=Character.Role.TYPE, archived=False).prefetch_related("items")
    cards = [show_character(member.campaign, each) for each in rows.order_by("name")]
    return render(
        request, "characters/types.html", {"cards": cards, "archived": _archived(member, Character.Role.TYPE)}
    )


def _archived(member: Member, role: str) -> list[tuple[str, str]]:
    return [(each.name, each.get_absolute_url()) for each in characters_for(member).filter(role=role, archived=True)]


@campaign_view("member", "GET")
def character(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    return character_page(request, member, character_id)


def character_page(request: HttpRequest, member: Member, character_id: UUID, **refused: Any) -> HttpResponse:
    """`refused` holds a form to show again with its errors."""
    character, campaign = access_character(member, character_id), member.campaign
    ruleset, card, kit = campaign.ruleset, character.read_card(campaign), character.read_kit()
    history = entries_for(member).filter(subjects__contains=[character.pk])
    if "before" in request.GET:
        history = history.filter(id__lt=get_object_or_404(history, uuid=uuid_or_404(request.GET["before"])).pk)
    context = {
        "id": character.pk,
        "card": show_character(campaign, character),
        "role": character.role,
        "archived": character.archived,
        "is_public": character.is_public,
        "may_change": controls(member, character),
        "advice": ruleset.advice(card, campaign.rules),
        "notation": ruleset.write_card(character.name, card, kit, campaign.rules),
        **belongings(member, character),
        "proposals": show_proposals(member, waiting(member).filter(character=character)),
        "history": page_of(member, history, size=HISTORY, about=str(character.pk)),
        "assignment_form": assignment_form(member, character) if member.is_referee else None,
    }
    return form_page(request, "characters/character.html", context | refused)


@campaign_view("referee", "POST")
def assign(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = access_character(member, character_id)
    form = assignment_form(member, character, request.POST)
    form.point_out_clashes()
    if attempt(form, lambda: services.assign(member, request_key(request), character_id, form.changed_values())):
        return redirect(character)
    return character_page(request, member, character_id, assignment_form=form)


@campaign_view("member", "POST")
def archive(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    services.archive(member, request_key(request), character_id, archived="restore" not in request.POST)
    return done()


@campaign_view("member", "POST")
def proposal(request: HttpRequest, member: Member, proposal_id: UUID) -> HttpResponse:
    decide_proposal(member, request_key(request), proposal_id, approve="approve" in request.POST)
    return done()
