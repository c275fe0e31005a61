"""The date and its buttons, which head several pages, and the page that sets the next session."""

from datetime import timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import timezone

from campaigns.calendar import services
from campaigns.calendar.forms import SessionForm
from campaigns.models import Campaign, Member
from campaigns.web.access import campaign_view
from campaigns.web.responses import attempt, form_page, post_data, request_key
from rules.interface.calendar import HOURS_A_DAY, length_words

MORNING_HOUR = 8
MAX_DAYS_AT_ONCE = 364  # that a button offers
SESSION_LASTS = timedelta(hours=8)


def _stop(campaign: Campaign) -> dict[str, Any]:
    """Return why the time last stopped, and as much of what was left as one press can pass."""
    left = min(campaign.hours_left, MAX_DAYS_AT_ONCE * HOURS_A_DAY)
    days, hours = divmod(left, HOURS_A_DAY)
    return {"why": campaign.stopped_for, "left": length_words(left) if left else "", "days": days, "hours": hours}


def clock_context(viewer: Member) -> dict[str, Any]:
    """Return the context of `calendar/clock.html`."""
    campaign = viewer.campaign
    session = campaign.next_session
    return {
        "campaign_id": campaign.pk,
        "is_referee": viewer.is_referee,
        "date": campaign.date,
        "clock": campaign.hour if viewer.is_referee else None,
        "till_morning": (MORNING_HOUR - 1 - campaign.calendar.date(campaign.hour).hour) % HOURS_A_DAY + 1,
        "may_pass_time": viewer.is_referee and campaign.ruleset.clock is not None,
        "stop": _stop(campaign) if viewer.is_referee and campaign.stopped_for else None,
        "next_session": session if session and timezone.now() < session + SESSION_LASTS else None,
    }


@campaign_view("referee", "GET", "POST")
def next_session(request: HttpRequest, member: Member) -> HttpResponse:
    form = SessionForm(post_data(request), member.campaign.next_session)

    def save() -> None:
        if not form.is_untouched:
            services.set_next_session(member, request_key(request), form.cleaned_data["when"])

    if attempt(form, save):
        return redirect(member.campaign)
    return form_page(request, "calendar/session.html", {"form": form})
