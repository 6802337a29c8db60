"""What players can be ranked by."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from scoring.base.points import Points
from scoring.formatting.numbers import money, signed, signed_money
from scoring.models import Standing
from scoring.models.totals import PointsField
from scoring.parsing.currencies import DOLLAR, RIEL
from scoring.parsing.dollars import CENTS

from .totals import Figure, Group

POINTS, MATCHES, TOGETHER = "points", "matches", "together"


@dataclass(frozen=True)
class Measure:
    #: `POINTS`, `MATCHES`, `TOGETHER` or a currency.
    key: str
    label: str
    #: What a smallest unit of each currency counts for. Empty for points and matches.
    worth: Mapping[str, int] = field(default_factory=dict)
    #: What a reader must know of its figures.
    note: str = ""

    def covers(self, group: Group) -> bool:
        return group.currency in self.worth if self.worth else not group.in_money

    def figure_of(self, group: Group) -> Points:
        if self.key == MATCHES:
            return group.statistics[MATCHES]
        return group.points if self.key == POINTS else group.money * self.worth[group.currency]

    def results_in(self, standings: QuerySet[Standing]) -> Iterable[tuple[int, int, Points]]:
        """The session id, player id and figure of each standing that it covers, oldest first."""
        in_order = standings.order_by("session__started_at", "session")
        if self.key == MATCHES:
            won = Coalesce(Figure(MATCHES), 0.0, output_field=PointsField())
            return in_order.values_list("session", "player", won)
        if self.key == POINTS:
            return in_order.filter(in_money=False).values_list("session", "player", "points")
        covered = in_order.filter(session__tab__currency__in=self.worth)
        rows = covered.values_list("session", "player", "money", "session__tab__currency")
        return ((session, player, won * self.worth[code]) for session, player, won, code in rows)

    def written(self, figure: Points) -> str:
        return "≈\u00a0" * (self.key == TOGETHER) + self.on_an_axis(figure)

    def on_an_axis(self, figure: Points) -> str:
        if self.key == MATCHES:
            return str(figure)
        if self.key == TOGETHER:
            return signed_money(round(figure / CENTS), RIEL)
        return signed(figure) if self.key == POINTS else signed_money(int(figure), self.key)


def measures_for(groups: Sequence[Group], riel_per_dollar: int) -> list[Measure]:
    """The first covers the most of the play. Points are offered only within one game."""
    sessions: Counter[str] = Counter()
    for group in groups:
        sessions[group.currency] += group.sessions
    measures = [Measure(code, code, {code: 1}) for code, _count in sessions.most_common() if code]
    if RIEL in sessions and DOLLAR in sessions:
        measures.insert(0, _riel_and_dollars(riel_per_dollar))
    in_money = [group.in_money for group in groups]
    if len({group.game for group in groups}) > 1 or all(in_money):
        return measures
    if any(group.best for group in groups):
        note = _("Among equals, the better average for a round comes first.")
        measures.insert(0, Measure(MATCHES, _("Matches won"), note=note))
    else:
        measures.insert(len(measures) if any(in_money) else 0, Measure(POINTS, _("Points")))
    return measures


def _riel_and_dollars(rate: int) -> Measure:
    """Its figures are in hundredths of a riel, so that a cent is whole at any rate."""
    note = _("Riel and dollars together, at %(rate)s for a dollar.") % {"rate": money(rate, RIEL)}
    return Measure(TOGETHER, f"{RIEL} + {DOLLAR}", {RIEL: CENTS, DOLLAR: rate}, note)
