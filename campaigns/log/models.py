"""The log's index, which `index.py` makes from the entries. Deleting all these rows loses nothing."""

from django.contrib.postgres.fields import ArrayField
from django.db import models


class Stretch(models.Model):
    """A run of one campaign's entries, by their ids."""

    first = models.BigIntegerField(primary_key=True)
    last = models.BigIntegerField()
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(fields=["campaign", "last"], name="stretches_of_campaign")]

    def __str__(self) -> str:
        return f"{self.first} to {self.last}"


class Term(models.Model):
    """A word or a tag, and the stretches in which certain readers meet it."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="+", db_index=False)
    is_tag = models.BooleanField()
    readers = models.CharField(max_length=36, blank=True)  # everyone, the referees, or one member
    text = models.TextField()
    stretches = ArrayField(models.BigIntegerField())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "is_tag", "readers", "text"], name="one_term")]

    def __str__(self) -> str:
        return self.text
