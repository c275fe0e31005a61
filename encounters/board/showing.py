"""The board as one viewer may see it. What they may not is left out here, and never reaches the page."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any
from uuid import UUID

from msgspec import Struct

from campaigns.log.reading import reader_of
from campaigns.models import Member
from campaigns.web.fragments import Region
from encounters.board import maps
from encounters.board.drawing import area_paths, emblem, path_of, svg_number, svg_point
from encounters.models import State
from encounters.play.roster import show_figure
from encounters.state.table import Table
from rules.board.geometry import Box, Segment, box_of, corners, segment_outside
from rules.board.state import Board, Feature
from rules.engine.display import Badge
from rules.engine.secrecy import Reader, features_for, label_for, sees
from rules.interface.board import without_doorways
from rules.interface.feature_kinds import FeatureKind

COLOURS = 6
TONES = ("out", "bad", "warn", "good")  # the first that a figure has is the one that its token shows
LAYERS = {"area": 0, "box": 1, "line": 2, "spot": 3}  # from the bottom up
SLOPE = "slope"  # drawn over the other areas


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


class Drawing(Struct, frozen=True):
    """A feature or a cloud as it is drawn on the board. `fill` and `edge` are SVG paths."""

    id: str  # for players, only a door's
    label: str
    shape: str
    look: str
    fill: str = ""
    edge: str = ""
    at: str = ""
    points: str = ""  # for the referee to reshape it by
    works: str = ""  # what a figure could do to a door: "open" or "shut"


def show_board(
    viewer: Member, table: Table, *, query: str = "", still: bool = False, today: Table | None = None
) -> Region:
    """Return the board's region for one viewer.

    With `still`, nothing on it can be moved or changed. A replay also gives the table as it is `today`.
    """
    board = table.shown_sight.board
    context: dict[str, Any] = {"campaign_id": viewer.campaign_id, "encounter_id": table.encounter.pk, "query": query}
    if board.laid:
        live = not (still or query) and table.encounter.state != State.FINISHED
        tokens = list(_tokens(viewer, table, movable=live and (viewer.is_referee or table.in_play)))
        drawings = table.cache(("drawings", viewer.is_referee), lambda: list(_drawings(viewer, table, board)))
        shown_map = maps.map_for(viewer, table, today)
        context |= {
            "width": svg_number(board.width),
            "height": svg_number(board.height),
            "move": table.encounter.move,
            "editable": live and viewer.is_referee,
            "doors_work": live and table.in_play and not viewer.is_referee,
            "is_referee": viewer.is_referee,
            "map": shown_map and shown_map.version,
            "map_withheld": live and viewer.is_referee and bool(shown_map) and board.map_withheld,
            "drawings": sorted(drawings, key=lambda each: (LAYERS[each.shape], each.look == SLOPE)),
            "clouds": list(_clouds(viewer, table)),
            "tokens": sorted((each for each in tokens if each.at), key=lambda each: each.tone != "out"),
            "unplaced": [each for each in tokens if not each.at] if live and viewer.is_referee else [],
        }
        context["sides_to_place"] = len({table.rows[each.id].side_id for each in context["unplaced"]})
    return Region("encounters/board/cloth.html", context)


def tools_for(viewer: Member) -> dict[str, Any]:
    """Return what the board's toolbar offers: the gaits, and for a referee the kinds of feature to draw."""
    campaign = viewer.campaign
    groups: dict[str, list[FeatureKind]] = {}
    if viewer.is_referee:
        for kind in campaign.ruleset.board.kinds(campaign.rules):
            groups.setdefault(kind.group, []).append(kind)
    return {"groups": groups, "gaits": campaign.ruleset.board.gaits, "is_referee": viewer.is_referee}


def side_numbers(table: Table) -> dict[str, int]:
    """Return the number of each side's colour and emblem.

    Sides in plain sight are counted first, so that no gap among the colours tells of another.
    """
    cast, anyone = table.shown_cast, Reader("")
    ordered = sorted(table.sides, key=lambda side: not sees(anyone, cast, side))
    return {side: index % COLOURS for index, side in enumerate(ordered)}


def _tokens(viewer: Member, table: Table, *, movable: bool) -> Iterator[Token]:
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


def _drawings(viewer: Member, table: Table, board: Board) -> Iterator[Drawing]:
    board_rules, referee = table.ruleset.board, viewer.is_referee
    kinds = board_rules.kinds_by_key(table.campaign.rules)
    reader, sight = reader_of(viewer), table.shown_sight
    unrevealed = sight.unseen_areas(reader)
    for feature in features_for(reader, board):
        kind, points = kinds[feature.kind], feature.points
        states = {
            "open": feature.open,
            "breached": board_rules.is_broken(table.scene, feature),
            "hidden": feature.hidden,
        }
        states["locked"] = referee and kind.opens and feature.locked and not any(states.values())
        words = [word for word, holds in states.items() if holds]
        label = ", ".join([feature.name or kind.label, *words])
        fill = edge = at = ""
        if feature.shape == "box":
            fill = path_of([corners(box_of(points))], closed=True)
        elif feature.shape == "area":
            fill, edge = area_paths(points, unrevealed)
            if not fill:  # it is wholly covered, though its outline may run along the cover's edge
                continue
        elif feature.shape == "line":
            edge = path_of(_visible_segments(board, kinds, feature, unrevealed))
        elif reader.is_among(sight.of_place(points[0])):
            at = svg_point(points[0])
        if not (fill or edge or at):
            continue
        works = ""
        if kind.opens and not states["breached"]:
            works = "shut" if feature.open else "open"
        yield Drawing(
            id=feature.id if referee or works else "",
            label=label,
            shape=feature.shape,
            look=" ".join([kind.look, *words]),
            fill=fill,
            edge=edge,
            at=at,
            points=",".join(map(svg_point, points)) if referee else "",
            works=works,
        )


def _visible_segments(
    board: Board, kinds: Mapping[str, FeatureKind], line: Feature, unrevealed: list[Box]
) -> list[Segment]:
    """Return a line, less its doorways and whatever is unrevealed."""
    pieces = without_doorways(board, kinds, line, line.segments)
    return [part for each in pieces for part in segment_outside(each, unrevealed)] if unrevealed else pieces


def _clouds(viewer: Member, table: Table) -> Iterator[Drawing]:
    for cloud in table.ruleset.board.clouds(table.scene):
        if label := label_for(reader_of(viewer), table.shown_cast, table.shown_sight, cloud.label, cloud.sign):
            yield Drawing("", label, "area", "cloud", path_of([cloud.outline], closed=True))
