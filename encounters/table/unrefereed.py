"""What the table shows when its adventure runs itself."""

from typing import Any

from campaigns.models import Member
from encounters.play.taking_back import last_request, may_undo
from encounters.state.table import Table


def unrefereed_context(viewer: Member, table: Table) -> dict[str, Any]:
    """Return what the viewer's Undo would take back, and the clock for a rest."""
    if not table.encounter.unrefereed:
        return {}
    last = last_request(viewer, table) if not viewer.is_referee and may_undo(viewer, table) else None
    return {"unrefereed": True, "take_back": last and last.uuid, "hour": table.campaign.hour}
