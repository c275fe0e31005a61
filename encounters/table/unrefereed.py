"""What the table shows when its adventure runs itself."""

from typing import Any

from campaigns.models import Member
from encounters.play.done import absent_players
from encounters.play.taking_back import last_request, may_undo
from encounters.state.players import done_at, players_at, still_to_play
from encounters.state.table import Table
from rules.engine.explain import listed


def unrefereed_context(viewer: Member, table: Table) -> dict[str, Any]:
    """Return whom the move waits for, and which of Done and Undo the viewer has."""
    if not table.encounter.unrefereed:
        return {}
    last = last_request(viewer, table) if not viewer.is_referee and may_undo(viewer, table) else None
    context = {"unrefereed": True, "take_back": last and last.uuid, "hour": table.campaign.hour}
    if not table.in_play:
        return context
    others = [] if table.at_ease else [each for each in still_to_play(table) if each != viewer]
    is_done = viewer.pk in done_at(table).players
    plays = viewer in players_at(table)
    return context | {
        "plays": plays,
        "is_done": is_done and bool(others),
        "waiting_for": listed([str(each) for each in others]) if others else "",
        "absent": listed([str(each) for each in absent]) if plays and (absent := absent_players(viewer, table)) else "",
    }
