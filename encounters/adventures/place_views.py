"""A place's page, its form and its notes at the table, and what players are shown of it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import trigger_client_event

from campaigns.journal.access import access_page, text_for
from campaigns.journal.links import Directory, backlinks, ties_of
from campaigns.journal.markup import render_text
from campaigns.models import Member
from campaigns.not_found import NotFound, uuid_or_not_found
from campaigns.web.access import access_viewer, campaign_view
from campaigns.web.responses import attempt, form_page, no_content, post_data, request_key
from encounters.access import access_place
from encounters.adventures import party, places
from encounters.adventures.forms import PlaceForm
from encounters.adventures.showing import show_place
from encounters.board.forms import parse_points
from encounters.models import Place
from encounters.play import handouts
from encounters.state.table import Table


@campaign_view("referee", "GET")
def place(request: HttpRequest, member: Member, place_id: UUID) -> HttpResponse:
    found = access_place(member, place_id)
    context = show_place(member, found) | {"backlinks": backlinks(Directory(member), found.pk)}
    return render(request, "encounters/adventures/place.html", context)


@campaign_view("referee", "GET")
def notes(request: HttpRequest, member: Member, place_id: UUID) -> HttpResponse:
    """Draw a place's card, for beside the board."""
    return render(request, "encounters/adventures/place_card.html", show_place(member, access_place(member, place_id)))


@campaign_view("referee", "GET", "POST")
def new_place(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show or save the dialog for a new place. `points` are its pin or its outline."""
    encounter = Table.of_fight(member, encounter_id).encounter
    text = (request.POST or request.GET).get("points", "")
    points = parse_points(text) if text else []
    form = PlaceForm(Place(encounter=encounter, key=str(places.next_number(encounter))), post_data(request))
    if attempt(form, lambda: places.add_place(member, request_key(request), encounter_id, form.values(), points)):
        return _changed()
    return form_page(request, "encounters/adventures/place_form.html", {"form": form, "points": text})


@campaign_view("referee", "GET", "POST")
def edit(request: HttpRequest, member: Member, place_id: UUID) -> HttpResponse:
    found = access_place(member, place_id)
    form = PlaceForm(found, post_data(request))
    if attempt(form, lambda: places.edit_place(member, request_key(request), place_id, form.values())):
        return _changed()
    context = {"form": form, "id": place_id, "name": str(found), "is_drawn": bool(found.pin or found.outline)}
    return form_page(request, "encounters/adventures/place_form.html", context)


@campaign_view("referee", "POST")
def take_step(request: HttpRequest, member: Member, place_id: UUID) -> HttpResponse:
    """Draw a place's pin or outline, take those off, delete it, bring it back, or say that the party is at it."""
    key, step = request_key(request), request.POST.get("step")
    match step:
        case "draw":
            places.draw_place(member, key, place_id, parse_points(request.POST.get("points", "")))
        case "unpin":
            places.draw_place(member, key, place_id, ())
        case "delete" | "bring-back":
            places.set_deleted(member, key, place_id, deleted=step == "delete")
        case "arrive":
            party.arrive(member, key, place_id)
        case _:
            raise NotFound
    return _changed()


def _changed() -> HttpResponse:
    """Answer with nothing, and have an open card of a place drawn again."""
    return trigger_client_event(no_content(), "place-changed")


@campaign_view("referee", "POST")
def hand_out(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Show a place's text or a page to all the players, or to those who are ticked."""
    source = uuid_or_not_found(request.POST.get("source") or request.POST.get("other"))
    to = [uuid_or_not_found(each) for each in request.POST.getlist("to")]
    handouts.show(member, request_key(request), encounter_id, source, to or None)
    return no_content()


@campaign_view("member", "GET")
def handout(request: HttpRequest, member: Member, page_id: UUID) -> HttpResponse:
    """Draw a page of the journal as a card, for beside the board."""
    viewer = access_viewer(request, member)
    page = access_page(viewer, page_id)
    body = render_text(text_for(viewer, page.text), Directory(viewer), ties_of(page))
    return render(request, "encounters/adventures/handout_card.html", {"url": page.get_absolute_url(), "body": body})
