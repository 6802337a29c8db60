"""What waits for the next round, after a change to this one. So does `night/waiting.js`."""

from collections.abc import Sequence
from dataclasses import replace

from scoring.models.records import TermsRecord


def carried_seats(was: Sequence[int], now: Sequence[int], waiting: Sequence[int]) -> list[int]:
    """Makes on `now` the change that led from `was` to `waiting`."""
    # Whoever has just taken a chair takes over its plans too.
    chairs = {
        old: new
        for old, new in _handed_on(was, now).items()
        if old in waiting and new not in waiting
    }
    was, waiting = ([chairs.get(one, one) for one in seats] for seats in (was, waiting))
    seats = _with_comings_and_goings(now, was, waiting)
    if _with_comings_and_goings(was, was, waiting) == waiting:
        return seats
    in_order = (one for one in waiting if one in seats)
    return [next(in_order) if one in waiting else one for one in seats]


def carried_terms(was: TermsRecord, now: TermsRecord, waiting: TermsRecord) -> TermsRecord:
    """A new stake and new rules add up. Otherwise what waits stays as it was chosen."""
    for staked, ruled in ((waiting, now), (now, waiting)):
        if replace(staked, stake=was.stake) == was == replace(ruled, rules=was.rules):
            return replace(ruled, stake=staked.stake)
    return waiting


def _handed_on(was: Sequence[int], now: Sequence[int]) -> dict[int, int]:
    """For each who gets up, who sits down."""
    return dict(zip(_only_in(was, now), _only_in(now, was), strict=False))


def _with_comings_and_goings(
    seats: Sequence[int], was: Sequence[int], waiting: Sequence[int]
) -> list[int]:
    chairs = {old: new for old, new in _handed_on(was, waiting).items() if new not in seats}
    changed = _only_in([chairs.get(one, one) for one in seats], _only_in(was, waiting))
    for one in _only_in(waiting, [*was, *changed]):
        changed.insert(waiting.index(one), one)
    return changed


def _only_in(these: Sequence[int], those: Sequence[int]) -> list[int]:
    return [one for one in these if one not in those]
