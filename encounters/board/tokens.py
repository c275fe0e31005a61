"""The figures on the board, as one viewer may see them."""

from collections.abc import Iterator, Sequence
from functools import partial
from uuid import UUID

from msgspec import Struct

from campaigns.log.reading import reader_of
from campaigns.models import Member
from encounters.board import maps
from encounters.board.drawing import emblem, svg_number, svg_point
from encounters.play.roster import show_figure
from encounters.state.table import Table
from rules.engine.display import Badge
from rules.engine.secrecy import Reader, sees

COLOURS = 6
TONES = ("out", "bad", "warn", "good")  # the first that a figure has is the one that its token shows


class Token(Struct, frozen=True):
    """A figure as it is drawn on the board."""

    id: str
    name: str
    initials: str
    about: str
    at: str
    radius: str
    side: int
    emblem: str
    tone: str
    hidden: bool
    movable: bool
    mine: bool
    extra: bool  # and so may look like others
    portrait: str
    likeness: str  # the first figure with that portrait, so that a crowd's is fetched once


def side_numbers(table: Table) -> dict[str, int]:
    """Return the number of each side's colour and emblem.

    Sides in plain sight are counted first, so that no gap among the colours tells of another.
    """
    cast, anyone = table.shown_cast, Reader("")
    ordered = sorted(table.sides, key=lambda side: not sees(anyone, cast, side))
    return {side: index % COLOURS for index, side in enumerate(ordered)}


def tokens_for(viewer: Member, table: Table, *, movable: bool) -> Iterator[Token]:
    """Yield a token for each figure that the viewer sees, whether or not it has a place."""
    cast, reader, own = table.shown_cast, reader_of(viewer), table.controlled_by(viewer)
    first_with_portrait: dict[UUID | None, str] = {}
    for figure_id in table.scene.figures:
        if sees(reader, cast, figure_id):
            shown = show_figure(viewer, table, cast, figure_id)
            likeness = first_with_portrait.setdefault(portrait_of(table, figure_id), figure_id)
            args = figure_id, tuple(shown.badges), likeness, shown.mine, movable and figure_id in own
            yield table.cache(("token", *args), partial(_token, table, *args))


def _token(table: Table, figure_id: str, badges: Sequence[Badge], likeness: str, mine: bool, movable: bool) -> Token:
    figure, portrait = table.scene[figure_id], portrait_of(table, figure_id)
    side = table.cache("colours", lambda: side_numbers(table))[figure.side]
    tones = {badge.tone for badge in badges}
    words = [table.sides[figure.side].name, *(each.label for each in badges)]
    if figure.hidden:
        words.append("hidden")
    return Token(
        id=figure.id,
        name=figure.name,
        initials=initials(figure.name),
        about=", ".join(words),
        at=svg_point(figure.at) if figure.at else "",
        radius=svg_number(table.ruleset.board.radius(figure)),
        side=side,
        emblem=emblem(side),
        tone=next((tone for tone in TONES if tone in tones), ""),
        hidden=figure.hidden,
        movable=movable,
        mine=mine,
        extra=bool(table.rows[figure.id].series),
        portrait=maps.fingerprint(likeness, portrait) if portrait else "",
        likeness=likeness,
    )


def portrait_of(table: Table, figure_id: str) -> UUID | None:
    """Return the id of a figure's portrait. An extra wears its type's."""
    character = table.rows[figure_id].character
    if character.portrait_id is None and character.type:
        return character.type.portrait_id
    return character.portrait_id


def initials(name: str) -> str:
    """Shorten a name for a token: B3 for Bandit 3, 103 for Bandit 103, and WW for Wide Will."""
    first, *rest = name.split() or ["?"]
    if not rest:
        return first[:2].capitalize()
    if rest[-1].isdigit():
        return (first[0].upper() + rest[-1])[-3:]
    return first[0].upper() + rest[-1][0].upper()
