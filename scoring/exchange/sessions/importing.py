"""Adding session files to the ledger: all of them, or none.

They are read and checked first, so that tables wait only while they are being stored.
"""

import pickle
from collections.abc import Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from functools import cached_property
from tempfile import SpooledTemporaryFile

from django.db import IntegrityError, transaction

from scoring.base.messages import Message, _
from scoring.base.names import name_key
from scoring.base.refusals import Refusal
from scoring.core.former_names import former_names
from scoring.core.progress import Progress, silent
from scoring.exchange.future import note_if_ahead
from scoring.exchange.sources import Source
from scoring.models import Gathering, Ledger, Session
from scoring.parsing.json_fields import located
from scoring.play.services.gatherings import check_one_currency

from .exporting import as_file
from .file import SessionFile
from .reader import read_session
from .sameness import derived_uid, differing_keys, fingerprint, in_utc, under_names_of
from .storing import store_session

_CARRIED = _(
    "Its debts were carried to a running tab, which only a backup keeps. "
    "Here they show as owed again, even if they were paid since."
)
_GATHERED = _(
    "It is part of a gathering, whose own costs and payments only a backup keeps. "
    "Its debts show as owed here, even if they were paid there."
)
_NO_ZONE = _("Its start has no offset and the ledger no time zone yet, so it was read as UTC.")
_LOOKS_ALIKE = _(
    "Another session has the same start and players, but other facts. "
    "If they are one night, void one of them."
)
_MOST_BYTES_IN_MEMORY = 10_000_000


class SessionImport(AbstractContextManager["SessionImport"]):
    """In a `with` block: `check`, and then `store` unless there are `problems`."""

    def __init__(self) -> None:
        self.already_here = 0
        self.notes: list[Message] = []
        self.problems: list[Message] = []
        self._ledger = Ledger.load()
        #: The new files, which together may not fit in memory, and where each id's starts.
        self._spool = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        self._waiting: dict[str, int] = {}
        self._by_start: dict[datetime, dict[str, frozenset[str]]] = {}
        #: By a gathering's id.
        self._currencies = dict(Gathering.objects.values_list("uid", "tab__currency"))

    def __exit__(self, *_error: object) -> None:
        self._spool.close()

    @property
    def imported(self) -> int:
        """How many are new, and so are stored."""
        return 0 if self.problems else len(self._waiting)

    def check(self, sources: Sequence[Source], progress: Progress = silent) -> None:
        """Every file is checked, so that one attempt names all that is wrong."""
        for done, source in enumerate(sources):
            progress("Checking", done, len(sources))
            try:
                file = read_session(source.read())
                if self._is_here(file):
                    self.already_here += 1
                else:
                    self._check_currency(file)
                    self.notes += [located(source.name, note) for note in self._notes(file)]
                    self._keep(file)
            except Refusal as refusal:
                self.problems.append(located(source.name, refusal.message))

    def store(self, *, device: str = "", progress: Progress = silent) -> None:
        if not self._waiting:
            return
        try:
            with transaction.atomic():
                for done, uid in enumerate(self._waiting):
                    progress("Importing", done, self.imported)
                    store_session(self._kept(uid), self._ledger.zone, device)
        except IntegrityError:
            raise Refusal(_("Another import got there first. Try again.")) from None

    def _check_currency(self, file: SessionFile) -> None:
        if file.gathering:
            uid, _name = file.gathering
            check_one_currency(self._currencies.get(uid, ""), file.currency)
            self._currencies[uid] = self._currencies.get(uid) or file.currency

    def _keep(self, file: SessionFile) -> None:
        self._waiting[file.uid or derived_uid(file)] = self._spool.seek(0, 2)
        pickle.dump(file, self._spool)
        if file.started:
            self._started_with(file)[fingerprint(file)] = _who(file)

    def _kept(self, uid: str) -> SessionFile:
        self._spool.seek(self._waiting[uid])
        file: SessionFile = pickle.load(self._spool)
        return file

    def _is_here(self, file: SessionFile) -> bool:
        if file.uid in self._waiting:
            if keys := differing_keys(file, self._kept(file.uid), self._ledger.zone):
                raise Refusal(
                    _(
                        "It differs from another of these files with the same id, in: %(keys)s.",
                        keys=", ".join(keys),
                    )
                )
            return True
        if stored := Session.objects.select_related("tab").filter(uid=file.uid).first():
            self._check_same(file, stored)
            return True
        if not file.uid and fingerprint(file) in self._started_with(file):
            return True
        # With an id but no start, it could be another night that happened to go the same way.
        if file.uid and not file.started:
            return False
        uid = derived_uid(file)
        return uid in self._waiting or Session.objects.filter(uid=uid).exists()

    def _check_same(self, file: SessionFile, session: Session) -> None:
        zone = self._ledger.zone
        stored = under_names_of(file, as_file(session, zone), self._former_names)
        if keys := differing_keys(file, stored, zone):
            raise Refusal(
                _(
                    "It differs from session %(number)s, which has the same id, in: %(keys)s. "
                    "Leave this file out, or correct the session in its history.",
                    number=session.pk,
                    keys=", ".join(keys),
                )
            )

    @cached_property
    def _former_names(self) -> dict[str, set[str]]:
        return {was: {one.key for one in players} for was, players in former_names().items()}

    def _started_with(self, file: SessionFile) -> dict[str, frozenset[str]]:
        """The players of each stored or waiting session with the file's start, by fingerprint."""
        zone = self._ledger.zone
        started = in_utc(file.started, zone)
        if started is None:
            return {}
        if started not in self._by_start:
            sessions = Session.objects.filter(started_at=started).select_related("tab")
            stored = (as_file(session, zone) for session in sessions)
            self._by_start[started] = {fingerprint(one): _who(one) for one in stored}
        return self._by_start[started]

    def _notes(self, file: SessionFile) -> list[Message]:
        ledger = self._ledger
        applies = [
            (_CARRIED, file.carried),
            (_GATHERED, file.gathering and file.currency),
            (_NO_ZONE, file.started and not file.started.tzinfo and not ledger.time_zone),
            (_LOOKS_ALIKE, not file.uid and _who(file) in self._started_with(file).values()),
        ]
        started = in_utc(file.started, ledger.zone)
        ahead = started and note_if_ahead(started, ledger.zone)
        return [note for note, holds in applies if holds] + ([ahead] if ahead else [])


def import_sessions(sources: Sequence[Source], *, device: str = "") -> SessionImport:
    with SessionImport() as outcome:
        outcome.check(sources)
        if not outcome.problems:
            outcome.store(device=device)
    return outcome


def _who(file: SessionFile) -> frozenset[str]:
    return frozenset(map(name_key, file.players))
