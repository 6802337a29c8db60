"""How a player's balance came about, row by row."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from scoring.base.messages import Message
from scoring.base.points import exact, worth
from scoring.core.standings import players_of
from scoring.formatting.entry_words import entry_kind
from scoring.games.rounds import ScoredRound, stored_rounds
from scoring.models import Entry, Movement, Player, Session, Standing, Tab
from scoring.models.players import Players

from .presence import open_rounds, open_tables_of, tables_on
from .tabs import explaining


@dataclass(frozen=True)
class Row:
    """A line of a round (`text`), a whole session, or part of an entry."""

    amount: int
    balance: int = 0
    at: datetime | None = None
    #: The session's or the gathering's that it is from.
    tab: Tab | None = None
    round: int = 0
    #: Whose line it is, and what it says.
    actor: Player | None = None
    text: Message | None = None
    #: The points that came to `amount`, and at what stake. Without one they are not worth showing.
    points: float = 0
    stake: int = 0
    movement: Movement | None = None
    is_for_chips: bool = False


@dataclass(frozen=True)
class Statement:
    player: Player
    #: Oldest first.
    rows: list[Row]

    @property
    def balance(self) -> int:
        return self.rows[-1].balance if self.rows else 0

    @property
    def from_play_by_stake(self) -> list[tuple[int, float, int]]:
        """The points and the money at each stake. Under stake 0 is what has no points to show."""
        sums: dict[int, tuple[float, int]] = {}
        for row in self.rows:
            if row.movement is None and not row.is_for_chips:
                points, amount = sums.get(row.stake, (0, 0))
                sums[row.stake] = (exact(points + row.points), amount + row.amount)
        return [(stake, *both) for stake, both in sums.items()] or [(0, 0, 0)]

    @property
    def from_entries(self) -> list[tuple[str, int]]:
        """A sum for each kind of entry, and for each purpose of an adjustment."""
        sums: Counter[str] = Counter()
        for row in self.rows:
            if row.is_for_chips:
                sums[_("Chips still on the table")] += row.amount
            elif row.movement:
                entry = row.movement.entry
                is_netting = entry.onto_id and entry.purpose != Entry.Purpose.GATHERED
                heading = _("Netted nights") if is_netting else entry_kind(entry)
                sums[heading] += row.amount
        return list(sums.items())


def tab_statements(tab: Tab, players: Iterable[Player]) -> list[Statement]:
    """On one tab: each line of its session's rounds, or each of its tables, then its entries."""
    has_play = tab.is_session and not tab.session.voided
    present = players_of(tab.session) if has_play else {}
    rounds = stored_rounds(tab.session, players=present) if has_play else []
    statements = []
    for player in players:
        rows = [row for round in rounds for row in _round_rows(player, round, present)]
        if tab.is_gathering:
            rows += _session_rows(player, Q(session__gathering=tab.gathering))
        for movement in _movements(player).filter(explaining(tab, "entry__")):
            row = _entry_row(player, movement)
            is_carried_in = movement.entry.onto_id == tab.pk
            rows.append(replace(row, amount=-row.amount) if is_carried_in else row)
        rows += _chip_rows(player, [] if tab.is_running else tables_on(tab))
        statements.append(_statement(player, rows))
    return statements


def whole_statement(player: Player, currency: str) -> Statement:
    """Over all tabs in a currency, without carry-overs: they only move a debt between tabs."""
    rows = _session_rows(player, Q(session__tab__currency=currency))
    movements = _movements(player).filter(entry__currency=currency)
    rows += [_entry_row(player, one) for one in movements.exclude(entry__kind=Entry.Kind.CARRY)]
    rows += _chip_rows(player, open_tables_of(player, currency))
    return _statement(player, sorted(rows, key=lambda row: row.at.timestamp() if row.at else 0))


def _chip_rows(player: Player, tables: Iterable[Session]) -> Iterator[Row]:
    """Cash for chips that are still on the table is a payment, but is not owed back."""
    for table, current in open_rounds(tables).items():
        cash = current.game.cash(current.record)
        taken = sum(
            one.amount * ((one.payee == player.pk) - (one.payer == player.pk)) for one in cash
        )
        if taken:
            yield Row(taken, at=timezone.now(), tab=table.tab, is_for_chips=True)


def _session_rows(player: Player, which: Q) -> list[Row]:
    standings = Standing.objects.filter(which, player=player, session__voided=False)
    won: Counter[Session] = Counter()
    for standing in standings.select_related("session__tab").defer("against", "statistics"):
        won[standing.session] += standing.money
    in_order = sorted(won, key=lambda session: session.started_at)
    return [Row(won[session], at=session.started_at, tab=session.tab) for session in in_order]


def _round_rows(player: Player, round: ScoredRound, players: Players) -> Iterator[Row]:
    terms = round.record.terms
    for line, money in zip(round.lines, round.line_money, strict=True):
        if amount := money.get(player.pk):
            points = line.changes.get(player.pk, 0)
            is_product = line.money is None and worth(points, terms.stake) == amount
            yield Row(
                amount,
                round=round.number,
                actor=players[line.player_id] if line.player_id and line.names_player else None,
                text=line.explain(),
                points=points,
                stake=terms.stake if is_product and not round.game.scores_are_money(terms) else 0,
            )


def _movements(player: Player) -> QuerySet[Movement]:
    theirs = Movement.objects.filter(Q(payer=player) | Q(payee=player), entry__voided_at=None)
    return theirs.select_related(
        "payer", "payee", "entry__tab__session", "entry__tab__gathering"
    ).order_by("pk")


def _entry_row(player: Player, movement: Movement) -> Row:
    entry = movement.entry
    return Row(
        movement.amount if movement.payer == player else -movement.amount,
        at=entry.created_at,
        tab=None if entry.tab.is_running else entry.tab,
        movement=movement,
    )


def _statement(player: Player, rows: Iterable[Row]) -> Statement:
    balance, balanced = 0, []
    for row in rows:
        balance += row.amount
        balanced.append(replace(row, balance=balance))
    return Statement(player, balanced)
