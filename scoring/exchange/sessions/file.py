"""What a session file holds: one session's facts, with players as names. See `docs/formats.md`."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from scoring.base.settlement import Transfer
from scoring.games.rounds import ScoredRound, score_rounds
from scoring.models.players import Player, Players
from scoring.models.records import RoundRecord, TermsRecord
from scoring.models.totals import Tally

FORMAT = "bitledger-session/1"


@dataclass(frozen=True)
class FileEntry:
    """A payment or an adjustment on the session's tab, in smallest units."""

    kind: str
    #: The stake's, unless the entry was voided before the session's currency was corrected.
    currency: str
    movements: tuple[Transfer[str], ...]
    at: datetime | None = None
    voided_at: datetime | None = None
    method: str = ""
    note: str = ""
    dollar_cents: int | None = None
    rate: int | None = None
    purpose: str = ""
    total: int | None = None


@dataclass(frozen=True, kw_only=True)
class SessionFile:
    """A time is None where the file leaves it out, and naive where it gives no offset."""

    uid: str = ""
    name: str = ""
    started: datetime | None = None
    ended: datetime | None = None
    voided: bool = False
    players: tuple[str, ...]
    #: Those of the first round, if there is one.
    opening_terms: TermsRecord
    currency: str = ""
    #: A player's id in these is their place in `players`, from 1.
    rounds: tuple[RoundRecord, ...]
    #: Whether the last round is unfinished.
    is_open: bool = False
    #: Chosen in the middle of the unfinished round, for the one after it.
    next_seats: tuple[str, ...] = ()
    next_dealer: str = ""
    next_terms: TermsRecord | None = None
    entries: tuple[FileEntry, ...] = ()
    #: Whether debts went to a running tab, which the file does not hold.
    carried: bool = False
    #: The id and the name of its gathering.
    gathering: tuple[str, str] | None = None

    @property
    def names(self) -> dict[int, str]:
        return dict(enumerate(self.players, 1))

    def score(self) -> tuple[list[ScoredRound], Tally]:
        tally, open_number = Tally(), len(self.rounds) if self.is_open else None
        players = unsaved_players(self.players)
        return list(score_rounds(self.rounds, players, tally, open_number=open_number)), tally

    @property
    def other_players(self) -> tuple[str, ...]:
        """Named in an entry, but not among the players."""
        named = dict.fromkeys(
            name
            for entry in self.entries
            for movement in entry.movements
            for name in (movement.payer, movement.payee)
        )
        return tuple(name for name in named if name not in self.players)


def unsaved_players(names: Sequence[str]) -> Players:
    """For scoring a file without a ledger."""
    return {pk: Player(pk=pk, name=name) for pk, name in enumerate(names, 1)}
