"""The open round of a session."""

from dataclasses import dataclass, replace

from scoring.models import Player, Session
from scoring.models.records import Players, RoundRecord
from scoring.rules import HouseRules, RoundResult, Win, score_round

from .rounds import ScoredRound, players_in, scored_rounds, standings_of


@dataclass(frozen=True)
class OpenRound:
    rules: HouseRules
    number: int
    record: RoundRecord
    result: RoundResult[Player]
    previous_winner: Player | None

    def with_win(self, win: Win[Player]) -> RoundResult[Player]:
        """The round after one more win, whose payout is the last. Refuses an impossible win."""
        round = self.result.round
        return score_round(
            self.rules, replace(round, wins=(*round.wins, win)), self.previous_winner
        )


def open_round_of(session: Session, players: Players | None = None) -> OpenRound:
    """For a session that has not ended."""
    players = players or players_in(standings_of(session))
    return open_round_in(session, scored_rounds(session, players, session.last_round))


def open_round_in(session: Session, rounds: list[ScoredRound]) -> OpenRound:
    last = rounds[-1]
    assert last.result is not None, "The open round is never voided."
    return OpenRound(
        session.house_rules, last.number, last.record, last.result, last.previous_winner
    )
