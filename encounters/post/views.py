"""The views of play by post."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.models import Member
from campaigns.web.access import campaign_view
from encounters.access import access_encounter


@campaign_view("member", "GET")
def your_turn(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Open a table at which the member is awaited."""
    return redirect(access_encounter(member, encounter_id))
