"""The rows that hold what ends with a fight. A figure's card, status, kit and purse stay with its character."""

from uuid import UUID, uuid4

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign, Member, Picture
from characters.models import Character
from encounters.passing_time.models import DatedEvent as DatedEvent
from encounters.persons.models import Person  # noqa: F401
from encounters.rehearsal.models import Rehearsal  # noqa: F401  # Django looks for an app's models here
from encounters.travel import models as travel_models  # noqa: F401
from rules.adventure.sites import Site
from rules.adventure.tables import ThrowTable
from rules.adventure.triggers import Trigger


class State(models.TextChoices):
    """Where an encounter is in its life."""

    PREPARING = "preparing", "In preparation"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    DELETED = "deleted"  # from preparation. It keeps all that it had, and only the list of encounters shows it
    BETWEEN = "between", "Between fights"  # the campaign's standing table, for everyone who is in no encounter


class Pace(models.Model):
    """Whether an encounter, or a whole adventure, is played live or by post."""

    by_post = models.BooleanField(default=False)
    wait_minutes = models.PositiveIntegerField(default=24 * 60)  # for which a move waits by post, or 0 for ever
    goes_on = models.BooleanField(default=False)  # by post, a move that waits for no player is played out and ended

    class Meta:
        abstract = True


class Adventure(Pace):
    """A set of encounters, one for each board, which are prepared and played as one."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="adventures")
    name = models.CharField(max_length=80)
    notes = models.TextField(blank=True)
    progress = models.JSONField(default=dict)  # what play has done to the whole of it, such as its flags
    location = models.ForeignKey("campaigns.Location", models.SET_NULL, null=True, related_name="adventures")
    unrefereed = models.BooleanField(default=False)  # it runs itself: see `adventures/running.py`
    group_may_undo = models.BooleanField(default=False)  # while it does. A lone player always may
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("adventure", args=[self.campaign_id, self.pk])


class Done(msgspec.Struct, frozen=True):
    """The players who are done with a move, at a table that is played by post or has no referee."""

    move: int = 0
    players: list[UUID] = []
    away: list[UUID] = []  # those of them whom the others went on without
    at_ease: bool = False  # they said so out of danger, so by post it lapses when a foe is noticed
    since: int = 0  # the move in which they said so, if a walk has ended others meanwhile


class Encounter(Pace):
    """A fight, from its preparation to its finish, or the campaign's standing table."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="encounters")
    adventure = models.ForeignKey(Adventure, models.SET_NULL, null=True, related_name="boards")
    name = models.CharField(max_length=80)
    state = models.CharField(max_length=10, choices=State, default=State.PREPARING)
    notes = models.TextField(blank=True)
    open_table = models.BooleanField(default=False)  # every figure in view has its card face up
    plays_at_end_move = models.BooleanField(default=False)  # End move plays the foes first, with no preview
    waits_for_dice = models.BooleanField(default=True)  # played foes wait for the players' real dice
    moves_counted = models.BooleanField(default=False)  # on a board of an adventure, even out of danger
    move = models.PositiveIntegerField(default=1)
    done = models.JSONField(default=dict)  # a `Done`
    ground = models.JSONField()  # the rule set's state for the whole encounter
    board = models.JSONField(default=dict)  # its size and settings. What is drawn on it is in `Drawing` rows
    drawing_edits = models.JSONField(null=True)  # the latest versions of those rows: see `state/drawing_store.py`
    map = models.ForeignKey(Picture, models.SET_NULL, null=True, related_name="+")
    looks = models.BigIntegerField(default=0)  # names the entries that have explored: see `state/exploring.py`
    progress = models.JSONField(default=dict)  # what its triggers have done: see `state/progress.py`
    triggers_fire = models.BooleanField(default=False)  # by themselves, without waiting in the Due strip
    numbers = models.JSONField(default=dict)  # the last number, and letter, given in each series of extras
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(fields=["campaign"], condition=models.Q(state="between"), name="one_standing_table")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("prepare" if self.state == State.PREPARING else "table", args=[self.campaign_id, self.pk])

    @property
    def unrefereed(self) -> bool:
        return self.adventure is not None and self.adventure.unrefereed

    @property
    def pace(self) -> "Adventure | Encounter":
        """The row that says whether it is played by post: its adventure's, if it has one."""
        return self.adventure or self

    @property
    def under_way(self) -> bool:
        return self.state in (State.RUNNING, State.PAUSED)


class Place(models.Model):
    """A numbered spot or room of a board. Players are sent only a label that is public, and the name of an exit."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="places")
    position = models.PositiveIntegerField(default=0)  # in the board's list
    key = models.CharField(max_length=12)  # such as "4" or "12a"
    title = models.CharField(max_length=80, blank=True)
    read_aloud = models.TextField(blank=True)  # this and the notes are in the journal's markup
    notes = models.TextField(blank=True)
    ties = models.JSONField(default=dict)  # the id that each name in their links stands for
    pin = models.JSONField(null=True)
    outline = models.JSONField(default=list)
    public = models.BooleanField(default=False)  # its title labels the board, once that ground is explored
    leads_to = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")  # which makes it an exit
    exit_name = models.CharField(max_length=40, blank=True)  # such as "Stairs down". With none, it is a secret way
    deleted = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return f"{self.key} {self.title}".strip()

    def get_absolute_url(self) -> str:
        return reverse("place", args=[self.encounter.campaign_id, self.pk])

    @property
    def site(self) -> Site:
        """The place as the rules know it."""
        pin = (self.pin[0], self.pin[1]) if self.pin else None
        return Site(str(self), pin, tuple((x, y) for x, y in self.outline))


class PreparedTable(models.Model):
    """A throw table. One with no encounter is the whole campaign's, and one with a place is thrown from there."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="throw_tables")
    encounter = models.ForeignKey(Encounter, models.CASCADE, null=True, related_name="throw_tables")
    place = models.ForeignKey(Place, models.SET_NULL, null=True, related_name="throw_tables")  # of that encounter
    definition = models.JSONField()
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.read().name

    def read(self) -> ThrowTable:
        return msgspec.convert(self.definition, ThrowTable)


class PreparedTrigger(models.Model):
    """A trigger as it was written. Whether it has been set off is in its encounter's `progress`."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="triggers")
    definition = models.JSONField()
    deleted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.read().name or "A trigger"

    def read(self) -> Trigger:
        return msgspec.convert(self.definition, Trigger)


class Drawing(models.Model):
    """One thing that is drawn on an encounter's board, such as a wall."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="drawings", db_index=False)
    key = models.CharField(max_length=64)  # the id of its feature
    layer = models.BigIntegerField()  # higher ones lie on top
    feature = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["encounter", "key"], name="one_drawing_a_key")]

    def __str__(self) -> str:
        return self.key


class DrawingBatch(models.Model):
    """Many changes to drawings, such as a map file's. Their entry only names the batch, so the log stays light."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="drawing_batches")
    changes = models.JSONField()

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class Side(models.Model):
    """A group of figures who fight together."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="sides")
    name = models.CharField(max_length=60)
    position = models.PositiveIntegerField()
    leader = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    allies = models.JSONField(default=list)  # the ids of other sides
    neutral = models.BooleanField(default=False)
    state = models.JSONField()  # the rule set's state for a side
    removed = models.BooleanField(default=False)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.name


class Presence(models.TextChoices):
    """Whether a figure is in its encounter. Its row is never deleted, so that coming and going can be undone."""

    ABSENT = "absent"  # taken out in preparation, or its arrival was undone
    PRESENT = "present"
    LEFT = "left"


class Figure(models.Model):
    """A character's place in one encounter."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="figures")
    character = models.ForeignKey(Character, models.CASCADE, related_name="figures")
    side = models.ForeignKey(Side, models.CASCADE, related_name="figures")
    position = models.PositiveIntegerField()
    presence = models.CharField(max_length=10, choices=Presence, default=Presence.ABSENT)
    hidden = models.BooleanField(default=False)
    revealed = models.BooleanField(default=False)  # its card is face up
    # An extra is told from its fellows by a number, or by a letter for as long as it has never been seen.
    series = models.CharField(max_length=200, blank=True)
    number = models.PositiveIntegerField(default=0)
    letter = models.PositiveIntegerField(default=0)  # set for any figure that began hidden
    stance = models.JSONField()  # the rule set's state for a figure, which ends with the fight
    brief = models.JSONField(default=dict)  # its orders
    mind = models.JSONField(default=dict)  # what it remembers of its foes
    at = models.JSONField(null=True)  # its place on the board
    # It was hidden only because it was out of sight, as when the board was put away. On a board, sight decides.
    veiled = models.BooleanField(default=False)
    given_away = models.BooleanField(default=False)  # the players are shown it, though it stands out of their sight

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint(fields=["encounter", "character"], name="one_figure_a_character")]

    def __str__(self) -> str:
        return str(self.character)


class UnfinishedThrow(models.Model):
    """An action that is waiting for a real die."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="unfinished_throws")
    author = models.ForeignKey(Member, models.CASCADE)
    action = models.CharField(max_length=40)
    command = models.JSONField()
    secret = models.BooleanField()
    figures = models.JSONField()  # those that it depends on
    inputs = models.CharField(max_length=64)  # a digest of their state when it began
    faces = models.JSONField(default=list)
    die = models.JSONField()  # the one that it needs next
    lot = models.CharField(max_length=32, blank=True, default="")  # the id of its batch, if it has one
    title = models.CharField(max_length=80, blank=True, default="")  # of that batch, if it reads as one line
    typed_by = models.JSONField(default=list)  # if any, the only figures and sides whose dice are asked for
    answered = models.JSONField(default=list, blank=True)  # the keys of the requests that it has taken
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.action


class UnfinishedMove(models.Model):
    """A move that is being played for some figures, and waits for a player's real dice or for a player's turn."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="unfinished_moves")
    author = models.ForeignKey(Member, models.CASCADE)
    move = models.PositiveIntegerField()
    lot = models.CharField(max_length=32)  # the id of its batch
    lineup = models.JSONField()
    ends_move = models.BooleanField(default=False)  # once they have all been played
    told = models.JSONField(default=list)  # the figures of which it has been said that they cannot obey

    def __str__(self) -> str:
        return f"Move {self.move}"


class Wait(models.Model):
    """The move that a table played by post is waiting on. See `post/waiting.py`, which keeps it up to date."""

    MAX_UNATTENDED = 2

    encounter = models.OneToOneField(Encounter, models.CASCADE, primary_key=True, related_name="wait")
    move = models.PositiveIntegerField()
    at_ease = models.BooleanField(default=False)
    until = models.DateTimeField(null=True)  # when the players' time is up, if the clock is running
    had_foes = models.BooleanField(default=False)  # the players have seen a foe on its feet in this move
    unattended = models.PositiveSmallIntegerField(default=0)  # times that it has run out since anyone played

    def __str__(self) -> str:
        return f"Move {self.move}"

    @property
    def is_deserted(self) -> bool:
        """Whether a whole move has gone by with nobody there. The clock then stops until someone plays."""
        return self.unattended >= self.MAX_UNATTENDED


class Turn(models.Model):
    """One member's turn in a move that is played by post. Its id makes its notice count once."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    wait = models.ForeignKey(Wait, models.CASCADE, related_name="turns")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    since = models.DateTimeField(default=timezone.now)
    is_over = models.BooleanField(default=False)  # the row is kept in case they take back their Done

    class Meta:
        ordering = ["since"]
        constraints = [models.UniqueConstraint(fields=["wait", "member"], name="one_turn_a_member")]

    def __str__(self) -> str:
        return f"{self.member}'s turn"

    def get_absolute_url(self) -> str:
        return reverse("your-turn", args=[self.wait.encounter.campaign_id, self.wait_id])


class HeldOrder(models.Model):
    """An order that waits for players to be done, since it would throw for their figures."""

    ALL_DUE, END_MOVE = "*", "."  # in `due`, for Settle all and End move, which take in whatever falls due meanwhile

    id = models.UUIDField(primary_key=True, default=uuid4)
    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="held_orders")
    author = models.ForeignKey(Member, models.CASCADE, related_name="+")
    move = models.PositiveIntegerField()
    action = models.CharField(max_length=40, blank=True)
    command = models.JSONField(default=dict)
    secret = models.BooleanField(default=False)
    due = models.TextField(blank=True)  # the key of the item that it settles, if any
    waits_for = models.JSONField(default=list)  # the ids of members
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.action or self.due


class Visit(models.Model):
    """How far the log had got when a member last opened a table that is played by post."""

    encounter = models.ForeignKey(Encounter, models.CASCADE, related_name="+")
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    seen_until = models.BigIntegerField()  # an entry's id

    class Meta:
        constraints = [models.UniqueConstraint(fields=["encounter", "member"], name="one_visit_a_member")]

    def __str__(self) -> str:
        return f"{self.member} at {self.encounter}"
