"""Rounds whose lineage says nothing, matched by what happened in them. It reads no database."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher

from scoring.play.services.edits import alike_at_start

Facts = tuple[Hashable, ...]


def is_start_of(these: Facts, those: Facts) -> bool:
    return these[:1] == those[:1] and tuple(fact for fact in those if fact in these) == these


def runs_alike(these: Sequence[Facts], those: Sequence[Facts]) -> list[tuple[int, int, int]]:
    """Each run's start in both, and its length. Rounds stay in place unless more match if moved."""
    start = alike_at_start(these, those)
    these, those = these[start:], those[start:]
    pairs = enumerate(zip(these, those, strict=False))
    in_place = [(place, place, 1) for place, (one, other) in pairs if one == other]
    moved = SequenceMatcher(None, these, those, autojunk=False).get_matching_blocks()[:-1]
    runs = moved if sum(run.size for run in moved) > len(in_place) else in_place
    return [(0, 0, start), *((start + here, start + there, size) for here, there, size in runs)]


def entered_again(old: Sequence[Facts], new: Sequence[Facts]) -> Iterator[tuple[int, int]]:
    """The new place and the old of each round that is as it was. The last need only begin alike."""
    last = next(filter(None, reversed(old)), ())
    these, those = ([last if one[:1] == last[:1] else one for one in side] for side in (old, new))
    for here, there, size in runs_alike(these, those):
        yield from ((there + n, here + n) for n in range(size))
