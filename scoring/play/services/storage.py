"""Storing rounds and all that is derived from them, in the caller's transaction."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import F

from scoring.base import limits
from scoring.base.points import Points
from scoring.core.rounds import read_rounds
from scoring.core.standings import players_of
from scoring.games.rounds import ScoredRound, score_rounds
from scoring.models import Declaration, Incident, Round, Score, Session, Standing, Terms
from scoring.models.players import Players
from scoring.models.records import RoundRecord
from scoring.models.totals import Tally

#: A long session is scored and stored in batches, so that it is never all in memory.
_ROUNDS_AT_ONCE = 100
_ROUND_COLUMNS = ["terms", "seats", "dealer", "entered", "moves", "voided", "brought_forward"]


class ScoreRow(NamedTuple):
    player_id: int
    points: Points
    money: int
    won: bool


def replace_rounds(
    session: Session,
    first: int,
    old: Sequence[RoundRecord],
    new: Sequence[RoundRecord],
    *,
    later: Sequence[RoundRecord] | None = None,
    players: Players | None = None,
) -> Tally:
    """Put `new` in place of the stored rounds `old`, and score from round `first` to the end.

    No earlier round is read, so late in a night this costs what it did at the start. The caller
    saves the session. `later` and `players` spare reading what it has read already.
    """
    if not old and 1 < first > session.last_round:
        # The tally to start from is on a stored round, so begin with the last of them.
        first -= 1
        old = read_rounds(session, first)
        new = [*old, *new]
    after_old = first + len(old)
    if later is None:
        later = read_rounds(session, after_old) if after_old <= session.last_round else []
    stored = [*old, *later]
    tally = Tally.from_json(stored[0].brought_forward if stored else {})
    session.last_round += len(new) - len(old)

    _delete_rounds(old[len(new) :])
    if later and len(new) != len(old):
        _renumber(session, after_old, by=len(new) - len(old))
    Terms.store({record.terms for record in new} - {record.terms for record in old})
    added: list[None] = [None] * (len(new) - len(old))
    scored = _score(session, [*new, *later], tally, first, players)
    _store(session, [*old[: len(new)], *added, *later], scored, tally)
    return tally


def rescore(session: Session, records: Sequence[RoundRecord] | None = None) -> Tally:
    """Work out every derived figure afresh, but the balances. The caller saves the session.

    `records` are the rounds to store, if they are not to stay as they are.
    """
    stored, tally = read_rounds(session), Tally()
    session.last_round = len(stored)
    scored = _score(session, stored if records is None else records, tally, 1, None)
    _store(session, stored, scored, tally)
    return tally


def scores_of(round: ScoredRound) -> list[ScoreRow]:
    points, winner_ids = round.points, round.score.winner_ids if round.score else ()
    return [
        ScoreRow(player_id, points.get(player_id, 0), money, player_id in winner_ids)
        for player_id, money in round.money.items()
    ]


def _score(
    session: Session,
    records: Sequence[RoundRecord],
    tally: Tally,
    first: int,
    players: Players | None,
) -> Iterator[ScoredRound]:
    players, open_number = players or players_of(session), session.open_round_number
    return score_rounds(records, players, tally, first=first, open_number=open_number)


def _store(
    session: Session,
    stored: Sequence[RoundRecord | None],
    scored: Iterator[ScoredRound],
    tally: Tally,
) -> None:
    """`stored` has, for each scored round, what its row holds now, or None if it has no row."""
    for start in range(0, len(stored), _ROUNDS_AT_ONCE):
        batch = stored[start : start + _ROUNDS_AT_ONCE]
        _store_batch(session, batch, list(islice(scored, len(batch))))
    Standing.objects.filter(session=session).delete()
    Standing.objects.bulk_create(
        Standing(session=session, game=game, player_id=player_id, **vars(total))
        for (game, player_id), total in tally.totals.items()
    )
    session.rounds_played = tally.rounds_played


def _store_batch(
    session: Session, stored: Sequence[RoundRecord | None], scored: Sequence[ScoredRound]
) -> None:
    round_ids = _store_rounds(session, stored, scored)
    for model, facts in ((Declaration, "wins"), (Incident, "incidents")):
        was = [getattr(record, facts, ()) for record in stored]
        _store_facts(model, round_ids, was, [getattr(round.record, facts) for round in scored])
    had_rows = [record.pk for record in stored if record and record.pk]
    _store_scores(had_rows, dict(zip(round_ids, map(scores_of, scored), strict=True)))


def _store_rounds(
    session: Session, stored: Sequence[RoundRecord | None], scored: Sequence[ScoredRound]
) -> list[int]:
    """Gives the id of each round's row."""
    changed, moved = {}, {}
    for was, round in zip(stored, scored, strict=True):
        if was is None or (was is not round.record and _columns(was) != _columns(round.record)):
            changed[round.number] = Round(
                session=session,
                number=round.number,
                brought_forward=round.brought_forward,
                **_columns(round.record),
            )
        elif was.brought_forward != round.brought_forward:
            moved[round.number] = round.brought_forward
    _store_tallies(session, moved)
    Round.objects.bulk_create(
        changed.values(),
        update_conflicts=True,
        unique_fields=["session", "number"],
        update_fields=_ROUND_COLUMNS,
    )
    return [
        was.pk if was and was.pk else changed[round.number].pk
        for was, round in zip(stored, scored, strict=True)
    ]


def _store_tallies(session: Session, by_number: Mapping[int, Mapping[str, Any]]) -> None:
    """A correction moves every later round's. The ORM would build a model and SQL for each."""
    if not by_number:
        return
    as_json = partial(connection.ops.adapt_json_value, encoder=None)
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE scoring_round SET brought_forward = %s WHERE session_id = %s AND number = %s",
            [(as_json(tally), session.pk, number) for number, tally in by_number.items()],
        )


def _columns(record: RoundRecord) -> dict[str, Any]:
    return {
        "terms_id": record.terms.digest,
        "seats": record.seats,
        "dealer_id": record.dealer_id,
        "entered": record.entered,
        "moves": [move.to_json() for move in record.moves],
        "voided": record.voided,
    }


def _store_facts(
    model: Any, round_ids: list[int], stored: list[Sequence[Any]], wanted: list[Sequence[Any]]
) -> None:
    """A round's rows are added to if they are the start of what is wanted, and else replaced."""
    outdated, rows = [], []
    for round_id, was, now in zip(round_ids, stored, wanted, strict=True):
        kept = len(was)
        if now[:kept] != was:
            outdated.append(round_id)
            kept = 0
        rows += [
            model(round_id=round_id, place=place, **vars(fact))
            for place, fact in enumerate(now[kept:], kept)
        ]
    if outdated:
        model.objects.filter(round__in=outdated).delete()
    model.objects.bulk_create(rows)


def _store_scores(had_rows: list[int], wanted: Mapping[int, list[ScoreRow]]) -> None:
    """By round id. A tap rewrites its one round, and a correction only those that it changes."""
    if len(had_rows) > 1:
        stored = defaultdict(list)
        rows = Score.objects.filter(round__in=had_rows).order_by("pk")
        for round_id, *row in rows.values_list("round", *ScoreRow._fields):
            stored[round_id].append(tuple(row))
        wanted = {pk: scores for pk, scores in wanted.items() if scores != stored[pk]}
    Score.objects.filter(round__in=wanted.keys() & had_rows).delete()
    Score.objects.bulk_create(
        Score(round_id=pk, **one._asdict()) for pk, scores in wanted.items() for one in scores
    )


def _delete_rounds(records: Sequence[RoundRecord]) -> None:
    """The change log keeps what they held."""
    if round_ids := [record.pk for record in records]:
        for model in (Score, Declaration, Incident):
            model.objects.filter(round__in=round_ids).delete()
        Round.objects.filter(pk__in=round_ids).delete()


def _renumber(session: Session, first: int, *, by: int) -> None:
    # Uniqueness is checked row by row, so move the numbers clear of each other first.
    clear = 10 * limits.ROUNDS_IN_SESSION
    session.rounds.filter(number__gte=first).update(number=F("number") + clear)
    session.rounds.filter(number__gte=clear).update(number=F("number") - clear + by)
