"""Starting, ending and reopening a session."""

import secrets
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

from django.utils import timezone

from scoring.models import Change, Player, Session, Tab
from scoring.models.records import RoundRecord
from scoring.queries.rounds import players_in, read_rounds, standings_of
from scoring.queries.sessions import latest_seats, newest_session_id
from scoring.rules import HouseRules, Refusal
from scoring.rules.words import _

from .edits import Edit, apply, apply_and_commit, lock_session
from .play import (
    SEATS_TAKEN,
    following_round,
    lock_open_session,
    lock_standing_session,
    seat_players,
)
from .taps import Tap, check_version, log, new_key, once
from .undo import take_back


@once
def start_session(
    *,
    tap: Tap,
    names: Sequence[str],
    dealer: str = "",
    rules: HouseRules,
    currency: str = "",
    stake: int = 0,
    name: str = "",
    replaces_id: int | None = None,
) -> Change:
    """Open a table; with no `dealer`, one is drawn. The session that it replaces is ended."""
    if replaces_id is not None and lock_session(replaces_id, tap).is_open:
        end_session(tap=Tap(new_key(), tap.device), session_id=replaces_id)
    seats, chosen = seat_players(names, dealer)
    first_dealer = chosen or secrets.choice(seats)
    opening_round = RoundRecord(tuple(player.pk for player in seats), first_dealer.pk)
    session = create_session(
        seats, [opening_round], rules=rules, currency=currency, stake=stake, name=name
    )
    details = {"seats": [player.name for player in seats], "dealer": first_dealer.name}
    return log(tap, Change.Kind.START, session=session, details=details)


@once
def start_again(*, tap: Tap, session_id: int) -> Change:
    """A session's seats, rules and stake again. The tap's version is the newest session's id."""
    last = lock_session(session_id)
    check_version(tap, newest_session_id(), lambda: Change.objects.filter(kind=Change.Kind.START))
    return start_session(
        tap=tap,
        names=[player.name for player in latest_seats(last)],
        rules=last.house_rules,
        currency=last.currency,
        stake=last.stake,
        name=last.name,
    )


def create_session(
    roster: Sequence[Player],
    rounds: Sequence[RoundRecord],
    *,
    rules: HouseRules,
    currency: str = "",
    **fields: Any,
) -> Session:
    """Store a whole session with its totals, in the caller's transaction.

    `fields` are further columns of `Session`. Without `ended_at`, the last round must be open.
    """
    session = Session.objects.create(
        tab=Tab.objects.create(currency=currency),
        rules=asdict(rules),
        roster=[player.pk for player in roster],
        **fields,
    )
    apply(session, Edit.of(session, 1, [], rounds))
    session.save(update_fields=["last_round", "rounds_played"])
    return session


@once
def end_session(*, tap: Tap, session_id: int) -> Change:
    session = lock_open_session(session_id, tap)
    [last] = read_rounds(session, session.last_round)
    # Untouched, it is dropped. With only voided wins it is voided, so that they can come back.
    kept = [replace(last, voided=not last.standing_wins)] if last.wins else []
    edit = Edit.of(session, session.last_round, [last], kept, ended_at=timezone.now())
    return apply_and_commit(tap, session, edit, Change.Kind.END)


@once
def play_on(*, tap: Tap, session_id: int) -> Change:
    """Reopen an ended session: where it stopped, or with a new round if it was corrected since."""
    session = lock_standing_session(session_id, tap)
    if session.ended_at is None:
        raise Refusal(_("This session is still open."))
    if session.undo_top and session.undo_top.kind == Change.Kind.END:
        return take_back(tap, session)
    if counted := [record for record in read_rounds(session) if not record.voided]:
        fresh = following_round(session, players_in(standings_of(session)), counted[-1])
    else:
        seats = tuple(player.pk for player in latest_seats(session))
        fresh = RoundRecord(seats, seats[0])
    edit = Edit.of(session, session.last_round + 1, [], [fresh], ended_at=None, **SEATS_TAKEN)
    return apply_and_commit(tap, session, edit, Change.Kind.PLAY_ON)


@once
def set_watch_link(*, tap: Tap, session_id: int, on: bool) -> Change:
    """Make the session's read-only link, unless it has one, or revoke it."""
    session = lock_session(session_id)
    session.watch_token = (session.watch_token or secrets.token_urlsafe(16)) if on else None
    session.save(update_fields=["watch_token"])
    # With its tab, the log does not take it for a change to the play.
    return log(tap, Change.Kind.WATCH_LINK, tab=session.tab, details={"on": on})
