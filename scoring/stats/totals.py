"""Standings added up over many sessions. No page here replays a round."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import floor
from typing import Any

from django.db.models import Count, F, Func, Max, QuerySet, Sum

from scoring.base.points import Points, exact
from scoring.games.registry import GAMES
from scoring.games.sameness import Games
from scoring.models import Standing
from scoring.models.totals import PointsField
from scoring.money.selectors.balances import usual_first

_STATISTICS = {one.key: one for game in GAMES.values() for one in game.statistics}


class Figure(Func):
    """A figure in `Standing.statistics`. On SQLite, Django's own lookup parses each row twice."""

    output_field = PointsField()
    template = "CAST(%(expressions)s ->> '%(key)s' AS double precision)"

    def __init__(self, key: str) -> None:
        super().__init__(F("statistics"), key=key)

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "JSON_EXTRACT(%(expressions)s, '$.%(key)s')"
        return self.as_sql(compiler, connection, template=template, **extra)


@dataclass(frozen=True)
class Group:
    """One player's totals in one game and one currency."""

    player_id: int
    game: str
    currency: str
    #: Its points are smallest units of money, so they count only as money.
    in_money: bool
    #: See `Game.best`.
    best: str
    sessions: int
    rounds: int
    points: Points
    money: int
    statistics: dict[str, Points]


@dataclass
class Totals:
    """Some of one player's groups. Points and statistics mean something only within one game."""

    rounds: int = 0
    #: None if they never played for points.
    points: Points | None = None
    #: By currency, since currencies are never added together.
    money: dict[str, int] = field(default_factory=dict)
    statistics: dict[str, Points] = field(default_factory=lambda: defaultdict(int))

    @classmethod
    def of(cls, groups: Iterable[Group]) -> "Totals":
        totals = cls()
        for group in sorted(groups, key=lambda group: usual_first(group.currency)):
            totals.rounds += group.rounds
            if not group.in_money:
                totals.points = exact((totals.points or 0) + group.points)
            if group.currency:
                totals.money[group.currency] = totals.money.get(group.currency, 0) + group.money
            for key, figure in group.statistics.items():
                totals.statistics[key] = _STATISTICS[key].combine(totals.statistics[key], figure)
        return totals

    @property
    def win_percent(self) -> int:
        """A half goes up, where `round` would take it to the even number."""
        return floor(100 * self.statistics["wins"] / self.rounds + 0.5) if self.rounds else 0

    @property
    def points_a_round(self) -> float:
        return (self.points or 0) / (self.rounds or 1)


def counted_standings() -> QuerySet[Standing]:
    return Standing.objects.filter(session__voided=False)


def groups_of(
    standings: QuerySet[Standing], games: Games, statistics: Iterable[str] = _STATISTICS
) -> list[Group]:
    """`statistics` are the keys to add up. Each costs a look into every row's JSON."""
    aggregates = {
        key: (Max if _STATISTICS[key].is_record else Sum)(Figure(key)) for key in statistics
    }
    # With the player first, SQLite would jump about the table through the players' index.
    rows: Any = standings.values(
        "game", "in_money", "best", "player", currency=F("session__tab__currency")
    ).annotate(Count("pk"), Sum("rounds"), Sum("points"), Sum("money"), **aggregates)
    return [
        Group(
            row["player"],
            games.counts_as(row["game"]),
            row["currency"],
            row["in_money"],
            row["best"],
            sessions=row["pk__count"],
            rounds=row["rounds__sum"],
            points=row["points__sum"],
            money=int(row["money__sum"]),
            statistics={key: row[key] or 0 for key in aggregates},
        )
        for row in rows
    ]


def most_played_first(groups: Iterable[Group]) -> list[str]:
    """The keys of their games."""
    sessions: Counter[str] = Counter()
    for group in groups:
        sessions[group.game] += group.sessions
    return sorted(sessions, key=lambda game: (-sessions[game], game))
