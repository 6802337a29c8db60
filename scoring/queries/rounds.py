"""A session's rounds, read as records and scored."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from scoring.models import Player, Round, Session, Standing
from scoring.models.records import Players, RoundRecord, WinRecord
from scoring.rules import HouseRules, Refusal, RoundResult, score_round

_WIN_COLUMNS = [f"declarations__{name}" for name in WinRecord.__dataclass_fields__]


@dataclass(frozen=True)
class ScoredRound:
    number: int
    record: RoundRecord
    #: None for a voided round.
    result: RoundResult[Player] | None
    #: Who won first in the round before, and so is on a streak.
    previous_winner: Player | None


def standings_of(session: Session) -> dict[int, Standing]:
    """By player id, in roster order."""
    rows = Standing.objects.filter(session=session).select_related("player")
    return {row.player_id: row for row in sorted(rows, key=lambda row: row.place)}


def players_in(standings: dict[int, Standing]) -> Players:
    return {player_id: standing.player for player_id, standing in standings.items()}


def read_rounds(session: Session, first: int = 1, last: int | None = None) -> list[RoundRecord]:
    """Rounds `first` to `last` with their declarations, in one query."""
    rounds = Round.objects.filter(
        session=session, number__range=(first, last or 2**31 - 1)
    ).order_by("number", "declarations__place")
    rows = rounds.values_list("pk", "seats", "dealer_id", "voided", *_WIN_COLUMNS)
    return [
        RoundRecord(
            tuple(seats),
            dealer_id,
            tuple(WinRecord(*row[4:]) for row in group if row[4] is not None),
            voided,
            pk,
        )
        for (pk, seats, dealer_id, voided), group in groupby(rows, key=lambda row: row[:4])
    ]


def score_records(
    rules: HouseRules, players: Players, records: Iterable[RoundRecord], first: int = 1
) -> Iterator[ScoredRound]:
    """A voided round is no round: it neither scores nor breaks a streak."""
    previous_winner = None
    for number, record in enumerate(records, first):
        result = None
        if not record.voided:
            try:
                result = score_round(rules, record.for_engine(players), previous_winner)
            except Refusal as refusal:
                raise refusal.in_round(number) from None
        yield ScoredRound(number, record, result, previous_winner)
        if result is not None:
            previous_winner = result.round.first_winner


def scored_rounds(
    session: Session, players: Players, first: int = 1, last: int | None = None
) -> list[ScoredRound]:
    """Rounds `first` to `last`, reading back only as far as a streak needs."""
    start = max(first - 1, 1)
    records = read_rounds(session, start, last)
    if start > 1 and records and records[0].voided:
        earlier = session.rounds.filter(number__lt=start, voided=False).order_by("number")
        start = earlier.values_list("number", flat=True).last() or start
        records = read_rounds(session, start, last)
    scored = score_records(session.house_rules, players, records, start)
    return [round for round in scored if round.number >= first]
