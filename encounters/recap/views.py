"""The recap's page, and the session note that is drafted from it."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.journal.forms import PageForm
from campaigns.journal.views import new_page_editor
from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.not_found import NotFound
from campaigns.web.access import campaign_view
from encounters.access import access_encounter, boards_of
from encounters.models import Encounter, State
from encounters.recap.notes import note_from
from encounters.recap.telling import MAX_ENTRIES, recap_of


def _started_encounter(member: Member, encounter_id: UUID) -> Encounter:
    encounter = access_encounter(member, encounter_id)
    if encounter.state in (State.PREPARING, State.BETWEEN):
        raise NotFound
    return encounter


@campaign_view("member", "GET")
def recap(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    encounter = _started_encounter(member, encounter_id)
    context = {
        "id": encounter.pk,
        "name": encounter.name,
        "under_way": encounter.under_way,
        "recap": recap_of(encounter, reader_of(member)),
        "most": MAX_ENTRIES,
        "other_boards": _other_boards(encounter),
    }
    return render(request, "encounters/recap.html", context)


def _other_boards(encounter: Encounter) -> list[tuple[UUID, str]]:
    """Return the other boards of an adventure that the party has reached."""
    if encounter.adventure is None:
        return []
    reached = boards_of(encounter.adventure).exclude(state=State.PREPARING).exclude(pk=encounter.pk)
    return list(reached.values_list("pk", "name"))


@campaign_view("member", "GET")
def session_note(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Open the journal's editor on a new page that holds the recap."""
    form = PageForm(member, None, note_from(member, _started_encounter(member, encounter_id)))
    return new_page_editor(request, member, form, "New session note")
