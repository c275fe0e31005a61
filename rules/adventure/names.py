"""What effects and triggers can refer to, and what each such thing is called."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rules.adventure.sites import Site
from rules.adventure.tables import ThrowTable
from rules.board.geometry import along
from rules.board.state import CHEST, TRAP, Board, Feature
from rules.engine.scene import AnyScene
from rules.interface.ruleset import RuleSet


@dataclass(frozen=True)
class Names:
    """The things of one encounter, each kind by id. With no encounter, there are only tables and handouts."""

    ruleset: RuleSet
    rules: Any
    tables: Mapping[str, str] = field(default_factory=dict)
    places: Mapping[str, str] = field(default_factory=dict)
    far_places: Mapping[str, str] = field(default_factory=dict)  # on the adventure's other boards
    handouts: Mapping[str, str] = field(default_factory=dict)
    encounters: Mapping[str, str] = field(default_factory=dict)  # that the party can meet
    doors: Mapping[str, str] = field(default_factory=dict)
    traps: Mapping[str, str] = field(default_factory=dict)
    figures: Mapping[str, str] = field(default_factory=dict)
    squads: Mapping[str, str] = field(default_factory=dict)
    sides: Mapping[str, str] = field(default_factory=dict)
    cards: Sequence[Any] = ()  # of its figures
    at_no_table: bool = False  # the effects come by the calendar, so there is no board and nobody sets them off

    @cached_property
    def numbers(self) -> Mapping[str, str]:
        """The numbers that a modifier can read: those of any card, and those that only some figure here has."""
        cards = (self.ruleset.stored.card(), *self.cards)
        return {name: name for card in cards for name in self.ruleset.cards.numbers(card, self.rules)}

    def of_whom(self, kind: str) -> Mapping[str, str] | None:
        """Return what a kind of `Whom` can name, or None if it names nothing."""
        return {"place": self.places, "figure": self.figures, "squad": self.squads, "side": self.sides}.get(kind)


def names_in(ruleset: RuleSet, scene: AnyScene, tables: Mapping[str, ThrowTable], sites: Mapping[str, Site]) -> Names:
    """Return the names of all that a scene holds. Handouts and other boards are for the caller to add."""
    return Names(
        ruleset,
        scene.rules,
        tables={table_id: table.name for table_id, table in tables.items()},
        places={site_id: site.name for site_id, site in sites.items()},
        doors=door_names(ruleset, scene.rules, scene.board) if scene.board else {},
        traps=_names_of(ruleset, scene.rules, scene.board, [TRAP]) if scene.board else {},
        figures={each.id: each.name for each in scene.figures.values()},
        squads={each.brief.squad: each.brief.squad for each in scene.figures.values() if each.brief.squad},
        sides={each.id: each.name for each in scene.sides.values()},
        cards=[each.card for each in scene.figures.values()],
    )


def door_names(ruleset: RuleSet, rules: Any, board: Board) -> dict[str, str]:
    """Return a name for every door and chest on a board."""
    kinds = ruleset.board.kinds_by_key(rules)
    return _names_of(ruleset, rules, board, [key for key, kind in kinds.items() if kind.opens or key == CHEST])


def _names_of(ruleset: RuleSet, rules: Any, board: Board, keys: Sequence[str]) -> dict[str, str]:
    """Return a name for each drawing of some kinds. One with none of its own is called by where it is."""
    kinds = ruleset.board.kinds_by_key(rules)
    drawings = [each for key in keys for each in board.of_kind(key)]
    return {each.id: each.name or f"the {kinds[each.kind].label.lower()} at {_where(each)}" for each in drawings}


def _where(door: Feature) -> str:
    x, y = along(door.points[0], door.points[-1], 0.5)
    return f"{round(x, 1):g}″ across, {round(y, 1):g}″ down"
