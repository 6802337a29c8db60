import uuid

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from scoring.base import limits
from scoring.rules import IncidentKind, Opening

from .money import Tab
from .players import Player
from .terms import Terms


def new_session_uid() -> str:
    return str(uuid.uuid4())


class Gathering(models.Model):
    """Several sessions that settle as one, on its tab."""

    #: Its `id` in its sessions' files.
    uid = models.CharField(max_length=64, unique=True, default=new_session_uid)
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    #: That of its first table.
    started_at = models.DateTimeField(default=timezone.now)
    tab = models.OneToOneField(Tab, models.PROTECT, related_name="gathering")

    def __str__(self) -> str:
        return self.name or f"Gathering {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("gathering", args=[self.pk])

    @property
    def currency(self) -> str:
        return self.tab.currency

    @property
    def open_tables(self) -> "models.QuerySet[Session]":
        return self.tables.filter(ended_at=None, voided=False)

    @property
    def is_open(self) -> bool:
        return self.open_tables.exists()


class Session(models.Model):
    """One sitting. Until it has ended, its last round is the open one."""

    #: The `id` of its session file, the same in every ledger.
    uid = models.CharField(max_length=64, unique=True, default=new_session_uid)
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    voided = models.BooleanField(default=False)
    #: Those of its first round, kept here for a session that has none.
    opening_terms = models.ForeignKey(Terms, models.PROTECT, related_name="+", db_index=False)
    tab = models.OneToOneField(Tab, models.PROTECT, related_name="session")
    gathering = models.ForeignKey(Gathering, models.PROTECT, null=True, related_name="tables")
    #: Ids of everyone who came, seated or not, in order of arrival. Each has a `Balance`.
    roster = models.JSONField(default=list)
    #: Seats, dealer and terms chosen in the middle of a round, waiting for the next.
    next_seats = models.JSONField(default=list)
    next_dealer_id = models.BigIntegerField(null=True)
    next_terms = models.ForeignKey(
        Terms, models.PROTECT, null=True, related_name="+", db_index=False
    )

    #: Rises with every change to the play, undo included.
    version = models.PositiveBigIntegerField(default=0)
    #: The tops of two stacks, each linked through `Change.previous`.
    undo_top = models.ForeignKey("Change", models.PROTECT, null=True, related_name="+")
    redo_top = models.ForeignKey("Change", models.PROTECT, null=True, related_name="+")
    watch_token = models.CharField(max_length=43, null=True, unique=True)  # noqa: DJ001

    #: Derived: the highest round number, voided and open rounds included.
    last_round = models.PositiveIntegerField(default=0)
    #: Derived: see `RoundRecord.is_played`.
    rounds_played = models.PositiveIntegerField(default=0)
    #: Set by a migration that changes what is derived. The upgrade then works it out again.
    needs_scoring = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(name="session_newest_first", fields=["-started_at", "-id"]),
            models.Index(
                name="session_open",
                fields=["-started_at"],
                condition=Q(ended_at=None, voided=False),
            ),
        ]

    def __str__(self) -> str:
        return self.name or f"Session {self.pk}"

    @property
    def currency(self) -> str:
        return self.tab.currency

    @property
    def is_open(self) -> bool:
        return self.ended_at is None and not self.voided

    @classmethod
    def still_open(cls) -> "models.QuerySet[Session]":
        return cls.objects.filter(ended_at=None, voided=False)

    @property
    def settling_tab(self) -> Tab:
        """Its gathering's, or else its own."""
        return self.gathering.tab if self.gathering else self.tab

    @property
    def open_round_number(self) -> int | None:
        """A voided session keeps its open round, to go on with if it is brought back."""
        return None if self.ended_at else self.last_round


class Round(models.Model):
    session = models.ForeignKey(Session, models.PROTECT, related_name="rounds", db_index=False)
    #: From 1, without gaps. A voided round keeps its number.
    number = models.PositiveIntegerField()
    terms = models.ForeignKey(Terms, models.PROTECT, related_name="rounds", db_index=False)
    #: Player ids, clockwise.
    seats = models.JSONField()
    dealer = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    #: A number for each seat, in a game whose result is typed in.
    entered = models.JSONField(default=list)
    #: Facts of the kinds that its game declares: see `records.Move`.
    moves = models.JSONField(default=list)
    voided = models.BooleanField(default=False)
    #: Derived: the `Tally` of the rounds before this one.
    brought_forward = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="round_number_is_unique", fields=["session", "number"]),
            models.CheckConstraint(name="round_number_from_one", condition=Q(number__gte=1)),
        ]

    def __str__(self) -> str:
        return f"Round {self.number}"


class Declaration(models.Model):
    """A win in a round of make ten."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="declarations", db_index=False)
    #: Its order in the round, from 0.
    place = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    red = models.PositiveSmallIntegerField(null=True)
    self_drawn = models.BooleanField(default=False)
    opening = models.CharField(max_length=16, blank=True)
    #: Such as "10H 10S 2D 8C 4H 6D 5H 5S", where the hand was entered.
    cards = models.CharField(max_length=40, blank=True)
    voided = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="declaration_place_is_unique", fields=["round", "place"]),
            models.UniqueConstraint(
                name="declaration_once_a_round",
                fields=["round", "player"],
                condition=Q(voided=False),
            ),
            models.CheckConstraint(
                name="declaration_is_red_or_opening",
                condition=Q(red__isnull=False, red__lte=8, opening="")
                | Q(red=None, opening__in=[kind.value for kind in Opening]),
            ),
        ]

    def __str__(self) -> str:
        return f"Declaration {self.place + 1}"


class Incident(models.Model):
    """A penalty, or someone let off the rest of a round."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="incidents", db_index=False)
    #: Its order among the round's incidents, from 0.
    place = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=16, choices=[(one.value, one.value) for one in IncidentKind])
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    #: What they pay each of the others.
    points = models.PositiveSmallIntegerField(default=0)
    #: How many of the round's declarations came before it.
    after = models.PositiveSmallIntegerField(default=0)
    voided = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="incident_place_is_unique", fields=["round", "place"]),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"
