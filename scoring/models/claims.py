"""What players say from their own phones. None of it moves a balance."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from scoring.base import limits

from .money import Entry, Tab
from .play import Session
from .players import Player


class Claim(models.Model):
    """A player's word that they have paid another."""

    class State(models.TextChoices):
        OPEN = "open"
        CONFIRMED = "confirmed"
        NOT_ARRIVED = "not_arrived"
        WITHDRAWN = "withdrawn"

    #: Where the debt was when it was said.
    tab = models.ForeignKey(Tab, models.PROTECT, related_name="+", db_index=False)
    payer = models.ForeignKey(Player, models.PROTECT, related_name="+")
    payee = models.ForeignKey(Player, models.PROTECT, related_name="+")
    currency = models.CharField(max_length=3)
    amount = models.BigIntegerField()
    method = models.CharField(max_length=8, choices=Entry.Method, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    #: The id of the newest entry that the payer's screen knew of. A later one may be this money.
    seen_entry = models.BigIntegerField(default=0)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    denied_at = models.DateTimeField(null=True)
    #: The payments that stand for it, as pairs of an entry's id and how much of that.
    paid_by = models.JSONField(default=list)
    #: The last of them. If that is voided, the claim is open again.
    entry = models.ForeignKey(Entry, models.PROTECT, null=True, related_name="claims")

    class Meta:
        indexes = [models.Index(name="claim_open", fields=["currency"], condition=Q(state="open"))]
        constraints = [models.CheckConstraint(name="claim_is_positive", condition=Q(amount__gt=0))]

    def __str__(self) -> str:
        return f"{self.payer} says: paid {self.payee} {self.amount}"


class Enquiry(models.Model):
    """A player's question about a round, and its one answer."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    session = models.ForeignKey(Session, models.PROTECT, related_name="+")
    #: The id of the round's row, which keeps it when rounds are renumbered. Undo can delete that.
    round_key = models.BigIntegerField()
    note = models.CharField(max_length=limits.NOTE_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)
    answer = models.CharField(max_length=limits.NOTE_LENGTH, blank=True)
    #: As they were when it was asked: the round's number, a digest of its scores, and the asker's.
    number = models.PositiveIntegerField()
    digest = models.CharField(max_length=16)
    hundredths = models.BigIntegerField()
    money = models.BigIntegerField()
    currency = models.CharField(max_length=3, blank=True)

    def __str__(self) -> str:
        return f"{self.player} asks about round {self.number}"
