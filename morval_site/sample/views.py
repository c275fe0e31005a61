"""The view that adds a sample campaign."""

from uuid import uuid5

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.access import access_member
from campaigns.web.responses import catching_refusals, request_key
from encounters.adventures.unrefereed import hand_over
from morval_site.sample.bell.building import build_bell
from morval_site.sample.ford import build_ford
from morval_site.sample.tora import build_tora


@require_POST
@catching_refusals
def add_sample(request: HttpRequest) -> HttpResponse:
    """Add the campaign that `sample` names. The adventure comes in preparation, or with "blind" under way."""
    key, sample = request_key(request), request.POST.get("sample")
    if sample in ("bell", "blind"):
        adventure = build_bell(request.user, key=key)
        if sample == "bell":
            return redirect(adventure)
        owner = access_member(request.user.pk, adventure.campaign_id)
        hand_over(owner, uuid5(key, sample), adventure.pk, blind=True, group_may_undo=False)
        return redirect("adventure-table", adventure.campaign_id, adventure.pk)
    build = build_tora if sample == "tora" else build_ford
    return redirect(build(request.user, key=key))
