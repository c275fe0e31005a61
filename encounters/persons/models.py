"""What the story knows of a character whom the party has met. Its card, wounds and kit stay with the `Character`."""

from uuid import uuid4

from django.db import models
from django.utils import timezone


class Attitude(models.TextChoices):
    """How a person feels about the party."""

    HOSTILE = "hostile"
    WARY = "wary"
    INDIFFERENT = "indifferent"
    FRIENDLY = "friendly"
    DEVOTED = "devoted"


class Person(models.Model):
    """A character as one of the story's people. One that has no row yet has these defaults."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    character = models.OneToOneField("characters.Character", models.CASCADE, related_name="person")
    known = models.BooleanField(default=False)  # players have its page, but never its card
    about = models.CharField(max_length=400, blank=True)
    attitude = models.CharField(max_length=12, choices=Attitude, default=Attitude.INDIFFERENT)
    attitude_known = models.BooleanField(default=True)
    location = models.ForeignKey("campaigns.Location", models.SET_NULL, null=True, related_name="persons")
    whereabouts = models.CharField(max_length=120, blank=True)  # in words
    whereabouts_known = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.character)


class Meeting(models.Model):
    """A meeting that the referee has noted. Those in encounters are worked out from the log."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="meetings")
    hour = models.PositiveBigIntegerField()  # the campaign's
    text = models.CharField(max_length=400)
    secret = models.BooleanField(default=False)
    deleted = models.BooleanField(default=True)  # until a change brings it in
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.text
