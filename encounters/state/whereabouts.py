"""Which of an adventure's boards the party is on. It may have split."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Q
from msgspec import Struct

from campaigns.models import Campaign
from characters.goods.kits import is_dead
from encounters.models import Figure, Presence, State
from encounters.state import loading
from encounters.state.table import Table


class PartyOnBoard(Struct, frozen=True):
    """Those of the players' company who are alive on one board."""

    board_id: UUID
    board_name: str
    names: list[str]
    players: set[UUID | None]


def parties_in(campaign: Campaign, adventure_id: UUID, but_for: UUID | None = None) -> list[PartyOnBoard]:
    """Return the party on each board that is under way, other than `but_for`."""
    is_public = Q(character__controller__isnull=False) | Q(character__party__open_to_players=True)
    rows = list(
        Figure.objects.filter(is_public, presence=Presence.PRESENT, encounter__adventure=adventure_id)
        .filter(encounter__state__in=(State.RUNNING, State.PAUSED))
        .exclude(encounter=but_for)
        .select_related("character__type", "encounter")
        .order_by("encounter__created_at", "position")
    )
    if rows:
        loading.load_kits(row.character for row in rows)
    by_board = defaultdict(list)
    for row in rows:
        if not is_dead(campaign, row.character):
            by_board[row.encounter].append(row.character)
    return [
        PartyOnBoard(board.pk, board.name, [str(each) for each in there], {each.controller_id for each in there})
        for board, there in by_board.items()
    ]


def parties_elsewhere(table: Table) -> list[PartyOnBoard]:
    """Return the party on the other boards of a table's adventure."""
    encounter, adventure_id = table.encounter, table.encounter.adventure_id
    if adventure_id is None:
        return []
    return table.cache("elsewhere", lambda: parties_in(table.campaign, adventure_id, but_for=encounter.pk))
