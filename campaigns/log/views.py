from collections.abc import Collection
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.access import campaign_view, uuid_or_404
from campaigns.log import undoing
from campaigns.log.reading import show_all
from campaigns.models import Member
from campaigns.web import done, request_key
from rules.refusal import Refusal


@campaign_view("referee", "GET", "POST")
def undo(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    if request.method == "POST":
        through = uuid_or_404(request.POST.get("through"))
        if "lot" in request.POST:
            entry_id = undoing.first_of_lot(undoing.access_entry(member, entry_id))
        undoing.undo(member, request_key(request), entry_id, through)
        return done()
    return render(request, "log/undo.html", preview(member, entry_id))


def preview(member: Member, entry_id: UUID, apart: Collection[str] = ()) -> dict[str, object]:
    """What undoing an entry would take with it."""
    entry = undoing.access_entry(member, entry_id)
    try:
        entries = undoing.taken_with(entry)
    except Refusal as refusal:
        return {"refusal": refusal.message}
    return {"entries": show_all(member, undoing.resting_on(entries, apart)), "through": entries[-1].uuid}


@campaign_view("referee", "POST")
def redo(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    undoing.redo(member, request_key(request), entry_id)
    return done()
