"""A session's facts as plain values: what rows, the change log and files are all read into.

A player is an id, and every place that holds one is named here, in a `with_players`.
"""

import json
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from typing import Any, Self

from scoring.base.names import name_key
from scoring.base.points import Points

#: New player ids by old. An id that it lacks stays as it is.
PlayerMap = Mapping[int, int]


@dataclass(frozen=True)
class TermsRecord:
    """The game, house rules and stake under which a round is played."""

    #: The key of a game in `scoring.games`.
    game: str
    #: What the table calls the game, where the table names it.
    name: str = ""
    #: The game's own settings, without those that have their default.
    rules: Mapping[str, Any] = field(default_factory=dict, hash=False)
    #: Smallest units of the session's currency for each point; 0 when playing for points only.
    stake: int = 0

    @cached_property
    def digest(self) -> str:
        """The primary key of its row, so it must never change for given terms."""
        content = json.dumps([self.game, self.name, self.rules, self.stake], sort_keys=True)
        return sha256(content.encode()).hexdigest()[:20]

    @cached_property
    def game_key(self) -> str:
        """The same for all terms whose points can be added together."""
        return f"{self.game}:{name_key(self.name)}" if self.name else self.game

    def to_json(self) -> dict[str, Any]:
        return {"game": self.game, "name": self.name, "rules": self.rules, "stake": self.stake}


@dataclass(frozen=True)
class WinRecord:
    player_id: int
    red: int | None = None
    self_drawn: bool = False
    opening: str = ""
    cards: str = ""
    voided: bool = False


@dataclass(frozen=True)
class IncidentRecord:
    kind: str
    player_id: int
    points: int = 0
    #: How many of the round's wins came before it, voided ones included.
    after: int = 0
    voided: bool = False


@dataclass(frozen=True)
class Move:
    """A fact of a kind that its game declares. The ledger knows only whom it names."""

    kind: str
    player_ids: tuple[int, ...] = ()
    #: Its other fields, in the order of their names.
    values: tuple[tuple[str, Hashable], ...] = ()

    def with_players(self, new: PlayerMap) -> Self:
        return replace(self, player_ids=tuple(new.get(one, one) for one in self.player_ids))

    def to_json(self, known_as: Callable[[int], object] = int) -> dict[str, Any]:
        players = list(map(known_as, self.player_ids))
        return {"kind": self.kind, "players": players, **dict(self.values)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any], id_of: Callable[[Any], int] = int) -> Self:
        values = sorted((key, data[key]) for key in data.keys() - {"kind", "players"})
        return cls(data["kind"], tuple(map(id_of, data["players"])), tuple(values))


@dataclass(frozen=True)
class RoundRecord:
    """One round. Its game decides which of the facts it takes."""

    terms: TermsRecord
    seats: tuple[int, ...]
    dealer_id: int | None = None
    wins: tuple[WinRecord, ...] = ()
    incidents: tuple[IncidentRecord, ...] = ()
    #: A number for each seat, in a game whose result is typed in.
    entered: tuple[Points, ...] = ()
    voided: bool = False
    moves: tuple[Move, ...] = field(default=(), kw_only=True)
    #: The id and the `brought_forward` of the row that it was read from, if any.
    pk: int | None = field(default=None, compare=False)
    brought_forward: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    @property
    def counted_wins(self) -> tuple[WinRecord, ...]:
        return tuple(win for win in self.wins if not win.voided)

    @property
    def counted_incidents(self) -> tuple[IncidentRecord, ...]:
        return tuple(incident for incident in self.incidents if not incident.voided)

    @property
    def has_begun(self) -> bool:
        """Something has happened in it that still counts."""
        return bool(self.entered or self.moves or self.counted_wins or self.counted_incidents)

    @property
    def is_blank(self) -> bool:
        """Nothing is on record in it, not even something voided."""
        return not (self.entered or self.moves or self.wins or self.incidents)

    def is_played(self, *, is_open: bool) -> bool:
        """Whether it counts as a round: it is not voided, and it is over or has begun."""
        return not self.voided and (self.has_begun or not is_open)

    @property
    def player_ids(self) -> list[int]:
        """Everyone whom it names, voided facts included."""
        named = (
            *self.seats,
            self.dealer_id,
            *(win.player_id for win in self.wins),
            *(incident.player_id for incident in self.incidents),
            *(player_id for move in self.moves for player_id in move.player_ids),
        )
        return [player_id for player_id in dict.fromkeys(named) if player_id is not None]

    @property
    def facts(self) -> tuple[Hashable, ...]:
        """All that happened in it, in order, as values to compare with another round's."""
        happened: list[Hashable] = list(self.wins)
        for earlier, incident in enumerate(self.incidents):
            happened.insert(incident.after + earlier, incident)
        scores = frozenset(zip(self.seats, self.entered, strict=False))
        # Moves are numbered, since the same one can be made twice.
        return (*happened, *([scores] if scores else []), *enumerate(self.moves))

    def blank(self) -> "RoundRecord":
        """As it was dealt."""
        return RoundRecord(self.terms, self.seats, self.dealer_id)

    def with_players(self, new: PlayerMap) -> Self:
        return replace(
            self,
            seats=tuple(new.get(seat, seat) for seat in self.seats),
            dealer_id=self.dealer_id and new.get(self.dealer_id, self.dealer_id),
            wins=tuple(
                replace(win, player_id=new.get(win.player_id, win.player_id)) for win in self.wins
            ),
            incidents=tuple(
                replace(one, player_id=new.get(one.player_id, one.player_id))
                for one in self.incidents
            ),
            moves=tuple(move.with_players(new) for move in self.moves),
        )

    def to_json(self) -> dict[str, Any]:
        """Without its terms, or anything that has its default: a log can hold many rounds."""
        facts = {
            "incidents": list(map(_without_defaults, self.incidents)),
            "entered": self.entered,
            "moves": [move.to_json() for move in self.moves],
            "voided": self.voided,
        }
        return {
            "seats": self.seats,
            "dealer_id": self.dealer_id,
            "wins": list(map(_without_defaults, self.wins)),
            **{name: value for name, value in facts.items() if value},
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any], terms: TermsRecord) -> Self:
        return cls(
            terms,
            tuple(data["seats"]),
            data["dealer_id"],
            tuple(WinRecord(**win) for win in data["wins"]),
            tuple(IncidentRecord(**incident) for incident in data.get("incidents", ())),
            tuple(data.get("entered", ())),
            data.get("voided", False),
            moves=tuple(map(Move.from_json, data.get("moves", ()))),
        )


TERMS_SETTINGS = ("opening_terms", "next_terms")
_MOMENT_SETTINGS = ("started_at", "ended_at")


@dataclass(frozen=True)
class SessionPart:
    """Some of a session's settings, and a run of its rounds from number `first` on.

    Every change to play swaps one part for another, so undo is the same swap backwards.
    """

    #: Fields of `Session`, and its `currency`. Terms are records.
    settings: Mapping[str, Any] = field(default_factory=dict)
    first: int = 1
    rounds: tuple[RoundRecord, ...] = ()

    @property
    def player_ids(self) -> set[int]:
        settings = self.settings
        named = {*settings.get("roster", ()), *settings.get("next_seats", ())}
        if settings.get("next_dealer_id") is not None:
            named.add(settings["next_dealer_id"])
        return named.union(*(record.player_ids for record in self.rounds))

    def with_players(self, new: PlayerMap) -> Self:
        """Where two players become one who was only waiting to play, they are listed once."""
        settings = dict(self.settings)
        for name in settings.keys() & {"roster", "next_seats"}:
            settings[name] = _once_each(new.get(one, one) for one in settings[name])
        if dealer_id := settings.get("next_dealer_id"):
            settings["next_dealer_id"] = new.get(dealer_id, dealer_id)
        if len(settings.get("next_seats", ())) == 1:
            settings |= {"next_seats": [], "next_dealer_id": None}
        rounds = (record.with_players(new) for record in self.rounds)
        return replace(
            self,
            settings=settings,
            rounds=tuple(
                one if one.entered else replace(one, seats=tuple(_once_each(one.seats)))
                for one in rounds
            ),
        )

    def to_json(self) -> dict[str, Any]:
        """Each round names its terms by their place in one list."""
        terms = list(dict.fromkeys(record.terms for record in self.rounds))
        return {
            "format": 2,
            "terms": [one.to_json() for one in terms],
            "settings": {name: _setting_to_json(value) for name, value in self.settings.items()},
            "first": self.first,
            "rounds": [one.to_json() | {"terms": terms.index(one.terms)} for one in self.rounds],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        terms = [TermsRecord(**one) for one in data["terms"]]
        return cls(
            {name: _setting_from_json(name, value) for name, value in data["settings"].items()},
            data["first"],
            tuple(RoundRecord.from_json(one, terms[one["terms"]]) for one in data["rounds"]),
        )


def _without_defaults(fact: WinRecord | IncidentRecord) -> dict[str, Any]:
    defaults = {one.name: one.default for one in fields(fact)}
    return {name: value for name, value in vars(fact).items() if value != defaults[name]}


def _once_each(player_ids: Iterable[int]) -> list[int]:
    return list(dict.fromkeys(player_ids))


def _setting_to_json(value: Any) -> Any:
    if isinstance(value, TermsRecord):
        return value.to_json()
    return value.isoformat() if isinstance(value, datetime) else value


def _setting_from_json(name: str, value: Any) -> Any:
    if value is not None and name in TERMS_SETTINGS:
        return TermsRecord(**value)
    if value is not None and name in _MOMENT_SETTINGS:
        return datetime.fromisoformat(value)
    return value
