"""What a playtest's task is given, and what it makes."""

from msgspec import Struct

from encounters.rehearsal.job import Run, Snapshot
from rules.adventure.script import Script
from rules.adventure.sites import Site
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger
from rules.interface.tactics import Ignored
from rules.playtest.plan import Level, Plan
from rules.playtest.report import Report
from rules.registry import RULE_SETS


class PreparedBoard(Struct, frozen=True):
    """One board as plain data."""

    name: str
    snapshot: Snapshot
    party_side: str
    sites: dict[str, Site]
    triggers: dict[str, Trigger]


class Prepared(Struct, frozen=True):
    """All of an adventure that bears on how it goes."""

    boards: dict[str, PreparedBoard]  # the party starts on the first
    tables: dict[str, ThrowTable]
    exits: dict[str, str]
    secret_exits: list[str]


class Asked(Struct, frozen=True):
    """What the referee chose."""

    route: list[str]  # the ids of places
    seed: int
    furtive: bool = False
    searches: bool = True


class Job(Struct, frozen=True):
    """All that the task needs to play a playtest."""

    prepared: Prepared
    asked: Asked
    runs: int

    def plan(self) -> Plan:
        prepared, asked = self.prepared, self.asked
        ruleset = RULE_SETS[next(iter(prepared.boards.values())).snapshot.ruleset]
        levels, rules = {}, None
        for key, board in prepared.boards.items():
            scene, script = board.snapshot.scene(rules), Script(ruleset, board.triggers, prepared.tables, board.sites)
            levels[key], rules = Level(board.name, scene, script, board.party_side), scene.rules
        secret = frozenset(prepared.secret_exits)
        return Plan(ruleset, levels, prepared.exits, asked.route, secret, asked.furtive, asked.searches)


class Findings(Struct, frozen=True):
    """A report, with the names as they were."""

    report: Report
    wanted: int  # runs. Fewer are played if they take too long
    names: dict[str, str]  # of figures, sides and boards
    ignored: list[Ignored]


class Kept(Struct, frozen=True):
    """What is stored for the pages that show a board."""

    runs: dict[str, Run]
    boards: dict[str, PreparedBoard]  # those on which anyone was hurt
