"""A match: the run of rounds over which totals are kept."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Self

from scoring.base.points import Points, exact, total, worth


@dataclass(frozen=True)
class Scoring:
    """A game's rules. Its terms hold those that differ from these."""

    best: str = "highest"
    target: Points | None = None
    pays: str = "difference"

    def leaders(self, scores: Mapping[int, Points]) -> list[int]:
        best = (min if self.best == "lowest" else max)(scores.values())
        return [player_id for player_id, points in scores.items() if points == best]


@dataclass(frozen=True)
class Match:
    scoring: Scoring
    #: By player id, for everyone with a score in it.
    totals: Mapping[int, Points] = field(default_factory=dict)
    is_over: bool = False

    @classmethod
    def going_on(cls, scoring: Scoring, memory: Mapping[str, Any]) -> Self:
        """The one in `memory`, unless that is over or was scored in another way."""
        if not memory or memory["is_over"] or Scoring(**memory["scoring"]) != scoring:
            return cls(scoring)
        return cls(scoring, dict(memory["totals"]))

    def after(self, scores: Mapping[int, Points], *, is_ended: bool) -> "Match":
        totals = dict(self.totals)
        for player_id, points in scores.items():
            totals[player_id] = exact(totals.get(player_id, 0) + points)
        target = self.scoring.target
        return Match(
            self.scoring, totals, is_ended or bool(target and max(totals.values()) >= target)
        )

    @property
    def memory(self) -> dict[str, Any]:
        totals = list(map(list, self.totals.items()))
        return {"scoring": dict(vars(self.scoring)), "totals": totals, "is_over": self.is_over}

    @property
    def winner_ids(self) -> list[int]:
        return self.scoring.leaders(self.totals) if self.is_over else []

    def money(self, scores: Mapping[int, Points], stake: int) -> dict[int, Fraction | int]:
        """For the round, with these `scores`, that has brought it here."""
        if self.scoring.pays == "difference":
            stake, everyone = (
                -stake if self.scoring.best == "lowest" else stake,
                total(scores.values()),
            )
            return {
                player_id: len(scores) * worth(points, stake) - worth(everyone, stake)
                for player_id, points in scores.items()
            }
        if not (winner_ids := self.winner_ids):
            return {}
        prize = Fraction(stake * (len(self.totals) - len(winner_ids)), len(winner_ids))
        return {one: prize if one in winner_ids else -stake for one in self.totals}
