"""A session file's scores, for programs and for people. Like the command line, it is in English."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from scoring.base.settlement import settle, settle_points, settles_in_fewest
from scoring.games.registry import game_of
from scoring.games.rounds import ScoredRound
from scoring.models.records import TermsRecord
from scoring.parsing.amounts import write_amount
from scoring.parsing.currencies import major_units

from .file import SessionFile


class ScoreSheet:
    def __init__(self, session: SessionFile) -> None:
        self.session, self.names = session, session.names
        scored, tally = session.score()
        self.rounds = [round for round in scored if round.is_played]
        nothing: dict[int, Any] = dict.fromkeys(self.names, 0)
        self.totals = self._by_name(nothing | tally.points())
        self.money = self._by_name(nothing | tally.money())
        stakes = {round.record.terms.stake for round in self.rounds}
        #: Whether a transfer is so many points. If not, it is only money.
        self.clears_points = not session.currency or (
            len(stakes) <= 1 and all(map(_is_whole_points_at_stake, self.rounds))
        )
        if self.clears_points:
            self.cleared = self._by_name(nothing | tally.owed_points())
            self.transfers = settle_points(self.cleared)
        else:
            self.cleared, self.transfers = self.money, settle(self.money)

    def as_json(self) -> dict[str, Any]:
        currency = self.session.currency
        rounds = [
            {
                "game": round.record.terms.name or round.record.terms.game,
                "dealer": self.names.get(round.record.dealer_id or 0),
                "wins": [
                    {"player": self.names[pk], "points": points}
                    for pk, points in (round.score.wins if round.score else ())
                ],
                "changes": self._by_name(round.points),
            }
            for round in self.rounds
        ]
        transfers = [
            {"from": one.payer, "to": one.payee}
            | ({"points": one.amount} if self.clears_points else {})
            | ({"amount": write_amount(self._worth(one.amount), currency)} if currency else {})
            for one in self.transfers
        ]
        money = {name: write_amount(amount, currency) for name, amount in self.money.items()}
        return (
            {"rounds": rounds, "totals": self.totals, "transfers": transfers}
            | ({"currency": currency, "money": money} if currency else {})
            | ({"voided": True} if self.session.voided else {})
        )

    def as_text(self) -> str:
        parts = (self._heading(), self._explanations(), self._table(), self._settlement())
        return "\n\n".join(filter(None, map("\n".join, parts)))

    def _by_name(self, figures: Mapping[int, Any]) -> dict[str, Any]:
        return {self.names[pk]: figure for pk, figure in figures.items()}

    def _worth(self, transferred: int) -> int:
        return (
            self.rounds[0].record.terms.stake * transferred if self.clears_points else transferred
        )

    def _heading(self) -> Iterator[str]:
        if self.session.name:
            yield self.session.name
        yield self._terms(self.session.opening_terms)
        if self.session.voided:
            yield "This session is voided: in a ledger, its points count for nothing."

    def _terms(self, terms: TermsRecord) -> str:
        game = game_of(terms)
        stake = f"{self._amount(terms.stake)} a point" if terms.stake else "points only"
        unit = f"in {self.session.currency}" if game.scores_are_money(terms) else stake
        return f"{game.heading(terms)}, {game.stake_in_words(terms, self.session.currency) or unit}"

    def _explanations(self) -> Iterator[str]:
        terms = self.session.opening_terms
        for round in self.rounds:
            if round.record.terms != terms:
                terms = round.record.terms
                yield f"From here: {self._terms(terms)}"
            is_open = self.session.is_open and round.number == len(self.session.rounds)
            dealer = self.names.get(round.record.dealer_id or 0)
            about = f"dealt by {dealer}" if dealer else round.game.name(terms)
            yield f"Round {round.number}{' (unfinished)' * is_open}, {about}"
            for line in round.lines:
                if line.player_id and line.names_player:
                    yield f"  {self.names[line.player_id]}: {line.explain()}"
            if round.score and not round.score.winner_ids:
                yield "  No winner"

    def _table(self) -> Iterator[str]:
        rows = [["Round", *self.names.values()]]
        rows += [[str(round.number), *self._cells(round)] for round in self.rounds]
        if not any(round.game.scores_are_money(round.record.terms) for round in self.rounds):
            counts_up = all(round.game.best(round.record.terms) for round in self.rounds)
            rows.append(["Total", *map(str if counts_up else _signed, self.totals.values())])
        if self.session.currency:
            rows.append(["Money", *(self._amount(won, "+") for won in self.money.values())])
        return _aligned(rows)

    def _cells(self, round: ScoredRound) -> Iterator[str]:
        points, terms = round.points, round.record.terms
        for pk in self.names:
            if pk not in points:
                yield ""
            elif round.game.scores_are_money(terms):
                yield self._amount(round.money[pk], "+")
            else:
                yield str(points[pk]) if round.game.best(terms) else _signed(points[pk])

    def _settlement(self) -> Iterator[str]:
        if not self.transfers:
            yield "Everyone is square."
            return
        fewest = " in the fewest transfers" * settles_in_fewest(self.cleared)
        before = ", before the file's payments and adjustments" * bool(self.session.entries)
        yield f"To settle up{fewest}{before}:"
        first = self.rounds[0]
        in_points = self.clears_points and not first.game.scores_are_money(first.record.terms)
        for one in self.transfers:
            figures = [f"{one.amount} point{'s' * (one.amount != 1)}"] * in_points
            figures += [self._amount(self._worth(one.amount))] if self.session.currency else []
            yield f"  {one.payer} pays {one.payee} {' = '.join(figures)}"

    def _amount(self, money: int, sign: str = "") -> str:
        amount = major_units(money, self.session.currency)
        return f"{amount:{sign if money else ''},f} {self.session.currency}"


def _is_whole_points_at_stake(round: ScoredRound) -> bool:
    is_whole = all(isinstance(points, int) for points in round.points.values())
    has_own_money = any(line.money is not None for line in round.lines)
    return is_whole and not has_own_money and bool(round.record.terms.stake)


def _signed(points: float) -> str:
    return f"{points:+}" if points else "0"


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(_columns, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            " " * (width - _columns(cell)) + cell for cell, width in zip(row, widths, strict=True)
        )
        yield "  ".join(cells).rstrip()


def _columns(text: str) -> int:
    """How wide a terminal draws the text."""
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF")
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )
