"""The referee's switches for sight and darkness, and the buttons that reveal a room or a trap."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse

from campaigns.models import Member
from campaigns.web.access import campaign_view
from campaigns.web.responses import no_content, request_key
from encounters.board import revealing
from encounters.state.table import Table
from rules.refusal import Refusal


@campaign_view("referee", "POST")
def switch(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Set `sight`, `dark` or both to "on" or "off"."""
    Table.of_fight(member, encounter_id)  # so that a missing encounter is a 404, whatever was sent
    asked = {name: request.POST[name] for name in ("sight", "dark") if name in request.POST}
    if not asked or not set(asked.values()) <= {"on", "off"}:
        raise Refusal("Say whether sight or darkness is to be on or off.")
    revealing.switch(member, request_key(request), encounter_id, **{name: to == "on" for name, to in asked.items()})
    return no_content()


@campaign_view("referee", "POST")
def reveal(request: HttpRequest, member: Member, encounter_id: UUID, feature_id: UUID) -> HttpResponse:
    """Show the players a trap, or the room behind a door."""
    revealing.reveal(member, request_key(request), encounter_id, feature_id)
    return no_content()
