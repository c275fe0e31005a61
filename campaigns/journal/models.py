"""The journal's pages, with their links and pictures."""

from typing import Any
from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.journal.passages import open_part
from campaigns.search.stemming import searchable


class Kind(models.TextChoices):
    PLACE = "place"
    PERSON = "person"
    QUEST = "quest"
    HANDOUT = "handout"
    SESSION = "session", "Session note"
    OTHER = "other"


class JournalPage(models.Model):
    """A page of Markdown. Titles are not unique: refusing a player the title of a secret page would betray it."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="pages")
    title = models.CharField(max_length=80)
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField(blank=True)  # with its secret passages
    secret = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)
    copy_of = models.UUIDField(null=True)  # the place or page from which the referee handed it out
    readers = ArrayField(models.UUIDField(), default=list)  # the players who were handed it, unless all were
    created_at = models.DateTimeField(default=timezone.now)
    # For searching, as the referee and as players read it. `save` keeps them.
    words = models.TextField(blank=True)
    open_words = models.TextField(blank=True)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.title

    def save(self, **kwargs: Any) -> None:
        self.make_searchable()
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = [*kwargs["update_fields"], "words", "open_words"]
        super().save(**kwargs)

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.campaign_id, self.pk])

    def make_searchable(self) -> None:
        """Fill in the columns that are searched. Call it before saving pages in bulk."""
        self.words = searchable(f"{self.title}\n{self.text}")
        self.open_words = searchable(f"{self.title}\n{open_part(self.text)}")


class JournalLink(models.Model):
    """What a name in a page's `[[links]]` stands for. It outlives the link, which an undo may bring back."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    page = models.ForeignKey(JournalPage, models.CASCADE, related_name="links")
    name = models.TextField()  # folded
    target = models.UUIDField(null=True)
    by_player = models.BooleanField()  # so never tied to anything secret, which would confirm a guess later

    def __str__(self) -> str:
        return self.name


class JournalPicture(models.Model):
    """A picture that was uploaded for a page."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    picture = models.OneToOneField("campaigns.Picture", models.CASCADE, related_name="in_journal")
    uploader = models.ForeignKey("campaigns.Member", models.CASCADE, related_name="+")
    used = models.BooleanField(default=False)  # in a saved page, ever
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.picture_id)
