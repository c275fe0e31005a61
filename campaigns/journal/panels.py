"""Lets another app show a kind of page in its own way, as a quest shows its steps and reward."""

from collections.abc import Callable, Mapping
from typing import Any

from campaigns.journal.links import Directory
from campaigns.journal.models import JournalPage

# Given the viewer's directory and a page, it returns what to add to the context of `journal/page.html`.
Panel = Callable[[Directory, JournalPage], Mapping[str, Any]]
_panels: dict[str, Panel] = {}


def register_panel(kind: str, panel: Panel) -> None:
    """Give the pages of one kind a panel. Call it from `AppConfig.ready`."""
    _panels[kind] = panel


def panel_of(directory: Directory, page: JournalPage) -> Mapping[str, Any]:
    return _panels[page.kind](directory, page) if page.kind in _panels else {}
