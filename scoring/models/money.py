"""Tabs and what moves on them.

A tab is a set of balances that sum to zero. A positive balance is owed to its player. Every entry
is made of movements from one player to another, so no entry can unbalance a tab.
"""

from typing import TYPE_CHECKING

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scoring.base import limits

from .players import Player

if TYPE_CHECKING:
    from .play import Gathering, Session


class Tab(models.Model):
    """Each session has one, each gathering has one, and each currency has one running tab."""

    #: Blank on the tab of a points-only session, which stays empty.
    currency = models.CharField(max_length=3, blank=True)
    is_running = models.BooleanField(default=False)
    is_gathering = models.BooleanField(default=False)
    #: Whoever collects from all who owe, and pays out to all who are owed.
    host = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    #: Rises with every entry, void and correction. Wins raise only the session's version.
    version = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="tab_one_running_a_currency", fields=["currency"], condition=Q(is_running=True)
            ),
            models.CheckConstraint(
                name="tab_running_has_currency", condition=~Q(is_running=True, currency="")
            ),
        ]

    def __str__(self) -> str:
        return f"Running tab in {self.currency}" if self.is_running else f"Tab {self.pk}"

    def get_absolute_url(self) -> str:
        """Where it is settled."""
        if self.is_running:
            return reverse("running-tab", args=[self.currency])
        if self.is_gathering:
            return reverse("settle-gathering", args=[self.gathering.pk])
        return reverse("session", args=[self.session.pk])

    @property
    def is_session(self) -> bool:
        return not (self.is_running or self.is_gathering)

    @property
    def owner(self) -> "Session | Gathering":
        """A running tab has none."""
        return self.gathering if self.is_gathering else self.session

    def holds(self, path: str = "") -> Q:
        """Matches its entries, and those carried onto it. `path` leads to them."""
        own = Q(**{f"{path}tab": self})
        return own if self.is_session else own | Q(**{f"{path}onto": self})


class Presence(models.Model):
    """That someone has come without playing, or has left. Anyone else on a roster is there."""

    tab = models.ForeignKey(Tab, models.PROTECT, related_name="presences", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    has_left = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(name="presence_is_unique", fields=["tab", "player"])]

    def __str__(self) -> str:
        return f"{self.player} has {'left' if self.has_left else 'come'}"


class Balance(models.Model):
    """Derived: the money from play, plus the entries that are not voided."""

    tab = models.ForeignKey(Tab, models.PROTECT, related_name="balances", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="balances")
    amount = models.BigIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(
                name="balance_unsettled", fields=["tab", "player", "amount"], condition=~Q(amount=0)
            ),
            models.Index(
                name="balance_unsettled_of_player", fields=["player", "tab"], condition=~Q(amount=0)
            ),
        ]
        constraints = [models.UniqueConstraint(name="balance_is_unique", fields=["tab", "player"])]

    def __str__(self) -> str:
        return f"{self.player}: {self.amount:+}"


class Plan(models.Model):
    """Transfers that clear a tab. It stands for as long as its unpaid lines still do."""

    tab = models.ForeignKey(Tab, models.PROTECT, related_name="plans")
    is_fewest = models.BooleanField()
    retired = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="plan_one_a_tab", fields=["tab"], condition=Q(retired=False)
            )
        ]

    def __str__(self) -> str:
        return f"Plan {self.pk}"


class PlanLine(models.Model):
    plan = models.ForeignKey(Plan, models.PROTECT, related_name="lines")
    payer = models.ForeignKey(Player, models.PROTECT, related_name="+")
    payee = models.ForeignKey(Player, models.PROTECT, related_name="+")
    amount = models.BigIntegerField()

    class Meta:
        constraints = [
            models.CheckConstraint(name="plan_line_is_positive", condition=Q(amount__gt=0)),
            models.CheckConstraint(name="plan_line_two_players", condition=~Q(payer=F("payee"))),
        ]

    def __str__(self) -> str:
        return f"{self.payer} pays {self.payee} {self.amount}"


class Entry(models.Model):
    """A payment, an adjustment or a carry-over. It is voided, never erased."""

    class Kind(models.TextChoices):
        PAYMENT = "payment", _("Payment")
        ADJUSTMENT = "adjustment", _("Adjustment")
        CARRY = "carry", _("Carry-over")

    class Purpose(models.TextChoices):
        """What an adjustment was for. The last three are of carry-overs and of a payment."""

        FORGIVE = "forgive", _("Forgive a debt")
        SHARE = "share", _("Share a loss")
        FINE = "fine", _("Fine")
        OPENING = "opening", _("Opening balances")
        COST = "cost", _("Shared cost")
        REFUND = "refund", _("Refund")
        ROUNDING = "rounding", _("Rounded for cash")
        DIFFERENCE = "difference", _("Change to a carried session")
        GATHERED = "gathered", _("Passed to the gathering")
        CHIPS = "chips", _("Cash for chips")

    class Method(models.TextChoices):
        CASH = "cash", _("Cash")
        QR = "qr", _("QR")

    tab = models.ForeignKey(Tab, models.PROTECT, related_name="entries")
    kind = models.CharField(max_length=16, choices=Kind)
    purpose = models.CharField(max_length=16, choices=Purpose, blank=True, default="")
    #: Of a shared cost or a refund: all of it. The movements leave out one player's own share.
    total = models.BigIntegerField(null=True)
    #: The tab's at the time: that can change once all its entries are voided.
    currency = models.CharField(max_length=3)
    #: The running tab, or the gathering's, that takes over a carry-over's debts.
    onto = models.ForeignKey(Tab, models.PROTECT, null=True, related_name="carried_in")
    line = models.ForeignKey(PlanLine, models.PROTECT, null=True, related_name="payments")
    method = models.CharField(max_length=8, choices=Method, blank=True)
    note = models.CharField(max_length=limits.NOTE_LENGTH, blank=True)
    #: Of a riel payment: the part handed over in dollars, and the riel that one dollar made.
    dollar_cents = models.BigIntegerField(null=True)
    rate = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    voided_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="entry_carry_has_target",
                condition=Q(kind="carry", onto__isnull=False)
                | Q(kind__in=["payment", "adjustment"], onto=None),
            ),
            models.CheckConstraint(
                name="entry_dollars_have_rate",
                condition=Q(dollar_cents=None, rate=None)
                | Q(dollar_cents__isnull=False, rate__isnull=False, dollar_cents__gt=0, rate__gt=0),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"


class Movement(models.Model):
    """The payer is counted as having paid the payee: their balance rises, the payee's falls.

    On the tab that a carry-over goes `onto`, the effect is the opposite.
    """

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="movements")
    payer = models.ForeignKey(Player, models.PROTECT, related_name="+")
    payee = models.ForeignKey(Player, models.PROTECT, related_name="+")
    amount = models.BigIntegerField()

    class Meta:
        constraints = [
            models.CheckConstraint(name="movement_is_positive", condition=Q(amount__gt=0)),
            models.CheckConstraint(name="movement_two_players", condition=~Q(payer=F("payee"))),
        ]

    def __str__(self) -> str:
        return f"{self.payer} to {self.payee}: {self.amount}"


class PaymentQR(models.Model):
    """A picture of a player's own code for being paid. Unlike an entry, it is erased on removal."""

    player = models.ForeignKey(Player, models.PROTECT, related_name="payment_qrs")
    currency = models.CharField(max_length=3)
    png = models.BinaryField()
    #: The name of the device that set it.
    set_by = models.CharField(max_length=80, blank=True, default="")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="payment_qr_one_a_currency", fields=["player", "currency"])
        ]

    def __str__(self) -> str:
        return f"{self.player}'s {self.currency} QR"


class CashStep(models.Model):
    """The smallest amount that changes hands in a currency, where the circle has set one."""

    currency = models.CharField(max_length=3, unique=True)
    amount = models.BigIntegerField()

    class Meta:
        constraints = [
            models.CheckConstraint(name="cash_step_is_positive", condition=Q(amount__gt=0))
        ]

    def __str__(self) -> str:
        return f"{self.amount} {self.currency}"


class MoneyLink(models.Model):
    """Lets whoever has its token read one running tab, one gathering, or one player's debts."""

    token = models.CharField(max_length=43, unique=True)
    tab = models.OneToOneField(Tab, models.PROTECT, null=True, related_name="+")
    player = models.OneToOneField(Player, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="money_link_has_one_subject",
                condition=Q(tab=None, player__isnull=False) | Q(tab__isnull=False, player=None),
            )
        ]

    def __str__(self) -> str:
        return f"Link to {self.tab or self.player}"
