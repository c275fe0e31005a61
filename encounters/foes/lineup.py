"""Who is played in a move, and by which orders."""

from collections.abc import Collection, Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from campaigns.live.presence import live_pages
from campaigns.models import Member
from characters.standing_orders import standing_orders
from encounters.state.players import done_at
from encounters.state.table import Table
from rules.board.geometry import Point, rounded
from rules.engine.briefs import Brief
from rules.engine.scene import AnyFigure, AnyScene
from rules.refusal import Refusal


class Part(Struct, frozen=True):
    """What the referee wants of one figure, for this move only."""

    kind: Literal["play", "out", "hold", "target", "place"] = "play"
    target: str = ""
    place: Point | None = None


PLAYED, LEFT_OUT = Part(), Part("out")


class Lineup(Struct, frozen=True):
    """The figures to play, and the orders that any of them follow in place of their own."""

    figures: tuple[str, ...]
    instead: dict[str, Brief] = {}

    def briefed(self, scene: AnyScene) -> AnyScene:
        """Return the scene with those orders in it. It is for choosing: commands are resolved on the real one."""
        changed = {each: replace(scene[each], brief=new) for each, new in self.instead.items() if each in scene.figures}
        return replace(scene, figures=scene.figures | changed) if changed else scene


def usual_parts(table: Table, only: Collection[str] = ()) -> dict[str, Part]:
    """Return each figure that Play the foes offers to play, and whether it does so unless told otherwise.

    It plays the players' foes, the referee's other figures that have orders, and those with orders whose player is
    away. With `only`, it plays just those figures.
    """
    scene, ours = table.scene, table.shown_sight.sides
    if only:
        return {each: PLAYED for each in scene.figures if each in only}
    parts = {}
    for figure_id, row in table.figures.items():
        figure, character = scene[figure_id], row.character
        if figure.brief.duty:
            parts[figure_id] = LEFT_OUT if _has_player_here(table, character.controller_id) else PLAYED
        elif not figure.played and all(scene.are_foes(side, figure.side) for side in ours):
            parts[figure_id] = PLAYED
    return parts


def _has_player_here(table: Table, member_id: object) -> bool:
    """By post, a player counts as here until their time is up."""
    if member_id and table.encounter.pace.by_post:
        return member_id not in done_at(table).away
    pages = table.cache("pages", lambda: live_pages(table.campaign.pk)) if member_id else ()
    return any(page.member_id == member_id for page in pages)


def lineup_of(member: Member, table: Table, parts: Mapping[str, Part]) -> Lineup:
    """Return the lineup for these parts. A player's figures follow their standing orders, and nothing else."""
    own = table.controlled_by(member)
    figures = tuple(each for each in table.figures if each in own and parts.get(each, LEFT_OUT) != LEFT_OUT)
    instead = {}
    for figure in (table.scene[each] for each in figures):
        if member.is_referee:
            brief = _for_part(table, figure, parts[figure.id])
        elif not (brief := standing_orders(table.figures[figure.id].character)).duty:
            raise Refusal(f"Leave standing orders for {figure.name} first.")
        if brief != figure.brief:
            instead[figure.id] = brief
    return Lineup(figures, instead)


def _for_part(table: Table, figure: AnyFigure, part: Part) -> Brief:
    if part == PLAYED:
        return figure.brief
    alone = replace(figure.brief, squad="", leads=False, places=(), whom="", withdraws_when_hurt=False)
    if part.kind == "target":
        target = table.scene[part.target]
        if not table.scene.are_foes(figure.side, target.side):
            raise Refusal(f"{target.name} is no foe of {figure.name}.")
        return replace(alone, duty="advance", whom=target.id, places=(target.at,) if target.at else ())
    if part.place:
        return replace(alone, duty="go", places=(rounded(table.board.clamp(part.place)),))
    return replace(alone, duty="hold")
