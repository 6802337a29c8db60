"""Which round is which, though it has been changed or has another number. It reads no database."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from scoring.games.registry import game_of
from scoring.models.records import RoundRecord
from scoring.play.services.edits import Edit, alike_at_start

Facts = tuple[Hashable, ...]


@dataclass(frozen=True)
class Step:
    """One change to a night: from place `start`, the rounds `before` gave way to `after`."""

    start: int
    before: Sequence[RoundRecord]
    after: Sequence[RoundRecord]

    @classmethod
    def of(cls, edit: Edit) -> "Step":
        return cls(edit.before.first - 1, edit.before.rounds, edit.after.rounds)


@dataclass(frozen=True)
class History:
    """A side's rounds when the two last met, and its steps since."""

    rounds: Sequence[RoundRecord] = ()
    steps: Sequence[Step] = ()

    def origins(self, base: Sequence[RoundRecord], now: Sequence[RoundRecord]) -> dict[int, int]:
        """For each place in `now` whose round comes from one in `base`, the place of that one."""
        found = dict(_recognised(base, self.rounds))
        line = [found.get(place) for place in range(len(self.rounds))]
        for step in self.steps:
            end = step.start + len(step.before)
            were = dict(enumerate(line[step.start : end]))
            heirs = {new: were.get(old) for new, old in _heirs(step)}
            line[step.start : end] = map(heirs.get, range(len(step.after)))
        origins = {place: origin for place, origin in enumerate(line) if origin is not None}
        # A round that was entered again, or turned down for another version, is that round still.
        here, there = max(origins, default=-1) + 1, max(origins.values(), default=-1) + 1
        again = _recognised(base[there:], now[here:], _begin_alike)
        return origins | {here + new: there + old for new, old in again}


def _begin_alike(these: Facts, those: Facts) -> bool:
    return these[:1] == those[:1]


def is_start_of(these: Facts, those: Facts) -> bool:
    return _begin_alike(these, those) and tuple(fact for fact in those if fact in these) == these


def runs_alike(these: Sequence[Facts], those: Sequence[Facts]) -> list[tuple[int, int, int]]:
    """Each run's start in both, and its length. Rounds stay in place unless more match if moved."""
    start = alike_at_start(these, those)
    these, those = these[start:], those[start:]
    pairs = enumerate(zip(these, those, strict=False))
    in_place = [(place, place, 1) for place, (one, other) in pairs if one == other]
    moved = SequenceMatcher(None, these, those, autojunk=False).get_matching_blocks()[:-1]
    runs = moved if sum(run.size for run in moved) > len(in_place) else in_place
    return [(0, 0, start), *((start + here, start + there, size) for here, there, size in runs)]


def _recognised(
    old: Sequence[RoundRecord],
    new: Sequence[RoundRecord],
    has_become: Callable[[Facts, Facts], bool] = is_start_of,
) -> Iterator[tuple[int, int]]:
    """The new place and the old of each round that is as it was. The last may have gone on."""
    these, those = (
        [game_of(one.terms).essentials(one).facts for one in rounds] for rounds in (old, new)
    )
    last = next(filter(None, reversed(these)), ())
    these, those = (
        [last if has_become(last, facts) else facts for facts in side] for side in (these, those)
    )
    for here, there, size in runs_alike(these, those):
        yield from ((there + n, here + n) for n in range(size))


def _heirs(step: Step) -> Iterator[tuple[int, int]]:
    """As `_recognised`, and the others were changed where they stood, unless they were emptied."""
    before, after = (_up_to_last_played(rounds) for rounds in (step.before, step.after))
    here = there = 0
    for new, old in _recognised(before, after):
        yield from zip(range(here, new), range(there, old), strict=False)
        yield new, old
        here, there = new + 1, old + 1
    yield from zip(range(here, len(after)), range(there, len(before)), strict=False)


def _up_to_last_played(rounds: Sequence[RoundRecord]) -> Sequence[RoundRecord]:
    return rounds[:-1] if rounds and rounds[-1].is_blank else rounds
