"""The calendar page, and the referee's form for its events."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect
from msgspec.structs import replace

from campaigns.access import require_referee
from campaigns.calendar import services
from campaigns.calendar.forms import DateForm, DayForm, MonthsForm
from campaigns.calendar.views import MORNING_HOUR, clock_context
from campaigns.live.redrawing import redrawn_on_change
from campaigns.log.reading import entries_for, page_of
from campaigns.log.undoing import UNDO_AND_REDO_KEYS
from campaigns.models import Campaign, Entry, Member
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, post_data, request_key
from encounters.effects.views import editor_page
from encounters.passing_time import events
from encounters.passing_time.event_editor import EventEditor
from encounters.passing_time.showing import day_url, show_last_pass, show_month
from rules.adventure.dated import CalendarEvent, Schedule
from rules.interface.calendar import Date

RECENT_ENTRIES = 6


def _entries_about_time(viewer: Member) -> QuerySet[Entry]:
    """Return the entries that moved the clock or changed the calendar."""
    entries = entries_for(viewer).filter(subjects__contains=[viewer.campaign_id]).exclude(kind__in=UNDO_AND_REDO_KEYS)
    passed, dated = (entries.filter(changes__contains=[{"field": field}]) for field in ("hour", "own_calendar"))
    return passed | dated


def _morning_asked(request: HttpRequest, campaign: Campaign) -> Date:
    """Return the morning of the day that the address names, or else of today."""
    return replace(DayForm(request.GET).date_in(campaign.calendar, campaign.hour), hour=MORNING_HOUR)


@campaign_view("member", "GET", "POST")
@redrawn_on_change
def calendar(request: HttpRequest, member: Member) -> HttpResponse:
    """Show a month and one of its days. A POST sets today's date, or the months."""
    campaign, data = member.campaign, post_data(request)
    editing_months = "months" in request.POST
    date_form = DateForm(campaign.calendar, campaign.hour, None if editing_months else data)
    months_form = MonthsForm(campaign.calendar, data if editing_months else None)
    if data is not None:
        require_referee(member)
        key = request_key(request)
        if editing_months:
            saved = attempt(months_form, lambda: services.set_months(member, key, months_form.cleaned_data["months"]))
        else:
            saved = attempt(date_form, lambda: services.set_date(member, key, date_form.date))
        if saved:
            return redirect("calendar", campaign.pk)
    context = clock_context(member) | show_last_pass(member) | show_month(member, _morning_asked(request, campaign))
    context |= {
        "recent": page_of(member, _entries_about_time(member), size=RECENT_ENTRIES).entries,
        "date_form": date_form,
        "months_form": months_form,
    }
    return form_page(request, "calendar/calendar.html", context)


@campaign_view("referee", "GET", "POST")
def edit_event(request: HttpRequest, member: Member, event_id: UUID | None = None) -> HttpResponse:
    """Write a new event, on the day that the address names, or edit one."""
    campaign = member.campaign
    row = events.access_event(member, event_id) if event_id else None
    old = row.read() if row else _blank_event(campaign, _morning_asked(request, campaign))
    editor = EventEditor(campaign, post_data(request), old)

    def save(key: UUID, shown: str) -> None:
        assert editor.made
        events.save_event(member, key, event_id, editor.made, shown=shown)

    back = day_url(campaign, (editor.made or old).next_or_first(campaign.calendar, campaign.hour))
    return editor_page(request, "event", editor, row, save, within="Calendar", back=back)


def _blank_event(campaign: Campaign, morning: Date) -> CalendarEvent:
    """Return the event that a new one starts as. One for today is put at an hour that is still to come."""
    is_today = replace(campaign.calendar.date(campaign.hour), hour=morning.hour) == morning
    hour = campaign.calendar.clock_at(morning)
    return CalendarEvent("", Schedule(max(hour, campaign.hour + 1) if is_today else hour))


@campaign_view("referee", "POST")
def delete_event(request: HttpRequest, member: Member, event_id: UUID) -> HttpResponse:
    events.delete_event(member, request_key(request), event_id)
    return HttpResponseClientRedirect(reverse("calendar", args=[member.campaign_id]))
