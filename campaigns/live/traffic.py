"""Whether this process is serving so many tables that it should leave out what their pages can do without."""

from uuid import UUID

BUSY_CAMPAIGNS, BUSY_SECONDS = 6, 3


class Traffic:
    """Remembers when each of the last few campaigns was updated. One table never makes it busy, however fast."""

    def __init__(self) -> None:
        self._times: dict[UUID, float] = {}  # the oldest first

    def note(self, campaign_id: UUID, now: float) -> None:
        self._times.pop(campaign_id, None)
        self._times = dict([*self._times.items(), (campaign_id, now)][-BUSY_CAMPAIGNS:])

    def is_busy(self, now: float) -> bool:
        return len(self._times) == BUSY_CAMPAIGNS and now - next(iter(self._times.values())) < BUSY_SECONDS
