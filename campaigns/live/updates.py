"""One round of bringing a campaign's open pages up to date."""

from collections.abc import Sequence
from uuid import UUID

from django.contrib.auth import HASH_SESSION_KEY
from django.utils import timezone

from campaigns.caching import Cache
from campaigns.database.sessions import unexpired_sessions
from campaigns.live.open_pages import members_of, pages_of
from campaigns.live.watching import Watcher, catch_up, options_event, panel_event
from campaigns.models import Member
from campaigns.not_found import NotFound


class Update:
    """Makes the next events of a campaign's watchers, loading only once what they share.

    Panels are a second step, so that nobody waits for the odds of their next throw to learn of the last. Options on
    the board, which cost the most, are a third.
    """

    def __init__(self, campaign_id: UUID, watchers: Sequence[Watcher]) -> None:
        self.campaign_id, self.watchers, self.cache = campaign_id, watchers, Cache()
        self.panel_viewers: dict[UUID, Member] = {}  # the viewer of each page whose panel may have changed
        self.option_viewers: dict[UUID, Member] = {}  # and of each that awaits its options

    def events(self) -> list[str | None]:
        """Return each watcher's next event: empty if it has nothing new, and None if it may no longer watch."""
        # Read first, so that a form asked for in the course of an action is never drawn from the state before it.
        pages = pages_of(self.campaign_id, self.cache)
        sessions = unexpired_sessions([watcher.session_key for watcher in self.watchers], timezone.now())
        signatures = {session.pk: session.get_decoded().get(HASH_SESSION_KEY) for session in sessions}
        return [
            self._event(watcher, signatures.get(watcher.session_key)) if watcher.page_id in pages else None
            for watcher in self.watchers
        ]

    def panels(self) -> list[str]:
        """Return each watcher's panel event.

        It is empty for a page that had no event, lest it betray a secret action.
        """
        pages = pages_of(self.campaign_id, self.cache)
        events = []
        for watcher in self.watchers:
            viewer = self.panel_viewers.get(watcher.page_id)
            events.append(panel_event(watcher, viewer, self.cache, pages[watcher.page_id]) if viewer else "")
        return events

    def options(self, watcher: Watcher) -> str:
        """Return the options event of a watcher that is among the `option_viewers`."""
        page = pages_of(self.campaign_id, self.cache)[watcher.page_id]
        return options_event(watcher, self.option_viewers[watcher.page_id], self.cache, page)

    def _event(self, watcher: Watcher, signature: str | None) -> str | None:
        """Check again that the watcher is signed in and may see the page, and then catch it up."""
        members = members_of(self.campaign_id, self.cache)
        member, viewer = members.get(watcher.member_id), members.get(watcher.viewer_id)
        if not (member and member.user and viewer) or signature != member.user.get_session_auth_hash():
            return None
        if viewer.role != watcher.role or (viewer != member and not member.is_referee):
            return None
        try:
            event = catch_up(watcher, viewer, self.cache)
        except NotFound:
            return None
        if watcher.saw_change:
            self.panel_viewers[watcher.page_id] = viewer
        if watcher.awaits_options:
            self.option_viewers[watcher.page_id] = viewer
        while watcher.signals:
            event += watcher.signals.popleft()
        return event
