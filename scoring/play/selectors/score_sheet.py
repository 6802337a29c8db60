"""A session's score sheet. Its figures are the stored scores; its games explain them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scoring.base.points import exact
from scoring.core.rounds import read_rounds
from scoring.core.standings import PlayerTotal, SessionTotals
from scoring.games.rounds import ScoredRound, stored_rounds
from scoring.games.terms import essential_terms
from scoring.models import Player, Score, Session
from scoring.models.totals import Tally


@dataclass(frozen=True)
class Cell:
    player: Player
    score: Score
    #: After this round: in money where the row's `totals_in_money`, and else in its game's points.
    total: float


@dataclass(frozen=True)
class SheetRow:
    round: ScoredRound
    #: One for each who played in it.
    cells: list[Cell]
    #: All on the sheet, among whom each has a colour.
    everyone: list[Player]
    #: Whether its terms are not those of the row above.
    starts_terms: bool
    scores_in_money: bool
    totals_in_money: bool

    @property
    def best(self) -> str:
        return self.round.game.best(self.round.record.terms)

    @property
    def winners(self) -> list[Cell]:
        """In the order in which they won."""
        cells = {cell.player.pk: cell for cell in self.cells}
        winner_ids = self.round.score.winner_ids if self.round.score else ()
        return [cells[pk] for pk in winner_ids if pk in cells]

    @property
    def later_winners(self) -> list[Player]:
        return [cell.player for cell in self.winners[1:]]


def rounds_on_sheet(session: Session) -> int:
    """All but an open round with nothing on record."""
    if session.ended_at:
        return session.last_round
    return session.last_round - read_rounds(session, session.last_round)[0].is_blank


def sheet_rows(
    session: Session, totals: SessionTotals, columns: Sequence[PlayerTotal], first: int, last: int
) -> list[SheetRow]:
    players = {pk: total.player for pk, total in totals.players.items()}
    scores: dict[int, dict[int, Score]] = defaultdict(dict)
    for score in Score.objects.filter(round__session=session, round__number__range=(first, last)):
        scores[score.round_id][score.player_id] = score
    in_money = bool(session.currency) and not totals.in_points
    everyone = [column.player for column in columns]
    rows: list[SheetRow] = []
    for round in stored_rounds(session, first, last, players):
        terms, tally = round.record.terms, Tally.from_json(round.record.brought_forward)
        before = tally.money() if in_money else tally.points(terms.game_key)
        cells = [
            Cell(
                player,
                one,
                exact(before.get(player.pk, 0) + (one.money if in_money else one.points)),
            )
            for player in everyone
            if (one := scores[round.record.pk or 0].get(player.pk))
        ]
        starts_terms = not rows or essential_terms(rows[-1].round.record.terms) != essential_terms(
            terms
        )
        scores_in_money = round.game.scores_are_money(terms)
        rows.append(SheetRow(round, cells, everyone, starts_terms, scores_in_money, in_money))
    return rows
