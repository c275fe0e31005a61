"""The card editor, with its live preview."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.access import campaign_view
from campaigns.log.changes import plain
from campaigns.models import Campaign, Member
from campaigns.questions import Questions
from campaigns.web import attempt, form_page, posted, request_key
from characters.access import access_character
from characters.amendments import amended_card, card_fields
from characters.cards.placing import placed, placing_fields
from characters.cards.services import add_characters, edit_card
from characters.showing import show_card
from rules.fields import Field, Values
from rules.refusal import Refusal


@campaign_view("member", "GET", "POST")
def new_card(request: HttpRequest, member: Member) -> HttpResponse:
    campaign, blank = member.campaign, member.campaign.ruleset.card()

    def ask(values: Values) -> Iterator[Field]:
        yield from placing_fields(member, "", request.GET.get("home"))
        yield from card_fields(campaign, "", blank)

    form = Questions(ask, posted(request))
    added = []

    def add() -> None:
        card = amended_card(campaign, blank, form.cleaned_data)
        kit = campaign.ruleset.starting_kit(card, campaign.rules)
        newcomer = placed(form.cleaned_data, "", form.cleaned_data["name"], card, kit)
        added.extend(add_characters(member, request_key(request), [newcomer]))

    if _saving(request) and attempt(form, add):
        return redirect(added[0])
    return _editor(request, campaign, form, blank, None)


@campaign_view("member", "GET", "POST")
def edit(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character, campaign = access_character(member, character_id, to_change=True), member.campaign
    card = character.read_card(campaign)
    form = Questions(lambda values: card_fields(campaign, character.name, card), posted(request))

    def save() -> None:
        entries = edit_card(member, request_key(request), character_id, form.edits())
        if any(entry.kind == "request" for entry in entries):
            messages.info(request, "Your change is waiting for the referee.")

    if _saving(request):
        form.point_out_clashes()
        if attempt(form, save):
            return redirect(character)
    return _editor(request, campaign, form, card, character.get_absolute_url())


def _saving(request: HttpRequest) -> bool:
    return request.method == "POST" and "preview" not in request.POST


def _editor(request: HttpRequest, campaign: Campaign, form: Questions, card: Any, back: str | None) -> HttpResponse:
    """The preview follows every field that makes sense so far."""
    values = {name: value for name, value in form.values.items() if name not in form.unreadable}
    with suppress(Refusal):
        card = amended_card(campaign, card, values)
    advice = campaign.ruleset.advice(card, campaign.rules)
    fixes = {each.field: plain(each.value) for each in advice if isinstance(each.value, int | float)}
    context = {
        "card": show_card(campaign, values.get("name") or "New card", card),
        "advice": [(each.text, json.dumps({each.field: each.value}) if each.field in fixes else "") for each in advice],
        "all_advice": json.dumps(fixes) if len(fixes) > 1 else "",
    }
    if "preview" in request.POST:
        return render(request, "characters/preview.html", context)
    return form_page(request, "characters/editor.html", context | {"form": form, "back": back})
