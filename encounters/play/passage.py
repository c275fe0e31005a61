"""The one path by which time passes, from any page and at any table.

The time is cut into stretches at the hours when a `Timekeeper` has something to do. Stretches and pauses all work on
one `Play`, in memory, which becomes an entry only at the end, when it has grown long, or before an entry of another
kind. So a pause costs no query, and players cannot tell from the entries at what hour something secret happened.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from uuid import uuid4

from msgspec.structs import replace

from campaigns.log.recording import Outcome
from campaigns.log.undoing import BATCH_KEY, BATCH_TITLE, LINKED
from campaigns.models import Member
from characters.healing.forecast import is_healing
from characters.healing.spans import fixed_spans
from encounters.play.errands import Errands
from encounters.play.orders import Order
from encounters.play.other_fights import OtherTables
from encounters.play.outcomes import outcome_of
from encounters.play.purses import Purses
from encounters.play.timekeepers import Timekeeper, timekeepers_for
from encounters.state.draft import Draft
from encounters.state.following import Follower
from encounters.state.scripts import script_of
from encounters.state.table import Table
from rules.adventure import effects as fx
from rules.dice.sources import Dice
from rules.engine.explain import Line, roll_call
from rules.engine.play import AnyPlay, Play
from rules.interface.calendar import length_words
from rules.interface.healing import Span
from rules.interface.passing import PassesTime, passing_words

MAX_LINES = 80  # that players can read, after which the time so far becomes an entry
MAX_ENTRIES = 400  # after which the time stops, so that one Undo can still take it all back
MAX_PAUSES = 5000  # likewise, so that the campaign is not locked for long
MET = "An encounter"  # why the time stops when the party meets one
PASSAGE = "passage"  # in the data of its entries


class Passage:
    """One order to pass time, as it is carried out. Timekeepers work on its `play`, `draft` and `purses`."""

    def __init__(self, member: Member, table: Table, order: Order, dice: Dice, *, is_preview: bool = False) -> None:
        assert isinstance(order.command, PassesTime)
        self.member, self.table, self.campaign, self.dice = member, table, table.campaign, dice
        self.is_preview = is_preview  # all of it will be rolled back, and nobody is to learn how dice fell
        self._command, self._secret, self._batch = order.command, order.secret, order.batch or uuid4().hex
        self.start = self.campaign.hour
        self.until = self.start + self._command.length(table.scene_for(PassesTime))
        self.stopped_for, self.has_hidden_dice = "", False
        self.has_met = False  # an encounter, at which the time stops
        self.purses = Purses(table)
        self._follower, self._entries, self._pauses, self._is_settled = Follower(table), 0, 0, False
        self._begin_entry()
        self._public = [each for each in self.play.scene.figures if table.character(each).is_public]
        self.fixed_spans = fixed_spans(self.campaign, [table.character(each) for each in self.play.scene.figures])
        self._command = replace(self._command, spans=dict(self.fixed_spans))

    # For timekeepers

    @property
    def hour(self) -> int:
        """The clock as it now stands. The campaign's own row lags behind until an entry is made."""
        return self.play.scene.hour

    @property
    def party(self) -> list[str]:
        """The ids of the living figures whom players know as their own company, at whichever table they are."""
        is_dead, figures = self.table.ruleset.trade.is_dead, self.play.scene.figures
        return [each for each in self._public if not is_dead(figures[each])]

    def say(self, text: str, /, **facts_and_slots: Any) -> None:
        """Add a line that begins with today's date. It takes what `Play.say` takes."""
        self.play.say(f"{{today}}: {text}", today=self.campaign.calendar.day_words(self.hour), **facts_and_slots)

    def stop(self, why: str) -> None:
        """Stop the time at this hour, once all else that is due at it is done. Only the referee is told why."""
        self.stopped_for = f"{self.stopped_for}; {why}" if self.stopped_for else why

    def spend(self, figure_id: str, spans: Sequence[Span]) -> None:
        """Say how a figure's own plans have spent the time so far, and are spending it now."""
        self._command.spans[figure_id] = (*self.fixed_spans.get(figure_id, ()), *spans)

    def befall(self, effects: Sequence[fx.Effect], who: Sequence[str]) -> None:
        """Make effects happen to some figures, as part of the time's own entry."""
        play, earlier, figures = self.play, self.play.errands, self.play.scene.figures.copy()
        play.errands = []
        happen = script_of(self.table).happen(effects, who=who, party=self.party)
        replace(happen, setting=replace(happen.setting, party_is_whole=True)).befall(play)
        others = [each for each in play.errands if not isinstance(each.effect, fx.Coins)]
        play.errands = [each for each in play.errands if isinstance(each.effect, fx.Coins)]
        self.purses.add(Errands(self.table, play, self.purses.coins).changes)
        play.errands = earlier + others
        # A preview must not tell how the dice fell.
        self._stop_at_meeting(effects if self.is_preview else [each.effect for each in others])
        if any(figure is not play[each] for each, figure in figures.items()):
            self._is_settled = False

    def _stop_at_meeting(self, effects: Iterable[fx.Effect]) -> None:
        if not self.has_met and any(isinstance(each, fx.Meet) for each in effects):
            self.has_met = True
            self.stop(MET)

    def catch_up(self) -> Iterator[Outcome]:
        """Yield the entry for the time so far, if there is anything to record. The table's rows are then up to date."""
        for keeper in self._keepers:
            keeper.before_entry()
        play, hours = self.play, self.hour - self.play.start.hour
        if not (hours or play.details or play.touched or self.draft.changes or self.purses.changes):
            return
        spans = {each: spans for each, spans in self._command.spans.items() if self._was_hurt(each)}
        command = replace(self._command.lasting(hours), spans=spans)
        play.advance(moves=play.start.move + bool(hours) - play.scene.move)
        if hours:
            command.sum_up(play)
        else:
            play.tell_first_line("Nothing comes of it")
        command.follow_up(play)
        outcome = outcome_of(
            self.table, command, play, secret=self._secret, draft=self.draft, by_referee=True, by=self.member
        )
        if self._has_paused:  # its command alone would not make it again, so it cannot be overruled
            outcome.data.update(faces=[], rulings=[])
        yield self.purses.added_to(outcome)

    # Passing the time

    def outcomes(self) -> Iterator[Outcome]:
        """Pass the time, and yield its entries as one batch."""
        elsewhere, link = OtherTables(self.table), ""
        for outcome in self._pass():
            outcome = self._in_batch(outcome)
            if elsewhere.encounters and outcome.kind.key == PassesTime.key:
                link = outcome.data.setdefault(LINKED, uuid4().hex)
            yield replace(outcome, followed=True)
            if changes := [*outcome.changes, *outcome.added]:
                self._follower.follow(changes)
                self.purses.follow(changes)
            self._entries += 1
            self._begin_entry()
        if self.hour > self.start and not (self.is_preview or self._secret):
            yield from elsewhere.told_of(self.hour - self.start, link)

    def _in_batch(self, outcome: Outcome) -> Outcome:
        title = passing_words(self.hour - self.start)
        data = {**outcome.data, BATCH_KEY: self._batch, BATCH_TITLE: title, PASSAGE: True}
        if outcome.place is not None:
            return replace(outcome, data=data)
        encounter = self.table.encounter
        return replace(outcome, data=data, place=encounter.pk, move=encounter.move, chained=True)

    def _was_hurt(self, figure_id: str) -> bool:
        figure = self.play.start.figures.get(figure_id)
        return figure is not None and is_healing(self.campaign, figure)

    def _begin_entry(self) -> None:
        self.play: AnyPlay = Play(self.table.scene_for(PassesTime), self.dice)
        self.draft, self._has_paused = Draft(), False

    def _pass(self) -> Iterator[Outcome]:
        self._keepers = timekeepers_for(self)
        self.draft.set(self.campaign, stopped_for="", hours_left=0)  # now, so that it needs no entry of its own
        while True:
            yield from self._do_what_is_due()
            if self.hour >= self.until or self.stopped_for or self._must_stop():
                break
            if sum(not each.secret for each in self.play.details) > MAX_LINES:
                yield from self.catch_up()
            yield from self._stretch()
        self._note_any_stop()
        yield from self.catch_up()
        for keeper in self._keepers:
            yield from keeper.finish()

    def _note_any_stop(self) -> None:
        """Keep with the campaign why the time stopped and how much is left, until more is passed."""
        left = self.until - self.hour
        self.draft.set(self.campaign, stopped_for=self.stopped_for, hours_left=left)
        if self.stopped_for:
            text = "The time stops here, with {left} left: {why}" if left else "The time stops here: {why}"
            self.play.say(text, left=length_words(left), why=self.stopped_for, unnoticed=True, minor=True)

    def _must_stop(self) -> bool:
        """Stop the time if a pause has brought about a danger that nobody agreed to, or Undo could reach no further."""
        clock = self.table.ruleset.clock
        if self._entries >= MAX_ENTRIES or self._pauses >= MAX_PAUSES:
            self.stop("As much has happened as can be passed at once")
        elif clock and self.hour > self.start and not self._is_settled and (warning := clock.warning(self.play.scene)):
            self.stop(warning.removesuffix("."))
        return bool(self.stopped_for)

    def _stretch(self) -> Iterator[Outcome]:
        """Pass the hours up to the next pause."""
        pauses = (keeper.next_pause() for keeper in self._keepers)
        start, end = self.hour, min([self.until, *(each for each in pauses if each is not None)])
        if not self._is_settled:
            mark = self._mark()
            self._command.settle(self.play)
            self._hide_dice_since(mark)
            self._is_settled = True
        if (change := start + self._command.stays_settled(self.play)) <= end:
            end, self._is_settled = change, False
        self._command.pass_stretch(self.play, end - start)
        for keeper in self._keepers:
            keeper.over(start, end)
        if self.play.faces and not self._has_paused:  # while its dice can still be overruled
            yield from self.catch_up()

    def _do_what_is_due(self) -> Iterator[Outcome]:
        while keeper := self._next_due():
            mark, self._has_paused = self._mark(), True
            self._pauses += 1
            yield from self._after_catching_up(keeper.pause())
            self._has_paused = True
            self._hide_dice_since(mark)

    def _next_due(self) -> Timekeeper | None:
        for keeper in self._keepers:
            hour = keeper.next_pause()
            if hour is not None and hour <= self.hour:
                return keeper
        return None

    def _after_catching_up(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        for outcome in outcomes:
            if outcome.kind.key != PassesTime.key:
                yield from self.catch_up()
            yield outcome

    def _mark(self) -> tuple[AnyPlay, int, int]:
        return self.play, len(self.play.faces), len(self.play.details)

    def _hide_dice_since(self, mark: tuple[AnyPlay, int, int]) -> None:
        """In a preview, put one line in the place of all that has followed from dice."""
        play, faces, details = mark if mark[0] is self.play else (self.play, 0, 0)
        if self.is_preview and (thrown := play.faces[faces:]):
            first = next(iter(play.details[details:]), None)
            keeps_first = isinstance(first, Line) and "today" in first.values  # it says what is happening
            self.has_hidden_dice = True
            del play.details[details + keeps_first :]
            names = dict.fromkeys(play[each.die.by].name for each in thrown if each.die.by in play.scene.figures)
            self.say("dice are thrown{who}", who=f" for {roll_call(list(names))}" if names else "")
