"""Entries as one viewer may read them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from functools import cache, lru_cache
from itertools import accumulate, groupby
from typing import Any
from uuid import UUID

import msgspec
from django.db.models import Q, QuerySet
from msgspec import Struct
from msgspec.structs import replace

from campaigns.database.compiled import Compiled, Slot
from campaigns.log.kinds import unlisted_keys
from campaigns.log.story import Story, Voice
from campaigns.log.tags import kind_as_seen, tags_of
from campaigns.log.undoing import BATCH_KEY, BATCH_TITLE, MAX_AT_ONCE, can_undo
from campaigns.models import Entry, Member, Role
from rules.dice.sources import Face
from rules.engine.explain import Line, Throw, signed
from rules.engine.secrecy import Cast, Reader, name_for, named_to, reads_all, sees, sentence, takes_part

PAGE = 50  # entries
MIN_LINES = 4  # on a page of long batches

Pieces = tuple[tuple[str, str], ...]  # each stretch of a text, with the address that it leads to or ""
Linker = Callable[[str], Pieces]
_linkers: list[Callable[[Member], Linker]] = []


def register_linker(linker_for: Callable[[Member], Linker]) -> None:
    """Let the journal say where the `[[links]]` in a message lead for one viewer."""
    _linkers.append(linker_for)


class ShownDie(Struct, frozen=True):
    """One die of a throw, ready for a template."""

    sides: int
    value: int
    typed: bool
    dropped: bool = False


class ShownThrow(Struct, frozen=True):
    """A throw with as much of its sum as the viewer may read."""

    label: str
    by: str
    dice: list[ShownDie]
    terms: list[tuple[str, str]]  # "+2", "charge"
    total: str  # empty where the sum is withheld, or there is none to do
    note: str
    secret: bool

    @property
    def typed(self) -> bool:
        return any(die.typed for die in self.dice)


class ShownLine(Struct, frozen=True):
    """A sentence with its slots filled in for the viewer."""

    text: str
    secret: bool


class ShownBatch(Struct, frozen=True):
    """An entry's part in a batch that reads as one line."""

    key: str  # shared by the batch's entries, and never sent
    title: str
    who: str  # the first that the entry's headline names, if the viewer saw it
    is_minor: bool = False  # as a miss is


class ShownEntry(Struct, frozen=True):
    """An entry as one viewer may read it. Templates get this, never the `Entry`."""

    id: UUID
    kind: str
    author: str
    at: datetime
    headline: str
    details: list[ShownLine | ShownThrow]
    rule: str
    undone: bool
    unseen_by_players: bool
    can_undo: bool
    can_overrule: bool
    tags: str = ""
    whispered_to: str = ""
    between_players: bool = False
    batch: ShownBatch | None = None
    cues: str = ""  # as JSON, for the board
    speaker: str = ""  # whom its author spoke as
    acts: bool = False  # its words tell what the speaker does
    portrait: tuple[str, ...] = ()  # the ids of the campaign, the encounter and the figure
    pieces: Pieces = ()  # of a message that has links


class Page(Struct, frozen=True):
    """One page of the log."""

    entries: list[ShownEntry]  # oldest first
    earlier: UUID | None  # where to go on from, if there is more


def reader_of(member: Member) -> Reader:
    """Return the member as the rules' secrecy checks know them."""
    return _reader(member.id, member.role)


@lru_cache(maxsize=4096)  # it is asked for once for each figure of each region
def _reader(member_id: UUID, role: str) -> Reader:
    return Reader(str(member_id), role == Role.REFEREE)


def entries_of(campaign_id: UUID | Slot) -> QuerySet[Entry]:
    """Return the entries that the log lists, whoever may read them."""
    return Entry.objects.filter(campaign=campaign_id).exclude(kind__in=unlisted_keys()).select_related("author__user")


@Compiled
def _newest_entry(campaign_id: Slot) -> QuerySet[Entry, Any]:
    return Entry.objects.filter(campaign=campaign_id).order_by("-id").values_list("id")[:1]


def newest_entry_id(campaign_id: UUID) -> int:
    """Return the id of a campaign's newest entry, secret or not, to key a cache with. Never send it to anyone."""
    return next((entry_id for (entry_id,) in _newest_entry.tuples(campaign_id)), 0)


def entries_for(viewer: Member) -> QuerySet[Entry]:
    """Return the entries of which the viewer may read at least one line."""
    entries = entries_of(viewer.campaign_id)
    return entries if viewer.is_referee else entries.filter(Q(for_everyone=True) | Q(for_members__contains=[viewer.pk]))


def page_of(viewer: Member, entries: QuerySet[Entry], *, size: int = PAGE, about: str | None = None) -> Page:
    """Return a page of the newest entries.

    With `about`, keep only those in which the viewer can tell that it took part.
    """
    newest = list(entries.order_by("-id")[: size + 1])
    if len(newest) > size and lines_in(newest) < len(newest):  # a batch is one line, and is not cut in two
        newest += entries.filter(id__lt=newest[-1].pk).order_by("-id")[:MAX_AT_ONCE]
        size = _entries_on_page(newest, size)
    shown = show_all(viewer, reversed(newest[:size]), about)
    return Page(shown, newest[size - 1].uuid if len(newest) > size else None)


def oldest_page_of(viewer: Member, entries: QuerySet[Entry]) -> tuple[list[ShownEntry], UUID | None]:
    """Return a page of the oldest entries and, if there are more, the entry after which to go on."""
    oldest = list(entries.order_by("id")[: MAX_AT_ONCE + 1])
    size = _entries_on_page(oldest, PAGE)
    return show_all(viewer, oldest[:size]), oldest[size - 1].uuid if len(oldest) > size else None


def _runs(entries: Iterable[Entry]) -> list[int]:
    """Return the number of entries in each line of the log."""
    runs = groupby(entries, lambda entry: entry.data.get(BATCH_KEY) if BATCH_TITLE in entry.data else entry.uuid)
    return [len(list(run)) for _, run in runs]


def lines_in(entries: Iterable[Entry]) -> int:
    """Return how many lines some entries take, with each titled batch folded into one."""
    return len(_runs(entries))


def _entries_on_page(entries: Sequence[Entry], size: int) -> int:
    """Return how many entries make whole lines: at least `size` entries, in at least a few lines."""
    totals = enumerate(accumulate(_runs(entries)), 1)
    enough = (total for lines, total in totals if total >= size and lines >= min(size, MIN_LINES))
    return min(next(enough, len(entries)), MAX_AT_ONCE)


def newest_first(entries: QuerySet[Entry]) -> Iterator[Entry]:
    """Yield the entries, newest first, fetching them as they are needed.

    With `iterator()`, PostgreSQL would first find them all.
    """
    older, size = entries, PAGE + 1
    while some := list(older.order_by("-id")[:size]):
        yield from some
        if len(some) < size:
            return
        older, size = entries.filter(id__lt=some[-1].pk), 10 * PAGE


def show_all(viewer: Member, entries: Iterable[Entry], about: str | None = None) -> list[ShownEntry]:
    """Return the entries as the viewer may read them, leaving out those that are wholly withheld."""
    reader, linker = reader_of(viewer), cache(lambda: _linkers[-1](viewer))
    found = [shown for entry in entries if (shown := _show(entry, reader, about))]
    return [replace(each, pieces=linker()(each.headline)) if _has_links(each) else each for each in found]


def _has_links(entry: ShownEntry) -> bool:
    return entry.kind == "chat" and "[[" in entry.headline


def _show(entry: Entry, reader: Reader, about: str | None) -> ShownEntry | None:
    story = msgspec.convert(entry.story, Story)
    lines = story.shown_to(reader)
    if not lines or (about and not takes_part(about, story.lines, story.cast, reader)):
        return None
    first = next((line for line in lines if isinstance(line, Line)), None)
    # Secret lines stand out only among lines that players can read.
    has_audience = entry.for_everyone or bool(entry.for_members)
    cues = [] if entry.undone else story.cues_for(reader)
    voice = story.voice or Voice()
    has_portrait = voice.figure and sees(reader, story.cast, voice.figure)
    return ShownEntry(
        id=entry.uuid,
        kind=kind_as_seen(entry.kind, story, lines),
        author=str(entry.author),
        at=entry.at,
        headline=sentence(first, story.cast, reader) if first else "",
        details=[show_detail(line, story.cast, reader, has_audience) for line in lines if line is not first],
        rule=story.rule if lines[0] is story.lines[0] else "",
        undone=entry.undone,
        unseen_by_players=not has_audience,
        can_undo=reader.is_referee and can_undo(entry),
        can_overrule=reader.is_referee and _can_overrule(entry),
        tags=" ".join(sorted(tags_of(entry.kind, story, lines, reader, has_audience))),
        whispered_to=story.whisper.to if story.whisper else "",
        between_players=bool(story.whisper and story.whisper.between_players),
        batch=_show_batch(entry, first, story.cast, reader),
        cues=msgspec.json.encode(cues).decode() if cues else "",
        speaker=voice.name,
        acts=voice.acts,
        portrait=(str(entry.campaign_id), str(entry.place), voice.figure) if has_portrait and entry.place else (),
    )


def _show_batch(entry: Entry, headline: Line | None, cast: Cast, reader: Reader) -> ShownBatch | None:
    if not (title := entry.data.get(BATCH_TITLE)):
        return None
    named = named_to(reader, cast, headline) if headline else ()
    who = name_for(reader, cast, named[0]) if named and sees(reader, cast, named[0]) else ""
    return ShownBatch(str(entry.data.get(BATCH_KEY)), str(title), who, is_minor=headline is None or headline.minor)


def _can_overrule(entry: Entry) -> bool:
    return not entry.undone and bool(entry.data.get("rulings") or entry.data.get("faces"))


def show_detail(line: Line | Throw, cast: Cast, reader: Reader, mark_secrets: bool) -> ShownLine | ShownThrow:
    """Return a line or a throw as the reader may read it. The caller has checked that they may see it at all."""
    secret = line.secret and mark_secrets
    if isinstance(line, Line):
        return ShownLine(sentence(line, cast, reader), secret)
    by = name_for(reader, cast, line.by) if line.by else ""
    dice = [_show_die(face) for face in line.faces]
    if not reads_all(reader, cast, line.gives_away):
        return ShownThrow(line.label, by, dice, [], "", "", secret)
    terms = [(signed(each.value) if each.value else "+0", each.label) for each in line.modifiers]
    if terms and not dice:
        terms[0] = (terms[0][0].removeprefix("+"), terms[0][1])
    total = str(line.total).replace("-", "−") if len(terms) + len(dice) > 1 else ""
    return ShownThrow(line.label, by, dice, terms, total, line.note, secret)


def _show_die(face: Face) -> ShownDie:
    return ShownDie(face.die.sides, face.value, face.typed, face.dropped)
