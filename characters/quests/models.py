"""What a quest has besides its journal page. Its steps are lines of the page's text."""

from uuid import uuid4

from django.db import models


class Quest(models.Model):
    """How a quest stands, and its reward. A page that has no row yet is an open quest with no reward."""

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        ABANDONED = "abandoned"

    id = models.UUIDField(primary_key=True, default=uuid4)
    page = models.OneToOneField("campaigns.JournalPage", models.CASCADE, related_name="quest")
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    experience = models.PositiveSmallIntegerField(default=0)  # for each character
    coins = models.PositiveBigIntegerField(default=0)  # this and the items go to the party's pool
    items = models.JSONField(default=dict)
    favour = models.CharField(max_length=200, blank=True)  # a reward that is only words
    reward_known = models.BooleanField(default=True)  # to the players, before it is given
    rewarded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return str(self.page)

    @property
    def has_reward(self) -> bool:
        return bool(self.experience or self.coins or self.items or self.favour)
