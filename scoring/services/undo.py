"""Undo and redo of play and corrections. They never touch money."""

from scoring.models import Change, Session
from scoring.rules import Refusal
from scoring.rules.words import _

from .edits import Edit, apply, lock_session, save_session
from .taps import Tap, log, once


@once
def undo(*, tap: Tap, session_id: int) -> Change:
    return take_back(tap, lock_session(session_id, tap))


def take_back(tap: Tap, session: Session) -> Change:
    target = session.undo_top
    if target is None:
        raise Refusal(_("There is nothing to undo."))
    edit = Edit.logged_in(target).backwards
    apply(session, edit)
    change = _log(tap, Change.Kind.UNDO, session, target, edit, previous_id=session.redo_top_id)
    session.undo_top_id, session.redo_top = target.previous_id, change
    save_session(session, edit)
    return change


@once
def redo(*, tap: Tap, session_id: int) -> Change:
    session = lock_session(session_id, tap)
    undone = session.redo_top
    if undone is None or undone.target is None:
        raise Refusal(_("There is nothing to redo."))
    edit = Edit.logged_in(undone.target)
    apply(session, edit)
    change = _log(tap, Change.Kind.REDO, session, undone.target, edit)
    session.undo_top, session.redo_top_id = undone.target, undone.previous_id
    save_session(session, edit)
    return change


def _log(
    tap: Tap,
    kind: Change.Kind,
    session: Session,
    target: Change,
    edit: Edit,
    previous_id: int | None = None,
) -> Change:
    return log(
        tap,
        kind,
        session=session,
        target=target,
        previous_id=previous_id,
        # Repeated here, so that the log's sentence needs no second row.
        details={"kind": target.kind, "details": target.details},
        before=edit.before.to_json(),
        after=edit.after.to_json(),
    )
