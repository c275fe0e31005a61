"""The events on a campaign's calendar."""

from uuid import uuid4

import msgspec
from django.db import models
from django.utils import timezone

from rules.adventure.dated import CalendarEvent


class DatedEvent(models.Model):
    """A note, a deadline or a recurring event. It is created inert and brought in by a change, which undo takes back.

    Whether it has come follows from the clock alone.
    """

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="dated_events")
    definition = models.JSONField()  # a `CalendarEvent`
    deleted = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return str(self.definition["title"])

    def read(self) -> CalendarEvent:
        return msgspec.convert(self.definition, CalendarEvent)
