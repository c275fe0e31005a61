"""An adventure's page, and the steps in its life."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.models import Member
from campaigns.not_found import NotFound, get_or_not_found, uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, post_data, request_key
from encounters.access import access_adventure
from encounters.adventures import boards, services
from encounters.adventures.booklet import show_booklet
from encounters.adventures.checking import show_check
from encounters.adventures.forms import BoardForm, details_form
from encounters.adventures.showing import show_adventure


@campaign_view("referee", "GET", "POST")
def adventure(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Show the page. A POST saves the name and notes, or with `add_board` adds a board."""
    found, key = access_adventure(member, adventure_id), request_key(request)
    is_adding = "add_board" in request.POST
    details = details_form(member, found, None if is_adding else post_data(request))
    new_board = BoardForm(request.POST if is_adding else None)
    details.point_out_clashes()
    if attempt(details, lambda: services.edit(member, key, adventure_id, details.changed_values())):
        return redirect(found)
    if attempt(new_board, lambda: boards.add_board(member, key, adventure_id, new_board.cleaned_data["name"])):
        return redirect(found)
    context = show_adventure(member, found) | {"details": details, "new_board": new_board}
    return form_page(request, "encounters/adventures/adventure.html", context)


@campaign_view("member", "GET")
def table(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Go to the board that the member's part of the party is on."""
    found = get_or_not_found(member.campaign.adventures, pk=adventure_id)
    if board := boards.current_board(member, found):
        return redirect(board)
    return redirect(access_adventure(member, adventure_id))


@campaign_view("referee", "POST")
def take_step(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Start, finish, copy, delete or bring back an adventure, or make an encounter one of its boards."""
    key, step = request_key(request), request.POST.get("step")
    match step:
        case "start":
            return redirect(services.start(member, key, adventure_id))
        case "copy":
            return redirect(services.copy(member, key, adventure_id))
        case "delete":
            services.set_deleted(member, key, adventure_id, deleted=True)
            return redirect("encounters", member.campaign_id)
        case "finish":
            services.finish(member, key, adventure_id)
        case "bring-back":
            services.set_deleted(member, key, adventure_id, deleted=False)
        case "adopt":
            boards.adopt(member, key, adventure_id, uuid_or_not_found(request.POST.get("encounter")))
        case _:
            raise NotFound
    return redirect("adventure", member.campaign_id, adventure_id)


@campaign_view("referee", "GET", "POST")
def reset(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Say in a dialog what a reset would leave, and on a POST make it."""
    if request.method == "POST":
        return redirect(services.reset(member, request_key(request), adventure_id))
    found = access_adventure(member, adventure_id)
    context = {"name": found.name, "gone": services.what_has_left(member, found)}
    return render(request, "encounters/adventures/reset.html", context)


@campaign_view("referee", "GET")
def check(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    """Say what is wrong with an adventure. Its own page fetches this, so that a large one opens without waiting."""
    return render(request, "encounters/adventures/check.html", show_check(access_adventure(member, adventure_id)))


@campaign_view("referee", "GET")
def booklet(request: HttpRequest, member: Member, adventure_id: UUID) -> HttpResponse:
    context = show_booklet(member, access_adventure(member, adventure_id))
    return render(request, "encounters/adventures/booklet.html", context)
