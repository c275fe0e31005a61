"""Where one rehearsed fight is played: its scene, its dice, the party's hurts and, if anyone is watching, its log."""

from collections.abc import Collection, Sequence
from random import Random

from msgspec import Struct

from rules.board.geometry import Point
from rules.dice.sources import RandomDice
from rules.engine.actions import Action
from rules.engine.explain import Line, Throw
from rules.engine.play import AnyPlay
from rules.engine.scene import AnyScene
from rules.interface.autopilot import Decision
from rules.interface.history import History
from rules.interface.ruleset import RuleSet
from rules.refusal import Refusal


class Beat(Struct, frozen=True):
    """What would have been one entry of the turn log."""

    kind: str
    rule: str
    lines: tuple[Line | Throw, ...]  # the first is the headline


class Moment(Struct, frozen=True):
    """What lay behind one beat of the log."""

    command: Action
    play: AnyPlay
    board_id: str


class Hurt(Struct, frozen=True):
    """One harm done to one of the party."""

    figure: str
    at: Point | None
    level: int  # its place in `Tactics.harms`, from 1


class Stage:
    """One fight in progress. Only a `watched` one keeps a log, which never changes the result."""

    def __init__(
        self, ruleset: RuleSet, scene: AnyScene, party: Collection[str], seed: int, history: History, *, watched: bool
    ) -> None:
        self.ruleset, self.scene, self.party, self.history, self.watched = ruleset, scene, party, history, watched
        self.random = Random(seed)  # for what the rules leave open, such as who goes first
        self.dice = RandomDice(self.random.getrandbits(64))
        self.hurts: list[Hurt] = []
        self.refusals: list[str] = []  # of the tactics' commands. Each is a fault in them
        self.log: list[Beat] = []
        self.moments: list[Moment] = []  # one for each beat
        self.board_id = ""  # for a run that goes from one board to another

    @property
    def is_interrupted(self) -> bool:
        """Whether something has happened that cuts the move short. In a mere fight, nothing does."""
        return False

    def play_move(self, figure_ids: Sequence[str]) -> set[str]:
        """Play one move as Play the foes would, short of ending it. Return the ids of those who did anything."""
        assert self.ruleset.autopilot
        decisions = self.ruleset.autopilot.play_move(self.scene, figure_ids, None, self.history)
        after, busy = None, set()
        while not self.is_interrupted:
            try:
                decision, after = decisions.send(after), None
            except StopIteration:
                break
            if decision.command:
                try:
                    self.do(decision.command, decision)
                except Refusal as refusal:
                    self.refusals.append(refusal.message)
                else:
                    after = self.scene
                    if decision.command.has_odds:  # a throw for initiative is no deed
                        busy.add(decision.figure)
        return busy

    def end_move(self) -> None:
        self.do(self.ruleset.play.end_move())

    def do(self, command: Action, decision: Decision | None = None) -> AnyPlay:
        """Resolve a command exactly as the table would. Other fights may share the play, so it must not be changed."""
        before, play = self.scene.figures, self.history.resolve(command, self.scene, self.dice)
        self.scene = play.scene
        for figure_id in play.touched:
            was, now = before[figure_id], play.scene.figures[figure_id]
            if (
                now.status is not was.status
                and figure_id in self.party
                and (level := self.ruleset.tactics.harm(was, now))
            ):
                self.hurts.append(Hurt(figure_id, now.at, level))
        if self.watched and play.headline:
            self.log.append(Beat(command.key, command.rule, (play.headline, *play.details, *self._why(decision))))
            self.moments.append(Moment(command, play, self.board_id))
        return play

    def _why(self, decision: Decision | None) -> list[Line]:
        """Return a line with the reason for a figure's own choice. What was merely due needs none."""
        if decision is None or not (decision.figure and decision.reason[:1].islower()):
            return []
        return [Line("Why: {who} {why}.", {"who": decision.figure}, {"why": decision.reason})]
