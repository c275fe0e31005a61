"""The action panel's one view."""

from http import HTTPStatus
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django_htmx.http import reswap, retarget, trigger_client_event

from campaigns.models import Member
from campaigns.web.access import access_viewer, campaign_view, viewer_query
from campaigns.web.responses import request_key
from encounters.play.offers import not_by_all
from encounters.play.orders import Stale
from encounters.state.table import Table
from encounters.table.panel.asking import ask_rules
from encounters.table.panel.order_form import OrderForm, submit
from encounters.table.panel.parsing import SPENT, PanelRequest, parse_panel_request
from encounters.table.panel.showing import show_panel
from encounters.table.panel_stream import digest_of, draw_panel, remember
from rules.refusal import Refusal


@campaign_view("member", "GET", "POST")
def action_panel(request: HttpRequest, member: Member, encounter_id: UUID) -> HttpResponse:
    """Carry out the action if it was submitted. Otherwise, or if it is refused, draw the panel."""
    viewer = access_viewer(request, member)
    wanted = parse_panel_request(request)

    refusal = None
    if wanted.submission:
        if viewer != member:
            raise Refusal(f"You are looking on as {viewer}, so nothing was done.")
        try:
            failures = _submit(request, member, encounter_id, wanted)
        except Refusal as refused:
            refusal = refused
        else:
            return _acted_response(failures)

    table = Table.of(viewer, encounter_id)
    state = ask_rules(viewer, table, wanted, refusal)
    panel = show_panel(viewer, table, state)

    digest = digest_of(panel)
    remember(request, member, state.request, digest)
    return _panel_response(draw_panel(link_context(member, viewer, encounter_id), panel, digest), refusal)


def _submit(request: HttpRequest, member: Member, encounter_id: UUID, wanted: PanelRequest) -> list[str]:
    """Carry out the submitted action. Return why any of several figures could not do its part."""

    def remember_blank(form: OrderForm) -> None:
        # Saved with the action, so that the stream follows its result with a blank form.
        remember(request, member, PanelRequest(wanted.actors, wanted.action))

    return submit(member, request_key(request), encounter_id, wanted, remember_blank)


def _acted_response(failures: list[str]) -> HttpResponse:
    """Mark the page's form as spent, so that it comes back blank even if the stream fails to bring the next panel."""
    response = HttpResponse(f'<input type="hidden" name="{SPENT}">')
    trigger_client_event(retarget(reswap(response, "beforeend"), "#order"), "acted")
    if failures:
        trigger_client_event(response, "notice", {"text": not_by_all(failures)})
    return response


def _panel_response(html: str, refusal: Refusal | None) -> HttpResponse:
    if refusal is None:
        return HttpResponse(html)
    if isinstance(refusal, Stale):
        return trigger_client_event(HttpResponse(html, status=HTTPStatus.CONFLICT), "notice", {"text": refusal.message})
    return HttpResponse(html, status=HTTPStatus.UNPROCESSABLE_ENTITY)


def link_context(member: Member, viewer: Member, encounter_id: UUID) -> dict[str, object]:
    """Return what the table's templates need to build their URLs."""
    return {
        "campaign_id": member.campaign_id,
        "encounter_id": encounter_id,
        "query": viewer_query(member.pk, viewer.pk),
    }
