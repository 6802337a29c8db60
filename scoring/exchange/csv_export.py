"""The ledger as CSV files that Excel opens rightly. They hold what counts, so nothing voided."""

import codecs
import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import IO
from zoneinfo import ZoneInfo

from django.db.models import OuterRef, Subquery, Sum

from scoring.core.progress import Progress, each_session, silent
from scoring.games.interface import CsvExport
from scoring.games.registry import GAMES
from scoring.games.rounds import stored_rounds
from scoring.models import Balance, Incident, Ledger, Movement, Score, Session, Standing, Tab
from scoring.parsing.currencies import DOLLAR, major_units

Row = tuple[object, ...]

# Where a spreadsheet would see a formula: at the start of a cell, or after a semicolon, at which
# Excel splits cells in many countries. It passes over spaces, quotes and invisible characters.
_FORMULA_START = re.compile(r'(^|;)(?=[\s"\u00ad\u200b-\u200f\u2060\ufeff]*[-=+@＝＋－＠])')
_SESSION_COLUMNS = ("session", "session_name", "started")


@dataclass(frozen=True)
class Scope:
    """One session, or without one the whole ledger."""

    zone: ZoneInfo
    session: Session | None
    progress: Progress

    def time(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d %H:%M:%S}"

    def sessions(self) -> Iterator[Session]:
        sessions = [self.session] if self.session else each_session("Exporting", self.progress)
        return (session for session in sessions if not session.voided)

    def about(self, session: Session) -> Row:
        return (session.pk, session.name, self.time(session.started_at))

    def about_tab(self, tab: Tab) -> Row:
        if tab.is_gathering:
            name = ": ".join(filter(None, ["Gathering", tab.gathering.name]))
            return (None, name, self.time(tab.gathering.started_at))
        return (None, "Running tab", None) if tab.is_running else self.about(tab.session)


def _of_game(game_key: str, export: CsvExport, scope: Scope) -> Iterator[Row]:
    yield (*_SESSION_COLUMNS, "round", *export.columns, "currency", "amount_won", "per_point")
    for session in scope.sessions():
        about, currency = scope.about(session), session.currency
        for round in stored_rounds(session):
            terms = round.record.terms
            for cells, won in (
                export.rows(round.score) if round.score and terms.game == game_key else ()
            ):
                amounts = (_money(won * terms.stake, currency), _money(terms.stake, currency))
                yield (*about, round.number, *cells, currency, *amounts)


def _rounds(scope: Scope) -> Iterator[Row]:
    yield (*_SESSION_COLUMNS, "round", "game", "player", "points", "currency", "per_point", "money")
    for session in scope.sessions():
        about, currency = scope.about(session), session.currency
        scores = Score.objects.filter(round__session=session).order_by("round__number", "pk")
        for number, game, name, stake, player, points, money in scores.values_list(
            *("round__number", "round__terms__game", "round__terms__name", "round__terms__stake"),
            *("player__name", "points", "money"),
        ):
            amounts = (_money(stake, currency) if stake else None, _money(money, currency))
            yield (*about, number, name or game, player, points, currency, *amounts)


def _incidents(scope: Scope) -> Iterator[Row]:
    yield (*_SESSION_COLUMNS, "round", "kind", "player", "points")
    counted = Incident.objects.filter(
        voided=False, round__voided=False, round__session__voided=False
    )
    if scope.session:
        counted = counted.filter(round__session=scope.session)
    in_order = counted.order_by("round__session", "round__number", "place")
    for one in in_order.select_related("round__session", "player").iterator(500):
        round = one.round
        yield (*scope.about(round.session), round.number, one.kind, one.player.name, one.points)


def _payments(scope: Scope) -> Iterator[Row]:
    yield (
        *_SESSION_COLUMNS,
        *("entry", "at", "kind", "from", "to", "currency", "amount"),
        *("method", "dollars", "rate", "note", "purpose", "total"),
    )
    movements = Movement.objects.filter(entry__voided_at=None).order_by("entry", "pk")
    if scope.session:
        movements = movements.filter(entry__tab=scope.session.tab)
    for one in movements.select_related("entry__tab__session", "payer", "payee").iterator(500):
        entry = one.entry
        dollars = entry.dollar_cents and major_units(entry.dollar_cents, DOLLAR)
        yield (
            *scope.about_tab(entry.tab),
            *(entry.pk, scope.time(entry.created_at), entry.kind, one.payer.name, one.payee.name),
            *(entry.currency, _money(one.amount, entry.currency)),
            *(entry.method, dollars, entry.rate, entry.note),
            *(entry.purpose, entry.total and _money(entry.total, entry.currency)),
        )


def _balances(scope: Scope) -> Iterator[Row]:
    yield (*_SESSION_COLUMNS, "player", "points", "currency", "balance", "money")
    standings = Standing.objects.filter(session__tab=OuterRef("tab"), player=OuterRef("player"))
    by_player = standings.values("player")
    balances = Balance.objects.annotate(
        points=Subquery(by_player.annotate(sum=Sum("points")).values("sum")),
        money=Subquery(by_player.annotate(sum=Sum("money")).values("sum")),
    )
    if scope.session:
        balances = balances.filter(tab=scope.session.tab)
    rows = balances.select_related("tab__session", "player").order_by("tab", "pk")
    for one in rows.iterator(500):
        session, currency = getattr(one.tab, "session", None), one.tab.currency
        took_part = session and not session.voided and one.player_id in session.roster
        if one.amount or took_part or not one.tab.is_session:
            yield (
                *(*scope.about_tab(one.tab), one.player.name),
                *((one.points or 0) if took_part else None, currency),
                _money(one.amount, currency),
                _money(int(one.money or 0), currency) if took_part else None,
            )


EXPORTS: dict[str, Callable[[Scope], Iterable[Row]]] = {
    **{
        name: partial(_of_game, key, export)
        for key, game in GAMES.items()
        for name, export in game.csv_exports().items()
    },
    "rounds": _rounds,
    "incidents": _incidents,
    "payments": _payments,
    "balances": _balances,
}


def write_csv(
    export: str, file: IO[bytes], *, session: Session | None = None, progress: Progress = silent
) -> None:
    """To be called inside a `consistent_read`."""
    # Without the byte order mark, Excel reads Khmer and Chinese in the system's old code page.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    for row in EXPORTS[export](Scope(Ledger.load().zone, session, progress)):
        writer.writerow(map(_cell, row))


def _cell(value: object) -> object:
    return _FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else value


def _money(amount: int, currency: str) -> object:
    return major_units(amount, currency) if currency else None
