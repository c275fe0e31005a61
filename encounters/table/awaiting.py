"""Whom a table waits for and until when, by post or with no referee, as one viewer may know it."""

from datetime import datetime
from uuid import UUID

from msgspec import Struct

from campaigns.models import Member
from encounters.models import HeldOrder, Wait
from encounters.play.consent import names_for
from encounters.play.done import absent_players, may_set_pace, why_done_stands
from encounters.play.holding import held_orders, title_of
from encounters.state.players import done_at, known_to, players_at, still_to_play
from encounters.state.table import Table
from rules.engine.explain import listed


class ShownHeld(Struct, frozen=True):
    """An order that waits, and for whom."""

    id: UUID
    text: str


class Awaited(Struct, frozen=True, kw_only=True):
    """Whom the move waits for, and where the viewer stands."""

    by_post: bool
    names: list[str]  # of the players who are still to play
    for_referee: bool  # no player is, as far as the viewer can tell
    until: datetime | None
    is_deserted: bool  # the clock has stopped, because nobody came
    plays: bool  # the viewer has a figure here
    is_done: bool
    may_take_back: bool
    may_go_on_without: str  # the names of those whom the viewer may go on without
    held: list[ShownHeld]

    @property
    def whom(self) -> str:
        return listed(self.names) if self.names else ""


def show_awaited(viewer: Member, table: Table) -> Awaited | None:
    """Return whom a table waits for, or None unless it is being played by post or with no referee."""
    encounter = table.encounter
    by_post = encounter.pace.by_post
    if not (table.in_play and (by_post or encounter.unrefereed)):
        return None
    players = known_to(viewer, table, still_to_play(table)) if by_post or not table.at_ease else []
    wait = table.cache("wait", Wait.objects.filter(encounter=encounter).first) if by_post and players else None
    plays, is_done = viewer in players_at(table), viewer.pk in done_at(table).players
    may_go_on = may_set_pace(viewer, encounter) if by_post else plays
    absent = known_to(viewer, table, absent_players(viewer, table)) if may_go_on else []
    return Awaited(
        by_post=by_post,
        names=[str(each) for each in players if by_post or each != viewer],
        for_referee=by_post and not (players or encounter.unrefereed),
        until=wait.until if wait else None,
        is_deserted=bool(wait and wait.is_deserted),
        plays=plays,
        is_done=is_done and (by_post or bool(players)),
        may_take_back=is_done and not why_done_stands(viewer, table),
        may_go_on_without=listed([str(each) for each in absent]) if absent else "",
        held=[_show_held(viewer, table, each) for each in held_orders(table) if _is_for(viewer, each)],
    )


def _is_for(viewer: Member, held: HeldOrder) -> bool:
    return viewer.is_referee or held.author_id == viewer.pk


def _show_held(viewer: Member, table: Table, held: HeldOrder) -> ShownHeld:
    players = still_to_play(table)
    if held.due not in (HeldOrder.ALL_DUE, HeldOrder.END_MOVE):
        players = [each for each in players if str(each.pk) in held.waits_for]
    whom = f" for {names_for(viewer, table, players)}" if players else ""
    return ShownHeld(held.pk, f"{title_of(table, held)} waits{whom}")
