"""What an entry says, kept with who could see each figure in it at the time."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from rules.board.geometry import Point
from rules.engine.explain import Line, Throw
from rules.engine.secrecy import Audience, Cast, Part, Reader, may_see, mentioned_in, named_to, sees


class Whisper(Struct, frozen=True):
    """Who may read a whispered entry."""

    among: tuple[str, ...]  # the speaker and the hearers. Referees read it too, as they do everything
    to: str  # the hearers' names
    between_players: bool = False


class Cue(Struct, frozen=True, omit_defaults=True):
    """Something that the board plays out when an entry arrives."""

    kind: Literal["travel", "blow", "missile", "spell", "word"]
    who: str  # the figure that travels or strikes, or from which the word rises
    target: str = ""
    path: tuple[Point, ...] = ()
    word: str = ""
    secret: bool = False  # for the referee alone


class Voice(Struct, frozen=True, omit_defaults=True):
    """Who speaks an entry, if not its author."""

    name: str = ""  # blank if the headline gives it
    figure: str = ""  # whose portrait is shown, to those who could see it
    acts: bool = False  # the words tell what it does


class Story(Struct, frozen=True, omit_defaults=True):
    """An entry's lines, and its cast: who could see each figure in them, and read its card, when it was recorded."""

    lines: tuple[Line | Throw, ...]  # the first is the headline
    cast: dict[str, Part] = {}
    rule: str = ""
    whisper: Whisper | None = None
    cues: tuple[Cue, ...] = ()
    voice: Voice | None = None

    def secret(self) -> "Story":
        """Return a copy that only referees may read."""
        return replace(self, lines=tuple(replace(line, secret=True) for line in self.lines))

    def shown_to(self, reader: Reader) -> list[Line | Throw]:
        """Return the lines that the reader may see."""
        if self.whisper and not reader.is_among(self.whisper.among):
            return []
        return [line for line in self.lines if may_see(line, self.cast, reader)]

    def cues_for(self, reader: Reader) -> list[Cue]:
        """Return the cues that the reader may have.

        They must get the headline, and the lines that they get must name every figure in the cue.
        """
        if not self.cues:
            return []
        lines = self.shown_to(reader)
        if not lines or lines[0] is not self.lines[0]:
            return []
        named = {each for line in lines for each in named_to(reader, self.cast, line) if sees(reader, self.cast, each)}
        return [
            cue
            for cue in self.cues
            if reader.is_referee or (not cue.secret and cue.who in named and (not cue.target or cue.target in named))
        ]

    def audience(self) -> Audience:
        """Return the players who may see at least one line, or None if all may."""
        if self.shown_to(Reader("")):
            return None
        return tuple(sorted(each for each in self.insiders() if self.shown_to(Reader(each))))

    def insiders(self) -> set[str]:
        """Return the members who may read more of it than just any player."""
        named = {each for part in self.cast.values() for each in (*(part.seen_by or ()), *(part.read_by or ()))}
        return named.union(self.whisper.among) if self.whisper else named


def story_from(lines: Iterable[Line | Throw], cast: Cast, rule: str = "") -> Story:
    """Return a story that keeps only as much of the cast as it mentions."""
    lines = tuple(lines)
    mentioned = {each for line in lines for each in mentioned_in(line)}
    return Story(lines, {each: cast[each] for each in sorted(mentioned) if each in cast}, rule)


def plain_story(text: str, /, **values: object) -> Story:
    """Return a story of one sentence, for everyone. The values fill its `{slots}`."""
    return Story((Line(text, values={slot: str(value) for slot, value in values.items()}),))


def quote_headline(story: Story, prefix: str, index: int) -> tuple[Line, dict[str, Part]]:
    """Return a story's headline with a prefix, for exactly those who could read it then, and the cast that it needs.

    `index` keeps that cast apart from those of other stories that are quoted in the same entry.
    """
    line = next(line for line in story.lines if isinstance(line, Line))
    alias = {each: f"{each}/{index}" for each in mentioned_in(line)}
    again = replace(
        line,
        text=prefix + line.text,
        outward=line.outward and prefix + line.outward,
        who={slot: alias[each] for slot, each in line.who.items()},
        gives_away=tuple(alias[each] for each in line.gives_away),
        causes=tuple(alias[each] for each in line.causes),
        minor=False,
    )
    return again, {alias[each]: story.cast[each] for each in alias if each in story.cast}
