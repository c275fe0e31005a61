"""Carrying out the steps that figures choose for themselves, each as the command that a person would give."""

from collections.abc import Collection, Iterator
from functools import partial

from msgspec.structs import replace

from campaigns.log.batches import as_one_line
from campaigns.log.kinds import EntryKind, LogFilter
from campaigns.log.recording import Outcome
from campaigns.log.story import Story
from campaigns.models import Member
from encounters.board.moving import walk_outcome
from encounters.foes.knowing import known_to_player_of
from encounters.foes.lineup import Lineup
from encounters.play.consent import Held
from encounters.play.due import due_for
from encounters.play.orders import Order
from encounters.play.services import carry_out
from encounters.state.following import Follower
from encounters.state.table import Table
from rules.engine.actions import Action, FigureAction
from rules.engine.explain import Line
from rules.engine.scene import AnyScene
from rules.interface.autopilot import Decision
from rules.interface.step import Step
from rules.refusal import Refusal

HOLDING_ENTRY = EntryKind("holding", LogFilter.STAGING)

MAX_STEPS_A_FIGURE = 40


class Playing:
    """One stretch of a move that is played for some figures, under the campaign's lock.

    It needs no page, so any service can yield its `outcomes`. `member` is whose authority it has: a player's reaches
    only what they could do themselves. It stops at the first throw that waits for a player's real dice or, by
    post, for their Done.
    """

    def __init__(self, member: Member, table: Table, lineup: Lineup, batch: str, told: Collection[str] = ()) -> None:
        self.member, self.table, self.lineup, self.batch = member, table, lineup, batch
        self.stuck: dict[str, str] = {}  # by figure, a sentence that says why it could not obey
        self.held: Held | None = None
        self._told = told  # the figures of which an earlier stretch has said that
        has_foes = any(not table.scene[each].played for each in lineup.figures)
        self.title = "The foes act" if has_foes else "Standing orders are carried out"
        self._typed_by = real_dice_of(table, but_for=lineup.figures) if member.is_referee else ()

    @property
    def is_waiting(self) -> bool:
        """Whether one of its throws waits for real dice, or for a player's Done."""
        return bool(self.held) or any(throw.lot == self.batch for throw in self.table.unfinished_throws)

    def outcomes(self) -> Iterator[Outcome]:
        """Yield all that the figures can do now, as one line of the log. The table is kept up with them."""
        yield from as_one_line(self._steps(), self.batch, self.title)
        self.stuck = {each: why for each, why in self.stuck.items() if each not in self._told}
        if self.stuck and self.member.is_referee:
            lines = tuple(Line("{why}", values={"why": why}, secret=True) for why in self.stuck.values())
            encounter = self.table.encounter
            outcome = Outcome(HOLDING_ENTRY, Story(lines), (), encounter.pk, encounter.move, chained=True)
            yield from as_one_line([outcome], self.batch, self.title)

    def _steps(self) -> Iterator[Outcome]:
        table, lineup = self.table, self.lineup
        if not (table.ruleset.autopilot and lineup.figures):
            return
        follower, knows = Follower(table), partial(known_to_player_of, table, lineup)
        decisions = table.ruleset.autopilot.play_move(lineup.briefed(table.scene), lineup.figures, knows)
        after: AnyScene | None = None
        for _ in range(MAX_STEPS_A_FIGURE * len(lineup.figures)):
            if self.is_waiting:
                return
            try:
                decision, after = decisions.send(after), None
            except StopIteration:
                return
            if decision.cannot_obey or not (decision.command or self.member.is_referee):  # a player has had no plan
                self.stuck[decision.figure] = sentence_of(table, decision)
            if decision.command and self._is_allowed(decision.command):
                why = Line("Why: {why}", values={"why": sentence_of(table, decision)}, secret=True, minor=True)
                try:
                    yield from follower.follow_each(_with_line(each, why) for each in self._carry_out(decision.command))
                except Held as held:
                    self.held = held
                except Refusal as refusal:
                    self.stuck[decision.figure] = refusal.message
                else:
                    after = lineup.briefed(table.scene)

    def _carry_out(self, command: Action) -> Iterator[Outcome]:
        if isinstance(command, Step):
            yield walk_outcome(self.member, self.table, command)
        else:
            typed = bool(self._typed_by) and command.throws
            order = Order(command, typed=typed, batch=self.batch, title=self.title, typed_by=self._typed_by)
            yield from carry_out(self.member, self.table, order)

    def _is_allowed(self, command: Action) -> bool:
        """Return whether the member could give a command by hand. Any other is passed over in silence."""
        member, table = self.member, self.table
        if member.is_referee:
            return True
        own = table.controlled_by(member)
        if isinstance(command, FigureAction) and not command.referee_only and own.issuperset(command.actors):
            return not command.why_player_waits(table.scene, table.scene[command.actor])
        return any(choice.command == command for due in due_for(member, table) for choice in due.choices)


def real_dice_of(table: Table, but_for: Collection[str]) -> tuple[str, ...]:
    """Return the figures, and their sides, whose players are asked for their dice. Those being played are not.

    By post nobody is, since Done leaves the rest of the move's dice to the server.
    """
    if table.encounter.pace.by_post or not (table.campaign.players_type_dice and table.encounter.waits_for_dice):
        return ()
    theirs = [each for each in table.scene.figures.values() if each.played and each.id not in but_for]
    return (*(each.id for each in theirs), *sorted({each.side for each in theirs}))


def sentence_of(table: Table, decision: Decision) -> str:
    """Word a decision for the referee. The text of something that is due has its own subject."""
    figure = table.scene.figures.get(decision.figure)
    if figure is None or not decision.reason[:1].islower():
        return f"{decision.reason}."
    return f"{figure.name} {decision.reason}."


def _with_line(outcome: Outcome, line: Line) -> Outcome:
    return replace(outcome, story=replace(outcome.story, lines=(*outcome.story.lines, line)))
