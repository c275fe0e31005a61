"""The ways between a region's places, and the players' proposals of where to go.

Each row is created inert and brought in by a change, which undo can take back.
"""

from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone


class Way(models.Model):
    """A road, a river or the like between two places. It can be taken in either direction."""

    class Kind(models.TextChoices):
        ROAD = "road"
        TRACK = "track"
        WILDS = "wilds", "Open country"
        PASS = "pass", "Mountain pass"
        RIVER = "river"
        SEA = "sea"

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="ways")
    start = models.ForeignKey("campaigns.Location", models.CASCADE, related_name="+")
    end = models.ForeignKey("campaigns.Location", models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ROAD)
    name = models.CharField(max_length=60, blank=True)
    miles = models.PositiveSmallIntegerField()
    table = models.ForeignKey("encounters.PreparedTable", models.SET_NULL, null=True, related_name="ways")
    found = models.BooleanField(default=False)  # players know of it, once they also know of both its ends
    deleted = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name or f"the {self.get_kind_display().lower()} between {self.start} and {self.end}"

    def get_absolute_url(self) -> str:
        return reverse("way", args=[self.campaign_id, self.pk])


class TravelProposal(models.Model):
    """A player's proposal of where the party should go, and how."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    author = models.ForeignKey("campaigns.Member", models.CASCADE, related_name="travel_proposals")
    destination = models.ForeignKey("campaigns.Location", models.CASCADE, related_name="+")
    choices = models.JSONField(default=dict)  # a `Choices`
    reason = models.CharField(max_length=200, blank=True)
    waiting = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"the proposal to go to {self.destination}"

    def get_absolute_url(self) -> str:
        return reverse("camp", args=[self.author.campaign_id])
