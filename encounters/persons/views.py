"""The list of people, one person's page, and the dialog that names an encounter's survivors."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.access import any_player
from campaigns.journal.links import Directory, backlinks
from campaigns.live.redrawing import redrawn_on_change
from campaigns.models import Member
from campaigns.not_found import uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, attempt_for_result, form_page, no_content, post_data, request_key
from characters.access import may_read
from characters.showing import show_character
from encounters.persons import services
from encounters.persons.access import access_person, person_of, person_url
from encounters.persons.forms import CastingForm, MeetingForm, NameForm, PersonForm
from encounters.persons.meetings import meetings_with
from encounters.persons.naming import name_survivor
from encounters.persons.showing import listed_people, show_people, show_person, show_survivors
from encounters.state.table import Table


@campaign_view("member", "GET")
@redrawn_on_change
def people(request: HttpRequest, member: Member) -> HttpResponse:
    return render(request, "persons/people.html", {"people": show_people(member, listed_people(member))})


@campaign_view("member", "GET")
@redrawn_on_change
def person(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Show a person. With `?players`, a referee sees the page as they do."""
    return _person_page(request, member, character_id)


def _person_page(request: HttpRequest, member: Member, character_id: UUID, **refused: Any) -> HttpResponse:
    """Render a person's page. `refused` holds a form to show again with its errors."""
    character = access_person(member, character_id)
    as_players = member.is_referee and "players" in request.GET and person_of(character).known
    viewer = any_player(member) if as_players else member
    context = {
        "person": show_person(viewer, character),
        "as_players": as_players,
        "card": show_character(member.campaign, character) if may_read(viewer, character) else None,
        "meetings": meetings_with(viewer, character),
        "backlinks": backlinks(Directory(viewer), character.pk),
    }
    if viewer.is_referee:
        context |= {
            "form": PersonForm(member, character),
            "meeting_form": MeetingForm(),
            "casting": CastingForm(member),
        }
    return form_page(request, "persons/person.html", context | refused)


@campaign_view("referee", "POST")
def edit(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    character = access_person(member, character_id)
    form = PersonForm(member, character, request.POST)
    if attempt(form, lambda: services.edit_person(member, request_key(request), character_id, form.changed_values())):
        return redirect(person_url(character))
    return _person_page(request, member, character_id, form=form)


@campaign_view("referee", "POST")
def meetings(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Note a meeting, or strike one out."""
    character, key = access_person(member, character_id), request_key(request)
    if "remove" in request.POST:
        services.remove_meeting(member, key, character_id, uuid_or_not_found(request.POST["remove"]))
        return no_content()
    form = MeetingForm(request.POST)
    if attempt(form, lambda: services.note_meeting(member, key, character_id, **form.cleaned_data)):
        return redirect(person_url(character))
    return _person_page(request, member, character_id, meeting_form=form)


@campaign_view("referee", "POST")
def cast(request: HttpRequest, member: Member, character_id: UUID) -> HttpResponse:
    """Put a person in an encounter, and go there."""
    form, key = CastingForm(member, request.POST), request_key(request)

    def put_in() -> str:
        side_id, hidden = form.cleaned_data["side"], form.cleaned_data["hidden"]
        return services.put_in_encounter(member, key, character_id, side_id, hidden=hidden).get_absolute_url()

    if url := attempt_for_result(form, put_in):
        return redirect(url)
    return _person_page(request, member, character_id, casting=form)


@campaign_view("referee", "GET", "POST")
def survivors(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """List the survivors in a dialog. A POST names one, or with `rename` changes the name that it was given."""
    form, key, figure_id = NameForm(post_data(request)), request_key(request), None
    if request.method == "POST":
        figure_id = uuid_or_not_found(request.POST.get("figure"))

    def save() -> None:
        assert figure_id
        name = form.cleaned_data["name"]
        if "rename" not in request.POST:
            name_survivor(member, key, encounter_id, figure_id, name)
        elif name:
            services.edit_person(member, key, figure_id, {"name": name})

    saved = attempt(form, save)
    rows = show_survivors(Table.of_fight(member, encounter_id))
    if "alone" in request.POST:  # from the action panel, which asks about one figure
        rows = [row for row in rows if row["id"] == figure_id]
    context = {"form": form, "rows": rows, "figure_id": figure_id, "saved": saved, "alone": "alone" in request.POST}
    if saved:
        return render(request, "persons/survivors.html", context)
    return form_page(request, "persons/survivors.html", context)
