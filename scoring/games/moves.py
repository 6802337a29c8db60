"""The shapes in which a game declares its own kinds of fact."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.models.records import Move

#: In smallest units.
Amount = Annotated[int, Field(strict=True, ge=0, le=limits.AMOUNT)]


class Shape(BaseModel):
    """A `Move` with types. Its further fields are whole numbers, words or booleans."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: ClassVar[str]
    #: Ids. A subclass says how many.
    players: tuple[int, ...] = ()

    @property
    def move(self) -> Move:
        return Move.from_json({"kind": self.kind, **self.model_dump()})

    @classmethod
    def in_words(cls, move: Mapping[str, Any], currency: str) -> str:
        """`move` is its JSON, with names for players."""
        raise NotImplementedError


def read_moves(moves: Sequence[Move], shapes: Sequence[type[Shape]]) -> list[Shape]:
    if len(moves) > limits.MOVES_IN_ROUND:
        raise Refusal(_("A round holds at most 1,000 entries."))
    by_kind = {shape.kind: shape for shape in shapes}
    try:
        return [by_kind[one.kind](players=one.player_ids, **dict(one.values)) for one in moves]
    except (KeyError, ValidationError):
        raise Refusal(_("This game has no such entry.")) from None
