"""The places of a campaign's region. They are called locations, because a `Place` is a keyed part of a board."""

from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone

MAP_SIZE = 1000  # a location's `x` and `y` are thousandths of the map's width and height


class Location(models.Model):
    """A town, a ruin or any other place on the region's map. It is brought in by a change, which undo can take back."""

    class Kind(models.TextChoices):
        TOWN = "town"
        VILLAGE = "village"
        CASTLE = "castle"
        PORT = "port"
        INN = "inn"
        TEMPLE = "temple"
        RUIN = "ruin"
        CAVE = "cave"
        FOREST = "forest"
        MOUNTAIN = "mountain"
        LANDMARK = "landmark"

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="locations")
    name = models.CharField(max_length=60)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TOWN)
    description = models.CharField(max_length=400, blank=True)  # players read it once they have found the place
    page = models.ForeignKey("campaigns.JournalPage", models.SET_NULL, null=True, related_name="locations")
    x = models.PositiveSmallIntegerField()
    y = models.PositiveSmallIntegerField()
    has_beds = models.BooleanField(default=False)
    has_healer = models.BooleanField(default=False)
    found = models.BooleanField(default=False)  # players know of it. The party's own place always is
    deleted = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("location", args=[self.campaign_id, self.pk])
