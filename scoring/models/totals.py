"""Derived: what the rounds come to. All of it can be rebuilt from the facts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

from django.db import models

from scoring.base import limits
from scoring.base.points import Points, exact

from .play import Round, Session
from .players import Player


class PointsField(models.FloatField):  # type: ignore[type-arg]
    def from_db_value(self, value: float | None, *_context: object) -> Points | None:
        return None if value is None else exact(value)


class Score(models.Model):
    """What one player won or lost in one played round."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="scores", db_index=False)
    # Not indexed: it is found by its round, and every win would pay for the index.
    player = models.ForeignKey(Player, models.PROTECT, related_name="+", db_index=False)
    points = PointsField()
    money = models.BigIntegerField()
    won = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(name="score_is_unique", fields=["round", "player"])]

    def __str__(self) -> str:
        return f"{self.player}: {self.points:+}"


class Standing(models.Model):
    """One player's totals in one game of one session: a `GameTotal` after the last round."""

    session = models.ForeignKey(Session, models.PROTECT, related_name="standings", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="standings")
    #: The `game_key` of the rounds' terms.
    game = models.CharField(max_length=33 + 3 * limits.NAME_LENGTH)
    points = PointsField(default=0)
    money = models.BigIntegerField(default=0)
    rounds = models.PositiveIntegerField(default=0)
    #: It was scored in money, and any points that it has are not shown.
    in_money = models.BooleanField(default=False)
    #: By the keys of the game's `statistics`.
    statistics = models.JSONField(default=dict)
    #: Points that they collected from each opponent, less what they paid, by the opponent's id.
    against = models.JSONField(default=dict)
    #: See `Game.best`.
    best = models.CharField(max_length=8, blank=True, default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="standing_is_unique", fields=["session", "player", "game"]
            ),
        ]

    def __str__(self) -> str:
        return f"{self.player}: {self.points:+}"


@dataclass
class GameTotal:
    """The figures of a `Standing`, while they are being added up."""

    points: Points = 0
    money: int = 0
    rounds: int = 0
    in_money: bool = False
    statistics: dict[str, Points] = field(default_factory=dict)
    against: dict[str, Points] = field(default_factory=dict)
    best: str = ""

    def to_json(self) -> list[Any]:
        """Without an empty `best`, which the tallies of earlier releases lack too."""
        figures = [self.points, self.money, self.rounds, self.in_money]
        return [*figures, dict(self.statistics), dict(self.against), *filter(None, [self.best])]

    @classmethod
    def from_json(cls, figures: Sequence[Any]) -> Self:
        total = cls(*figures)
        return replace(total, statistics=dict(total.statistics), against=dict(total.against))


@dataclass
class Tally:
    """All that the rounds so far leave to the next. Each round stores the one before it.

    So an edit is scored again only from its own first round on.
    """

    #: By game key and player id, in the order in which they first played.
    totals: dict[tuple[str, int], GameTotal] = field(default_factory=dict)
    rounds_played: int = 0
    #: The game of the last played round, and what that game wants to remember of it.
    last_game: str = ""
    memory: Mapping[str, Any] = field(default_factory=dict)
    #: By player id, the cash that each has taken, less what they gave, in a round still in play.
    #: No round comes after that one, so it is never stored.
    cash_in_play: Counter[int] = field(default_factory=Counter)

    def money(self) -> dict[int, int]:
        """Each player's, over all games."""
        return self._by_player("money")

    def points(self, game: str | None = None) -> dict[int, Points]:
        """Each player's in one game, or in all."""
        return self._by_player("points", game)

    def owed_points(self) -> dict[int, Points]:
        """Each player's, over the games whose points pass between players."""
        owed = {key: total for key, total in self.totals.items() if not total.best}
        return Tally(owed).points()

    def _by_player(self, figure: str, only_game: str | None = None) -> dict[int, Any]:
        sums: dict[int, Points] = {}
        for (game, player_id), total in self.totals.items():
            if only_game in (None, game):
                sums[player_id] = exact(sums.get(player_id, 0) + getattr(total, figure))
        return sums

    def to_json(self) -> dict[str, Any]:
        totals = [[*key, *total.to_json()] for key, total in self.totals.items()]
        stored = {name: value for name, value in vars(self).items() if name != "cash_in_play"}
        return stored | {"totals": totals}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        totals = {
            (game, player_id): GameTotal.from_json(figures)
            for game, player_id, *figures in data.get("totals", ())
        }
        return cls(**{**data, "totals": totals})
