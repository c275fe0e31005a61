"""What a viewer may know of a figure, a place on the board, a state and a line of the log.

Actions state facts to `Play`, and `Onlookers` says who sees each figure and place. This module turns the two into
audiences. The log stores those with each entry, so a later change of sight never rewrites what players were told.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.board.geometry import Point
from rules.board.state import Board
from rules.engine.display import Badge, Sign
from rules.engine.explain import Line, Throw
from rules.engine.fields import Option
from rules.engine.scene import AnyFigure, AnyScene
from rules.text.direction import isolated

UNSEEN = "someone unseen"
UNKNOWN_CAUSE = "unknown"  # in place of a figure's id, for what was done where no player saw it

# Ids of the members who may know something, besides the referees; None for everyone.
Audience = tuple[str, ...] | None
FigureT = TypeVar("FigureT", bound=AnyFigure)


class Reader(Struct, frozen=True):
    """The member for whom something is being shown."""

    id: str
    is_referee: bool = False

    def is_among(self, audience: Audience) -> bool:
        """Return whether the reader is in the audience. A referee is in every one."""
        return self.is_referee or audience is None or self.id in audience


# Figures


class Part(Struct, frozen=True):
    """One member of a cast. It says who can see a figure, side or place, and who can read its card."""

    name: str
    seen_by: Audience
    read_by: Audience

    @classmethod
    def all_or_none(cls, name: str, *, public: bool) -> "Part":
        """Return a part that is known in full to every player, or to none."""
        audience = None if public else ()
        return cls(name, audience, audience)


NOBODY = Part(UNSEEN, (), ())
Cast = Mapping[str, Part]


class Seat(Struct, frozen=True):
    """What secrecy needs to know of one figure at the table."""

    id: str
    name: str
    side: str
    players: tuple[str, ...]  # the members who control it
    present: bool  # it has arrived, and has not left
    face_up: bool  # whoever sees it may read its card


class Onlookers(Protocol):
    """Who sees each figure and each place. It is the only source of that for everything below."""

    def of_figure(self, figure_id: str) -> Audience:
        """Return who can see a figure."""

    def of_place(self, point: Point, radius: float = 0) -> Audience:
        """Return who can see a point on the board, or any of something with this radius that lies on it."""


class Surroundings(Onlookers, Protocol):
    """Onlookers who also remember the board."""

    def knows_drawing(self, reader: Reader, feature_id: str, *, as_broken: bool = False) -> bool:
        """Return whether the reader knows of a drawing, or with `as_broken`, that it is breached.

        An id that is no drawing's passes.
        """


def either(one: Audience, other: Audience) -> Audience:
    """Return those who are in either of two audiences."""
    return None if one is None or other is None else tuple(sorted({*one, *other}))


def cast_of(seats: Sequence[Seat], sides: Mapping[str, str], sight: Onlookers, *, open_table: bool) -> dict[str, Part]:
    """Work out who can see each figure and side, and who can read its card. `sides` gives each side's name."""
    players: dict[str, set[str]] = {side: set() for side in sides}
    for seat in seats:
        if seat.present:
            players[seat.side].update(seat.players)
    cast: dict[str, Part] = {}
    sides_seen_by: dict[str, Audience] = {side: tuple(sorted(players[side])) for side in sides}
    for seat in seats:
        seen_by = sight.of_figure(seat.id)
        if seat.side in sides:
            sides_seen_by[seat.side] = either(sides_seen_by[seat.side], seen_by if seat.present else seen_by and ())
        if open_table or seat.face_up:
            read_by = seen_by
        else:
            friends = players[seat.side].union(seat.players)
            read_by = tuple(sorted(each for each in friends if seen_by is None or each in seen_by))
        cast[seat.id] = Part(seat.name, seen_by, read_by)
    for side, name in sides.items():
        seen_by = sides_seen_by[side]
        cast[side] = Part(name, seen_by, seen_by if open_table else tuple(sorted(players[side])))
    return cast


def sees(reader: Reader, cast: Cast, subject: str) -> bool:
    """Return whether the reader can see a figure or side."""
    return reader.is_among(cast.get(subject, NOBODY).seen_by)


def reads_all(reader: Reader, cast: Cast, subjects: Iterable[str]) -> bool:
    """Return whether the reader may read the cards of all these figures and sides."""
    return all(reader.is_among(cast.get(each, NOBODY).read_by) for each in subjects)


def name_for(reader: Reader, cast: Cast, subject: str) -> str:
    """Return the name of a figure or side, or "someone unseen" if the reader cannot see it."""
    return cast.get(subject, NOBODY).name if sees(reader, cast, subject) else UNSEEN


def countable(figures: Iterable[FigureT]) -> list[FigureT]:
    """Return the figures that a sentence for everyone may list or count.

    Even "someone unseen" would tell of the others.
    """
    return [figure for figure in figures if not figure.hidden]


# Places


def sees_map(reader: Reader, board: Board) -> bool:
    """Return whether the reader gets the board's picture at all. Whatever is unseen is cut out of it first."""
    return board.laid and (reader.is_referee or not board.map_withheld)


def label_for(reader: Reader, cast: Cast, sight: Surroundings, label: str, sign: Sign | None) -> str:
    """Return what the reader would call something that lies in the scene, or "" if they do not know of it."""
    if sign is None:
        return label
    if sign.at and not reader.is_among(sight.of_place(sign.at, sign.across / 2)):
        return ""
    if sign.drawing and not sight.knows_drawing(reader, sign.drawing, as_broken=sign.broken):
        return ""
    return label if not sign.cause or sees(reader, cast, sign.cause) else sign.outward


def options_for(reader: Reader, cast: Cast, sight: Surroundings, options: Iterable[Option]) -> Iterator[Option]:
    """Yield the answers to a question that the reader knows of, in the reader's own words."""
    for option in options:
        if option.about is not None and not sees(reader, cast, option.about):
            continue
        if not sight.knows_drawing(reader, option.value):
            continue
        if option.sign is None:
            yield option
        elif label := label_for(reader, cast, sight, option.label, option.sign):
            yield replace(option, label=label)


# States


class State(Struct, frozen=True):
    """A figure's state, as the subject of a line."""

    bearer: str
    outward: bool  # it shows to an onlooker
    unnoticed: bool = False  # not even its bearer knows of it


def badges_for(badges: Sequence[Badge], *, reads_card: bool) -> Sequence[Badge]:
    """Return the badges that a viewer gets.

    Whoever cannot read the figure's card gets only the states that show, and not how long they will last.
    """
    if reads_card:
        return badges
    return [Badge(each.label, each.help, each.tone) for each in badges if not each.private]


def goes_unseen(cast: Cast, actor: str | None, *, in_secret: bool) -> bool:
    """Return whether no player sees an action done, so that none may be told the cause of whatever it leaves behind."""
    return in_secret or (actor is not None and cast[actor].seen_by == ())


def takes_unawares(cast: Cast, actor: str | None, bearer: Seat, *, in_secret: bool) -> bool:
    """Return whether a state with no outward sign, which an action leaves on a figure, is for the referee alone."""
    if in_secret:
        return True
    if actor is None or actor == bearer.id or cast[actor].seen_by is None:
        return False
    return not any(sees(Reader(player), cast, actor) for player in bearer.players)


# Lines, as an action tells them


def players_know(scene: AnyScene, known_to: Collection[str], kept_from: Collection[str] = ()) -> bool:
    """Return whether players may hear what only some figures know.

    They may if one of theirs knows it, and it is kept from none of theirs.
    """
    return any(scene[each].played for each in known_to) and not any(scene[each].played for each in kept_from)


def with_state(line: Line, state: State) -> Line:
    """Return a line about a state, with the audience that the state allows.

    Anyone may read of a state that shows, whatever caused it. One that does not show is part of its bearer's card.
    """
    if state.outward:
        return replace(line, outward=line.text)
    gives_away = tuple(dict.fromkeys((*line.gives_away, state.bearer)))
    return replace(line, gives_away=gives_away, secret=line.secret or state.unnoticed)


def as_recorded(
    lines: Iterable[Line | Throw], actor: str | None, cast: Cast, sight: Onlookers, board_id: str
) -> tuple[list[Line | Throw], dict[str, Part]]:
    """Make an action's lines ready for the log, and return them with a cast that also holds their places.

    The actor is a cause of every line. So a line that states no facts is withheld from whoever cannot see the actor.
    """
    recorded: list[Line | Throw] = []
    parts = dict(cast)
    for line in lines:
        if isinstance(line, Throw):
            causes = line.causes if line.outward else (*line.causes, actor)
            recorded.append(replace(line, causes=_not_seen_by_all(cast, causes), outward=False))
            continue
        gives_away = line.gives_away
        if line.at and (audience := sight.of_place(line.at)) is not None:
            place = f"{board_id}/{line.at[0]:g} {line.at[1]:g}"
            parts[place] = Part("", audience, audience)
            gives_away += (place,)
        hidden = _not_seen_by_all(cast, (*line.causes, actor))
        outward = line.outward if hidden else ""
        recorded.append(replace(line, gives_away=gives_away, causes=hidden, outward=outward, at=None))
    return recorded, parts


def _not_seen_by_all(cast: Cast, causes: Iterable[str | None]) -> tuple[str, ...]:
    """Return, once each, those of the causes that some player cannot see."""
    return tuple(each for each in dict.fromkeys(causes) if each and cast.get(each, NOBODY).seen_by is not None)


# Lines, as a viewer reads them


def may_see(line: Line | Throw, cast: Cast, reader: Reader) -> bool:
    """Return whether the reader gets a line or a throw at all, if only in its outward wording or as bare dice."""
    if reader.is_referee:
        return True
    if line.secret:
        return False
    if not _sees_causes(line, cast, reader) and not (isinstance(line, Line) and line.outward):
        return False
    named = named_to(reader, cast, line)
    if named and not any(sees(reader, cast, each) for each in named):
        return False
    return reads_all(reader, cast, line.gives_away) or (isinstance(line, Throw) and bool(line.faces))


def sentence(line: Line, cast: Cast, reader: Reader) -> str:
    """Return a line's text for one reader, with its slots filled in."""
    wording = line.text if _sees_causes(line, cast, reader) else line.outward
    slots = line.values | {slot: name_for(reader, cast, each) for slot, each in line.who.items()}
    text = wording.format_map({slot: isolated(each) for slot, each in slots.items()})
    return text.replace(UNSEEN, UNSEEN.capitalize(), 1) if line.who and text.startswith(UNSEEN) else text


def named_in(line: Line | Throw) -> tuple[str, ...]:
    """Return the figures and sides that a line names, or the one that makes a throw."""
    if isinstance(line, Line):
        return tuple(line.who.values())
    return (line.by,) if line.by else ()


def named_to(reader: Reader, cast: Cast, line: Line | Throw) -> tuple[str, ...]:
    """Return the figures and sides in the wording that this reader gets."""
    if isinstance(line, Line) and not _sees_causes(line, cast, reader):
        return tuple(each for slot, each in line.who.items() if f"{{{slot}}}" in line.outward)
    return named_in(line)


def takes_part(subject: str, lines: Sequence[Line | Throw], cast: Cast, reader: Reader) -> bool:
    """Return whether the reader can tell, from the lines that they may see, that a figure has a part in them."""
    told: set[str] = set()
    mentioned: set[str] = set()
    for line in lines:
        mentioned.update(mentioned_in(line))
        if may_see(line, cast, reader):
            told.update(named_to(reader, cast, line), line.gives_away)
    known = cast.keys() - (mentioned - told)
    return any(sees(reader, cast, each) for each in known if each.startswith(subject))


def mentioned_in(line: Line | Throw) -> tuple[str, ...]:
    """Return every figure, side and place whose audience decides who reads a line."""
    return (*named_in(line), *line.gives_away, *line.causes)


def _sees_causes(line: Line | Throw, cast: Cast, reader: Reader) -> bool:
    return not line.causes or all(sees(reader, cast, each) for each in line.causes)
