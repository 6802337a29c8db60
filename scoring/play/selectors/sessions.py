"""Finding sessions, and summing each up in a line."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from scoring.core.standings import SessionTotals, latest_seats, totals_of_each
from scoring.formatting.numbers import in_points, matches, money
from scoring.games.registry import game_of
from scoring.models import Gathering, ImportedPart, Player, Session
from scoring.money.selectors.state import Status, owed_tabs
from scoring.parsing.dates import horizon
from scoring.web.periods import Period

_GATHERING_SPAN = timedelta(days=7)
_NIGHTS_TO_JOIN = 20


@dataclass(frozen=True)
class Summary:
    session: Session
    totals: SessionTotals
    is_owed: bool
    is_on_running_tab: bool

    @property
    def everyone(self) -> list[Player]:
        return [total.player for total in self.totals.ranked()]

    @property
    def winners(self) -> list[Player]:
        """Who gained most: nobody, if the night is voided or has only the points of two games."""
        gains = self._gains()
        most = max(gains.values(), default=0)
        return [player for player, gain in gains.items() if gain == most > 0]

    @property
    def winnings(self) -> str:
        """What each of the winners gained."""
        most = max(self._gains().values(), default=0)
        if self.session.currency:
            return money(most, self.session.currency)
        return matches(most) if self.totals.best else in_points(most)

    def _gains(self) -> dict[Player, Any]:
        currency = self.session.currency
        if self.session.voided or not (currency or self.totals.in_points):
            return {}
        figure = "money" if currency else "matches" if self.totals.best else "points"
        return {one.player: getattr(one, figure) for one in self.totals.ranked()}


def newest_first() -> QuerySet[Session]:
    return Session.objects.select_related("tab", "gathering__tab").order_by("-started_at", "-pk")


def newest_session_id() -> int:
    return Session.objects.order_by("pk").values_list("pk", flat=True).last() or 0


def dated_ahead() -> QuerySet[Session]:
    """By mistake, as with a Buddhist year. They would stand before every real night."""
    return newest_first().filter(started_at__gte=horizon())


def open_sessions(*, after: int = 0) -> list[Summary]:
    return summarise(newest_first().filter(ended_at=None, voided=False)[after:])


def open_gatherings() -> QuerySet[Gathering]:
    tables = Session.still_open()
    return Gathering.objects.filter(pk__in=tables.values("gathering")).select_related("tab")


def nights_to_join(session: Session) -> list[Session]:
    """Those within a few days that could settle with it, nearest first."""
    near = (session.started_at - _GATHERING_SPAN, session.started_at + _GATHERING_SPAN)
    found = newest_first().filter(started_at__range=near, voided=False).exclude(pk=session.pk)
    if session.gathering_id:
        found = found.filter(gathering=None)
    if currency := session.settling_tab.currency:
        found = found.filter(tab__currency__in=["", currency])
    nearest = sorted(found, key=lambda one: abs(one.started_at - session.started_at))
    return nearest[:_NIGHTS_TO_JOIN]


def past_sessions(count: int) -> list[Summary]:
    ended = newest_first().filter(ended_at__isnull=False, voided=False)
    return summarise(ended.filter(started_at__lt=horizon())[:count])


def find_sessions(period: Period, player: Player | None, *, owed: bool) -> QuerySet[Session]:
    sessions = newest_first().filter(period.covers("started_at"))
    if not period.last:
        sessions = sessions.filter(started_at__lt=horizon())
    # An import that was taken back would leave a year of voided nights among the real ones.
    taken_back = ImportedPart.objects.filter(sheet_import__taken_back_at__isnull=False)
    sessions = sessions.exclude(Exists(taken_back.filter(session=OuterRef("pk"))), voided=True)
    if player:
        sessions = sessions.filter(pk__in=player.standings.values("session"))
    if owed:
        over = sessions.exclude(ended_at=None, voided=False)
        tabs = over.values_list(
            Coalesce("gathering__tab", "tab", output_field=BigIntegerField()), flat=True
        )
        unpaid = list(owed_tabs(list(tabs)))
        sessions = over.filter(Q(tab__in=unpaid) | Q(gathering__tab__in=unpaid))
    return sessions


def summarise(sessions: Iterable[Session]) -> list[Summary]:
    sessions = list(sessions)
    totals = totals_of_each(sessions)
    owed = owed_tabs([session.settling_tab.pk for session in sessions])
    return [
        Summary(one, totals[one.pk], status is Status.OWED, status is Status.ON_RUNNING_TAB)
        for one in sessions
        for status in [owed.get(one.settling_tab.pk)]
    ]


def seats_for_another_session(session: Session) -> list[Player]:
    """Those who sat last, as many as its opening game seats."""
    return latest_seats(session)[: game_of(session.opening_terms.record).max_seats]


def latest_dealer_id(session: Session) -> int | None:
    return session.rounds.order_by("number").values_list("dealer", flat=True).last()
