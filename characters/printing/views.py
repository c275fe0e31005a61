"""The page that lays cards out for printing. Only the browser can measure text, so print.js does the dividing."""

from collections.abc import Iterable
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from msgspec import Struct

from campaigns.models import Member
from campaigns.not_found import get_or_not_found
from campaigns.web.access import campaign_view
from characters.access import access_character, characters_for, parties_for
from characters.printing.showing import show_printed
from characters.showing import ShownCard
from rules.text.sorting import alphabetical


class Paper(Struct, frozen=True):
    label: str
    cards: int  # on each sheet
    stylesheet: str  # a page's size cannot depend on a class in every browser


PAPERS = {
    "card": Paper('5" × 3" cards', 1, "css/paper/card.css"),
    "a4": Paper("A4 sheets", 4, "css/paper/a4.css"),
    "letter": Paper("Letter sheets", 4, "css/paper/letter.css"),
}
WHOLE_PAGES = {
    "a4-page": Paper("A4 page", 1, "css/paper/a4-page.css"),
    "letter-page": Paper("Letter page", 1, "css/paper/letter-page.css"),
}


def print_page(request: HttpRequest, title: str, back: str, cards: Iterable[ShownCard]) -> HttpResponse:
    """Render the cards on the paper that the address names. `back` is the address to return to."""
    cards = list(cards)
    papers = WHOLE_PAGES | PAPERS if any(card.face.tables for card in cards) else PAPERS
    paper = papers.get(request.GET.get("paper", "")) or next(iter(papers.values()))
    context = {
        "title": title,
        "back": back,
        "cards": cards,
        "paper": paper,
        "papers": papers.items(),
        "whole_page": paper in WHOLE_PAGES.values(),
    }
    return render(request, "characters/print.html", context)


@campaign_view("member", "GET")
def character(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    row = access_character(member, character_id)
    return print_page(request, str(row), row.get_absolute_url(), [show_printed(member, row)])


@campaign_view("member", "GET")
def party(request: HttpRequest, member: Member, party_id: UUID) -> HttpResponse:
    row = get_or_not_found(parties_for(member), pk=party_id)
    members = characters_for(member).filter(party=row, archived=False).prefetch_related("items")
    characters = sorted(members, key=alphabetical)
    cards = (show_printed(member, character) for character in characters)
    return print_page(request, row.name, reverse("characters", args=[member.campaign_id]), cards)
