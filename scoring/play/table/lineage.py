"""Which round is which, though it has been changed or has another number. It reads no database.

A round is followed by its place, swap by swap. Facts cannot tell, since rounds are often alike.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

from scoring.play.services.edits import Edit

from .session_state import SessionState

#: For each round of a run, the place that it had before. None for one that is new.
Sources = Sequence[int | None]


@dataclass(frozen=True)
class Swap:
    """One change to a session: from place `start`, `size` rounds gave way to others."""

    start: int
    size: int
    #: Counted from `start`.
    sources: Sources
    #: It renumbers nothing. A round that it loses was emptied, and can be entered anew.
    is_in_place: bool = False
    #: The key of the change that it makes, undoes or redoes.
    name: str = ""

    @classmethod
    def in_place(cls, edit: Edit, before: SessionState, after: SessionState) -> "Swap":
        start, played = edit.before.first - 1, min(before.rounds_begun, after.rounds_begun)
        size, places = len(edit.before.rounds), range(len(edit.after.rounds))
        sources = [n if n < min(size, played - start) else None for n in places]
        return cls(start, size, sources, is_in_place=True)

    @classmethod
    def over_all(cls, size: int, sources: Sources) -> "Swap":
        """From the first place in the session, which is cut off as far as nothing moves."""
        start = len(list(takewhile(lambda one: one[0] == one[1], enumerate(sources))))
        moved = [None if source is None else source - start for source in sources[start:]]
        return cls(start, size - start, moved)

    def backwards(self) -> "Swap":
        places = {source: place for place, source in enumerate(self.sources)}
        sources = list(map(places.get, range(self.size)))
        return replace(self, size=len(self.sources), sources=sources, name="")

    def to_json(self) -> dict[str, Any]:
        return {"start": self.start, "size": self.size, "sources": self.sources}


@dataclass(frozen=True)
class Descent:
    """What has become of a session's rounds. All are given by place."""

    #: For each round that comes from one of them, which.
    origins: dict[int, int]
    #: Those that have gone, and have left no place to fill.
    taken_out: set[int]
    #: For each round that a swap put in, a tag. It is the same on any side that took that swap.
    tags: dict[int, Hashable]


def follow(count: int, swaps: Iterable[Swap]) -> Descent:
    """A session's first `count` rounds, through the `swaps`."""
    # At each place: an origin, a tag, or None for a round that was played since.
    line: list[Hashable] = list(range(count))
    replaced: dict[Hashable, dict[int, Hashable]] = {}
    taken_out: set[Hashable] = set()
    for swap in swaps:
        end = swap.start + swap.size
        line += [None] * (end - len(line))
        were = dict(enumerate(line[swap.start : end]))
        new: dict[int, Hashable] = {}
        if swap.name:
            tags = {place: (swap.name, place) for place in range(len(swap.sources))}
            # An undo or a redo brings back the very rounds that its opposite took away.
            new |= replaced.get(swap.name, {} if swap.is_in_place else tags)
            replaced[swap.name] = were
        line[swap.start : end] = heirs = [
            new.get(place) if source is None else were[source]
            for place, source in enumerate(swap.sources)
        ]
        taken_out = taken_out.union(() if swap.is_in_place else were.values()).difference(heirs)
    return Descent(
        {place: one for place, one in enumerate(line) if isinstance(one, int)},
        {one for one in taken_out if isinstance(one, int)},
        {place: one for place, one in enumerate(line) if isinstance(one, tuple)},
    )
