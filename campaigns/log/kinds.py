"""The kinds of log entry.

Each is declared once, as an `EntryKind` beside the code that writes it. A rule set's actions need no declaration: each
is a kind under its own key.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from types import MappingProxyType

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured

from rules.interface.ruleset import RuleSet


class LogFilter(Enum):
    """A choice in the log's filter, with its label. They are offered in this order."""

    BY_ACTION_GROUP = ""  # one choice for each group of the rule set's actions
    TALK = "Talk"
    GOODS = "Goods"
    CARDS = "Cards"
    BOARD = "Board"
    EFFECTS = "Tables and triggers"
    STAGING = "Staging"
    UNDOING = "Undoing"
    TIME = "Time"
    CAMPAIGN = "Campaign"


@dataclass(frozen=True)
class EntryKind:
    """One kind of entry. Making it registers it, so its module must be among its app's `entry_writers`."""

    key: str  # stored in `Entry.kind`, so never renamed
    filter: LogFilter | None  # None keeps such entries out of the log's pages altogether
    final: bool = False  # it cannot be undone
    required_data: tuple[str, ...] = ()  # keys of `Entry.data` without which an import refuses the entry

    def __post_init__(self) -> None:
        if self.filter is LogFilter.BY_ACTION_GROUP:  # registered by its rule set
            return
        if apps.ready:  # a process that never loaded this module would not know the kind
            raise ImproperlyConfigured(f"Add the module that declares “{self.key}” to its app's entry_writers.")
        if self.key in _declared:
            raise ImproperlyConfigured(f"The entry kind “{self.key}” is declared twice.")
        _declared[self.key] = self


_declared: dict[str, EntryKind] = {}


def declared_kinds() -> Mapping[str, EntryKind]:
    """Return the kinds that every rule set has, by key."""
    return MappingProxyType(_declared)


def kind_named(key: str, ruleset: RuleSet) -> EntryKind:
    """Return the declared kind, or the kind of the rule set's action, that has this key."""
    if key in _declared:
        return _declared[key]
    if key in ruleset.play.actions or key == ruleset.play.end_move.key:
        return EntryKind(key, LogFilter.BY_ACTION_GROUP)
    raise ImproperlyConfigured(f"“{key}” is neither a declared entry kind nor an action of {ruleset.name}.")


def check_registered(kind: EntryKind, ruleset: RuleSet) -> None:
    """Raise unless this is the very kind that is registered under its key."""
    if kind != kind_named(kind.key, ruleset):
        raise ImproperlyConfigured(f"{kind!r} is not a registered entry kind.")


def is_final(key: str) -> bool:
    """Return whether entries of this kind cannot be undone."""
    return key in _declared and _declared[key].final


def unlisted_keys() -> list[str]:
    """Return the keys of the kinds that the log's pages leave out."""
    return [key for key, kind in _declared.items() if kind.filter is None]
