"""Personal tokens."""

from uuid import uuid4

from django.db import models
from django.utils import timezone

from campaigns.models import Member


class Token(models.Model):
    """What lets a program act as one member of one campaign. Its secret is not stored."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens", db_index=False)
    key = models.UUIDField()  # of the request that made it
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64, unique=True)  # the SHA-256 of the secret
    may_write = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # For the rate limit. They are kept here so that all web processes share one count.
    minute_began = models.DateTimeField(null=True)
    requests = models.PositiveIntegerField(default=0)  # since then

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["member", "key"], name="one_token_for_a_request")]

    def __str__(self) -> str:
        return self.name
