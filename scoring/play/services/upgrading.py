"""After a migration that changes what is derived, working it out again."""

import logging

from django.db import transaction

from scoring.base.refusals import Refusal
from scoring.core.progress import Progress, silent
from scoring.models import Session

from .edits import lock_session
from .storage import rescore

#: Sessions in one transaction. An upgrade that is cut short goes on from the last.
_BATCH = 50

logger = logging.getLogger(__name__)


def score_upgraded_sessions(progress: Progress = silent) -> None:
    waiting = list(Session.objects.filter(needs_scoring=True).values_list("pk", flat=True))
    for done in range(0, len(waiting), _BATCH):
        progress("Adding up", done, len(waiting))
        with transaction.atomic():
            for session_id in sorted(waiting[done : done + _BATCH]):
                _score(lock_session(session_id))


def _score(session: Session) -> None:
    try:
        with transaction.atomic():
            rescore(session)
    except (Refusal, LookupError, TypeError) as error:
        # One damaged session must not keep the rest of the ledger shut.
        logger.warning("Session %s cannot be scored: %s See: bitledger verify", session.pk, error)
    session.needs_scoring = False
    session.save(update_fields=["needs_scoring", "last_round", "rounds_played"])
