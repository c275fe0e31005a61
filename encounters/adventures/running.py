"""An adventure that runs itself. After every request, it does all that a referee would then have to do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from uuid import UUID, uuid4

from django.db.models import QuerySet
from msgspec.structs import replace

from campaigns.log.recording import Outcome, append_all
from campaigns.log.talk import TALK_KEYS
from campaigns.log.undoing import BATCH_KEY, UNDO_AND_REDO_KEYS
from campaigns.models import Entry, Member
from encounters.access import boards_of
from encounters.adventures.errands import finish_request
from encounters.foes.lineup import Lineup
from encounters.foes.playing import Playing, real_dice_of
from encounters.models import Encounter, State, UnfinishedThrow
from encounters.play import real_dice, services
from encounters.play.done import due_of, is_move_over
from encounters.play.handouts import handout_outcome
from encounters.play.orders import Order
from encounters.play.other_fights import other_fights_warning
from encounters.services import finishing
from encounters.state.draft import Draft
from encounters.state.following import Follower
from encounters.state.narrator import narrator_of
from encounters.state.places import party_figures, places_with_party
from encounters.state.players import can_act, done_at, players_at, still_to_play
from encounters.state.progress import set_progress
from encounters.state.scripts import arrival_id, encounters_with_triggers, script_of
from encounters.state.table import Table
from rules.adventure.effects import EndAdventure
from rules.engine.actions import Action, Due
from rules.engine.progress import Mark
from rules.refusal import Refusal

MAX_STEPS = 400  # in one request
MAX_IDLE_MOVES = 10  # that pass by themselves while no player can act
HOURS_TO_RECOVER = 12  # that then pass, if no foe is about
LOST = "None of the party can go on."

Stage = Callable[[Follower], Iterator[Outcome]]


def run_adventures(member: Member, key: UUID, entries: Sequence[Entry]) -> None:
    """Go on with any adventure that is played live with no referee, and was touched by a request. It is a sequel."""
    campaign = member.campaign
    if any(entry.kind in UNDO_AND_REDO_KEYS for entry in entries):  # it would do at once what was taken back
        return
    if not any(entry.kind not in TALK_KEYS and (entry.place or entry.changes) for entry in entries):
        return
    if not any(adventure_id for _, _, adventure_id in encounters_with_triggers(campaign)):
        return
    for adventure in campaign.adventures.filter(unrefereed=True, by_post=False, boards__state=State.RUNNING).distinct():
        Run(narrator_of(campaign, adventure), key, boards_of(adventure)).go_on(entries)


class Run:
    """All that one adventure does in reply to one request. Play by post builds on it."""

    def __init__(self, narrator: Member, key: UUID, boards: QuerySet[Encounter]) -> None:
        self.narrator, self.key, self.boards = narrator, key, boards
        self.tried: set[tuple[object, ...]] = set()  # so that nothing which fails is tried for ever
        self.idle_moves = 0

    def go_on(self, entries: Sequence[Entry]) -> None:
        """Take steps at each board where something has happened, until all wait for a player."""
        boards = self.boards.filter(state=State.RUNNING)
        touched = {entry.place for entry in entries if entry.place}
        if any(change["field"] == "hour" or not entry.place for entry in entries for change in entry.changes):
            touched |= set(boards.values_list("pk", flat=True))
        for _ in range(MAX_STEPS):
            board = boards.filter(pk__in=touched).first()
            if board is None:
                return
            self.narrator.campaign.refresh_from_db(fields=["hour"])
            made = append_all(self.narrator, self.key, self._step(Table(board)))
            if not made:
                touched.remove(board.pk)
                continue
            self.follow_up(board, made)
            later = Entry.objects.filter(author=self.narrator, key=self.key, id__gt=made[-1].pk)
            touched |= {place for place in later.values_list("place", flat=True) if place}

    def follow_up(self, board: Encounter, made: Sequence[Entry]) -> None:
        """Record what follows from one step's entries."""
        finish_request(self.narrator, self.key, made)

    def stages(self, table: Table) -> list[Stage]:
        """Return the things that there may be to do at a table, the most pressing first."""
        return [self._finish, self._read_aloud, self._mend_throws, self._play_foes, self._settle, self._end_move]

    def to_settle(self, table: Table) -> Iterator[tuple[str, Action]]:
        """Yield the commands that would settle what is due, each under a key by which it is tried only once."""
        return ((due.key, usual_command(due)) for due in left_to_nobody(table))

    def _step(self, table: Table) -> Iterator[Outcome]:
        """Yield the first of the things that there are to do at a table, if there is any."""
        follower = Follower(table)
        for stage in self.stages(table):
            is_done = False
            for outcome in stage(follower):
                is_done = True
                yield replace(outcome, data={BATCH_KEY: self.key.hex} | outcome.data)
            if is_done:
                return

    def _is_first_try(self, table: Table, *what: object) -> bool:
        attempt = table.encounter.pk, table.encounter.move, *what
        is_first = attempt not in self.tried
        self.tried.add(attempt)
        return is_first

    def _carry_out(self, follower: Follower, command: Action, *, with_real_dice: bool = True) -> Iterator[Outcome]:
        """Carry out a command. A refusal is passed over, since it could tell a player a secret."""
        table = follower.table
        typed_by = real_dice_of(table, but_for=_unattended(table)) if with_real_dice and command.throws else ()
        order = Order(command, typed=bool(typed_by), batch=self.key.hex, typed_by=typed_by)
        with suppress(Refusal):
            yield from follower.follow_each(services.carry_out(self.narrator, table, order))

    def _finish(self, follower: Follower) -> Iterator[Outcome]:
        """Finish an adventure that has been won or lost while dice were in the air."""
        if follower.table.scene.progress.finale:
            UnfinishedThrow.objects.filter(encounter__in=self.boards).delete()
            yield from finishing(self.narrator, [each for each in self.boards.all() if each.under_way], self.key)

    def _read_aloud(self, follower: Follower) -> Iterator[Outcome]:
        """Show the text of a place that the party is at without having entered it, as across a room from its pin."""
        table = follower.table
        for place in places_with_party(table):
            mark, progress = Mark(arrival_id(place.pk)), table.scene.progress
            if mark.id in script_of(table).triggers and mark not in progress.fired:
                with suppress(Refusal):
                    outcome, draft = handout_outcome(table, place.pk, None), Draft()
                    set_progress(draft, table.encounter, replace(progress, fired=(*progress.fired, mark)))
                    yield from follower.follow_each([replace(outcome, changes=[*outcome.changes, *draft.changes])])

    def _mend_throws(self, follower: Follower) -> Iterator[Outcome]:
        """Reapply or cancel each throw that things have changed under, and finish those of players who have gone."""
        table = follower.table
        gone = done_at(table).players if table.encounter.pace.by_post else done_at(table).away
        here = [each for each in players_at(table) if each.pk not in gone]
        for throw in [each for each in table.unfinished_throws if table.encounter.unrefereed or not _is_referees(each)]:
            answers: list[real_dice.Answer] = []
            if real_dice.is_outdated(table, throw):
                answers = ["reapply", "cancel"]
            elif not any(real_dice.owns_die(each, table, throw) for each in here) and not _is_referees(throw):
                answers = ["rest", "cancel"]
            for answer in answers:
                step, dice = real_dice.step_of(throw), services.server_dice()
                with suppress(Refusal):
                    yield from real_dice.take_answer(self.narrator, table, uuid4(), throw.pk, step, answer, dice)
                    break
            if answers and throw not in table.unfinished_throws:
                return  # the table has changed

    def _play_foes(self, follower: Follower) -> Iterator[Outcome]:
        """Play the figures that no player does: when the players are done or, on a timeline, as their turns come."""
        table = follower.table
        takes_turns = table.ruleset.play.by_timeline and not table.at_ease
        if table.unfinished_throws or not party_figures(table):
            return
        if takes_turns or (is_move_over(table) and self._is_first_try(table, "foes")):
            figures = _lineup(table)
            yield from Playing(self.narrator, table, Lineup(figures), self.key.hex, told=figures).outcomes()

    def _settle(self, follower: Follower) -> Iterator[Outcome]:
        """Settle what is due and is left to no player. On a timeline, the foes choose again after each."""
        table = follower.table
        while command := next((each for key, each in self.to_settle(table) if self._is_first_try(table, key)), None):
            outcomes = 0
            for outcome in self._carry_out(follower, command):
                outcomes += 1
                yield outcome
            if outcomes and table.ruleset.play.by_timeline:
                return

    def _end_move(self, follower: Follower) -> Iterator[Outcome]:
        """End the move that waits for nobody. If no player can act, moves pass until one can, or all is lost."""
        table = follower.table
        if table.unfinished_throws or not is_move_over(table):
            return
        is_idle = not done_at(table).players
        if not is_idle or (party_figures(table) and self.idle_moves < MAX_IDLE_MOVES):
            self.idle_moves += is_idle
            if self._is_first_try(table, "end"):
                yield from self._carry_out(follower, table.ruleset.play.end_move(), with_real_dice=False)
        elif self._is_everyone_out(table):
            yield from self._recover_or_lose(follower)

    def _is_everyone_out(self, table: Table) -> bool:
        """Return whether there is a party on any board, and no player on any who can go on."""
        others = self.boards.filter(state=State.RUNNING).exclude(pk=table.encounter.pk)
        tables = [table, *map(Table, others)]
        figures = [(each, figure) for each in tables for own in players_at(each).values() for figure in own]
        return bool(figures) and not any(can_act(each, figure) for each, figure in figures)

    def _recover_or_lose(self, follower: Follower) -> Iterator[Outcome]:
        table, clock = follower.table, follower.table.ruleset.clock
        if clock and table.at_ease and party_figures(table) and ("recover",) not in self.tried:
            self.tried.add(("recover",))
            command = clock.passing(0, HOURS_TO_RECOVER)
            if not other_fights_warning(table, command):
                with suppress(Refusal):
                    yield from services.carry_out(self.narrator, table, Order(command, batch=self.key.hex))
        if not still_to_play(table) and self._is_first_try(table, "lose"):
            yield from follower.follow_each(ending(self.narrator, table, EndAdventure(won=False, text=LOST)))


def ending(narrator: Member, table: Table, effect: EndAdventure) -> Iterator[Outcome]:
    """Yield the outcome that ends an adventure, as a trigger would."""
    return services.carry_out(narrator, table, Order(script_of(table).happen((effect,), title="The adventure ends")))


def _is_referees(throw: UnfinishedThrow) -> bool:
    """Return whether a referee who is looking on began a throw by hand."""
    return throw.author.is_referee and not throw.author.removed_at


def _unattended(table: Table) -> list[str]:
    """Return the figures that no player is there to play."""
    away = done_at(table).away
    attended = {each.id for player, own in players_at(table).items() if player.pk not in away for each in own}
    return [each for each in table.scene.figures if each not in attended]


def _lineup(table: Table) -> tuple[str, ...]:
    """Return those with orders, in a fight the referee's others who do not lie hidden, and whoever must move."""
    scene, party = table.scene, {each.id for each in party_figures(table)}
    figures = []
    for figure in (scene[each] for each in _unattended(table)):
        is_in_fight = not (table.at_ease or figure.played or figure.concealed or scene.sides[figure.side].neutral)
        if is_in_fight or (figure.brief.duty and not (table.at_ease and figure.id in party)):
            figures.append(figure.id)
    if is_move_over(table):
        figures += [owner for due in table.due if not due.choices for owner in due.owners]
    return tuple(dict.fromkeys(figures))


def usual_command(due: Due) -> Action:
    """Return how an item is settled when nobody is there to choose."""
    return due.choices[0 if due.routine else due.default or 0].command


def left_to_nobody(table: Table) -> Iterator[Due]:
    """Yield what is due that has a usual answer, and that no player is still to settle.

    Where figures do not act in turn, a player who is done keeps their throws until the foes have moved.
    """
    keep = [] if is_move_over(table) else still_to_play(table)
    if keep and not table.ruleset.play.by_timeline:
        keep += [each for each in players_at(table) if each.pk in done_at(table).players]
    theirs = {due.key for player in keep for due in due_of(player, table)}
    waiting = [real_dice.command_of(table, each) for each in table.unfinished_throws]
    for due in table.due:
        has_answer = due.choices and (due.routine or due.default is not None)
        if has_answer and due.key not in theirs and not (waiting and (due.about or due.choices[0].command in waiting)):
            yield due
