"""What a player's page opens with: what they owe or are owed."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import BooleanField, ExpressionWrapper

from scoring.models import Player
from scoring.money.selectors.balances import usual_first
from scoring.money.selectors.tabs import hosted_and_unpaid, in_play, unsettled


@dataclass
class PlayerUnpaid:
    #: Positive if it is owed to them, and 0 where their debts cancel out.
    balance: int = 0
    #: The part of it that is from tables still in play.
    in_play: int = 0

    @property
    def size(self) -> int:
        return abs(self.balance)


def unpaid_of(player: Player) -> dict[str, PlayerUnpaid]:
    """By currency."""
    unpaid: dict[str, PlayerUnpaid] = defaultdict(PlayerUnpaid)
    is_in_play = ExpressionWrapper(in_play("tab"), BooleanField())
    rows = unsettled().filter(player=player)
    for currency, amount, is_open in rows.values_list("tab__currency", "amount", is_in_play):
        unpaid[currency].balance += amount
        unpaid[currency].in_play += amount * is_open
    for currency in hosted_and_unpaid().filter(host=player).values_list("currency", flat=True):
        unpaid.setdefault(currency, PlayerUnpaid())
    return {currency: unpaid[currency] for currency in sorted(unpaid, key=usual_first)}
