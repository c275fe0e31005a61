"""Carrying out actions: one order, a batch, what is due, an overrule, or the next die of a throw."""

from collections.abc import Callable, Collection, Iterator, Sequence
from uuid import UUID

from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.log.imported import catching_bad_import
from campaigns.log.recording import Outcome, record
from campaigns.models import Entry, Member
from encounters.models import HeldOrder, State
from encounters.play import real_dice
from encounters.play.consent import Held, check_before_throwing, others_to_play
from encounters.play.due import digest, due_for, is_waiting_for_dice
from encounters.play.holding import holding
from encounters.play.offers import reasons_in_brief
from encounters.play.orders import Order, Stale, check_move
from encounters.play.outcomes import outcome_of
from encounters.play.overruling import NewFace, NewVerdict, overrule_outcomes
from encounters.play.passage import Passage
from encounters.state.following import Follower
from encounters.state.table import Table
from rules.dice.sources import Dice, Face, KeptDice, RandomDice
from rules.engine.actions import Due, FigureAction
from rules.engine.resolve import resolve
from rules.interface.passing import PassesTime
from rules.refusal import Refusal

MAX_SETTLED = 400


def server_dice() -> Dice:
    """Return the dice that the server throws. Tests put scripted ones in their place."""
    return RandomDice()


def act(
    by: Member, key: UUID, encounter_id: UUID, make_order: Callable[[Member, Table], Order], due_key: str = ""
) -> list[Entry]:
    """Carry out one order and log it. `due_key` names the item that it settles, if any.

    `make_order` is given the table as it stands under the lock. It must check that the order is the member's to give,
    as `offers.require_offer` does.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        table = table_in_play(member, encounter_id)
        yield from carry_out_or_hold(member, table, make_order(member, table), due_key)

    return record(by, key, decide)


def act_together(
    by: Member, key: UUID, encounter_id: UUID, make_orders: Callable[[Member, Table], Sequence[Order]]
) -> list[str]:
    """Carry out several figures' orders as one batch, each on the table as those before it left it.

    Return why any could not be carried out after all, or refuse if none could. `make_orders` is as for `act`.
    """
    failures: list[str] = []

    def decide(member: Member) -> Iterator[Outcome]:
        table = table_in_play(member, encounter_id)
        orders = make_orders(member, table)
        follower, reasons, any_done = Follower(table), {}, False
        for order in orders:
            assert isinstance(order.command, FigureAction)
            try:
                yield from follower.follow_each(carry_out_or_hold(member, table, replace(order, batch=key.hex)))
            except Refusal as refusal:
                reasons[order.command.actor] = refusal.message
            else:
                any_done = True
        failures.extend(reasons_in_brief(table, reasons))
        if not any_done:
            raise Refusal(" ".join(failures))

    record(by, key, decide)
    return failures


def end_move(by: Member, key: UUID, encounter_id: UUID, move: int | None, *, typed: bool = False) -> list[Entry]:
    """End the move. `move` is the one that the referee was shown, and `typed` asks for real dice."""

    def make_order(member: Member, table: Table) -> Order:
        require_referee(member)
        check_move(table, move)
        return Order(table.ruleset.play.end_move(), typed=typed)

    return act(by, key, encounter_id, make_order)


def settle(
    by: Member, key: UUID, encounter_id: UUID, move: int | None, due_key: str, choice: int, *, typed: bool = False
) -> list[Entry]:
    """Carry out one of the choices of an item that is due."""

    def make_order(member: Member, table: Table) -> Order:
        check_move(table, move)
        due = next((each for each in due_for(member, table) if each.key == due_key), None)
        if due is None or not 0 <= choice < len(due.choices):
            raise Stale("That is no longer due, so nothing was done.")
        return Order(due.choices[choice].command, typed=typed)

    return act(by, key, encounter_id, make_order, due_key)


def settle_all(by: Member, key: UUID, encounter_id: UUID, shown: str, *, typed: bool = False) -> list[Entry]:
    """Settle every routine item in order, with those that fall due on the way. `shown` is the list's digest.

    By post it goes on later, if an item must wait for a player or the timeline does.
    """

    def decide(member: Member) -> Iterator[Outcome]:
        require_referee(member)
        table = table_in_play(member, encounter_id)
        if shown != digest(table, due_for(member, table)):
            raise Stale("What is due has changed, so nothing was done. Look at it again.")
        # One mistyped die should not cost the whole table theirs, so with real dice each is undone alone.
        batch = "" if typed else key.hex
        settled: set[str] = set()
        follower, must_wait = Follower(table), table.ruleset.play.by_timeline
        while len(settled) < MAX_SETTLED and (due := _next_routine(member, table, settled)):
            settled.add(due.key)
            order = Order(due.choices[0].command, typed=typed, batch=batch)
            try:
                yield from follower.follow_each(carry_out(member, table, order))
            except Held:
                must_wait = True
        if must_wait and (players := others_to_play(table, member)):
            yield holding(member, table, None, players, HeldOrder.ALL_DUE)

    return record(by, key, decide)


def _next_routine(member: Member, table: Table, settled: Collection[str]) -> Due | None:
    for due in table.routine_due():
        if due.key not in settled and not is_waiting_for_dice(member, table, due):
            return due
    return None


def overrule(
    by: Member,
    key: UUID,
    entry_id: UUID,
    through: UUID,
    correction: NewVerdict | NewFace,
    *,
    shown: Collection[UUID] | None = None,
    thrown: Sequence[Face] = (),
) -> list[Entry]:
    """Undo a throw and make it again with the same faces, but for the referee's correction of one verdict or die.

    `thrown` are the further dice of an outcome that the referee has been shown.
    """
    dice = KeptDice(thrown, server_dice())
    with catching_bad_import(by.campaign_id, entry_id):
        return record(by, key, lambda member: overrule_outcomes(member, entry_id, through, correction, dice, shown))


def give_die(
    by: Member, key: UUID, encounter_id: UUID, throw_id: UUID, step: str, answer: real_dice.Answer
) -> list[Entry]:
    """Answer a throw that is waiting for real dice. It can be cancelled even while play is stopped."""

    def decide(member: Member) -> Iterator[Outcome]:
        table = Table.of(member, encounter_id) if answer == "cancel" else table_in_play(member, encounter_id)
        yield from real_dice.take_answer(member, table, key, throw_id, step, answer, server_dice())

    return record(by, key, decide)


def table_in_play(member: Member, encounter_id: UUID) -> Table:
    """Load the table, or refuse if its encounter is not being played."""
    table = Table.of(member, encounter_id)
    if not table.in_play:
        state = {State.PAUSED: "paused", State.FINISHED: "finished"}.get(State(table.encounter.state), "not started")
        raise Stale(f"This encounter is {state}, so nothing was done.")
    return table


def carry_out_or_hold(member: Member, table: Table, order: Order, due_key: str = "") -> Iterator[Outcome]:
    """Carry out an order or, if it must wait for players at this table to be done, keep it until they are."""
    try:
        yield from carry_out(member, table, order)
    except Held as held:
        if held.elsewhere:
            raise
        yield holding(member, table, order, held.players, due_key)


def carry_out(member: Member, table: Table, order: Order) -> Iterator[Outcome]:
    """Resolve the order with the server's dice, or begin a throw with real ones.

    An order to pass time keeps the table in step by itself, so its outcomes must not be followed again.
    """
    real_dice.check_not_waiting(member, table, order.command, order.batch)
    check_before_throwing(table, order.command, member, within_turn=order.within_turn)
    if isinstance(order.command, PassesTime):
        yield from Passage(member, table, order, server_dice()).outcomes()
    elif order.typed:
        yield from real_dice.begin(member, table, order, server_dice())
    else:
        command = order.command
        play = resolve(command, table.scene_for(type(command)), server_dice())
        yield outcome_of(
            table, command, play, secret=order.secret, batch=order.batch, by_referee=member.is_referee, by=member
        )
