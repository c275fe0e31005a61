"""The rows of characters, their belongings and the market.

A row that the log creates starts inert (archived, withdrawn or void) and is brought in by a change, which undo can take
back.
"""

from typing import Any
from uuid import uuid4

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign, Member, Picture
from characters.plans.models import Plan  # noqa: F401
from characters.quests.models import Quest  # noqa: F401  # Django looks for an app's models here


class Party(models.Model):
    """A group of characters, with a common pool of coins and items."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="parties")
    name = models.CharField(max_length=60)
    open_to_players = models.BooleanField(default=False)
    coins = models.PositiveBigIntegerField(default=0)
    archived = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_public(self) -> bool:
        return self.open_to_players

    def read_kit(self) -> dict[str, int]:
        return {item.name: item.count for item in self.items.all()}


class Character(models.Model):
    """Anyone with a card: a player's or the referee's character, a reusable type, or an extra made from a type."""

    class Role(models.TextChoices):
        CHARACTER = "character"
        TYPE = "type"
        EXTRA = "extra"

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    role = models.CharField(max_length=10, choices=Role)
    # An extra has no name or card of its own until its encounter starts, and follows its type until then.
    name = models.CharField(max_length=60, blank=True)
    card = models.JSONField(null=True)
    type = models.ForeignKey("self", models.RESTRICT, null=True, related_name="extras")
    status = models.JSONField()
    standing_orders = models.JSONField(default=dict)  # a `Brief`, for any encounter in which it is given no other
    coins = models.PositiveBigIntegerField(default=0)
    party = models.ForeignKey(Party, models.SET_NULL, null=True, related_name="characters")
    controller = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="characters")
    engaged_in = models.UUIDField(null=True)  # the one running or paused encounter that it is in
    portrait = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    referee_notes = models.TextField(blank=True)
    private_notes = models.TextField(blank=True)  # for its player and the referee
    archived = models.BooleanField(default=False)
    # Two reasons for being archived: its player may bring back the first, and the referee has yet to admit the second.
    retired = models.BooleanField(default=False)
    applying = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    loaded_kit: dict[str, int] | None = None  # set by whoever has read many characters' kits in one query

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name or str(self.type)

    def get_absolute_url(self) -> str:
        return reverse("character", args=[self.campaign_id, self.pk])

    @property
    def pattern(self) -> "Character":
        """The row whose card and kit this one has: its type while it follows one, and otherwise itself."""
        return self.type if self.card is None and self.type else self

    @property
    def is_public(self) -> bool:
        """Whether every player may read its page."""
        if self.role != self.Role.CHARACTER:
            return False
        return self.controller_id is not None or (self.party is not None and self.party.open_to_players)

    def read_card(self, campaign: Campaign) -> Any:
        return msgspec.convert(self.pattern.card, campaign.ruleset.stored.card)

    def read_kit(self) -> dict[str, int]:
        """Return the count of each item that is carried, not stowed, and so can be used in a fight."""
        if (kit := self.pattern.loaded_kit) is not None:
            return dict(kit)
        return {item.name: item.count for item in self.pattern.items.all() if not item.stowed}


class Item(models.Model):
    """How many of one thing a character carries or has stowed, or a party has in its pool."""

    owner = models.ForeignKey(Character, models.CASCADE, null=True, related_name="items")
    party = models.ForeignKey(Party, models.CASCADE, null=True, related_name="items")
    name = models.CharField(max_length=80)
    count = models.PositiveBigIntegerField()
    stowed = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]
        constraints = [
            models.UniqueConstraint(fields=["owner", "name", "stowed"], name="one_row_an_item"),
            models.UniqueConstraint(fields=["party", "name", "stowed"], name="one_row_a_pooled_item"),
            models.CheckConstraint(condition=models.Q(owner=None) ^ models.Q(party=None), name="one_holder_an_item"),
        ]

    def __str__(self) -> str:
        return self.name


class Artefact(models.Model):
    """The true nature of the items that bear a name."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="artefacts")
    name = models.CharField(max_length=80)
    nature = models.CharField(max_length=400, blank=True)
    revealed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="one_nature_a_name")]

    def __str__(self) -> str:
        return self.name


class Proposal(models.Model):
    """A player's request: a change that waits for the referee. `amendments.intent.Amendment` explains its columns."""

    class State(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    id = models.UUIDField(primary_key=True, default=uuid4)
    character = models.ForeignKey(Character, models.CASCADE, related_name="proposals")
    author = models.ForeignKey(Member, models.CASCADE)
    state = models.CharField(max_length=10, choices=State, default=State.WITHDRAWN)
    card_values = models.JSONField(default=dict)
    card_before = models.JSONField(default=dict)
    refit_verb = models.CharField(max_length=40, blank=True)
    refit_item = models.CharField(max_length=200, blank=True)
    advance = models.CharField(max_length=80, blank=True)
    advance_steps = models.PositiveSmallIntegerField(default=1)
    advance_is_free = models.BooleanField(default=False)
    items = models.JSONField(default=dict)
    coins = models.BigIntegerField(default=0)
    reason = models.CharField(max_length=120, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"the request about {self.character}"


class Merchant(models.Model):
    """A shop in the market. It trades at the rule set's list prices, but for its own `Ware` rows."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="merchants")
    name = models.CharField(max_length=60)
    description = models.CharField(max_length=200, blank=True)
    sections = models.JSONField(default=list)  # the price lists in which it trades
    percent = models.PositiveSmallIntegerField(default=100)  # of list prices
    ability = models.SmallIntegerField(null=True)  # at haggling; None if it will not
    location = models.ForeignKey("campaigns.Location", models.SET_NULL, null=True, related_name="merchants")
    is_open = models.BooleanField(default=False)
    archived = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("merchant", args=[self.campaign_id, self.pk])


class Ware(models.Model):
    """One merchant's own terms for one thing, in place of the price list's."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    merchant = models.ForeignKey(Merchant, models.CASCADE, related_name="wares")
    name = models.CharField(max_length=80)
    ask = models.PositiveBigIntegerField(null=True)  # None if it is not sold
    bid = models.PositiveBigIntegerField(null=True)  # None if it is not bought
    limited = models.BooleanField(default=False)
    stock = models.PositiveIntegerField(default=0)
    archived = models.BooleanField(default=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["merchant", "name"], name="one_row_a_ware")]

    def __str__(self) -> str:
        return self.name


class Deal(models.Model):
    """A basket that is being haggled over. It is stored so that no reload or second tab can start it afresh."""

    class State(models.TextChoices):
        VOID = "void"  # its opening was undone
        OPEN = "open"
        FIRM = "firm"  # the price is fixed, to take or leave
        BOUND = "bound"  # forced on a customer who could not pay
        DONE = "done"
        LEFT = "left"

    UNSETTLED = (State.OPEN, State.FIRM, State.BOUND)

    id = models.UUIDField(primary_key=True, default=uuid4)
    merchant = models.ForeignKey(Merchant, models.CASCADE, related_name="deals")
    customer = models.ForeignKey("characters.Character", models.CASCADE, related_name="deals")
    basket = models.JSONField()
    ability = models.SmallIntegerField()  # the customer's, when it began
    state = models.CharField(max_length=10, choices=State, default=State.VOID)
    steps = models.SmallIntegerField(default=0)  # in the customer's favour
    throws = models.PositiveIntegerField(default=0)
    left_at = models.PositiveBigIntegerField(null=True)  # the campaign's hour
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return f"{self.customer}'s deal"


class Hire(models.Model):
    """The terms on which a hireling serves."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    character = models.OneToOneField("characters.Character", models.CASCADE, related_name="hire")
    employer = models.ForeignKey("characters.Character", models.CASCADE, related_name="hirelings")
    party = models.ForeignKey("characters.Party", models.CASCADE, null=True, related_name="+")  # if its pool pays
    wage = models.PositiveBigIntegerField()
    paid_until = models.PositiveBigIntegerField()  # the campaign's hour
    own_kit = models.JSONField()  # what it came with, which is not its employer's to take

    def __str__(self) -> str:
        return f"the hire of {self.character}"
