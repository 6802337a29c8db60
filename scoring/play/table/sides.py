"""One version of a session, with each round's origin, ready to compare with another."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from scoring.games.registry import game_of
from scoring.games.seating import new_round
from scoring.models.records import RoundRecord
from scoring.play.services.open_round import NOTHING_WAITING, following_round

from .likeness import Facts, entered_again, is_start_of
from .lineage import Swap, follow
from .session_state import SessionState


def essentials_of(record: RoundRecord) -> RoundRecord:
    return game_of(record.terms).essentials(record)


@dataclass(frozen=True)
class Played:
    """A round that is over or has begun. Two are equal however they were tapped in."""

    essentials: RoundRecord
    is_open: bool
    record: RoundRecord = field(compare=False)
    number: int = field(compare=False)
    #: This round as it was when the sides parted, if it had begun by then.
    origin: "Played | None" = field(default=None, compare=False)
    #: The same for both sides' versions of a round that they are known to share.
    identity: Hashable = field(default=None, compare=False)

    @property
    def facts(self) -> Facts:
        return self.essentials.facts

    @property
    def marks(self) -> set[Hashable]:
        """All that has happened in it, which Undo could take back."""
        return {*self.facts, *([] if self.is_open else ["over"])}

    def leads_to(self, other: "Played") -> bool:
        """Whether the other is this round, gone further."""
        here, there = self.essentials, other.essentials
        is_start = is_start_of(self.facts, other.facts)
        return self.is_open and is_start and here.blank() == there.blank() and not there.voided


class Side:
    def __init__(self, state: SessionState, *, has_undone: bool = False) -> None:
        self.state, self.has_undone = state, has_undone
        self.rounds = [
            Played(essentials_of(record), number == state.open_number, record, number)
            for number, record in enumerate(state.rounds[: state.rounds_begun], 1)
        ]
        #: The numbers that rounds had when the sides parted, if they have left no place to fill.
        self.taken_out: set[int] = set()

    def descended_from(self, base: "Side", swaps: Sequence[Swap]) -> "Side":
        """Tells each round its origin and its identity."""
        descent = follow(len(base.rounds), swaps)
        self.taken_out = {place + 1 for place in descent.taken_out}
        # A round that was taken back and entered again is that round still.
        origins = descent.origins
        here, there = max(origins, default=-1) + 1, max(origins.values(), default=-1) + 1
        old, new = (
            [one.facts for one in side] for side in (base.rounds[there:], self.rounds[here:])
        )
        origins |= {here + now: there + was for now, was in entered_again(old, new)}
        self.rounds = [
            replace(one, origin=base.rounds[origins[place]], identity=origins[place])
            if place in origins
            else replace(one, identity=descent.tags.get(place))
            for place, one in enumerate(self.rounds)
        ]
        return self

    @cached_property
    def upcoming(self) -> list[RoundRecord]:
        """The next deal, and the one after it if something waits for that. None once it has ended.

        A deal has a dealer only where the table named one.
        """
        state = self.state
        if state.has_ended:
            return []
        last, earlier = state.rounds[-1], list(state.rounds_before(len(state.rounds)))
        following = following_round(state.session, last, earlier)
        following = replace(following, dealer_id=state.settings["next_dealer_id"])
        if not last.is_blank:
            return [following]
        if earlier and last.dealer_id == new_round(last.terms, last, earlier).dealer_id:
            last = replace(last, dealer_id=None)
        return [last, following] if any(map(state.settings.get, NOTHING_WAITING)) else [last]

    @cached_property
    def plan(self) -> list[RoundRecord]:
        """`upcoming`, to compare."""
        return list(map(essentials_of, self.upcoming))

    def has_made_plans(self, base: "Side") -> bool:
        """Whether it has chosen to go on in another way than it has been playing."""
        if len(self.rounds) <= len(base.rounds):
            return self.plan != base.plan
        return self.plan != [replace(self.rounds[-1].essentials.blank(), dealer_id=None)]
