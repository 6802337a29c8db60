"""Storing rounds and all that is derived from them, in the caller's transaction."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F

from scoring.base import limits
from scoring.core.rounds import read_rounds
from scoring.core.standings import players_of
from scoring.games.rounds import ScoredRound, score_rounds
from scoring.models import Declaration, Incident, Round, Score, Session, Standing, Terms
from scoring.models.players import Players
from scoring.models.records import RoundRecord
from scoring.models.totals import Tally

_ROUND_COLUMNS = ["terms", "seats", "dealer", "entered", "moves", "voided", "brought_forward"]


def replace_rounds(
    session: Session,
    first: int,
    old: Sequence[RoundRecord],
    new: Sequence[RoundRecord],
    players: Players | None = None,
) -> Tally:
    """Put `new` in place of the stored rounds `old`, and score from round `first` to the end.

    No earlier round is read, so late in a night this costs what it did at the start. The caller
    saves the session.
    """
    if not old and 1 < first > session.last_round:
        # The tally to start from is on a stored round, so begin with the last of them.
        first -= 1
        old = read_rounds(session, first)
        new = [*old, *new]
    after_old = first + len(old)
    later = read_rounds(session, after_old) if after_old <= session.last_round else []
    stored = [*old, *later]
    tally = Tally.from_json(stored[0].brought_forward if stored else {})
    session.last_round += len(new) - len(old)
    scored = _score(session, [*new, *later], tally, first, players)

    _delete_scores(stored)
    _delete_rounds(old[len(new) :])
    if later and len(new) != len(old):
        _renumber(session, after_old, by=len(new) - len(old))
    Terms.store({record.terms for record in new} - {record.terms for record in old})
    added: list[None] = [None] * (len(new) - len(old))
    _store(session, [*old[: len(new)], *added, *later], scored, tally)
    return tally


def rescore(session: Session, records: Sequence[RoundRecord] | None = None) -> Tally:
    """Work out every derived figure afresh, but the balances. The caller saves the session.

    `records` are the rounds to store, if they are not to stay as they are.
    """
    stored, tally = read_rounds(session), Tally()
    session.last_round = len(stored)
    scored = _score(session, stored if records is None else records, tally, 1, None)
    _delete_scores(stored)
    _store(session, stored, scored, tally)
    return tally


def scores_of(round: ScoredRound, round_id: int) -> list[Score]:
    points, winner_ids = round.points, round.score.winner_ids if round.score else ()
    return [
        Score(
            round_id=round_id,
            player_id=player_id,
            points=points.get(player_id, 0),
            money=money,
            won=player_id in winner_ids,
        )
        for player_id, money in round.money.items()
    ]


def _score(
    session: Session,
    records: Sequence[RoundRecord],
    tally: Tally,
    first: int,
    players: Players | None,
) -> list[ScoredRound]:
    players, open_number = players or players_of(session), session.open_round_number
    return list(score_rounds(records, players, tally, first=first, open_number=open_number))


def _store(
    session: Session,
    stored: Sequence[RoundRecord | None],
    scored: Sequence[ScoredRound],
    tally: Tally,
) -> None:
    """`stored` has, for each scored round, what its row holds now, or None if it has no row."""
    round_ids = _store_rounds(session, stored, scored)
    for model, facts in ((Declaration, "wins"), (Incident, "incidents")):
        was = [getattr(record, facts, ()) for record in stored]
        _store_facts(model, round_ids, was, [getattr(round.record, facts) for round in scored])
    Score.objects.bulk_create(
        score
        for round_id, round in zip(round_ids, scored, strict=True)
        for score in scores_of(round, round_id)
    )
    Standing.objects.filter(session=session).delete()
    Standing.objects.bulk_create(
        Standing(session=session, game=game, player_id=player_id, **vars(total))
        for (game, player_id), total in tally.totals.items()
    )
    session.rounds_played = tally.rounds_played


def _store_rounds(
    session: Session, stored: Sequence[RoundRecord | None], scored: Sequence[ScoredRound]
) -> list[int]:
    """Gives the id of each round's row."""
    changed = {
        round.number: Round(
            session=session,
            number=round.number,
            brought_forward=round.brought_forward,
            **_columns(round.record),
        )
        for was, round in zip(stored, scored, strict=True)
        if was is None
        or (_columns(was), was.brought_forward) != (_columns(round.record), round.brought_forward)
    }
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


def _delete_scores(records: Sequence[RoundRecord]) -> None:
    if records:
        Score.objects.filter(round__in=[record.pk for record in records]).delete()


def _delete_rounds(records: Sequence[RoundRecord]) -> None:
    """The change log keeps what they held."""
    if round_ids := [record.pk for record in records]:
        Declaration.objects.filter(round__in=round_ids).delete()
        Incident.objects.filter(round__in=round_ids).delete()
        Round.objects.filter(pk__in=round_ids).delete()


def _renumber(session: Session, first: int, *, by: int) -> None:
    # Uniqueness is checked row by row, so move the numbers clear of each other first.
    clear = 10 * limits.ROUNDS_IN_SESSION
    session.rounds.filter(number__gte=first).update(number=F("number") + clear)
    session.rounds.filter(number__gte=clear).update(number=F("number") - clear + by)
