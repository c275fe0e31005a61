"""The figures on the board, as one viewer may see them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from uuid import UUID

from msgspec import Struct
from msgspec.structs import replace

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.fragments import shape_of
from encounters.board import maps
from encounters.board.drawing import svg_number, svg_point
from encounters.board.emblems import EMBLEMS, PARTY, outline, side_colours, tags
from encounters.play.roster import ShownFigure, show_figure
from encounters.state.table import Table
from rules.engine.display import ASLEEP, Badge
from rules.engine.secrecy import sees

TONES = ("out", "bad", "warn", "good")  # the first that a figure has is the one that its token shows


class Face(Struct, frozen=True):
    """What a token looks like, on the board and in the roster."""

    side: int
    outline: str
    emblem: str
    tag: str
    tone: str
    hidden: bool
    portrait: str
    likeness: str  # the first figure with that portrait, so that a crowd's is fetched once
    asleep: bool  # out of the fight, but not to be taken for one of the fallen


class Token(Struct, frozen=True):
    """A figure as it is drawn on the board."""

    id: str
    name: str
    about: str
    state: str  # the word that goes with its face's tone
    at: str
    radius: str
    face: Face
    party: bool
    movable: bool
    mine: bool
    shape: str = ""  # a digest of the rest, by which the page passes over a token that has not changed


def faces_for(viewer: Member, table: Table) -> dict[str, Face]:
    """Return the face of each figure that the viewer sees, by id."""
    return table.cache(("faces", viewer.pk), lambda: _faces(viewer, table))


def _faces(viewer: Member, table: Table) -> dict[str, Face]:
    cast, reader = table.shown_cast, reader_of(viewer)
    seen = tuple(each for each in table.scene.figures if sees(reader, cast, each))
    tag_of = table.cache(("tags", seen), lambda: _tags(table, seen))
    first_with_portrait: dict[UUID | None, str] = {}
    faces = {}
    for figure_id in seen:
        tone, state = worst_state(show_figure(viewer, table, cast, figure_id).badges)
        likeness = first_with_portrait.setdefault(table.portrait_of(figure_id), figure_id)
        args = figure_id, tag_of[figure_id], tone, likeness, state == ASLEEP.label
        faces[figure_id] = table.cache(("face", *args), partial(_face, table, *args))
    return faces


def _tags(table: Table, figure_ids: tuple[str, ...]) -> dict[str, str]:
    names: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for figure in (table.scene[each] for each in figure_ids):
        names[figure.side][figure.id] = figure.name
    return {figure_id: tag for of_side in names.values() for figure_id, tag in tags(of_side).items()}


def worst_state(badges: Sequence[Badge]) -> tuple[str, str]:
    """Return the tone and the label of the badge that a token shows, or two blanks."""
    return next(((tone, badge.label) for tone in TONES for badge in badges if badge.tone == tone), ("", ""))


def _face(table: Table, figure_id: str, tag: str, tone: str, likeness: str, asleep: bool) -> Face:
    figure, portrait = table.scene[figure_id], table.portrait_of(figure_id)
    side = table.cache("colours", lambda: side_colours(table))[figure.side]
    return Face(
        side=side,
        outline=outline(side),
        emblem=EMBLEMS[table.ruleset.display.emblem(figure, table.scene.rules)],
        tag=tag,
        tone=tone,
        hidden=figure.hidden,
        portrait=maps.fingerprint(likeness, portrait) if portrait else "",
        likeness=likeness if portrait else "",
        asleep=asleep,
    )


def tokens_for(viewer: Member, table: Table, *, movable: bool) -> Iterator[Token]:
    """Yield a token for each figure that the viewer sees, whether or not it has a place."""
    cast, own = table.shown_cast, table.controlled_by(viewer)
    for figure_id, face in faces_for(viewer, table).items():
        shown, may_move = show_figure(viewer, table, cast, figure_id), movable and figure_id in own
        key = "token", figure_id, face, tuple(shown.badges), shown.mine, may_move
        yield table.cache(key, partial(_token, table, shown, face, may_move))


def _token(table: Table, shown: ShownFigure, face: Face, movable: bool) -> Token:
    figure = table.scene[shown.id]
    side = table.sides[figure.side]
    words = [side.name, *(each.label for each in shown.badges)]
    if side.neutral:
        words.insert(1, "neutral")
    if face.hidden:
        words.append("hidden" if figure.concealed else "out of sight")
    token = Token(
        id=figure.id,
        name=figure.name,
        about=", ".join(words),
        state=worst_state(shown.badges)[1],
        at=svg_point(figure.at) if figure.at else "",
        radius=svg_number(table.ruleset.board.radius(figure)),
        face=face,
        party=face.side == PARTY,
        movable=movable,
        mine=shown.mine,
    )
    return replace(token, shape=shape_of(token))
