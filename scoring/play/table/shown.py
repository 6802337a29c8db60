"""What a device says that its screen showed, and the types of its fields.

Queues outlive releases, so a field can be added here, with a default, but never changed.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    Field,
    PlainSerializer,
    model_validator,
)

from scoring.base import limits
from scoring.base.refusals import Refusal
from scoring.games.make_ten.hand_entry import Hand
from scoring.games.registry import game_of
from scoring.models import Player
from scoring.models.records import IncidentRecord, Move, RoundRecord, TermsRecord
from scoring.play.services.seating import Seating

from .bounds import Items, OneForEachPlayer, at_most

_NO_CONTROLS = r"^[^\x00-\x1f]*$"
_MOST_FACTS = 1000
#: A tab can also have people who paid and did not play.
_MOST_NAMED = 10 * limits.PLAYERS_IN_SESSION
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]
Uid = Annotated[str, Field(min_length=1, max_length=64, pattern=_NO_CONTROLS)]
Text = Annotated[str, Field(max_length=limits.NAME_LENGTH, pattern=_NO_CONTROLS)]
#: What a command calls a player: their uid or, from a released page, their name.
Handle = Text
Whole = Annotated[int, Field(strict=True, ge=-(2**53), le=2**53)]
TypedScore = Annotated[
    float,
    Field(strict=True, ge=-(2**53), le=2**53),
    AfterValidator(lambda points: int(points) if points.is_integer() else points),
    PlainSerializer(lambda points: points),
]
Count = Annotated[int, Field(strict=True, ge=0, le=_MOST_FACTS)]
Moment = Annotated[
    AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), le=datetime(9000, 1, 1, tzinfo=UTC))
]
#: Gives the player whom a handle means.
Who = Callable[[str], Player]


class ShownTerms(BaseModel):
    game: Text
    name: Text = ""
    rules: Annotated[
        dict[Text, bool | TypedScore | Text | OneForEachPlayer[TypedScore]], at_most(50)
    ] = {}
    stake: Whole = 0

    @property
    def record(self) -> TermsRecord:
        return TermsRecord(self.game, self.name, self.rules, self.stake)

    @model_validator(mode="after")
    def check_shape(self) -> Self:
        """Terms that a game merely refuses are left for the service, which says why."""
        try:
            game = game_of(self.record)
            game.summary(self.record)
            with suppress(Refusal):
                game.check_terms(self.record)
        except (Refusal, TypeError) as error:
            raise ValueError("These are not the terms of any game.") from error
        return self


class ShownWin(Hand):
    player: Handle
    voided: bool = False


class ShownIncident(BaseModel):
    kind: Literal["penalty", "left"]
    player: Handle
    points: Count = 0
    after: Count = 0
    voided: bool = False


class ShownMove(BaseModel, extra="allow"):
    """A `Move`. Its game checks its further fields."""

    kind: Text
    players: OneForEachPlayer[Handle] = []
    __pydantic_extra__: dict[Text, bool | Whole | Text]

    def by(self, who: Who) -> Move:
        return Move.from_json(self.model_dump(), lambda handle: who(handle).pk)


ShownMoves = Annotated[Items[ShownMove], at_most(limits.MOVES_IN_ROUND)]


class ShownTable(BaseModel):
    """What the screen showed when a command was made."""

    name: Text = ""
    currency: Annotated[str, Field(pattern=r"^([A-Z]{3})?$")] = ""
    seats: OneForEachPlayer[Handle] = []
    dealer: Handle | None = None
    terms: ShownTerms
    #: What had happened in the round. A released page does not say.
    wins: Annotated[Items[ShownWin], at_most(_MOST_FACTS)] | None = None
    incidents: Annotated[Items[ShownIncident], at_most(_MOST_FACTS)] = []
    moves: ShownMoves = []
    #: The name that the device has for each uid.
    names: Annotated[Items[tuple[Handle, Text]], at_most(_MOST_NAMED)] = []
    #: From a released page: the ledger's id for each name that it knew one for.
    ids: Annotated[Items[tuple[Text, Whole]], at_most(_MOST_NAMED)] = []
    #: The newest money entry on its tab that the device knew of.
    last_entry: Whole = 0
    #: When that was made, since a restored ledger gives its id out again. A released page has none.
    last_entry_at: Text = ""

    @property
    def handles(self) -> list[str]:
        facts: list[ShownWin | ShownIncident] = [*(self.wins or ()), *self.incidents]
        named = [
            *(fact.player for fact in facts),
            *(one for move in self.moves for one in move.players),
        ]
        return [*self.seats, *filter(None, [self.dealer]), *named]

    def round(self, who: Who) -> RoundRecord:
        dealer = who(self.dealer) if self.dealer else None
        dealt = Seating(list(map(who, self.seats)), dealer=dealer).dealt(self.terms.record)
        wins = (
            replace(win.won_by(who(win.player).pk), voided=win.voided) for win in self.wins or ()
        )
        incidents = (
            IncidentRecord(one.kind, who(one.player).pk, one.points, one.after, one.voided)
            for one in self.incidents
        )
        moves = tuple(move.by(who) for move in self.moves)
        return replace(dealt, wins=tuple(wins), incidents=tuple(incidents), moves=moves)
