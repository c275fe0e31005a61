"""The row that tracks a rehearsal and keeps its result."""

from uuid import uuid4

from django.db import models
from django.db.models.functions import Now


class Rehearsal(models.Model):
    """One job and its result. It is no part of the game, so it is never logged."""

    class Kind(models.TextChoices):
        FIGHTS = "fights"
        BALANCE = "balance"
        PLAYTEST = "playtest"  # of the adventure that begins on this encounter

    class State(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        CANCELLED = "cancelled"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="rehearsals")
    encounter = models.ForeignKey("encounters.Encounter", models.CASCADE, related_name="rehearsals")
    key = models.UUIDField()  # of the request, so that a repeat counts once
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    asked = models.JSONField()
    digest = models.CharField(max_length=64)  # of the encounter as it was rehearsed
    progress = models.JSONField(null=True)  # none until it has a process
    problem = models.TextField(blank=True)
    # JSON as the worker wrote it, since jsonb would lose the order of sides and figures.
    result = models.TextField(blank=True)
    runs = models.TextField(blank=True)  # the turn logs, which are large
    # By the database's clock, the only one that all web processes share.
    created_at = models.DateTimeField(db_default=Now())
    task_id = models.UUIDField(null=True)  # no foreign key, since backups leave the queue out

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                fields=["campaign"], condition=models.Q(state="active"), name="one_active_rehearsal_a_campaign"
            )
        ]

    def __str__(self) -> str:
        return f"the rehearsal of {self.encounter}"

    @property
    def subject(self) -> str:
        """The name of what is being played."""
        adventure = self.encounter.adventure if self.kind == self.Kind.PLAYTEST else None
        return str(adventure or self.encounter)
