"""One rehearsed fight's scene and dice and, if anyone is watching, its log."""

from random import Random

from msgspec import Struct

from rules.dice.sources import RandomDice
from rules.engine.actions import Action
from rules.engine.explain import Line, Throw
from rules.engine.play import AnyPlay, Play
from rules.engine.scene import AnyScene
from rules.interface.history import History


class Beat(Struct, frozen=True):
    """What would have been one entry of the turn log."""

    kind: str
    rule: str
    lines: tuple[Line | Throw, ...]  # the first is the headline


class Stage:
    """Where a rule set's tactics play one fight. Only a `watched` one keeps a log, which never changes the result."""

    def __init__(self, scene: AnyScene, seed: int, *, watched: bool = False, history: History | None = None) -> None:
        self.scene = scene
        self.history = history or History(scene)  # shared by all the fights of a series
        self.watched = watched
        self.log: list[Beat] = []
        self.random = Random(seed)  # for what the rules leave open, such as who goes first
        self._dice = RandomDice(self.random.getrandbits(64))

    def do(self, command: Action) -> AnyPlay:
        """Resolve a command exactly as the table would."""
        return self.keep(self.history.resolve(command, self.scene, self._dice), command.key, command.rule)

    def begin(self) -> AnyPlay:
        """Return a working copy for a step that is no single command. It counts once it is kept."""
        return Play(self.scene, self._dice)

    def keep(self, play: AnyPlay, kind: str, rule: str) -> AnyPlay:
        """Make a play's scene the current one, and log it if the fight is watched."""
        self.scene = play.scene
        if self.watched and play.headline:
            self.log.append(Beat(kind, rule, (play.headline, *play.details)))
        return play
