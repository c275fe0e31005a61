"""The views of the table's log: its earlier pages, its filters, and talk."""

from http import HTTPStatus
from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.log import talk
from campaigns.log.filters import Filter
from campaigns.log.reading import entries_for, oldest_page_of, reader_of
from campaigns.models import Member
from campaigns.not_found import get_or_not_found, uuid_or_not_found
from campaigns.web.access import access_viewer, campaign_view, viewer_query
from campaigns.web.responses import attempt, no_content, request_key
from encounters.access import access_encounter
from encounters.state.table import Table
from encounters.table.chat import check_open_to_talk, played_characters, say_at_table
from rules.engine.secrecy import sees
from rules.text.sorting import alphabetical


class ChatForm(forms.Form):
    text = forms.CharField(max_length=talk.MAX_MESSAGE_LENGTH, error_messages={"required": "Type something to say."})


@campaign_view("member", "GET")
def earlier(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show the page of the log that comes before an entry or, given `after` too, the first page between two."""
    viewer = access_viewer(request, member)
    entries = entries_for(viewer).filter(place=access_encounter(viewer, encounter_id).pk)
    before = get_or_not_found(entries, uuid=uuid_or_not_found(request.GET.get("before")))
    context: dict[str, object] = {"campaign_id": member.campaign_id, "place": encounter_id}
    query = viewer_query(member.pk, viewer.pk)
    if "after" in request.GET:
        after = get_or_not_found(entries, uuid=uuid_or_not_found(request.GET["after"]))
        shown, later = oldest_page_of(viewer, entries.filter(id__gt=after.pk, id__lt=before.pk))
        context |= {"entries": shown, "later": later, "before": before.uuid, "query": query}
        return render(request, "log/between.html", context)
    wanted = Filter.from_query(viewer, request.GET)
    context["page"] = wanted.page(viewer, entries, before.pk, encounter_id)
    context["query"] = "&".join(filter(None, [query, wanted.query]))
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
    played, chosen = list(played_characters(member)), request.GET.getlist("to")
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
    check_open_to_talk(member, encounter_id)
    form, key, to = ChatForm(request.POST), request_key(request), request.POST.getlist("to")
    if attempt(form, lambda: say_at_table(member, key, encounter_id, form.cleaned_data["text"], to)):
        return no_content()
    return render(request, "forms/errors.html", {"form": form}, status=HTTPStatus.UNPROCESSABLE_ENTITY)
