"""Balances as the rows of a list, each with a bar to the scale of the largest."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from scoring.models import Player

#: To each side of zero, as in `money/balance_bars.html`.
_LONGEST = 50
_SHORTEST = 3


@dataclass(frozen=True)
class BalanceBar:
    player: Player
    amount: int
    #: Where the bar ends. It starts at 0.
    end: int
    among: Collection[Player]


def balance_bars(balances: Mapping[Player, int]) -> list[BalanceBar]:
    """Whoever is owed most comes first."""
    largest = max([1, *map(abs, balances.values())])
    bars = []
    for player, amount in sorted(balances.items(), key=lambda item: (-item[1], item[0].pk)):
        length = max(abs(amount) * _LONGEST // largest, _SHORTEST)
        bars.append(BalanceBar(player, amount, length if amount > 0 else -length, balances.keys()))
    return bars
