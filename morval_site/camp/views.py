"""The Camp page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from campaigns.calendar.views import clock_context
from campaigns.live.redrawing import redrawn_on_change
from campaigns.models import Member
from campaigns.web.access import campaign_view
from characters.access import in_play_for
from encounters.models import State
from encounters.passing_time.showing import show_last_pass
from encounters.views import show_encounters
from morval_site.camp.sections import SECTIONS


@campaign_view("member", "GET")
@redrawn_on_change
def camp(request: HttpRequest, member: Member) -> HttpResponse:
    common = clock_context(member)
    sections = []
    for section in SECTIONS:
        if shown := section.show(member):
            sections.append((section.key, render_to_string(section.template, {**common, **shown}, request)))
    context = {
        **common,
        **show_last_pass(member),
        "sections": sections,
        "under_way": show_encounters(member, State.RUNNING, State.PAUSED),
        "has_company": any(each.is_public for each in in_play_for(member)),
    }
    return render(request, "camp/camp.html", context)
