"""What an entry says, and how much of it each viewer may read."""

from collections.abc import Iterable, Mapping

from msgspec import Struct
from msgspec.structs import replace

from rules.explain import Line, Throw

UNSEEN = "someone unseen"

# Ids of the members who may know something, besides the referees; None for everyone.
Audience = tuple[str, ...] | None


class Reader(Struct, frozen=True):
    id: str
    is_referee: bool = False

    def among(self, audience: Audience) -> bool:
        return self.is_referee or audience is None or self.id in audience


class Part(Struct, frozen=True):
    """A figure or side, and who could see it and read its card when the entry was made."""

    name: str
    seen_by: Audience
    read_by: Audience

    @classmethod
    def all_or_none(cls, name: str, *, public: bool) -> "Part":
        """Known in full to every player, or to none."""
        audience = None if public else ()
        return cls(name, audience, audience)


NOBODY = Part(UNSEEN, (), ())
Cast = Mapping[str, Part]


class Whisper(Struct, frozen=True):
    among: tuple[str, ...]  # the speaker and the hearers. Referees read it too, as they do everything
    to: str  # the hearers' names
    between_players: bool = False


class Story(Struct, frozen=True, omit_defaults=True):
    lines: tuple[Line | Throw, ...]  # the first is the headline
    cast: dict[str, Part] = {}
    rule: str = ""
    whisper: Whisper | None = None

    def secret(self) -> "Story":
        return replace(self, lines=tuple(replace(line, secret=True) for line in self.lines))

    def shown_to(self, reader: Reader) -> list[Line | Throw]:
        if self.whisper and not reader.among(self.whisper.among):
            return []
        return [line for line in self.lines if may_see(line, self.cast, reader)]

    def audience(self) -> Audience:
        if self.shown_to(Reader("")):
            return None
        return tuple(sorted(each for each in self.insiders() if self.shown_to(Reader(each))))

    def insiders(self) -> set[str]:
        """The members who may read more of it than just any player."""
        named = {each for part in self.cast.values() for each in (*(part.seen_by or ()), *(part.read_by or ()))}
        return named.union(self.whisper.among) if self.whisper else named


def telling(lines: Iterable[Line | Throw], cast: Cast, rule: str = "") -> Story:
    """A story that keeps only as much of the cast as it mentions."""
    lines = tuple(lines)
    mentioned = {each for line in lines for each in (*named_in(line), *line.gives_away)}
    return Story(lines, {each: cast[each] for each in sorted(mentioned) if each in cast}, rule)


def saying(text: str, /, **values: object) -> Story:
    """One sentence, for everyone."""
    return Story((Line(text, values={slot: str(value) for slot, value in values.items()}),))


def may_see(line: Line | Throw, cast: Cast, reader: Reader) -> bool:
    if reader.is_referee:
        return True
    named = named_in(line)
    if line.secret or (named and not any(sees(reader, cast, each) for each in named)):
        return False
    return reads_all(reader, cast, line.gives_away) or (isinstance(line, Throw) and bool(line.faces))


def sees(reader: Reader, cast: Cast, subject: str) -> bool:
    return reader.among(cast.get(subject, NOBODY).seen_by)


def reads_all(reader: Reader, cast: Cast, subjects: Iterable[str]) -> bool:
    return all(reader.among(cast.get(each, NOBODY).read_by) for each in subjects)


def name_for(reader: Reader, cast: Cast, subject: str) -> str:
    return cast.get(subject, NOBODY).name if sees(reader, cast, subject) else UNSEEN


def sentence(line: Line, cast: Cast, reader: Reader) -> str:
    text = line.text.format(**line.values, **{slot: name_for(reader, cast, each) for slot, each in line.who.items()})
    return text.replace(UNSEEN, UNSEEN.capitalize(), 1) if line.who and text.startswith(UNSEEN) else text


def named_in(line: Line | Throw) -> tuple[str, ...]:
    if isinstance(line, Line):
        return tuple(line.who.values())
    return (line.by,) if line.by else ()
