"""Keeping an order that must wait for players to be done. `post/going_on.py` carries it out once they are."""

from collections.abc import Sequence
from uuid import UUID

import msgspec

from campaigns.database.json_values import as_json
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome, locked
from campaigns.log.story import Story
from campaigns.models import Member
from encounters.access import access_encounter
from encounters.models import HeldOrder
from encounters.play.consent import names_for
from encounters.play.orders import Order
from encounters.state.players import turn_move
from encounters.state.table import Table
from rules.adventure.happening import Happen, action_named
from rules.engine.actions import Action, FigureAction
from rules.engine.explain import Line
from rules.engine.secrecy import Part
from rules.refusal import Refusal

HELD_ENTRY = EntryKind("held", LogFilter.STAGING, final=True)
MAX_HELD = 300  # at one table


def held_orders(table: Table) -> list[HeldOrder]:
    """Return the orders that wait at a table in its present move, oldest first."""
    if not table.encounter.pace.by_post:
        return []
    rows = HeldOrder.objects.filter(encounter=table.encounter, move=turn_move(table)).select_related("author__user")
    return table.cache("held orders", lambda: list(rows))


def hold(author: Member, table: Table, order: Order | None, waits_for: Sequence[Member], due: str = "") -> HeldOrder:
    """Keep an order, or with none a Settle all. One that is given again is kept once."""
    command = order.command if order else None
    if isinstance(command, table.ruleset.play.end_move):
        due = HeldOrder.END_MOVE
    rows = table.encounter.held_orders
    if rows.count() >= MAX_HELD:
        raise Refusal(f"No more than {MAX_HELD} orders can wait at one table.")
    held, _ = rows.update_or_create(
        author=author,
        move=turn_move(table),
        action=command.key if command else "",
        command=as_json(command) if command else {},
        due=due,
        defaults={"secret": bool(order and order.secret), "waits_for": [str(each.pk) for each in waits_for]},
    )
    return held


def holding(author: Member, table: Table, order: Order | None, waits_for: Sequence[Member], due: str = "") -> Outcome:
    """Keep an order, and return the outcome that tells its author and the referee for whom it waits."""
    title = title_of(table, hold(author, table, order, waits_for, due))
    if not waits_for:
        return told_to(author, table, f"{title}: the rest of it is played out first")
    return told_to(author, table, f"{title} waits for {names_for(author, table, waits_for)}")


def told_to(author: Member, table: Table, text: str) -> Outcome:
    """Return an outcome about a held order, which no player but its author may read."""
    only_them = {str(author.pk): Part(str(author), (str(author.pk),), ())}
    line = Line("{text}", values={"text": text}, causes=tuple(only_them), secret=author.is_referee, minor=True)
    return Outcome(HELD_ENTRY, Story((line,), only_them), (), table.encounter.pk, table.encounter.move)


def command_of(table: Table, held: HeldOrder) -> Action:
    action = action_named(table.ruleset, held.action)
    assert action
    return msgspec.convert(held.command, action)


def title_of(table: Table, held: HeldOrder) -> str:
    """Name a held order for its author or the referee."""
    if held.due == HeldOrder.ALL_DUE:
        return "Settle all"
    if held.due == HeldOrder.END_MOVE:
        return f"End {table.ruleset.words.turn}"
    command = command_of(table, held)
    if isinstance(command, FigureAction) and command.actor in table.controlled_by(held.author):
        return f"“{command.label}” by {table.scene[command.actor].name}"
    return f"“{(isinstance(command, Happen) and command.title) or command.label}”"


def cancel(by: Member, encounter_id: UUID, held_id: UUID) -> None:
    """Drop a held order: the member's own, or for a referee any."""
    with locked(by.campaign_id):
        rows = access_encounter(by, encounter_id).held_orders.filter(pk=held_id)
        (rows if by.is_referee else rows.filter(author=by)).delete()
