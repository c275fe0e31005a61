from uuid import uuid4

from encounters.passing_time.events import save_event
from rules.adventure.dated import CalendarEvent, Schedule
from tests.state import fresh


def add_event(by, title, hour, every=None, **fields):
    when = Schedule(hour, "day", every) if every else Schedule(hour)
    save_event(by, uuid4(), None, CalendarEvent(title, when, **fields))
    return by.campaign.dated_events.last()


def pass_time(referee, **time):
    """Press Pass, and agree to any warning."""
    answer = referee.post("pass-time", clock=fresh(referee.campaign).hour, **time)
    if answer.status == 422:
        answer = answer.form("agreed").send()
    assert answer.status == 204
