"""Undo and redo of play and corrections. They take back no payment."""

from dataclasses import replace
from typing import Any

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.players import merged_players
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write, idempotent
from scoring.models import Change, Session
from scoring.models.records import SessionPart
from scoring.released import log as first_release

from .edits import Edit, apply_edit, lock_session, log_edit, save_edit, save_session


@idempotent
def undo(*, write: Write, session_id: int, target_key: str = "") -> Change:
    session = lock_session(session_id, write)
    _check_target(session.undo_top, target_key)
    return take_back(write, session)


def _check_target(top: Change | None, target_key: str) -> None:
    if top and target_key not in ("", top.key):
        raise Refusal(_("Something else has been entered since that step."))


def take_back(write: Write, session: Session) -> Change:
    target = session.undo_top
    if target is None:
        raise Refusal(_("There is nothing to undo."))
    edit = _logged_edit(session, now=target.after, wanted=target.before)
    change = _replay(write, session, edit, Change.Kind.UNDO, target, session.redo_top_id)
    session.undo_top_id, session.redo_top = target.previous_id, change
    save_session(session, edit)
    return change


@idempotent
def redo(*, write: Write, session_id: int, target_key: str = "") -> Change:
    session = lock_session(session_id, write)
    undone = session.redo_top
    if undone is None or (target := undone.target) is None:
        raise Refusal(_("There is nothing to redo."))
    _check_target(target, target_key)
    edit = _logged_edit(session, now=target.before, wanted=target.after)
    if target.previous_id != session.undo_top_id:
        # A win beneath it has been amended, so it goes on as a new step.
        edit = with_wins_as_they_are(edit, _todays_part(session, target.before))
        kind, rest = Change.Kind(target.kind), undone.previous_id
        # The first release logged no currency with a correction.
        details = {"currency": session.currency, **target.details}
        return save_edit(write, session, edit, kind, details, redo_top_id=rest)
    change = _replay(write, session, edit, Change.Kind.REDO, target)
    session.undo_top, session.redo_top_id = target, undone.previous_id
    save_session(session, edit)
    return change


def with_wins_as_they_are(edit: Edit, made_on: SessionPart) -> Edit:
    """For redoing a step. The wins that it did not touch stay as they are now."""
    was, rounds = made_on.rounds, list(edit.after.rounds)
    for offset, (old, stored, new) in enumerate(zip(was, edit.before.rounds, rounds, strict=False)):
        amended = dict(zip(old.wins, stored.wins, strict=False))
        rounds[offset] = replace(new, wins=tuple(amended.get(win, win) for win in new.wins))
    return Edit(edit.before, replace(edit.after, rounds=tuple(rounds)))


def _logged_edit(session: Session, *, now: Any, wanted: Any) -> Edit:
    """The swap from one side of a logged change to the other, with today's players."""
    part, count = _todays_part(session, wanted), len(now["rounds"])
    if terms := first_release.terms_of_every_round(session, wanted):
        stored = read_rounds(session)
        rounds = [*stored[: part.first - 1], *part.rounds, *stored[part.first - 1 + count :]]
        rounds = [replace(record, terms=terms) for record in rounds]
        return Edit.between(session, stored, rounds, **part.settings, opening_terms=terms)
    old = read_rounds(session, part.first, part.first + count - 1) if count else []
    return Edit.of(session, part.first, old, part.rounds, **part.settings)


def _todays_part(session: Session, logged: Any) -> SessionPart:
    part = first_release.part_to_restore(session, logged)
    return part.with_players(merged_players(part.player_ids))


def _replay(
    write: Write,
    session: Session,
    edit: Edit,
    kind: Change.Kind,
    target: Change,
    previous_id: int | None = None,
) -> Change:
    apply_edit(write, session, edit)
    # Repeated here, so that the log's sentence needs no second row.
    details = {"kind": target.kind, "details": target.details, "currency": session.currency}
    return log_edit(write, session, edit, kind, details, target=target, previous_id=previous_id)
