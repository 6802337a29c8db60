"""Starting, ending and reopening a session."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.expectations import NewestSession
from scoring.core.rounds import latest_terms, rounds_before
from scoring.core.standings import latest_seats
from scoring.core.writes import Write, check_expected, idempotent, log_change
from scoring.games.registry import game_of
from scoring.games.rounds import check_terms
from scoring.games.seating import new_round
from scoring.models import Change, Player, Session, Tab, Terms
from scoring.models.records import RoundRecord, TermsRecord
from scoring.play.selectors.sessions import newest_session_id, seats_for_another_session

from .edits import Edit, Step, apply_edit, check_roster, lock_session, save_edit
from .open_round import NOTHING_WAITING, OpenRound, check_unvoided
from .seating import Seating, seating_by_name
from .undo import take_back


@idempotent
def start_session(
    *,
    write: Write,
    names: Sequence[str],
    terms: TermsRecord,
    currency: str = "",
    dealer: str = "",
    bench: Sequence[str] = (),
    replaces_id: int | None = None,
    **fields: Any,
) -> Change:
    """Open a table; with no `dealer`, one is drawn. The session that it replaces is ended.

    `fields` are further columns of `Session`, such as its `name`.
    """
    if replaces_id is not None and lock_session(replaces_id, write).is_open:
        end_session(write=Write(device=write.device, at=write.at), session_id=replaces_id)
    return open_table(
        write, seating_by_name(terms, names, dealer, bench), terms, currency, **fields
    )


def open_table(
    write: Write, seating: Seating, terms: TermsRecord, currency: str, **fields: Any
) -> Change:
    """In the caller's transaction."""
    first = first_round(seating, terms)
    fields.setdefault("started_at", write.at)
    session = create_session(seating.present, [first], currency=currency, **fields)
    return log_change(write, Change.Kind.START, session=session, details=seating.details(first))


def first_round(seating: Seating, terms: TermsRecord) -> RoundRecord:
    first = seating.dealt(terms)
    if game_of(terms).has_dealer and first.dealer_id is None:
        return replace(first, dealer_id=secrets.choice(first.seats))
    return first


@idempotent
def start_again(*, write: Write, session_id: int) -> Change:
    """Another night with a session's seats and its opening terms."""
    last = lock_session(session_id)
    starts = Change.objects.filter(kind=Change.Kind.START)
    check_expected(write, NewestSession(newest_session_id()), lambda: starts)
    return start_session(
        write=write,
        names=[player.name for player in seats_for_another_session(last)],
        terms=last.opening_terms.record,
        currency=last.currency,
    )


def create_session(
    roster: Sequence[Player],
    rounds: Sequence[RoundRecord],
    *,
    currency: str = "",
    opening_terms: TermsRecord | None = None,
    next_terms: TermsRecord | None = None,
    **fields: Any,
) -> Session:
    """Store a whole session with its totals, in the caller's transaction.

    `fields` are further columns of `Session`. Without `ended_at`, the last round must be open.
    Only a session without rounds needs `opening_terms`.
    """
    terms = rounds[0].terms if rounds else opening_terms
    assert terms is not None
    check_terms(terms, currency)
    check_roster(roster)
    Terms.store([terms])
    session = Session.objects.create(
        tab=Tab.objects.create(currency=currency),
        opening_terms_id=terms.digest,
        roster=[player.pk for player in roster],
        **fields,
    )
    edit = Edit.of(session, 1, [], rounds, next_terms=next_terms)
    apply_edit(Write(), session, edit, players={player.pk: player for player in roster})
    session.save(update_fields=["last_round", "rounds_played", "next_terms"])
    return session


def end_step(current: OpenRound, at: datetime) -> Step:
    session, last = current.session, current.record
    # Blank, it is dropped. With only voided facts it is voided, so that they can come back.
    kept = [] if last.is_blank else [replace(last, voided=not last.has_begun)]
    # A device's clock can be behind, and a night on paper is dated in the evening.
    ended_at = max(at, session.started_at)
    return Step(Change.Kind.END, Edit.of(session, current.number, [last], kept, ended_at=ended_at))


@idempotent
def end_session(*, write: Write, session_id: int) -> Change:
    current = OpenRound.lock(session_id, write)
    return current.save(write, end_step(current, write.at))


@idempotent
def play_on(*, write: Write, session_id: int) -> Change:
    """Reopen an ended session: where it stopped, or with a new round if it was corrected since."""
    session = lock_session(session_id, write)
    check_unvoided(session)
    if session.ended_at is None:
        raise Refusal(_("This night is still open."))
    if session.undo_top and session.undo_top.kind == Change.Kind.END:
        return take_back(write, session)
    number, terms = session.last_round + 1, latest_terms(session)
    seats = tuple(player.pk for player in latest_seats(session))
    table = next(rounds_before(session, number), RoundRecord(terms, seats, seats[0]))
    fresh = new_round(
        terms,
        table,
        rounds_before(session, number),
        seats=session.next_seats,
        dealer_id=session.next_dealer_id,
    )
    edit = Edit.of(session, number, [], [fresh], ended_at=None, **NOTHING_WAITING)
    return save_edit(write, session, edit, Change.Kind.PLAY_ON)


@idempotent
def set_watch_link(*, write: Write, session_id: int, on: bool) -> Change:
    """Make the session's read-only link, unless it has one, or revoke it."""
    session = lock_session(session_id)
    session.watch_token = (session.watch_token or secrets.token_urlsafe(16)) if on else None
    session.save(update_fields=["watch_token"])
    # With its tab, the log does not take it for a change to the play.
    return log_change(write, Change.Kind.WATCH_LINK, tab=session.tab, details={"on": on})
