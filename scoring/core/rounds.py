"""Reading a session's rounds as records."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any

from django.db.models import Min

from scoring.models import Declaration, Incident, Round, Session, Terms
from scoring.models.records import IncidentRecord, Move, RoundRecord, TermsRecord, WinRecord

_READ_BACK_BY = 8
_ROUND_COLUMNS = ("id", "terms", "seats", "dealer", "entered", "moves", "voided", "brought_forward")
_TERMS_COLUMNS = ("terms__game", "terms__name", "terms__rules", "terms__stake")


def read_rounds(session: Session, first: int = 1, last: int | None = None) -> list[RoundRecord]:
    """Rounds `first` to `last`, or to the end."""
    numbers = (first, 2**31 - 1 if last is None else last)
    rows = list(
        Round.objects.filter(session=session, number__range=numbers)
        .order_by("number")
        .values_list(*_ROUND_COLUMNS, *_TERMS_COLUMNS, named=True)
    )
    if not rows:
        return []
    round_ids = [row.id for row in rows]
    wins = _by_round(Declaration, WinRecord, round_ids)
    incidents = _by_round(Incident, IncidentRecord, round_ids)
    terms = {
        digest: TermsRecord(row.terms__game, row.terms__name, row.terms__rules, row.terms__stake)
        for digest, row in {row.terms: row for row in rows}.items()
    }
    return [
        RoundRecord(
            terms[row.terms],
            tuple(row.seats),
            row.dealer,
            tuple(wins[row.id]),
            tuple(incidents[row.id]),
            tuple(row.entered),
            row.voided,
            row.id,
            row.brought_forward,
            moves=tuple(map(Move.from_json, row.moves)),
        )
        for row in rows
    ]


def read_round(session: Session, number: int) -> RoundRecord:
    [record] = read_rounds(session, number, number)
    return record


def rounds_before(session: Session, number: int) -> Iterator[RoundRecord]:
    """Newest first, read only as far as the caller goes."""
    for last in range(number - 1, 0, -_READ_BACK_BY):
        yield from reversed(read_rounds(session, last - _READ_BACK_BY + 1, last))


def terms_used(session: Session) -> list[TermsRecord]:
    """Each of the session's terms once, in the order of their first rounds."""
    used = Terms.objects.filter(rounds__session=session, rounds__voided=False)
    ordered = used.annotate(first=Min("rounds__number")).order_by("first")
    return [terms.record for terms in ordered] or [session.opening_terms.record]


def latest_terms(session: Session) -> TermsRecord:
    """Those under which one more round would be played."""
    if session.next_terms:
        return session.next_terms.record
    last = Terms.objects.filter(rounds__session=session, rounds__number=session.last_round).first()
    return (last or session.opening_terms).record


def _by_round(
    model: type[Declaration | Incident], record: Callable[..., Any], round_ids: list[int]
) -> dict[int, list[Any]]:
    columns = [field.name for field in fields(record)]  # type: ignore[arg-type]
    rows = model._default_manager.filter(round__in=round_ids)
    found = defaultdict(list)
    for round_id, *values in rows.order_by("place").values_list("round_id", *columns):
        found[round_id].append(record(*values))
    return found
