"""A winning hand as a device sends and reads it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from scoring.models.records import WinRecord
from scoring.rules import Opening, Win, read_cards
from scoring.rules.hands import HAND_SIZE

from .facts import win_record


class Hand(BaseModel):
    red: Annotated[int, Field(strict=True, ge=0, le=HAND_SIZE)] | None = None
    self_drawn: bool = False
    opening: Opening | Literal[""] = ""
    cards: Annotated[str, Field(max_length=60, exclude=True)] = ""

    def won_by(self, player_id: int) -> WinRecord:
        """Refuses a hand that cannot win."""
        cards = read_cards(self.cards)
        return win_record(Win(player_id, self.red, self.self_drawn, self.opening or None, cards))
