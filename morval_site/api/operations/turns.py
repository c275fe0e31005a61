"""Moving play on: what is due, real dice, Done, and the end of a move."""

from typing import Any
from uuid import UUID

from ninja.params.functions import Query

from campaigns.access import require_referee
from encounters.foes import services as foes
from encounters.foes.lineup import PLAYED
from encounters.play import holding, services
from encounters.play.done import set_done
from encounters.state.table import Table
from encounters.table.outlook import due_outlook
from morval_site.api.operations.commands import carry_out, carry_out_with_notices
from morval_site.api.operations.declaring import ENCOUNTER, Operations, Request
from morval_site.api.schemas import encounters as schemas
from morval_site.api.schemas.actions import Odds

router = Operations(tags=["Turns"])

DUE_KEY: Any = Query(..., description="The item's `key`.")


@router.read(ENCOUNTER + "/due/odds", Odds)
def price_due(request: Request, campaign_id: UUID, encounter_id: UUID, key: str = DUE_KEY) -> Any:
    """Price the first choice of something that is due."""
    _, outlook = due_outlook(request.member, Table.of(request.member, encounter_id), key)
    return outlook


@router.command(ENCOUNTER + "/due")
def settle(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Settling) -> Any:
    """Settle something that is due."""
    by, typed = request.member, body.real_dice
    return carry_out(
        request, body, lambda key: services.settle(by, key, encounter_id, body.move, body.key, body.choice, typed=typed)
    )


@router.command(ENCOUNTER + "/due/all")
def settle_all(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.SettlingAll) -> Any:
    """Settle all that is routine, as a referee."""
    by, typed = request.member, body.real_dice
    return carry_out(request, body, lambda key: services.settle_all(by, key, encounter_id, body.guard, typed=typed))


@router.command(ENCOUNTER + "/throws/{uuid:throw_id}")
def give_dice(request: Request, campaign_id: UUID, encounter_id: UUID, throw_id: UUID, body: schemas.DieAnswer) -> Any:
    """Give real dice to a throw that waits for them."""
    by = request.member
    return carry_out(
        request, body, lambda key: services.give_die(by, key, encounter_id, throw_id, body.step, body.answer)
    )


@router.command(ENCOUNTER + "/done")
def say_done(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.Done) -> Any:
    """Say that you are done with the move.

    It is for play by post or with no referee, and consents to the rest of the move's throws for your figures.
    """
    by = request.member
    return carry_out(request, body, lambda key: set_done(by, key, encounter_id, body.move, is_done=body.done))


@router.command(ENCOUNTER + "/held/{uuid:held_id}/cancel")
def cancel_held(request: Request, campaign_id: UUID, encounter_id: UUID, held_id: UUID) -> Any:
    """Drop an order that is held.

    By post, an order that would throw for another player's figure is kept until that player is done.
    """
    return carry_out(request, None, lambda key: holding.cancel(request.member, encounter_id, held_id))


@router.command(ENCOUNTER + "/play")
def play_by_orders(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.ByOrders) -> Any:
    """Play figures by their orders.

    For a player these are their standing orders. For a referee, it is Play the foes.
    """
    by, parts = request.member, dict.fromkeys(map(str, body.figures), PLAYED)
    if not parts:
        require_referee(by)
    return carry_out_with_notices(request, body, lambda key: foes.play(by, key, encounter_id, body.move, parts or None))


@router.command(ENCOUNTER + "/end-move")
def end_move(request: Request, campaign_id: UUID, encounter_id: UUID, body: schemas.EndMove) -> Any:
    """End the move, as a referee."""
    by, typed = request.member, body.real_dice
    require_referee(by)
    return carry_out_with_notices(
        request, body, lambda key: foes.end_move(by, key, encounter_id, body.move, typed=typed)
    )
