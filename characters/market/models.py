from uuid import uuid4

from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign


class Merchant(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="merchants")
    name = models.CharField(max_length=60)
    description = models.CharField(max_length=200, blank=True)
    sections = models.JSONField(default=list)  # the price lists in which it trades
    percent = models.PositiveSmallIntegerField(default=100)  # of list prices
    ability = models.SmallIntegerField(null=True)  # at haggling; None if it will not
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
    id = models.UUIDField(primary_key=True, default=uuid4)
    character = models.OneToOneField("characters.Character", models.CASCADE, related_name="hire")
    employer = models.ForeignKey("characters.Character", models.CASCADE, related_name="hirelings")
    party = models.ForeignKey("characters.Party", models.CASCADE, null=True, related_name="+")  # if its pool pays
    wage = models.PositiveBigIntegerField()
    paid_until = models.PositiveBigIntegerField()  # the campaign's hour
    own_kit = models.JSONField()  # what it came with, which is not its employer's to take

    def __str__(self) -> str:
        return f"the hire of {self.character}"
