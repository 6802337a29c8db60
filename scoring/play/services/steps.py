"""What happens in the open round: wins, incidents, scores, and the cards running out.

Each is worked out as a `Step`, which a service stores, or a clash plays through in memory.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from scoring.base.messages import _
from scoring.base.points import Points
from scoring.base.refusals import Refusal
from scoring.core.rounds import read_round
from scoring.core.writes import Write, idempotent
from scoring.models import Change, Session
from scoring.models.records import IncidentRecord, Move, RoundRecord, WinRecord
from scoring.rules import Incident, IncidentKind

from .edits import Edit, Step
from .open_round import OpenRound


def win_step(current: OpenRound, win: WinRecord) -> Step:
    changed = replace(current.record, wins=(*current.record.wins, win))
    score = current.score(changed)
    details = {
        "player": current.players[win.player_id].name,
        "points": score.lines[-1].changes[win.player_id],
    }
    return current.replaced_by(changed, Change.Kind.WIN, details, ends=score.is_over)


def incident_step(current: OpenRound, kind: IncidentKind, player_id: int, points: int) -> Step:
    """A penalty of `points` to each of the others, or someone let off the rest of the round."""
    Incident(kind, player_id, points)  # Refuses an impossible one.
    incident = IncidentRecord(str(kind), player_id, points, after=len(current.record.wins))
    changed = replace(current.record, incidents=(*current.record.incidents, incident))
    ends = current.score(changed).is_over
    details = {"player": current.players[player_id].name, "each": points}
    return current.replaced_by(changed, Change.Kind(kind), details, ends=ends)


def scores_step(
    current: OpenRound, scores: Mapping[int, Points], payouts: Sequence[Points]
) -> Step:
    """A whole round of typed scores, by player id. `payouts` by place stay with the game."""
    record = current.record
    if scores.keys() != set(record.seats):
        raise Refusal(_("Each player needs a score."))
    terms = record.terms
    if payouts:
        terms = replace(terms, rules={**terms.rules, "payouts": list(payouts)})
    changed = replace(record, terms=terms, entered=tuple(scores[seat] for seat in record.seats))
    ends = current.score(changed).is_over
    return current.replaced_by(changed, Change.Kind.SCORES, {"game": terms.name}, ends=ends)


def moves_step(current: OpenRound, moves: Sequence[Move]) -> Step:
    """Facts of the game's own kinds."""
    changed = replace(current.record, moves=(*current.record.moves, *moves))
    ends = current.score(changed).is_over
    return current.replaced_by(
        changed, Change.Kind.MOVES, _said(current, changed, moves), ends=ends
    )


def amend_step(current: OpenRound, number: int, moves: Sequence[Move]) -> Step:
    """Likewise, added to a round that is over."""
    if not 1 <= number < current.number:
        raise Refusal(_("There is no round %(number)s.", number=number))
    record = next(current.before(number + 1))
    changed = replace(record, moves=(*record.moves, *moves))
    current.score(changed)
    edit = Edit.of(current.session, number, [record], [changed])
    return Step(Change.Kind.AMEND, edit, {"round": number, **_said(current, changed, moves)})


def _said(current: OpenRound, record: RoundRecord, moves: Sequence[Move]) -> dict[str, Any]:
    """For the log's sentence."""
    named = [move.to_json(lambda pk: current.players[pk].name) for move in moves]
    return {"game": record.terms.game, "moves": named, "currency": current.session.currency}


def ran_out_step(current: OpenRound) -> Step:
    """The stock ran out: the round ends, and what happened in it stands."""
    return current.replaced_by(current.record, Change.Kind.RAN_OUT, {}, ends=True)


def self_drawn_step(current: OpenRound, number: int, player_id: int, self_drawn: bool) -> Step:
    """Switches self-drawn on a player's win in round `number`."""
    records = list(islice(current.before(number + 1), 1)) if number <= current.number else []
    wins = list(records[0].wins) if records else []
    won = (n for n, win in enumerate(wins) if win.player_id == player_id and not win.voided)
    if (place := next(won, None)) is None:
        raise Refusal(_("That win is not in its round. Correct it under Rounds."))
    wins[place] = replace(wins[place], self_drawn=self_drawn)
    edit = Edit.of(current.session, number, records, [replace(records[0], wins=tuple(wins))])
    details = {"round": number, "player": current.players[player_id].name, "on": self_drawn}
    return Step(Change.Kind.SELF_DRAWN, edit, details)


@idempotent
def record_win(*, write: Write, session_id: int, win: WinRecord) -> Change:
    current = OpenRound.lock(session_id, write)
    return current.save(write, win_step(current, win))


@idempotent
def record_incident(
    *, write: Write, session_id: int, kind: IncidentKind, player_id: int, points: int = 0
) -> Change:
    current = OpenRound.lock(session_id, write)
    return current.save(write, incident_step(current, kind, player_id, points))


@idempotent
def record_scores(
    *, write: Write, session_id: int, scores: Mapping[int, Points], payouts: Sequence[Points] = ()
) -> Change:
    current = OpenRound.lock(session_id, write)
    return current.save(write, scores_step(current, scores, payouts))


@idempotent
def run_out(*, write: Write, session_id: int) -> Change:
    current = OpenRound.lock(session_id, write)
    return current.save(write, ran_out_step(current))


@idempotent
def set_self_drawn(*, write: Write, session_id: int, self_drawn: bool) -> Change:
    """Switch self-drawn on the last win."""
    current = OpenRound.lock(session_id, write)
    return current.save(write, self_drawn_step(current, *_last_win(current.session), self_drawn))


def _last_win(session: Session) -> tuple[int, int]:
    last = session.undo_top
    if last is None or last.kind not in Change.ABOUT_LAST_WIN:
        raise Refusal(_("The last action was not a win. Correct it under Rounds."))
    number = last.details["round"]
    return number, read_round(session, number).wins[-1].player_id
