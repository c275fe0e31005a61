"""What a rehearsal's task is given, and what it makes."""

from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from campaigns.database.json_values import as_json
from campaigns.log.story import Cue
from rules.board.state import Board, Feature
from rules.engine.scene import AnyScene, Figure, Scene, Side
from rules.interface.tactics import Ignored
from rules.registry import RULE_SETS
from rules.rehearsal.balance import Question
from rules.rehearsal.heat import Square
from rules.rehearsal.series import Report
from rules.rehearsal.setup import Setup
from rules.rehearsal.stage import Beat


class Snapshot(Struct, frozen=True):
    """All of an encounter that bears on how it goes, as plain data."""

    ruleset: str
    house_rules: dict[str, Any]
    figures: list[Any] = []
    sides: list[Any] = []
    ground: Any = None
    board: Board | None = None

    def of(self, scene: AnyScene) -> "Snapshot":
        """Return the snapshot of a scene that is played by the same rules."""
        figures, sides = as_json(list(scene.figures.values())), as_json(list(scene.sides.values()))
        return replace(self, figures=figures, sides=sides, ground=as_json(scene.ground), board=scene.board)

    def scene(self, rules: Any = None) -> AnyScene:
        """Rebuild the scene that the rules read, with no database. Give `rules` to share another scene's."""
        ruleset = RULE_SETS[self.ruleset]
        stored = ruleset.stored
        figure = Figure[stored.card, stored.status, stored.stance]  # type: ignore[name-defined]
        side = Side[stored.side_state]  # type: ignore[name-defined]
        return Scene(
            rules or ruleset.rulebook(self.house_rules),
            {each["id"]: msgspec.convert(each, figure) for each in self.figures},
            {each["id"]: msgspec.convert(each, side) for each in self.sides},
            msgspec.convert(self.ground, ruleset.stored.ground),
            board=self.board,
        )


class Asked(Struct, frozen=True):
    """What the referee chose."""

    party: str
    distance: float
    seed: int
    on_board: bool = False  # and so the distance went unused
    question: Question | None = None  # for a balance
    foe: str = ""  # the key of its kind of foe
    foe_name: str = ""
    off_board: bool = False  # the distance was typed in spite of a board


class Job(Struct, frozen=True):
    """All that the task needs to play a rehearsal."""

    snapshot: Snapshot
    asked: Asked
    fights: int
    board_id: str = ""  # the encounter's, if it is played on its board

    def setup(self) -> Setup:
        on_board = self.asked.on_board and self.snapshot.board
        return Setup(self.snapshot.scene(), self.asked.party, None if on_board else self.asked.distance)


class Progress(Struct, frozen=True, tag=True):
    """How many of its fights a rehearsal has played."""

    done: int
    wanted: int
    foes: int | None = None  # the number being tried, in a balance


class Findings(Struct, frozen=True):
    """A report, with the names as they were."""

    report: Report
    names: dict[str, str]
    sides: dict[str, str]  # of each figure
    ignored: list[Ignored]
    heat: list[Square] | None = None  # None from a version that did not play on the board
    wanted: int = 0  # fights. Fewer are played if they take too long


class Frame(Struct, frozen=True, omit_defaults=True):
    """The scene after one step of a run: the whole of it, or what differs from the step before."""

    move: int
    cues: tuple[Cue, ...] = ()
    whole: Snapshot | None = None
    board_id: str = ""  # with the whole
    figures: dict[str, dict[str, Any]] = {}
    ground: Any = None
    drawn: tuple[Feature, ...] = ()
    gone: tuple[str, ...] = ()


class Run(Struct, frozen=True):
    """One fight of a series, kept whole so that the referee can read or watch it."""

    number: int
    winners: list[str]
    length: int
    log: list[Beat]
    frames: list[Frame] = []  # one for each beat


class Finished(Struct, frozen=True):
    """What the task stores. Both fields are JSON text."""

    result: str  # findings, or a curve
    runs: str = ""  # by name
