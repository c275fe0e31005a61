"""The row of one plan in a character's queue."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from campaigns.models import Member

MAX_NAME_LENGTH = 160
MAX_ANSWER_LENGTH = 2000


class Plan(models.Model):
    """One way in which a character means to spend some days. `rules.plans.queue.Task` explains most of its columns."""

    class State(models.TextChoices):
        VOID = "void"  # its making was undone
        WAITING = "waiting"
        BEGUN = "begun"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.WAITING, State.BEGUN)

    id = models.UUIDField(primary_key=True, default=uuid4)
    character = models.ForeignKey("characters.Character", models.CASCADE, related_name="plans")
    author = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")  # None for an inherited one
    kind = models.CharField(max_length=40)  # the key of an activity
    answers = models.JSONField()  # to its questions
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    position = models.IntegerField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.VOID)
    approved = models.BooleanField(default=False)
    terms = models.JSONField(null=True)
    done = models.PositiveIntegerField(default=0)
    credited = models.PositiveIntegerField(default=0)
    # These two are the referee's secret until the plan is done.
    face = models.PositiveSmallIntegerField(null=True)
    answer = models.CharField(max_length=MAX_ANSWER_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["position", "created_at"]

    def __str__(self) -> str:
        return f"{self.character}'s plan of {self.name}"
