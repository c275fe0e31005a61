"""The card editor, pasting, and the ready-made cards."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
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
from characters.cards.services import Newcomer, add_characters, edit_card
from characters.forms import PasteForm, placing_fields
from characters.showing import show_card
from rules.cards import ReadCard
from rules.explain import count
from rules.fields import Field, Option, Values
from rules.refusal import Refusal
from rules.text import text_of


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
        newcomer = _placed(form.cleaned_data, "", form.cleaned_data["name"], card, kit)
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


@campaign_view("member", "GET", "POST")
def paste(request: HttpRequest, member: Member) -> HttpResponse:
    campaign, form = member.campaign, PasteForm(posted(request), request.FILES or None)
    cards: list[ReadCard[Any]] = []
    source = "file" if request.FILES.get("file") else "text"
    if form.is_valid():
        try:
            upload = form.cleaned_data["file"]
            text = text_of(upload.read()) if upload else form.cleaned_data["text"]
            form = PasteForm({"text": text})  # a file's text can be mended in the box
            source = "text"
            cards += campaign.ruleset.read_cards(text, campaign.rules)
        except Refusal as refusal:
            form.add_error(source, refusal.message)
    if not cards or not form.is_valid() or "back" in request.POST:
        example = campaign.ruleset.ready_made()[-1]
        text = campaign.ruleset.write_card(example.name, example.card, example.kit, campaign.rules)
        return form_page(request, "characters/paste.html", {"form": form, "example": text})

    def ask(values: Values) -> Iterator[Field]:
        for index in range(len(cards)):
            yield from placing_fields(member, f"-{index}", request.GET.get("home"), Option("skip", "Leave it out"))

    choices = Questions(ask, request.POST)
    if "confirm" in request.POST and attempt(
        choices, lambda: _add_pasted(request, member, cards, choices.cleaned_data)
    ):
        only_types = {value for name, value in choices.cleaned_data.items() if name.startswith("home")} <= {
            "type",
            "skip",
        }
        return redirect("types" if only_types and member.is_referee else "characters", member.campaign_id)
    previews = [
        {
            "card": show_card(campaign, each.name, each.card),
            "kit": each.kit.items(),
            "remarks": each.remarks,
            "fields": [choices[name] for name in choices.fields if name.endswith(f"-{index}")],
        }
        for index, each in enumerate(cards)
    ]
    context = {"previews": previews, "text": form.cleaned_data["text"], "form": choices}
    return render(request, "characters/pasted.html", context, status=422 if choices.errors else 200)


def _add_pasted(request: HttpRequest, member: Member, cards: Sequence[ReadCard[Any]], values: Values) -> None:
    newcomers = [
        _placed(values, f"-{index}", each.name, each.card, each.kit)
        for index, each in enumerate(cards)
        if values[f"home-{index}"] != "skip"
    ]
    add_characters(member, request_key(request), newcomers)
    messages.info(request, f"Added {count(len(newcomers), 'card')}.")


@campaign_view("member", "GET", "POST")
def ready_made(request: HttpRequest, member: Member) -> HttpResponse:
    campaign, shelved = member.campaign, member.campaign.ruleset.ready_made()
    form = Questions(lambda values: placing_fields(member, "", request.GET.get("home")), posted(request))
    chosen = [each for each in shelved if each.name == request.POST.get("card")]

    def add() -> None:
        newcomers = [_placed(form.cleaned_data, "", each.name, each.card, each.kit) for each in chosen]
        for character in add_characters(member, request_key(request), newcomers):
            messages.info(request, f"Added {character}.")

    if chosen and attempt(form, add):
        return redirect("types" if form.cleaned_data["home"] == "type" else "characters", member.campaign_id)
    shelves = [
        (shelf, [show_card(campaign, each.name, each.card) for each in cards])
        for shelf, cards in groupby(shelved, lambda each: each.shelf)
    ]
    return form_page(request, "characters/ready_made.html", {"form": form, "shelves": shelves})


def _placed(values: Values, suffix: str, name: str, card: Any, kit: dict[str, int]) -> Newcomer:
    home, controller = values[f"home{suffix}"], values.get(f"controller{suffix}")
    party_id = None if home in ("none", "type") else UUID(home)
    return Newcomer(name, card, kit, home == "type", party_id, UUID(controller) if controller else None)
