"""The pages for cards that are already written: pasted, uploaded or ready-made."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from msgspec.structs import replace

from campaigns.models import Campaign, Member
from campaigns.web.access import campaign_view
from campaigns.web.questions import Questions
from campaigns.web.responses import attempt, form_page, post_data, request_key
from characters.cards.forms import SKIP, PasteForm, pasted_cards_form, placing_fields, read_newcomer
from characters.cards.services import add_characters
from characters.showing import show_card
from rules.engine.explain import count
from rules.engine.fields import Values
from rules.interface.cards import ReadCard
from rules.refusal import Refusal
from rules.text.cleaning import text_of


@campaign_view("member", "GET", "POST")
def paste(request: HttpRequest, member: Member) -> HttpResponse:
    """Add cards from text, in two steps: read it, and then show the cards and ask where each goes."""
    campaign = member.campaign
    form, cards = _read_pasted(request, campaign)
    if not cards or not form.is_valid() or "back" in request.POST:
        write, examples = campaign.ruleset.cards.write, campaign.ruleset.cards.ready_made()[-1:]
        example = "".join(write(each.name, each.card, each.kit, campaign.rules) for each in examples)
        return form_page(request, "characters/paste.html", {"form": form, "example": example})

    choices = pasted_cards_form(member, len(cards), request.POST, home=request.GET.get("home"))

    def add() -> None:
        _add_pasted(request, member, cards, choices.cleaned_data)

    if "confirm" in request.POST and attempt(choices, add):
        homes = {value for name, value in choices.cleaned_data.items() if name.startswith("home")}
        only_types = homes <= {"type", SKIP.value}
        return redirect("types" if only_types and member.is_referee else "characters", member.campaign_id)
    previews = [
        {
            "card": show_card(campaign, pasted.name, pasted.card),
            "kit": pasted.kit.items(),
            "purse": campaign.ruleset.money(pasted.coins) if pasted.coins else "",
            "remarks": pasted.remarks,
            "fields": [choices[name] for name in choices.fields if name.endswith(f"-{index}")],
        }
        for index, pasted in enumerate(cards)
    ]
    context = {"previews": previews, "text": form.cleaned_data["text"], "form": choices}
    return render(request, "characters/pasted.html", context, status=422 if choices.errors else 200)


def _read_pasted(request: HttpRequest, campaign: Campaign) -> tuple[PasteForm, list[ReadCard[Any]]]:
    """Return the form and the cards in its text or file. If they cannot be read there are none, and it says why."""
    form = PasteForm(post_data(request), request.FILES or None)
    if not form.is_valid():
        return form, []
    upload = form.cleaned_data["file"]
    try:
        text = text_of(upload.read()) if upload else form.cleaned_data["text"]
    except Refusal as refusal:
        form.add_error("file", refusal.message)
        return form, []
    form = PasteForm({"text": text})  # a file's text can be mended in the box
    try:
        return form, list(campaign.ruleset.cards.read(text, campaign.rules))
    except Refusal as refusal:
        form.add_error("text", refusal.message)
        return form, []


def _add_pasted(request: HttpRequest, member: Member, cards: Sequence[ReadCard[Any]], values: Values) -> None:
    newcomers = [
        read_newcomer(values, f"-{index}", each.name, each.card, each.kit, each.coins)
        for index, each in enumerate(cards)
        if values[f"home-{index}"] != SKIP.value
    ]
    added = add_characters(member, request_key(request), newcomers)
    if any(each.applying for each in added):
        messages.info(request, f"Asked the referee to admit {count(len(added), 'card')}.")
    else:
        messages.info(request, f"Added {count(len(added), 'card')}.")


@campaign_view("member", "GET", "POST")
def ready_made(request: HttpRequest, member: Member) -> HttpResponse:
    """Show the rule set's ready-made cards, by shelf, and add the one that is chosen."""
    campaign, ready = member.campaign, member.campaign.ruleset.cards.ready_made()
    form = Questions(lambda values: placing_fields(member, request.GET.get("home")), post_data(request))
    chosen = [each for each in ready if each.name == request.POST.get("card")]

    def add() -> None:
        newcomers = [
            read_newcomer(form.cleaned_data, "", each.name, each.card, each.kit, each.coins) for each in chosen
        ]
        newcomers = [replace(each, typed=False) for each in newcomers]
        for character in add_characters(member, request_key(request), newcomers):
            messages.info(request, f"Added {character}.")

    if chosen and attempt(form, add):
        return redirect("types" if form.cleaned_data["home"] == "type" else "characters", member.campaign_id)
    shelves = [
        (shelf, [show_card(campaign, each.name, each.card) for each in cards])
        for shelf, cards in groupby(ready, lambda each: each.shelf)
    ]
    return form_page(request, "characters/ready_made.html", {"form": form, "shelves": shelves})
