"""The transfers that clear a set of balances."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

from .points import PARTS_OF_A_POINT, Points, exact, hundredths

P = TypeVar("P", bound=Hashable)

#: The search doubles with each balance; at 16 it takes about a tenth of a second.
EXACT_UP_TO = 16


@dataclass(frozen=True)
class Transfer(Generic[P]):
    payer: P
    payee: P
    amount: int


def settle(balances: Mapping[P, int]) -> list[Transfer[P]]:
    """Transfers that clear `balances`, largest first. A positive balance is owed to its player.

    They are the fewest possible when `settles_in_fewest`, and otherwise at most n − 1.
    """
    if sum(balances.values()):
        raise ValueError("Balances must sum to zero.")
    transfers = [transfer for group in _groups(balances) for transfer in clear_in_turn(group)]
    return sorted(transfers, key=lambda transfer: -transfer.amount)


def settle_through(host: P, balances: Mapping[P, int]) -> list[Transfer[P]]:
    """Everyone who owes pays `host`, who pays everyone who is owed. Those who pay in come first."""
    others = {player: amount for player, amount in balances.items() if amount and player != host}
    return [
        Transfer(host, player, amount) if amount > 0 else Transfer(player, host, -amount)
        for player, amount in sorted(others.items(), key=lambda one: (one[1] > 0, -abs(one[1])))
    ]


def settle_points(balances: Mapping[P, Points]) -> list[Transfer[P]]:
    """Likewise for points, whose amounts may have decimals."""
    transfers = settle({player: hundredths(points) for player, points in balances.items()})
    return [
        Transfer(one.payer, one.payee, cast(int, exact(one.amount / PARTS_OF_A_POINT)))
        for one in transfers
    ]


def settles_in_fewest(balances: Mapping[P, Points]) -> bool:
    return sum(map(bool, balances.values())) <= EXACT_UP_TO


def _groups(balances: Mapping[P, int]) -> Iterator[dict[P, int]]:
    """A zero-sum group of k players needs k − 1 transfers, so the most groups need the fewest."""
    rest: dict[P, int] = {}
    for player, amount in balances.items():
        # Two opposite balances are a group in some best answer, and shrink the search.
        if opposites := [other for other in rest if rest[other] == -amount]:
            yield {player: amount, opposites[0]: rest.pop(opposites[0])}
        elif amount:
            rest[player] = amount
    if len(rest) > EXACT_UP_TO:
        yield rest
    else:
        yield from _most_groups(rest)


def _most_groups(balances: dict[P, int]) -> Iterator[dict[P, int]]:
    players = {1 << place: player for place, player in enumerate(balances)}
    # Both lists are indexed by a subset of the players, as a bit mask.
    sums = [0]
    for amount in balances.values():
        sums += [total + amount for total in sums]
    most = [0] * len(sums)
    for subset in range(1, len(sums)):
        most[subset] = max([most[subset ^ bit] for bit in players if subset & bit])
        most[subset] += not sums[subset]

    subset = len(sums) - 1
    group: dict[P, int] = {}
    while subset:
        bit = max((bit for bit in players if subset & bit), key=lambda bit: most[subset ^ bit])
        group[players[bit]] = balances[players[bit]]
        subset ^= bit
        if not sums[subset]:
            yield group
            group = {}


def clear_in_turn(group: Mapping[P, int]) -> Iterator[Transfer[P]]:
    """The largest debt goes to the largest credit, each time: quick, but not always the fewest."""
    left = dict(group)
    while any(left.values()):
        payer = min(left, key=left.__getitem__)
        payee = max(left, key=left.__getitem__)
        amount = min(-left[payer], left[payee])
        yield Transfer(payer, payee, amount)
        left[payer] += amount
        left[payee] -= amount
