"""Reading the log by cursor, talking, and undoing."""

from typing import Any
from uuid import UUID

from ninja.params.functions import Query

from campaigns.log import undoing
from campaigns.log.reading import PAGE, entries_for
from campaigns.log.undoing import Scope
from campaigns.not_found import get_or_not_found
from encounters.access import access_encounter
from encounters.play.taking_back import take_back
from encounters.table.chat import say_at_table
from morval_site.api.operations.commands import Invalid, carry_out, show_entries
from morval_site.api.operations.declaring import CAMPAIGN, ENCOUNTER, Operations, Request
from morval_site.api.schemas import log as schemas

router = Operations(tags=["The log"])

MAX_PAGE = 200
ENTRY = CAMPAIGN + "/log/{uuid:entry_id}"

AFTER: Any = Query(None, description="An entry's id, to read what follows it.")
BEFORE: Any = Query(None, description="An entry's id, to read what came before it.")
PLACE: Any = Query(None, description="An encounter's id, to read only its entries.")
LIMIT: Any = Query(PAGE, description="How many entries at most.", ge=1, le=MAX_PAGE)
SCOPE: Any = Query("entry", description="Whether to take the rest of its batch or its move too.")


@router.read(CAMPAIGN + "/log", schemas.LogPage)
def read_log(
    request: Request,
    campaign_id: UUID,
    after: UUID | None = AFTER,
    before: UUID | None = BEFORE,
    encounter: UUID | None = PLACE,
    limit: int = LIMIT,
) -> Any:
    """Read the log.

    With no cursor you get the newest entries. To follow play, keep sending `next` as `after`. A cursor is the random id
    of an entry that you may read, so it tells nothing of those that you may not.
    """
    viewer = request.member
    readable = entries = entries_for(viewer)
    if encounter:
        entries = entries.filter(place=access_encounter(viewer, encounter).pk)
    if after:
        entries = entries.filter(id__gt=get_or_not_found(readable, uuid=after).pk)
    if before:
        entries = entries.filter(id__lt=get_or_not_found(readable, uuid=before).pk)
    found = list(entries.order_by("id" if after else "-id")[: limit + 1])
    page = sorted(found[:limit], key=lambda entry: entry.pk)
    return {
        "entries": show_entries(viewer, page),
        "next": page[-1].uuid if page else after,
        "previous": page[0].uuid if page else before,
        "more": len(found) > limit,
    }


@router.command(ENCOUNTER + "/chat")
def chat(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Message) -> Any:
    """Say something at a table, whisper, or roll dice."""
    text, to = body.text.strip(), [str(each) for each in body.to]
    if not text:
        raise Invalid({"text": ["Type something to say."]})
    return carry_out(request, body, lambda key: say_at_table(request.member, key, encounter_id, text, to))


@router.read(ENTRY + "/undo", schemas.UndoPreview)
def preview_undo(request: Request, campaign_id: UUID, entry_id: UUID, scope: schemas.ScopeName = SCOPE) -> Any:
    """See what undoing an entry would take, as a referee."""
    entry = undoing.access_entry(request.member, entry_id)
    taken = [each.pk for each in undoing.would_undo(request.member, entry, Scope[scope.upper()])]
    entries = entries_for(request.member).filter(pk__in=taken).order_by("id")
    return {"entries": show_entries(request.member, list(entries)), "through": undoing.latest_action_id(entry)}


@router.command(ENTRY + "/undo")
def undo(request: Request, campaign_id: UUID, entry_id: UUID, body: schemas.Undoing) -> Any:
    """Undo an entry, as a referee.

    It is `stale` if there has been an action after `through`, or if an entry that is not `shown` depends on it.
    """
    by, scope = request.member, Scope[body.scope.upper()]
    return carry_out(request, body, lambda key: undoing.undo(by, key, entry_id, body.through, scope, set(body.shown)))


@router.command(ENTRY + "/redo")
def redo(request: Request, campaign_id: UUID, entry_id: UUID) -> Any:
    """Put back what an undo took, as a referee.

    The entry is the undo's own.
    """
    return carry_out(request, None, lambda key: undoing.redo(request.member, key, entry_id))


@router.command(ENCOUNTER + "/undo")
def take_back_request(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.TakingBack) -> Any:
    """Take back the latest action, as a player in an adventure that has no referee."""
    return carry_out(request, body, lambda key: take_back(request.member, key, encounter_id, body.entry))
