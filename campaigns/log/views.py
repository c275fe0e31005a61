"""The referee's undo and redo, with the dialog that lists what an undo would take."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from uuid import UUID

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django_htmx.http import reswap, retarget

from campaigns.log import undoing
from campaigns.log.reading import show_all
from campaigns.log.undoing import Scope
from campaigns.models import Entry, Member
from campaigns.not_found import uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import no_content, request_key
from rules.refusal import Refusal


@campaign_view("referee", "GET", "POST")
def undo(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    """Preview an undo on GET, and carry it out on POST.

    A POST that would take more than its sender was shown gets the preview instead.
    """
    scope = _scope(request.POST or request.GET)
    if request.method == "GET":
        return render(request, "log/undo.html", preview(member, entry_id, scope))
    through = uuid_or_not_found(request.POST.get("through"))
    try:
        undoing.undo(member, request_key(request), entry_id, through, scope, shown_ids(request.POST))
    except undoing.UnlistedDependents as more:
        return ask_again(request, "log/undo.html", listing_context(member, more.entries, through) | {"scope": scope})
    return no_content()


def _scope(sent: QueryDict) -> Scope:
    return next((scope for scope in Scope if scope == sent.get("scope")), Scope.ENTRY)


def shown_ids(sent: QueryDict) -> set[UUID]:
    """Return the ids of the entries that a preview listed."""
    return {uuid_or_not_found(each) for each in str(sent.get("shown", "")).split()}


def preview(member: Member, entry_id: UUID, scope: Scope = Scope.ENTRY) -> dict[str, object]:
    """Return the context that lists what undoing an entry would take, or says why it cannot be undone."""
    entry = undoing.access_entry(member, entry_id)
    through = undoing.latest_action_id(entry)
    try:
        entries = undoing.would_undo(member, entry, scope)
    except Refusal as refusal:
        return {"refusal": refusal.message}
    return listing_context(member, entries, through) | {"scope": scope}


def listing_context(member: Member, entries: Sequence[Entry], through: UUID) -> dict[str, object]:
    """Return the context for a template that lists the entries that are about to be undone."""
    with_authors = Entry.objects.filter(pk__in=[each.pk for each in entries]).select_related("author__user")
    batches = {each.data.get(undoing.BATCH_KEY) or each.uuid for each in entries}
    return {
        "is_one_batch": len(batches) == 1,
        "entries": show_all(member, with_authors.order_by("id")),
        "shown": " ".join(each.uuid.hex for each in entries),
        "through": through,
    }


def ask_again(request: HttpRequest, template: str, context: Mapping[str, object]) -> HttpResponse:
    """Answer that nothing was done, in the page's dialog, whichever control sent the request."""
    response = render(request, template, context, status=HTTPStatus.CONFLICT)
    return retarget(reswap(response, "innerHTML"), "#dialog")


@campaign_view("referee", "POST")
def redo(request: HttpRequest, member: Member, entry_id: UUID) -> HttpResponse:
    undoing.redo(member, request_key(request), entry_id)
    return no_content()
