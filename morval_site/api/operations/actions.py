"""Listing, pricing and taking actions. As on the pages, there is no code for any particular one."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from ninja.params.functions import Path, Query

from campaigns.models import Member
from campaigns.not_found import NotFound
from encounters.play.offers import MAX_SELECTED, Offer, not_by_all, offers_for
from encounters.play.services import table_in_play
from encounters.state.table import Table
from encounters.table.panel.asking import choose_offer, foresee
from encounters.table.panel.order_form import OrderForm, submit
from encounters.table.panel.parsing import PanelRequest, Submission
from morval_site.api.operations.commands import carry_out_with_notices
from morval_site.api.operations.declaring import ENCOUNTER, Operations, Request
from morval_site.api.operations.questions import as_typed, check_answers, show_questions
from morval_site.api.schemas import actions as schemas

router = Operations(tags=["Actions"])

FIGURES: Any = Query([], description="Yours. Repeat it for several, or omit it for the table.", max_length=MAX_SELECTED)
ACTION: Any = Path(..., description="An offer's `key`, such as `fight`.")


@router.read(ENCOUNTER + "/actions", list[schemas.Offer])
def list_actions(request: Request, campaign_id: UUID, encounter_id: UUID, figure: list[UUID] = FIGURES) -> Any:
    """List the actions of some figures, or of the whole table."""
    table, actors = Table.of(request.member, encounter_id), _ids(figure)
    offers = _offers(request.member, table, actors)
    suggested = choose_offer(table, actors, offers, None)
    return [
        {
            "key": offer.action.key,
            "label": offer.action.label,
            "group": offer.action.group,
            "throws": offer.action.throws,
            "suggested": offer is suggested,
            "why_not": offer.why_not or offer.why_wait,
        }
        for offer in offers
    ]


@router.read(ENCOUNTER + "/actions/{action}", schemas.Pricing)
def read_action(
    request: Request, campaign_id: UUID, encounter_id: UUID, action: str = ACTION, figure: list[UUID] = FIGURES
) -> Any:
    """Read an action's questions, and its odds if their defaults are enough."""
    return price_action(request, campaign_id, encounter_id, schemas.Answers(figures=figure), action)


@router.ask(ENCOUNTER + "/actions/{action}/odds", schemas.Pricing)
def price_action(
    request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Answers, action: str = ACTION
) -> Any:
    """Price an action with some answers.

    It changes nothing, so a read-only token can ask. Answers may bring up further questions: ask again until none has
    `errors`.
    """
    viewer = request.member
    table = table_in_play(viewer, encounter_id)
    offers = _offers(viewer, table, _ids(body.figures), action)
    if not offers:
        raise NotFound
    [offer] = offers
    shown: dict[str, Any] = {"questions": [], "odds": [], "why_not": offer.why_not, "left_out": {}, "guard": ""}
    if not offer.why_not:
        form = OrderForm(viewer, table, offer, as_typed(body.answers), submitted=True)
        check_answers(form, body.answers, complete=False)
        outlooks, obstacle = foresee(viewer, table, offer, form)
        shown = {
            "questions": show_questions(form),
            "odds": outlooks,
            "why_not": obstacle,
            "left_out": offer.unable | form.answered.left_out,
            "guard": form.answered.repeat_guard if outlooks else "",
        }
    return shown | {"move": table.encounter.move}


@router.command(ENCOUNTER + "/actions/{action}")
def take_action(
    request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Order, action: str = ACTION
) -> Any:
    """Take an action.

    Several figures do it as one batch, with their targets shared out among them.
    """
    submission = Submission(body.move, body.guard, typed=body.real_dice)
    wanted = PanelRequest(_ids(body.figures), action, as_typed(body.answers), submission=submission)

    def inspect(form: OrderForm) -> None:
        check_answers(form, body.answers, complete=True)

    def act(key: UUID) -> list[str]:
        failures = submit(request.member, key, encounter_id, wanted, inspect)
        return [not_by_all(failures)] if failures else []

    return carry_out_with_notices(request, body, act)


def _ids(figures: Sequence[UUID]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, figures)))


def _offers(viewer: Member, table: Table, actors: Sequence[str], key: str | None = None) -> list[Offer]:
    """Return the offers to figures of the viewer's. Any other figure is not found."""
    if not table.controlled_by(viewer).issuperset(actors):
        raise NotFound
    return offers_for(viewer, table, actors, key=key) if table.in_play else []
