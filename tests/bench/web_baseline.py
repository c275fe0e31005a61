"""The least that a logged action can cost on this stack: authenticate, lock a row, insert one, render one line."""

from uuid import uuid4

from django.db import transaction
from django.shortcuts import render
from django.urls import path

from campaigns.models import Campaign, Entry
from morval_site import urls


def baseline(request, campaign_id, member_id):
    with transaction.atomic():
        campaign = Campaign.objects.select_for_update(no_key=True).get(pk=campaign_id)
        Entry.objects.create(
            campaign=campaign, author_id=member_id, key=uuid4(), kind="prepare", for_everyone=False, story={"lines": []}
        )
    return render(request, "log/die.html", {"die": {"sides": 10, "value": 7}})


urlpatterns = [*urls.urlpatterns, path("baseline/<uuid:campaign_id>/<uuid:member_id>/", baseline, name="baseline")]
