"""What each person has asked for, where messages go, and the notices that wait. None of it is part of the game."""

from uuid import uuid4

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Channel(models.TextChoices):
    """A way of sending. Each has a queue of the same name."""

    PUSH = "push"
    MAIL = "mail"
    DISCORD = "discord"


class Preferences(models.Model):
    """One person's quiet hours, and the kinds of notice that they want by each channel."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="preferences")
    push_kinds = ArrayField(models.CharField(max_length=20), default=list, blank=True)
    mail_kinds = ArrayField(models.CharField(max_length=20), default=list, blank=True)
    quiet_from = models.TimeField(null=True, blank=True)
    quiet_until = models.TimeField(null=True, blank=True)
    time_zone = models.CharField(max_length=60, blank=True)

    def __str__(self) -> str:
        return f"{self.user}'s notices"


class Destination(models.Model):
    """A person's device or mailbox, or a campaign's Discord channel, with how sending to it has gone."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    channel = models.CharField(max_length=10, choices=Channel)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="destinations")
    label = models.CharField(max_length=100, blank=True)
    address = models.TextField(blank=True)  # a secret URL. Mail goes to whatever address the account has by then
    keys = models.JSONField(default=dict)  # a device's, to encrypt for it
    created_at = models.DateTimeField(default=timezone.now)
    closed = models.BooleanField(default=False)  # its service said never to use it again
    not_before = models.DateTimeField(null=True)  # after a failure, or at the service's request
    failures = models.PositiveIntegerField(default=0)  # in a row
    failure = models.CharField(max_length=300, blank=True)  # the latest, in words
    failed_at = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "channel", "address"], name="one_destination")]

    def __str__(self) -> str:
        return self.label or self.channel

    @property
    def stop_path(self) -> str:
        """Where whoever gets its messages can stop them, without signing in."""
        return reverse("stop-notices", args=[self.pk])


class Notice(models.Model):
    """Something that one destination is to be told. The row outlives its sending, so that its key counts once."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        WITHDRAWN = "withdrawn"  # it no longer held when its time came
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid4)
    destination = models.ForeignKey(Destination, models.CASCADE, related_name="notices", db_index=False)
    member = models.ForeignKey("campaigns.Member", models.CASCADE, null=True, related_name="+")  # none for a trial
    kind = models.CharField(max_length=20)
    key = models.CharField(max_length=200)
    # Entries go only with their campaign, and so with the member. A cascade would load every one of them first.
    entry = models.ForeignKey("campaigns.Entry", models.DO_NOTHING, null=True, related_name="+")
    path = models.CharField(max_length=300)  # where it leads
    about = models.JSONField(default=dict)  # whatever its writer needs
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    due_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["destination", "member", "kind", "key"], name="one_notice_for_a_key")
        ]
        indexes = [
            models.Index(fields=["destination", "due_at"], condition=models.Q(state="waiting"), name="waiting_notices")
        ]

    def __str__(self) -> str:
        return f"{self.kind} notice {self.pk}"

    @property
    def stop_path(self) -> str:
        return f"{self.destination.stop_path}?kind={self.kind}"


class DiscordHook(models.Model):
    """What a campaign posts to Discord, and how far through its log that has got."""

    campaign = models.OneToOneField("campaigns.Campaign", models.CASCADE, primary_key=True, related_name="+")
    destination = models.OneToOneField(Destination, models.CASCADE, related_name="hook")
    results = models.BooleanField(default=True)
    recaps = models.BooleanField(default=True)
    began_after = models.BigIntegerField()  # the last entry before the hook was set
    posted_until = models.BigIntegerField()  # the last entry that is dealt with
    unfinished = models.JSONField(default=list)  # the messages that are left of that entry, if it needed several
    withdrawn = ArrayField(models.BigIntegerField(), default=list)  # entries that the channel does not take to stand
    awake = models.BooleanField(default=False)  # a task is on its way, so a new entry need not queue one

    def __str__(self) -> str:
        return f"{self.campaign}'s Discord hook"


class PushKey(models.Model):
    """The key by which push services know this installation. It is made once, since subscriptions are tied to it."""

    private_pem = models.TextField()

    def __str__(self) -> str:
        return "The push key"
