"""What a player's page opens with: what they owe or are owed."""

from collections import defaultdict
from dataclasses import dataclass

from scoring.models import Player
from scoring.money.selectors.balances import usual_first
from scoring.money.selectors.tabs import unsettled


@dataclass
class Unpaid:
    #: Positive if it is owed to them, and 0 where their debts cancel out.
    balance: int = 0
    #: The part of it that is from tables still in play.
    in_play: int = 0

    @property
    def size(self) -> int:
        return abs(self.balance)


def unpaid_of(player: Player) -> dict[str, Unpaid]:
    """By currency."""
    unpaid: dict[str, Unpaid] = defaultdict(Unpaid)
    rows = unsettled().filter(player=player)
    for currency, amount, is_running, ended_at, voided in rows.values_list(
        "tab__currency",
        "amount",
        "tab__is_running",
        "tab__session__ended_at",
        "tab__session__voided",
    ):
        unpaid[currency].balance += amount
        if not (is_running or ended_at or voided):
            unpaid[currency].in_play += amount
    return {currency: unpaid[currency] for currency in sorted(unpaid, key=usual_first)}
