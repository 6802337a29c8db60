"""The commands that a device sends, and the step that each one takes.

Queues outlive releases, so a field can be added here, with a default, but never changed.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from django.utils import timezone
from pydantic import (
    BaseModel,
    Field,
)

from scoring.base import limits
from scoring.base.names import read_text
from scoring.core.writes import Write
from scoring.games.make_ten.hand_entry import Hand
from scoring.parsing.currencies import read_currency
from scoring.parsing.dates import horizon
from scoring.play.services import seating, sessions, steps
from scoring.play.services.edits import Step
from scoring.play.services.open_round import OpenRound
from scoring.play.services.seating import Seating, When
from scoring.rules import IncidentKind

from .bounds import OneForEachPlayer
from .shown import (
    Handle,
    Key,
    Moment,
    ShownMoves,
    ShownTable,
    ShownTerms,
    Text,
    TypedScore,
    Uid,
    Who,
    Whole,
)
from .taps import Tap, tap_in_words


class Command(BaseModel):
    kind: str
    key: Key
    night: Uid
    #: The key of the last change to the session's play that its screen showed.
    follows: Key | None
    at: Moment
    round: Whole | None = None
    table: ShownTable

    @property
    def handles(self) -> list[str]:
        """Those whom it is about, who are different people."""
        return []

    @property
    def open_number(self) -> int | None:
        """The device's number for the round that `table` shows."""
        return self.round

    @property
    def device_mark(self) -> str:
        """A device starts all its keys alike."""
        return self.key[:8]

    def write(self, device: str) -> Write:
        """No later than now, whatever the device's clock says."""
        return Write(self.key, device, at=min(self.at, timezone.now()))

    def in_words(self) -> str:
        names = dict(self.table.names)
        tap: Tap = self.model_dump(mode="json", exclude={"table"})
        if not isinstance(self, TableCommand) or isinstance(self, End):
            tap["round"] = None
        return tap_in_words(
            tap, self.table.terms.record, self.table.currency, lambda one: names.get(one, one)
        )


class Seated(BaseModel):
    seats: OneForEachPlayer[Handle]
    bench: OneForEachPlayer[Handle] = []
    dealer: Handle | None = None

    @property
    def handles(self) -> list[str]:
        return [*self.seats, *self.bench]

    def seating(self, who: Who) -> Seating:
        dealer = who(self.dealer) if self.dealer else None
        return Seating(list(map(who, self.seats)), list(map(who, self.bench)), dealer)


class ByPlayer(BaseModel):
    player: Handle

    @property
    def handles(self) -> list[str]:
        return [self.player]


class Start(Seated, Command):
    kind: Literal["start"]
    name: Text = ""
    currency: Text = ""
    terms: ShownTerms
    #: For a session that was kept on paper.
    played_at: Moment | None = None
    #: A session with which it makes a gathering.
    beside: Uid | None = None

    def settings(self) -> dict[str, Any]:
        is_on_paper = self.played_at and self.played_at < horizon()
        return {
            "name": read_text(self.name),
            "currency": self.currency and read_currency(self.currency),
            "started_at": self.played_at if is_on_paper else self.write("").at,
        }


class UndoOrRedo(Command):
    kind: Literal["undo", "redo"]
    target: Key


class TableCommand(Command):
    """One that needs the session to be open."""

    def step(self, current: OpenRound, who: Who) -> Step:
        raise NotImplementedError


class RoundCommand(TableCommand):
    """Something that happened in the open round."""


class Declare(ByPlayer, Hand, RoundCommand):
    kind: Literal["win"]

    def step(self, current: OpenRound, who: Who) -> Step:
        return steps.win_step(current, self.won_by(who(self.player).pk))


class Incident(ByPlayer, RoundCommand):
    kind: Literal["penalty", "left"]
    points: Whole = 0

    def step(self, current: OpenRound, who: Who) -> Step:
        player_id = who(self.player).pk
        return steps.incident_step(current, IncidentKind(self.kind), player_id, self.points)


class RanOut(RoundCommand):
    kind: Literal["ran_out"]

    def step(self, current: OpenRound, who: Who) -> Step:
        return steps.ran_out_step(current)


class Scores(RoundCommand):
    kind: Literal["scores"]
    scores: OneForEachPlayer[tuple[Handle, TypedScore]]
    payouts: OneForEachPlayer[TypedScore] = []

    @property
    def handles(self) -> list[str]:
        return [player for player, _points in self.scores]

    def step(self, current: OpenRound, who: Who) -> Step:
        scores = {who(player).pk: points for player, points in self.scores}
        return steps.scores_step(current, scores, self.payouts)


class WithMoves(BaseModel):
    moves: Annotated[ShownMoves, Field(min_length=1)]

    @property
    def handles(self) -> list[str]:
        return list(dict.fromkeys(one for move in self.moves for one in move.players))


class Moves(WithMoves, RoundCommand):
    kind: Literal["moves"]

    def step(self, current: OpenRound, who: Who) -> Step:
        return steps.moves_step(current, [move.by(who) for move in self.moves])


class Amendment(TableCommand):
    """It changes the round that it names, which may be over."""

    round: Annotated[int, Field(strict=True, ge=1, le=limits.ROUNDS_IN_SESSION + 1)]


class Amend(WithMoves, Amendment):
    kind: Literal["amend"]

    @property
    def open_number(self) -> int | None:
        return self.round + 1

    def step(self, current: OpenRound, who: Who) -> Step:
        return steps.amend_step(current, self.round, [move.by(who) for move in self.moves])


class SelfDrawn(ByPlayer, Amendment):
    kind: Literal["self_drawn"]
    on: bool

    @property
    def open_number(self) -> int | None:
        """It is for the last win, which may have ended its round. A released page does not say."""
        if self.table.wins is None:
            return None
        return self.round + all(win.player != self.player for win in self.table.wins)

    def step(self, current: OpenRound, who: Who) -> Step:
        return steps.self_drawn_step(current, self.round, who(self.player).pk, self.on)


class ChangeOfTable(TableCommand):
    """Its `round` is the first that it holds for."""

    when: When = None
    #: It changes only what it names. A released page's also dropped what waited, and went back to
    #: the game's earlier seats.
    keeps_rest: bool = False

    @property
    def open_number(self) -> int | None:
        return self.round and self.round - (self.when == "next")


class Seats(Seated, ChangeOfTable):
    kind: Literal["seats"]

    def step(self, current: OpenRound, who: Who) -> Step:
        return seating.seats_step(current, self.seating(who), self.when, keeps_rest=self.keeps_rest)


class ChangeTerms(ChangeOfTable):
    kind: Literal["terms"]
    terms: ShownTerms
    #: Who plays, where more are sitting than the game seats.
    seats: OneForEachPlayer[Handle] = []

    @property
    def handles(self) -> list[str]:
        return list(self.seats)

    def step(self, current: OpenRound, who: Who) -> Step:
        if not self.keeps_rest:
            return seating.released_terms_step(current, self.terms.record, self.when)
        seats = [who(seat).pk for seat in self.seats]
        return seating.terms_step(current, self.terms.record, self.when, seats)


class End(TableCommand):
    kind: Literal["end"]

    def step(self, current: OpenRound, who: Who) -> Step:
        return sessions.end_step(current, self.write("").at)


class MoneyCommand(Command):
    """Money that moved is right whatever the play, so it follows nothing."""


class Pay(MoneyCommand):
    kind: Literal["pay"]
    payer: Handle
    payee: Handle
    amount: Whole

    @property
    def handles(self) -> list[str]:
        return [self.payer, self.payee]


class Unpay(MoneyCommand):
    kind: Literal["unpay"]
    target: Key


AnyCommand = Annotated[
    Start
    | Declare
    | Incident
    | RanOut
    | Scores
    | Moves
    | Amend
    | SelfDrawn
    | Seats
    | ChangeTerms
    | End
    | UndoOrRedo
    | Pay
    | Unpay,
    Field(discriminator="kind"),
]


def chain_from(commands: Sequence[Command]) -> list[Command]:
    """The first, and the play that followed it on its screen. Other devices' taps are left out."""
    chain = [commands[0]]
    for command in commands[1:]:
        if command.follows == chain[-1].key and not isinstance(command, MoneyCommand):
            chain.append(command)
    return chain
