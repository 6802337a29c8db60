"""Checking a backup's change log, whose JSON no database constraint or replay looks into."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from scoring.formatting.change_log import describe
from scoring.games.moves import read_moves
from scoring.games.registry import DEFAULT_TERMS, game_of
from scoring.models import Change, Player
from scoring.models.records import TERMS_SETTINGS, TermsRecord
from scoring.play.selectors.history import log_lines
from scoring.released import log as first_release

from .tables import TABLES, reader_for

Readers = Mapping[str, Callable[[Any], Any]]

_SETTINGS = "name started_at ended_at voided roster next_seats next_dealer_id"


class LogChecker:
    """Raises as the column readers do. Make it once the players have been loaded."""

    def __init__(self) -> None:
        self.player_ids = set(Player.objects.values_list("pk", flat=True))
        self.settings = {
            **_readers("sessions", _SETTINGS),
            **_readers("tabs", "currency"),
            **_readers("terms", "rules stake"),
            **dict.fromkeys(TERMS_SETTINGS, self._check_terms),
        }
        self.terms = _readers("terms", "game name rules stake")
        self.incident = _readers("incidents", "kind player_id points after voided")
        self.round = _readers("rounds", "number voided")
        self.win = _readers("declarations", "player_id red self_drawn opening cards voided")

    def check(self, changes: Sequence[Change]) -> None:
        """The pages put each change into words, and undo puts its parts back."""
        for line in log_lines(changes):
            change = line.change
            # Half of a surrogate pair is sound JSON, but cannot be sent.
            " ".join([describe(change), *line.before, *line.after]).encode()
            if change.before is not None or change.after is not None:
                self._check_part(change.before)
                self._check_part(change.after)

    def _check_terms(self, data: Any) -> None:
        if data is not None:
            _read(self.terms, data)
            terms = TermsRecord(**data)
            game_of(terms).check_terms(terms)

    def _check_part(self, logged: Any) -> None:
        part = first_release.read_part(logged)
        _read(self.settings, logged["settings"])
        first_release.with_settings(DEFAULT_TERMS, logged["settings"])
        for terms in {record.terms for record in part.rounds}:
            self._check_terms(terms.to_json())
        for record in part.rounds:
            self.round["voided"](record.voided)
            is_sound = all(type(one) in (int, float) for one in record.entered)
            if not (is_sound and all(type(one) is int for one in record.seats)):
                raise ValueError("a seat or a score that is no number")
            read_moves(record.moves, game_of(record.terms).shapes)
            for win in record.wins:
                _read(self.win, vars(win))
            for incident in record.incidents:
                _read(self.incident, vars(incident))
        if not all(type(one) is int and one in self.player_ids for one in part.player_ids):
            raise ValueError("an unknown player")
        if self.round["number"](part.first) < 1:
            raise ValueError("a round before the first")


def _readers(table: str, columns: str) -> Readers:
    return {column: reader_for(TABLES[table], column) for column in columns.split()}


def _read(readers: Readers, values: Mapping[str, Any]) -> None:
    for column, value in values.items():
        readers[column](value)
