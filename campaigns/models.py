"""Campaigns, their members and invitations, the log's entries, and pictures."""

import secrets
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from typing import Any
from uuid import uuid4

import msgspec
from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse
from django.utils import timezone

# Django finds an app's models only through this module.
from campaigns.jobs import models as jobs  # noqa: F401
from campaigns.journal import models as journal  # noqa: F401
from campaigns.live import models as live  # noqa: F401
from campaigns.log import models as log  # noqa: F401
from campaigns.travel import models as travel_models  # noqa: F401
from rules.interface.calendar import Calendar
from rules.interface.ruleset import RuleSet
from rules.registry import DEFAULT, RULE_SETS

GRACE = timedelta(days=30)  # for which a deleted campaign can be restored


class PictureShown(models.TextChoices):
    """How much of the picture under the region's map is sent to players."""

    NONE = "none", "None of it, only the drawn map"
    FOUND = "found", "The parts around the places and ways that they know"
    ALL = "all", "All of it"


class Campaign(models.Model):
    """One group's game. Its row is also the lock under which everything in it is changed."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    name = models.CharField(max_length=80)
    ruleset_key = models.CharField(max_length=20, default=DEFAULT)
    house_rules = models.JSONField(default=dict)
    hour = models.PositiveBigIntegerField(default=0)  # the game's clock, which the calendar turns into a date
    stopped_for = models.TextField(blank=True)  # why the last passing of time stopped, which only referees may know
    hours_left = models.PositiveIntegerField(default=0)  # of those that it was to pass
    players_type_dice = models.BooleanField(default=False)
    own_calendar = models.JSONField(null=True)
    party_at = models.ForeignKey("campaigns.Location", models.SET_NULL, null=True, related_name="+")
    travel = models.JSONField(default=dict)  # a `Travel`: where the party is between places, and where it is going
    region_picture = models.ForeignKey("campaigns.Picture", models.SET_NULL, null=True, related_name="+")
    region_picture_shown = models.CharField(max_length=5, choices=PictureShown, default=PictureShown.NONE)
    next_session = models.DateTimeField(null=True)
    posts_to_discord = models.BooleanField(default=False)  # so that an action need not ask whether there is a hook
    deleted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("home", args=[self.pk])

    @cached_property
    def under_lock(self) -> dict[object, Any]:
        """Where the log's hooks keep things for the length of one request, which locks a row of its own."""
        return {}

    @property
    def kept_until(self) -> datetime | None:
        """When a deleted campaign will be erased for good."""
        return self.deleted_at + GRACE if self.deleted_at else None

    @property
    def ruleset(self) -> RuleSet:
        return RULE_SETS[self.ruleset_key]

    @property
    def rules(self) -> Any:
        """The rule set's tables under this campaign's house rules."""
        return _rulebook(self.ruleset_key, msgspec.json.encode(self.house_rules))

    @property
    def calendar(self) -> Calendar:
        return msgspec.convert(self.own_calendar, Calendar) if self.own_calendar else self.ruleset.calendar

    @property
    def date(self) -> str:
        """The date in the game, in words."""
        return self.calendar.words(self.hour)


@lru_cache(maxsize=256)
def _rulebook(ruleset_key: str, house_rules: bytes) -> Any:
    return RULE_SETS[ruleset_key].rulebook(msgspec.json.decode(house_rules))


class Role(models.TextChoices):
    PLAYER = "player"
    REFEREE = "referee"


class Member(models.Model):
    """One person in one campaign. The row outlives their removal, because the log names it."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members")
    # In an imported campaign, each is only a name until they return by their own invitation.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="memberships")
    name = models.CharField(max_length=40, blank=True)
    role = models.CharField(max_length=10, choices=Role)
    # A referee who plays blind has a player's role, so no check of a role can forget it. This lets them change back.
    blind = models.BooleanField(default=False)
    removed_at = models.DateTimeField(null=True)
    seen_until = models.BigIntegerField(default=0)  # the last entry that is no longer news to them
    shown_until = models.BigIntegerField(default=0)  # the last entry when they last opened the campaign's home
    visited_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_membership")]

    def __str__(self) -> str:
        return str(self.user or self.name)

    @property
    def is_referee(self) -> bool:
        return self.role == Role.REFEREE

    @property
    def may_type_dice(self) -> bool:
        return self.is_referee or self.campaign.players_type_dice


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Invitation(models.Model):
    """A link by which someone joins a campaign."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invitations")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    role = models.CharField(max_length=10, choices=Role)
    seat = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")  # whose place it gives back
    expires_at = models.DateTimeField()
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Invitation to {self.campaign}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @property
    def is_open(self) -> bool:
        return not self.revoked and timezone.now() < self.expires_at and self.campaign.deleted_at is None


# Conditions of partial indexes. A query must repeat one to use its index.
PAYMENTS = models.Q(changes__contains=[{"field": "coins"}])
STEPS = models.Q(chained=True) | models.Q(kind="prepare") | models.Q(kind="undo")


class Entry(models.Model):
    """One thing that happened. Only `undone` ever changes, and then a later entry says why."""

    VERSION = 1

    # Entries are written under the campaign's lock, so `id` orders them. It never leaves the server: its gaps would
    # betray secret entries.
    uuid = models.UUIDField(unique=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="entries", db_index=False)
    author = models.ForeignKey(Member, models.CASCADE, db_index=False)
    key = models.UUIDField()  # of the request that made it
    at = models.DateTimeField(default=timezone.now)
    kind = models.CharField(max_length=40)
    version = models.PositiveSmallIntegerField(default=VERSION)
    place = models.UUIDField(null=True)  # the encounter
    move = models.PositiveIntegerField(null=True)
    chained = models.BooleanField(default=False)  # undoing it takes the place's later chained entries with it
    subjects = ArrayField(models.UUIDField(), default=list)
    for_everyone = models.BooleanField()
    for_members = ArrayField(models.UUIDField(), default=list)
    story = models.JSONField()
    changes = models.JSONField(default=list)
    data = models.JSONField(default=dict)  # what its kind needs besides; never shown to players
    undone = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "id"], name="entries_of_campaign"),
            models.Index(fields=["place", "id"], name="entries_of_place"),
            models.Index(fields=["author", "key"], name="entries_of_request"),
            GinIndex(fields=["subjects"], name="entries_of_subject"),
            # For what can lie far back in a long log: the last trade, payment or action, and the start of a move.
            models.Index(fields=["campaign", "kind", "id"], name="entries_of_kind"),
            models.Index(fields=["campaign", "id"], condition=PAYMENTS, name="entries_with_coins"),
            models.Index(fields=["place", "id"], condition=STEPS, name="steps_of_place"),
            models.Index(fields=["place", "move", "id"], condition=models.Q(chained=True), name="actions_of_move"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.uuid}"


class Picture(models.Model):
    """A portrait, a map or a journal's picture. It never changes.

    It is kept in the database, so that one dump is a whole backup and every web process has it.
    """

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures")
    content = models.BinaryField()  # WebP. For a map that was uploaded as tiles, only a small copy
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.width} × {self.height}"


class Tile(models.Model):
    """A square of a map's picture, at one level of its pyramid."""

    picture = models.ForeignKey(Picture, models.CASCADE, related_name="tiles", db_index=False)
    level = models.PositiveSmallIntegerField()
    column = models.PositiveSmallIntegerField()
    row = models.PositiveSmallIntegerField()
    content = models.BinaryField()  # WebP
    separable = models.BinaryField()  # at level 0, a copy from which parts can be cut without a trace of the rest

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["picture", "level", "row", "column"], name="one_tile_at_an_address")
        ]

    def __str__(self) -> str:
        return f"tile {self.level}-{self.column}-{self.row}"
