"""The home page and its live stream."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from campaigns.caching import Cache
from campaigns.calendar.views import clock_context
from campaigns.live.open_pages import members_of, show_online
from campaigns.live.views import open_stream
from campaigns.models import Member
from campaigns.not_found import uuid_or_not_found
from campaigns.web.access import campaign_view
from campaigns.web.responses import no_content
from characters.access import applicants_for
from characters.amendments.services import waiting_proposals
from characters.amendments.showing import show_applicants, show_proposals
from characters.market.showing import show_debts
from characters.plans.showing import show_home_plans
from characters.quests.showing import show_open_quests
from characters.showing import show_parties
from encounters.access import encounters_for
from encounters.models import State
from encounters.travel import proposals as journeys
from encounters.views import show_encounters
from morval_site.home.news import mark_read, news_for, note_visit


@campaign_view("member", "GET")
def home(request: HttpRequest, member: Member) -> HttpResponse:
    note_visit(member)
    return render(request, "campaigns/home.html", {"regions": _regions(member, Cache())})


@campaign_view("member", "POST")
def news_read(request: HttpRequest, member: Member) -> HttpResponse:
    """Mark the news as read, up to the entry that the page showed."""
    mark_read(member, uuid_or_not_found(request.POST.get("through")))
    return no_content()


@campaign_view("member", "GET")
def stream(request: HttpRequest, member: Member) -> HttpResponse:
    return open_stream(request, member, member, _regions)


def _regions(viewer: Member, cache: Cache) -> dict[str, str]:
    """Return the HTML of each live region of the home page."""
    parties = [each for each in cache("parties", lambda: show_parties(viewer, only_public=True)) if each.cards]
    playing = viewer.campaign.characters.filter(controller=viewer, archived=False)
    context = clock_context(viewer) | {
        "as_members": [viewer],
        "news": news_for(viewer),
        "last_fought": encounters_for(viewer).filter(state=State.FINISHED).values("id", "name").last(),
        "under_way": show_encounters(viewer, State.RUNNING, State.PAUSED),
        "next": show_encounters(viewer, State.PREPARING)[-1:],
        "alone": len(members_of(viewer.campaign_id, cache)) == 1,
        "cardless": not viewer.is_referee and not playing.exists(),
        **show_debts(viewer),
        **show_home_plans(viewer),
        **show_open_quests(viewer),
        "proposals": [
            *show_applicants(viewer, applicants_for(viewer)),
            *show_proposals(viewer, waiting_proposals(viewer)),
        ],
        "journeys": journeys.waiting_proposals(viewer) if viewer.is_referee else (),
        "parties": parties,
    }
    context["has_played"] = bool(context["under_way"] or context["last_fought"])
    drawn = {name: render_to_string(f"campaigns/home_{name}.html", context) for name in ("now", "news", "cards")}
    return drawn | {"online": show_online(viewer, cache)}
