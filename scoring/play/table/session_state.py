"""A whole session as a value, which can be wound back and played on without storing anything."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from scoring.core.rounds import read_rounds
from scoring.models import Session, Tab, Terms
from scoring.models.players import Players
from scoring.models.records import (
    TERMS_SETTINGS,
    PlayerMap,
    RoundRecord,
    SessionPart,
    TermsRecord,
)
from scoring.play.services.edits import Edit, setting_of
from scoring.play.services.open_round import NOTHING_WAITING, OpenRound, check_open

_OWN_SETTINGS = ("name", "currency", "started_at", "ended_at", "voided", "roster", "opening_terms")


@dataclass(frozen=True)
class SessionState:
    #: As in a `SessionPart`, but all of them.
    settings: Mapping[str, Any]
    rounds: tuple[RoundRecord, ...] = ()

    @classmethod
    def new(cls, *rounds: RoundRecord, **settings: Any) -> "SessionState":
        usual = {"ended_at": None, "voided": False, "roster": [], **NOTHING_WAITING}
        return cls(usual | settings, rounds)

    @classmethod
    def read(cls, session: Session) -> "SessionState":
        settings = {name: setting_of(session, name) for name in (*_OWN_SETTINGS, *NOTHING_WAITING)}
        rounds = (replace(one, pk=None, brought_forward={}) for one in read_rounds(session))
        return cls(settings, tuple(rounds))

    @property
    def has_ended(self) -> bool:
        return self.settings["ended_at"] is not None

    @property
    def open_number(self) -> int | None:
        return None if self.has_ended else len(self.rounds)

    @property
    def rounds_begun(self) -> int:
        """All but an open one in which nothing has happened."""
        is_only_dealt = not self.has_ended and bool(self.rounds) and self.rounds[-1].is_blank
        return len(self.rounds) - is_only_dealt

    @property
    def currency(self) -> str:
        return str(self.settings["currency"])

    @property
    def player_ids(self) -> set[int]:
        return SessionPart(self.settings, 1, self.rounds).player_ids

    @cached_property
    def session(self) -> Session:
        """Never saved. The services read a session's settings from it."""
        fields = dict(self.settings)
        for name in TERMS_SETTINGS:
            fields[name] = (terms := fields[name]) and Terms(terms.digest, **terms.to_json())
        tab = Tab(currency=fields.pop("currency"))
        return Session(tab=tab, last_round=len(self.rounds), **fields)

    def open_round(self, players: Players) -> OpenRound:
        check_open(self.session)
        present = {pk: players[pk] for pk in self.settings["roster"]}
        return OpenRound(self.session, present, self.rounds[-1], self.rounds_before)

    def rounds_before(self, number: int) -> Iterator[RoundRecord]:
        return reversed(self.rounds[: number - 1])

    def after(self, edit: Edit) -> "SessionState":
        start = edit.before.first - 1
        later = self.rounds[start + len(edit.before.rounds) :]
        rounds = (*self.rounds[:start], *edit.after.rounds, *later)
        return SessionState({**self.settings, **edit.after.settings}, rounds)

    def with_settings(self, **settings: Any) -> "SessionState":
        return SessionState({**self.settings, **settings}, self.rounds)

    def with_players(self, new: PlayerMap) -> "SessionState":
        part = SessionPart(self.settings, 1, self.rounds).with_players(new)
        return SessionState(part.settings, part.rounds)

    def with_terms(self, change: Callable[[TermsRecord], TermsRecord]) -> "SessionState":
        chosen = {name: change(terms) for name in TERMS_SETTINGS if (terms := self.settings[name])}
        rounds = (replace(record, terms=change(record.terms)) for record in self.rounds)
        return SessionState({**self.settings, **chosen}, tuple(rounds))
