"""Points, which have at most two decimals, and the sharing of money that does not divide."""

from collections.abc import Hashable, Iterable, Mapping
from fractions import Fraction
from math import floor
from typing import TypeVar

P = TypeVar("P", bound=Hashable)

#: An `int` wherever it is whole. A float is safe here, since every sum goes through `exact`.
Points = float
PARTS_OF_A_POINT = 100


def exact(points: Points) -> Points:
    """Without the error that adding floats leaves."""
    if points % 1 == 0:
        return int(points)
    whole, parts = divmod(hundredths(points), PARTS_OF_A_POINT)
    return round(points, 2) if parts else whole


def hundredths(points: Points) -> int:
    return round(points * PARTS_OF_A_POINT)


def total(figures: Iterable[Points]) -> Points:
    return exact(sum(figures))


def worth(points: Points, stake: int) -> Fraction | int:
    """In smallest units of money, exactly."""
    if isinstance(points, int):
        return points * stake
    return Fraction(hundredths(points) * stake, PARTS_OF_A_POINT)


def after_bearing(
    nets: Mapping[P, int], who: str, chosen: Iterable[P] = ()
) -> dict[P, Fraction | int]:
    """Adding up to zero: at the cost of the "winners" in proportion, or else evenly."""
    winners = {one: net for one, net in nets.items() if net > 0}
    weights = winners if who == "winners" and winners else dict.fromkeys([*chosen] or nets, 1)
    off, whole = sum(nets.values()), sum(weights.values())
    return {one: net - Fraction(off * weights.get(one, 0), whole) for one, net in nets.items()}


def apportion(shares: Mapping[P, Fraction | int], order: Iterable[P]) -> dict[P, int]:
    """Whole units with the same sum. Those left over go to the largest remainders, in `order`."""
    units = {player: floor(share) for player, share in shares.items()}
    if left := int(sum(shares.values()) - sum(units.values())):
        in_order = (player for player in order if player in shares)
        for player in sorted(in_order, key=lambda one: units[one] - shares[one])[:left]:
            units[player] += 1
    return units
