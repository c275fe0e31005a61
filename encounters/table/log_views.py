"""The views of the table's log: its earlier pages, its filters, and talk."""

from collections.abc import Iterable
from functools import partial
from http import HTTPStatus
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.log import talk
from campaigns.log.filters import Filter
from campaigns.log.reading import entries_for, reader_of
from campaigns.log.voices import Speaker
from campaigns.models import Member
from campaigns.not_found import get_or_not_found, uuid_or_not_found
from campaigns.web.access import access_viewer, campaign_view, viewer_query
from campaigns.web.responses import attempt, no_content, request_key
from characters.access import characters_for
from characters.models import Character
from encounters.access import access_encounter
from encounters.models import State
from encounters.state.table import Table
from rules.chat_dice.notation import Cards
from rules.engine.secrecy import sees
from rules.refusal import Refusal
from rules.text.sorting import alphabetical


class ChatForm(forms.Form):
    text = forms.CharField(max_length=talk.MAX_MESSAGE_LENGTH, error_messages={"required": "Type something to say."})


@campaign_view("member", "GET")
def earlier(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the page of the log that comes before an entry."""
    viewer = access_viewer(request, member)
    entries = entries_for(viewer).filter(place=access_encounter(viewer, encounter_id).pk)
    before = get_or_not_found(entries, uuid=uuid_or_not_found(request.GET.get("before")))
    wanted = Filter.from_query(viewer, request.GET)
    context = {
        "campaign_id": member.campaign_id,
        "place": encounter_id,
        "page": wanted.page(viewer, entries, before.pk, encounter_id),
        "query": "&".join(filter(None, [viewer_query(member.pk, viewer.pk), wanted.query])),
    }
    return render(request, "log/page.html", context)


@campaign_view("member", "GET")
def filters(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the log's filters. They are fetched when opened, so that they offer the figures that are there by then."""
    viewer = access_viewer(request, member)
    table = Table.of(viewer, encounter_id)
    cast, reader = table.cast(), reader_of(viewer)
    figures = [(each, cast[each].name) for each in table.rows if sees(reader, cast, each)]
    return render(request, "log/filters.html", Filter.from_query(viewer, request.GET).controls(viewer, figures))


@campaign_view("member", "GET")
def hearers(request: HttpRequest, member: Member) -> HttpResponse:
    """List those to whom the member can whisper."""
    played, chosen = list(_played_characters(member)), request.GET.getlist("to")
    others = sorted(
        talk.fellow_members(member).exclude(pk=member.pk), key=lambda each: (not each.is_referee, alphabetical(each))
    )
    people = [
        {
            "id": each.pk,
            "name": str(each),
            "note": "referee" if each.is_referee else ", ".join(name for pk, name in played if pk == each.pk),
            "chosen": str(each.pk) in chosen,
        }
        for each in others
    ]
    return render(request, "log/hearers.html", {"people": people})


@campaign_view("member", "POST")
def chat(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Say something at the table, which may be a whisper or a roll."""
    if access_encounter(member, encounter_id).state == State.PREPARING:  # talk is for everyone, and this is not
        raise Refusal("This encounter has not started, so nothing was said.")
    form, key, to = ChatForm(request.POST), request_key(request), request.POST.getlist("to")
    say = partial(
        talk.say,
        member,
        key,
        encounter_id,
        to=to,
        characters=_played_characters(member),
        card=partial(_card_numbers, member, encounter_id),
        speakers=partial(_speakers, encounter_id),
    )
    if attempt(form, lambda: say(form.cleaned_data["text"])):
        return no_content()
    return render(request, "forms/errors.html", {"form": form}, status=HTTPStatus.UNPROCESSABLE_ENTITY)


def _speakers(encounter_id: UUID, member: Member) -> list[Speaker]:
    """Return the figures at the table that a member may speak as."""
    table = Table.of(member, encounter_id)
    own = (each for each in table.figures if each in table.controlled_by(member))
    return [Speaker(each, table.shown_cast[each], bool(table.portrait_of(each))) for each in own]


def _card_numbers(member: Member, encounter_id: UUID) -> Cards:
    """Return what a roll can take from the member's cards: `Will.TR` from any, and `TR` if they play only one here."""
    campaign = member.campaign
    own = list(characters_for(member).filter(controller=member, archived=False, card__isnull=False))
    here = [each for each in own if each.engaged_in == encounter_id] or own
    numbers_of = campaign.ruleset.cards.numbers
    return [(each.name, numbers_of(each.read_card(campaign), campaign.rules)) for each in here]


def _played_characters(viewer: Member) -> Iterable[tuple[UUID | None, str]]:
    """Return each player's id with the name of a character of theirs. Nothing is fetched until it is read."""
    played = characters_for(viewer).filter(role=Character.Role.CHARACTER, archived=False).exclude(controller=None)
    return played.values_list("controller", "name")
