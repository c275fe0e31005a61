"""A campaign's home page, which draws on every app."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from campaigns.access import campaign_view, current_members
from campaigns.live.pages import Once
from campaigns.live.views import open_stream
from campaigns.log.reading import entries_for, page_of
from campaigns.models import Member
from characters.amendments import waiting
from characters.showing import show_parties, show_proposals
from encounters.models import State
from encounters.views import show_encounters

NEWS = 12


@campaign_view("member", "GET")
def home(request: HttpRequest, member: Member) -> HttpResponse:
    others = entries_for(member).exclude(author=member).exclude(kind="chat")
    news = page_of(member, others.filter(id__gt=member.seen_until), size=NEWS)
    if newest := others.order_by("-id").values_list("id", flat=True).first():
        Member.objects.filter(pk=member.pk).update(seen_until=newest)
    return render(request, "campaigns/home.html", {"regions": _regions(member, Once()), "news": news})


@campaign_view("member", "GET")
def stream(request: HttpRequest, member: Member) -> HttpResponse:
    return open_stream(request, member, member, _regions)


def _regions(viewer: Member, once: Once) -> dict[str, str]:
    parties = once("parties", lambda: show_parties(viewer, only_public=True))
    context = {
        "campaign_id": viewer.campaign_id,
        "is_referee": viewer.is_referee,
        "date": viewer.campaign.date,
        "under_way": show_encounters(viewer, State.RUNNING, State.PAUSED),
        "next": show_encounters(viewer, State.PREPARING)[-1:],
        "alone": current_members().filter(campaign=viewer.campaign).count() == 1,
        "proposals": show_proposals(viewer, waiting(viewer)),
        "parties": [party for party in parties if party.cards],
    }
    return {name: render_to_string(f"campaigns/home_{name}.html", context) for name in ("now", "cards")}
