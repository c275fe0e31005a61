"""The shape of a rules reference: pages of our own words around the engine's own tables."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from rules.engine.fields import Field, Pick, Picks, Values


class Reading(Struct, frozen=True, forbid_unknown_fields=True):
    """How we read a point on which the printed rules are silent, unclear or misprinted."""

    point: str
    reading: str


class Topic(Struct, frozen=True, forbid_unknown_fields=True):
    """One page of the reference, as the rule set wrote it."""

    title: str
    order: int
    text: tuple[str, ...]  # paragraphs, with no number that a table holds
    where: str  # how to use the rule in the product
    tables: tuple[str, ...] = ()  # keys of tables, or "weapons", "missiles", "spells"
    conditions: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()


class SheetRow(Struct, frozen=True):
    """One row of a `Sheet`."""

    cells: tuple[str, ...]
    mark: str = ""
    key: str = ""  # by which the row is edited, unless its sheet is edited whole
    secret: bool = False  # only the referee may read it


def mark(row: object, printed: object, *, ours: bool) -> str:
    """Return the note beside a row in play, by comparing it with the printed row, which may be None.

    `ours` says that the game's author gives no such number.
    """
    if printed is None:
        return "this campaign's"
    if row != printed:
        return "changed"
    return "our reading" if ours else ""


class Sheet(Struct, frozen=True):
    """A table as the reference shows it."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[SheetRow, ...]
    section: str
    key: str = ""  # by which the whole sheet is edited
    extensible: bool = False


class Setting(Struct, frozen=True):
    """An option and the campaign's choice for it, as the reference shows them."""

    label: str
    help: str
    chosen: str
    changed: bool


class Article(Struct, frozen=True):
    """A topic as one campaign plays it."""

    key: str
    topic: Topic
    sheets: tuple[Sheet, ...]
    settings: tuple[Setting, ...]

    def for_players(self) -> "Article":
        """Return it without the rows that only the referee may read."""
        sheets = (replace(each, rows=tuple(row for row in each.rows if not row.secret)) for each in self.sheets)
        return replace(self, sheets=tuple(sheets))

    @property
    def passages(self) -> list[str]:
        """All that it says, for searching."""
        topic = self.topic
        return [
            *topic.text,
            *(f"{each.point}: {each.reading}" for each in topic.readings),
            *(f"{each.label}: {each.chosen}. {each.help}" for each in self.settings),
            *(f"{sheet.title}: {' · '.join(filter(None, row.cells))}" for sheet in self.sheets for row in sheet.rows),
            topic.where,
        ]


class HouseForm(Struct, frozen=True):
    """One part of the house rules, as questions."""

    title: str
    help: str
    fields: tuple[Field, ...]
    printed: dict[str, Any] | None  # the answers that give the printed rules, if it has any
    once_unlimited: bool = False  # version 0.2.0 saved numbers here that are now out of range, and they can be played
    secret_answers: frozenset[str] = frozenset()  # picks that only the referee may know of

    def is_secret(self, answers: Values) -> bool:
        """Return whether a change to these answers is for the referee alone to read."""
        picked = set()
        for field in self.fields:
            if isinstance(field, Picks):
                picked |= {*field.default, *answers[field.name]}
            elif isinstance(field, Pick):
                picked |= {field.default, answers[field.name]}
        return not picked.isdisjoint(self.secret_answers)
