from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q


class Ledger(models.Model):
    """The settings of this circle of players. There is at most one row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    #: Blank until the first browser tells it.
    time_zone = models.CharField(max_length=64, blank=True)
    riel_per_dollar = models.PositiveIntegerField(default=4000)
    #: The key of the game that each merged one counts as, by its own key.
    merged_games = models.JSONField(default=dict)

    class Meta:
        constraints = [
            models.CheckConstraint(name="ledger_is_single", condition=Q(id=1)),
            models.CheckConstraint(name="ledger_rate_positive", condition=Q(riel_per_dollar__gt=0)),
        ]

    def __str__(self) -> str:
        return "Ledger"

    @classmethod
    def load(cls) -> "Ledger":
        return cls.objects.first() or cls()

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone or "UTC")
