"""Adding a device's commands to a night that has moved on, by making the table ready for each."""

from dataclasses import replace
from typing import Any

from django.db import transaction

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.formatting.language import translated
from scoring.core.rounds import read_round
from scoring.core.standings import players_of
from scoring.core.writes import Write, new_key
from scoring.games.registry import game_of
from scoring.models import Change, Session
from scoring.models.records import TermsRecord
from scoring.play.services import corrections, seating, sessions, steps

from .commands import (
    ChangeTerms,
    Command,
    End,
    MoneyCommand,
    RoundCommand,
    SelfDrawn,
    Start,
    UndoOrRedo,
)
from .stories import stands_for

_SESSIONS = Session.objects.select_related("tab")
_OTHER_CURRENCY = _("The session’s currency has changed since this was entered.")


def session_of(uid: str) -> Session | None:
    return _SESSIONS.filter(uid=uid).first()


def _unit(terms: TermsRecord, currency: str) -> tuple[str, str]:
    """What a round's figures count: a game's points, or its money in one currency."""
    return terms.game_key, currency if game_of(terms).scores_are_money(terms) else ""


class Adding:
    """One night's commands, in order. Each is added whole or refused whole."""

    def __init__(self, device: str) -> None:
        self.device = device
        #: The ledger's number for each of the device's rounds.
        self.rounds: dict[int | None, int] = {}
        #: Why each command that could not be added was refused, by its key.
        self.problems: dict[str, str] = {}
        #: Whether it has done anything that no command asked for.
        self.has_improvised = False
        #: The last command that was added to a night that had ended.
        self.reopened_for: Command | None = None

    def add(self, command: Command) -> bool:
        try:
            self._add(command)
        except Refusal as refusal:
            self.problems[command.key] = translated(refusal.message)
        return command.key not in self.problems

    @transaction.atomic
    def _add(self, command: Command) -> None:
        write = command.write(self.device)
        if isinstance(command, Start) and not session_of(command.night):
            command.start(write)
            return
        session = session_of(command.night) or self._start_for(command)
        if isinstance(command, ChangeTerms) and session.currency != command.table.currency:
            raise Refusal(_OTHER_CURRENCY)
        needs_table = not isinstance(command, MoneyCommand | UndoOrRedo | Start)
        reopens = needs_table and self._reopen(session, command)
        if isinstance(command, RoundCommand):
            self._add_to_round(command, write)
        else:
            self._as_it_is_here(command).run(write, session)
        if not isinstance(command, MoneyCommand) and (reopens or self.reopened_for):
            self.reopened_for = None if isinstance(command, End) else command

    def finish(self) -> None:
        """A night that had ended, and was reopened only for this, ends again."""
        if command := self.reopened_for:
            session = self._session(command)
            if session.is_open:
                sessions.end_session(**self._step(session, command))

    def _as_it_is_here(self, command: Command) -> Command:
        if isinstance(command, SelfDrawn):
            return command.model_copy(
                update={"round": self.rounds.get(command.round, command.round)}
            )
        if isinstance(command, UndoOrRedo):
            return command.model_copy(update={"target": stands_for(command.target)})
        return command

    def _add_to_round(self, command: RoundCommand, write: Write) -> None:
        session = self._session(command)
        is_same_round = not self.rounds and command.round == session.last_round
        if command.round not in self.rounds and not is_same_round:
            self._close_round(session, command)
        try:
            change = self._run_in_open_round(command, write)
        except Refusal:
            self._close_round(session, command)
            self._lay_table(command)
            change = self._run_in_open_round(command, write)
        self.rounds[command.round] = change.details["round"]

    def _run_in_open_round(self, command: RoundCommand, write: Write) -> Change:
        session = self._session(command)
        here, there = read_round(session, session.last_round).terms, command.table.terms.record
        if _unit(here, session.currency) != _unit(there, command.table.currency):
            raise Refusal(_OTHER_CURRENCY)
        return command.run(write, session)

    def _close_round(self, session: Session, command: Command) -> None:
        if read_round(session, self._session(command).last_round).has_begun:
            steps.run_out(**self._step(session, command))

    def _lay_table(self, command: Command) -> None:
        """As it was on the device."""
        session, table = self._session(command), command.table
        here, terms = read_round(session, session.last_round).terms, table.terms.record
        if session.currency != table.currency:
            terms = replace(terms, stake=here.stake)
        if terms != here:
            seating.change_terms(**self._step(session, command), terms=terms)
        record, players = read_round(session, session.last_round), players_of(session)
        dealer = players[record.dealer_id].name if record.dealer_id else None
        if ([players[seat].name for seat in record.seats], dealer) != (table.seats, table.dealer):
            step = self._step(session, command)
            seating.change_seats(**step, names=table.seats, dealer=table.dealer or "")

    def _reopen(self, session: Session, command: Command) -> bool:
        if session.voided:
            corrections.correct(
                **self._step(session, command),
                describe=lambda locked: corrections.corrected_session(locked, voided=False),
            )
        if session.ended_at:
            sessions.play_on(**self._step(session, command))
        return session.ended_at is not None

    def _start_for(self, command: Command) -> Session:
        """For a night that the ledger no longer has."""
        table = command.table.model_dump(include={"name", "currency", "terms", "seats", "dealer"})
        envelope = command.model_dump(include={"key", "night", "follows", "at", "table"})
        Start(kind="start", **envelope, **table).start(self._write(command))
        return self._session(command)

    def _write(self, command: Command) -> Write:
        self.has_improvised = True
        return replace(command.write(self.device), key=new_key())

    def _step(self, session: Session, command: Command) -> dict[str, Any]:
        return {"write": self._write(command), "session_id": session.pk}

    def _session(self, command: Command) -> Session:
        return _SESSIONS.get(uid=command.night)
