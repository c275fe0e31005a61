"""What a table that is played by post does by itself after a request, as far as the players' Done allows."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from django.db.models import QuerySet
from msgspec.structs import replace

from campaigns.log.recording import Outcome
from campaigns.models import Entry, Member
from encounters.adventures.running import Run, Stage, left_to_nobody, usual_command
from encounters.foes.lineup import Lineup
from encounters.foes.playing import Playing
from encounters.foes.services import resume_moves
from encounters.models import Encounter, HeldOrder, Wait
from encounters.play import holding, services
from encounters.play.consent import Held, check_before_throwing, others_to_play
from encounters.play.done import DONE_ENTRY, due_of, is_move_over
from encounters.play.orders import Order
from encounters.state.following import Follower
from encounters.state.players import done_at, has_foes_in_view, players_at, still_to_play
from encounters.state.table import Table
from rules.engine.actions import Action, Due, FigureAction
from rules.refusal import Refusal


class PostRun(Run):
    """All that one encounter or adventure does by post in reply to one request.

    It always carries out held orders, standing orders, and on a timeline the plans of those who are done. It plays the
    foes, settles what is due and ends the move if there is no referee, or if the referee has asked for that.
    """

    def __init__(self, narrator: Member, key: UUID, boards: QuerySet[Encounter], entries: Sequence[Entry]) -> None:
        super().__init__(narrator, key, boards)
        self.has_done = any(each.kind == DONE_ENTRY.key for each in entries)
        self.mid_fight: set[UUID] = set()  # the tables at which a move has gone on by itself with foes in view

    def stages(self, table: Table) -> list[Stage]:
        for_players: list[Stage] = [self._mend_throws, self._release, self._follow_standing_orders]
        if table.encounter.unrefereed:
            return [self._finish, self._read_aloud, *for_players, self._play_foes, self._settle, self._end_move]
        if not (still_to_play(table) or done_at(table).players or _is_held(table, HeldOrder.END_MOVE)):
            return for_players  # no player can act, and what then happens is for the referee to say
        plays_foes = table.encounter.plays_at_end_move and _is_held(table, HeldOrder.END_MOVE)
        foes: list[Stage] = [self._play_foes] if plays_foes or table.encounter.pace.goes_on else []
        return [*for_players, *foes, self._settle, self._end_for_referee]

    def follow_up(self, board: Encounter, made: Sequence[Entry]) -> None:
        resume_moves(self.narrator, self.key, board.pk)  # foes who were waiting for a player's turn to pass
        super().follow_up(board, made)

    def _release(self, follower: Follower) -> Iterator[Outcome]:
        """Carry out the oldest held order that no longer waits for anyone, or tell its author why it cannot be."""
        table = follower.table
        waiting = {str(each.pk) for each in still_to_play(table)}
        for held in holding.held_orders(table):
            if held.due in (HeldOrder.ALL_DUE, HeldOrder.END_MOVE) or not waiting.isdisjoint(held.waits_for):
                continue
            held.author.campaign = table.campaign
            is_done = False
            for outcome in self._try_held(table, held):
                is_done = True
                yield replace(outcome, author=held.author)
            if is_done:
                return

    def _try_held(self, table: Table, held: HeldOrder) -> Iterator[Outcome]:
        title = holding.title_of(table, held)
        try:
            yield from self._carry_out_held(table, held)
        except Refusal as refusal:
            if isinstance(refusal, Held) and not refusal.elsewhere:  # it has come to concern someone else
                held.waits_for = [str(each.pk) for each in refusal.players]
                held.save()
                return
            yield holding.told_to(held.author, table, f"{title} can no longer be done. {refusal.message}")
        held.delete()

    def _carry_out_held(self, table: Table, held: HeldOrder) -> Iterator[Outcome]:
        command = holding.command_of(table, held)
        if held.due and not any(due.key == held.due for due in table.due):  # it has been settled meanwhile
            return
        if isinstance(command, FigureAction) and not (held.due or command.actor in table.controlled_by(held.author)):
            raise Refusal("Its figure has left, or has another player.")
        yield from services.carry_out(held.author, table, Order(command, secret=held.secret, batch=self.key.hex))

    def _follow_standing_orders(self, follower: Follower) -> Iterator[Outcome]:
        """Play the figures of those whose time is up: at once or, on a timeline, as their turns come."""
        table = follower.table
        away = done_at(table).away
        theirs = (each for player, own in players_at(table).items() if player.pk in away for each in own)
        figures = tuple(each.id for each in theirs if each.brief.duty)
        if not figures or table.at_ease:
            return
        if table.ruleset.play.by_timeline or (self.has_done and self._is_first_try(table, "orders")):
            yield from Playing(self.narrator, table, Lineup(figures), self.key.hex, told=figures).outcomes()

    def to_settle(self, table: Table) -> Iterator[tuple[str, Action]]:
        """On a timeline, a player who is done has their plan carried out, so that a turn takes them one visit."""
        by_timeline = table.ruleset.play.by_timeline
        for due in left_to_nobody(table):
            if by_timeline and any(table.scene[each].played for each in due.owners):
                yield from self._for_player(table, due)
            elif table.encounter.unrefereed or (_may_settle(table, due) and (by_timeline or is_move_over(table))):
                yield due.key, usual_command(due)

    def _for_player(self, table: Table, due: Due) -> Iterator[tuple[str, Action]]:
        if not due.in_turn:
            # A usual answer, such as only to defend, is put off while it holds nobody up, so they can still come back.
            if not any(due_of(each, table) for each in still_to_play(table)):
                yield due.key, usual_command(due)
        elif not self._must_wait(table, due.choices[0].command):
            yield f"{due.key} as planned", due.choices[0].command
            yield due.key, due.choices[due.default or 0].command

    def _must_wait(self, table: Table, command: Action) -> bool:
        try:
            check_before_throwing(table, command, self.narrator)
        except Refusal as refusal:
            return isinstance(refusal, Held)
        return False

    def _end_for_referee(self, follower: Follower) -> Iterator[Outcome]:
        """End a move that waits for no player, if the referee has ordered it or lets moves go on by themselves."""
        table = follower.table
        if table.unfinished_throws or others_to_play(table, None):
            return
        goes_on = table.encounter.pace.goes_on and not _is_fight_over(table)
        if (goes_on or _is_held(table, HeldOrder.END_MOVE)) and self._is_first_try(table, "end"):
            if goes_on and has_foes_in_view(table):
                self.mid_fight.add(table.encounter.pk)
            yield from self._carry_out(follower, table.ruleset.play.end_move(), with_real_dice=False)


def _is_held(table: Table, what: str) -> bool:
    return any(each.due == what for each in holding.held_orders(table))


def _may_settle(table: Table, due: Due) -> bool:
    """Return whether the referee has left it to the table to settle an item."""
    if table.encounter.pace.goes_on or _is_held(table, HeldOrder.END_MOVE):
        return True
    return due.routine and _is_held(table, HeldOrder.ALL_DUE)


def _is_fight_over(table: Table) -> bool:
    """Return whether the last foe in view has gone down in this move, so that the referee may want to finish."""
    if table.encounter.adventure_id or has_foes_in_view(table):
        return False
    return Wait.objects.filter(encounter=table.encounter, had_foes=True).exists()
