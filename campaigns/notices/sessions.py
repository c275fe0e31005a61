"""Notices of the next session: when it is set, moved or called off, and a day before it."""

from datetime import datetime, timedelta

from django.utils import dateformat, timezone

from campaigns.access import current_members
from campaigns.models import Campaign, Entry, Member
from campaigns.notices.kinds import Kind, Message
from campaigns.notices.models import Notice, Preferences
from campaigns.notices.outbox import notify
from campaigns.notices.quiet import zone_of

REMINDER_AHEAD = timedelta(days=1)


def notice_session(campaign: Campaign, entry: Entry) -> None:
    """Tell the other members if an entry changes a session that is still to come."""
    for change in entry.changes:
        if (change["store"], change["field"]) == ("campaign", "next_session"):
            at = datetime.fromisoformat(change["after"] or change["before"])
            is_reminder_too = change["after"] and at < timezone.now() + REMINDER_AHEAD
            key = _reminder_key(at) if is_reminder_too else str(entry.uuid)
            _notify(campaign, key, at, entry, called_off=change["after"] is None)


def remind_of_sessions() -> None:
    """Remind the members of each session that is less than a day away, once."""
    now = timezone.now()
    for campaign in Campaign.objects.filter(next_session__range=(now, now + REMINDER_AHEAD)):
        assert campaign.next_session
        _notify(campaign, _reminder_key(campaign.next_session), campaign.next_session, None, called_off=False)


def _reminder_key(at: datetime) -> str:
    return f"reminder {at.timestamp()}"


def _notify(campaign: Campaign, key: str, at: datetime, entry: Entry | None, *, called_off: bool) -> None:
    members = current_members().filter(campaign=campaign)
    if entry:
        members = members.exclude(pk=entry.author_id)
    about = {"at": at.isoformat(), "called_off": called_off}
    ids = list(members.values_list("pk", flat=True))
    notify(Kind.SESSION, ids, key=key, path=campaign.get_absolute_url(), entry=entry, about=about)


def session_message(notice: Notice, reader: Member) -> Message | None:
    """Return the session's time in the reader's own zone, unless it has passed or been changed again."""
    at, called_off = datetime.fromisoformat(notice.about["at"]), notice.about["called_off"]
    if at < timezone.now() or reader.campaign.next_session != (None if called_off else at):
        return None
    local = at.astimezone(zone_of(Preferences.objects.get(user=reader.user)))
    when = f"{dateformat.format(local, 'l j F')} at {local:%H:%M} ({local.tzinfo})".replace("_", " ")
    return Message(f"The session of {when} is called off" if called_off else f"The next session is on {when}")
