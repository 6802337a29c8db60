"""Scoring a run of rounds, whatever their games. Tables, files and `verify` all come here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.points import Points, apportion, exact
from scoring.base.refusals import Refusal
from scoring.core.rounds import read_rounds
from scoring.core.standings import players_of
from scoring.models import Session
from scoring.models.players import Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.models.totals import GameTotal, Tally

from .interface import Game, Memory, RoundScore, ScoreLine, foreign_facts
from .registry import game_of


@dataclass(frozen=True)
class ScoredRound:
    number: int
    record: RoundRecord
    #: The tally before it, as JSON.
    brought_forward: Mapping[str, Any]
    #: None for a voided round.
    score: RoundScore | None
    is_played: bool
    #: For each line, whole units by player id.
    line_money: Sequence[Mapping[int, int]] = ()

    @property
    def game(self) -> Game:
        return game_of(self.record.terms)

    @property
    def lines(self) -> Sequence[ScoreLine]:
        return self.score.lines if self.score else ()

    @cached_property
    def points(self) -> dict[int, Points]:
        """By player id, for every seat of a played round."""
        points: dict[int, Points] = dict.fromkeys(self.record.seats if self.is_played else (), 0)
        for line in self.lines:
            for player_id, change in line.changes.items():
                points[player_id] = exact(points[player_id] + change)
        return points

    @cached_property
    def money(self) -> dict[int, int]:
        """Likewise, and for anyone who pays without a seat. Every stored amount comes from here."""
        money = dict.fromkeys(self.record.seats if self.is_played else (), 0)
        for line in self.line_money:
            for player_id, amount in line.items():
                money[player_id] = money.get(player_id, 0) + amount
        return money


def score_rounds(
    records: Sequence[RoundRecord],
    players: Players,
    tally: Tally,
    *,
    first: int = 1,
    open_number: int | None = None,
) -> Iterator[ScoredRound]:
    """Score rounds `first` onward, adding each to `tally`. A refusal names its round.

    A voided round is passed over, as if it had never been dealt. `players` are in order of arrival.
    """
    for number, record in enumerate(records, first):
        is_open = number == open_number
        try:
            score = check_round(record, players, memory_for(record.terms, tally), is_open=is_open)
        except Refusal as refusal:
            raise refusal.in_round(number) from None
        lines, stake = score.lines if score else (), record.terms.stake
        money = [apportion(line.money_at(stake), players) for line in lines]
        is_played = record.is_played(is_open=is_open)
        scored = ScoredRound(number, record, tally.to_json(), score, is_played, money)
        if scored.is_played:
            _add(tally, scored)
        for cash in scored.game.cash(record) if is_open else ():
            tally.cash_in_play[cash.payer] -= cash.amount
            tally.cash_in_play[cash.payee] += cash.amount
        yield scored


def stored_rounds(
    session: Session, first: int = 1, last: int | None = None, players: Players | None = None
) -> list[ScoredRound]:
    """Rounds `first` to `last` with their explanations. No earlier round is read."""
    if not (records := read_rounds(session, first, last)):
        return []
    tally = Tally.from_json(records[0].brought_forward)
    players = players or players_of(session)
    open_number = session.open_round_number
    return list(score_rounds(records, players, tally, first=first, open_number=open_number))


def score_alone(record: RoundRecord, players: Players) -> RoundScore:
    """A stored round, perhaps with facts added, after the rounds that came before its row."""
    memory = memory_for(record.terms, Tally.from_json(record.brought_forward))
    return game_of(record.terms).score(record, players, memory)


def memory_for(terms: TermsRecord, tally: Tally) -> Memory:
    return tally.memory if tally.last_game == terms.game_key else {}


def check_terms(terms: TermsRecord, currency: str) -> None:
    game = game_of(terms)
    game.check_terms(terms)
    if not game.takes_stake(terms):
        if not currency:
            raise Refusal(
                _("%(game)s is scored in money, so it needs a currency.", game=terms.name)
            )
        if terms.stake:
            raise foreign_facts(terms.name)
    elif terms.stake and not currency:
        raise Refusal(_("This night is for points only, so a round cannot have a stake."))
    elif currency and not 0 < terms.stake <= limits.STAKE:
        raise Refusal(_("This night is for money, so each round needs a stake."))


def check_round(
    record: RoundRecord, players: Players, memory: Memory, *, is_open: bool
) -> RoundScore | None:
    """Gives its score, or None if it is voided."""
    game = game_of(record.terms)
    if record.voided:
        # It may date from before its house rules were corrected. The defaults allow any round.
        scoring = {
            key: value for key, value in record.terms.rules.items() if key in game.scoring_keys
        }
        game.score(replace(record, terms=replace(record.terms, rules=scoring)), players, {})
        return None
    score = game.score(record, players, memory)
    if score.lacking and not is_open:
        raise Refusal(score.lacking)
    for line in score.lines:
        owed = () if game.best(record.terms) else line.changes.values()
        if exact(sum(owed)) != 0 or sum((line.money or {}).values()) != 0:
            raise Refusal(_("What is won in it does not equal what is lost."))
    return score


def _add(tally: Tally, scored: ScoredRound) -> None:
    assert scored.score is not None
    game, terms, points = scored.game, scored.record.terms, scored.points
    best, in_money = game.best(terms), game.scores_are_money(terms)
    totals = {}
    for player_id, money in scored.money.items():
        total = totals[player_id] = tally.totals.setdefault(
            (terms.game_key, player_id), GameTotal()
        )
        total.points = exact(total.points + points.get(player_id, 0))
        total.money += money
        total.rounds += player_id in points
        total.best = best
        total.in_money |= in_money
        figures = scored.score.statistics.get(player_id, {})
        for one in game.statistics:
            if one.key in figures:
                so_far = total.statistics.get(one.key, 0)
                total.statistics[one.key] = one.combine(so_far, figures[one.key])
    for line in scored.lines:
        if line.player_id is not None:
            for other_id in line.changes.keys() - {line.player_id}:
                _credit(totals[other_id], line.player_id, line.changes[other_id])
                _credit(totals[line.player_id], other_id, -line.changes[other_id])
    tally.rounds_played += 1
    tally.last_game, tally.memory = terms.game_key, scored.score.memory


def _credit(total: GameTotal, opponent_id: int, points: Points) -> None:
    key = str(opponent_id)
    total.against[key] = exact(total.against.get(key, 0) + points)
