"""Where a scene's `progress` is stored: in its encounter, but for the flags and finale that its adventure shares."""

from typing import TYPE_CHECKING

import msgspec
from msgspec.structs import replace

from encounters.models import Encounter
from rules.engine.progress import NO_PROGRESS, Progress

if TYPE_CHECKING:
    from encounters.state.draft import Draft


def progress_of(encounter: Encounter) -> Progress:
    """Return an encounter's progress. Flags that it had before it joined an adventure still count."""
    own = msgspec.convert(encounter.progress, Progress) if encounter.progress else NO_PROGRESS
    if not (encounter.adventure and encounter.adventure.progress):
        return own
    shared = msgspec.convert(encounter.adventure.progress, Progress)
    return replace(own, flags=(*own.flags, *shared.flags), finale=own.finale or shared.finale)


def set_progress(draft: "Draft", encounter: Encounter, progress: Progress) -> None:
    """Add the changes that give an encounter this progress."""
    if progress == progress_of(encounter):
        return
    if encounter.adventure:
        own = msgspec.convert(encounter.progress, Progress)
        flags = tuple(each for each in progress.flags if each not in own.flags)
        finale = None if own.finale else progress.finale
        draft.rewrite(encounter.adventure, "progress", Progress(flags=flags, finale=finale))
        kept = tuple(each for each in own.flags if each in progress.flags)
        progress = replace(progress, flags=kept, finale=own.finale and progress.finale)
    draft.rewrite(encounter, "progress", progress)
