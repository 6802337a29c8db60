"""What a screen showed. A write carries one of these, and is refused unless it still holds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Expectation:
    """Two of different kinds are never equal, so one cannot pass for another."""

    value: int


class SessionVersion(Expectation):
    pass


class TabVersion(Expectation):
    pass


class AmountDue(Expectation):
    """On one line of a plan, so that two people can pay different lines at once."""


class RielRate(Expectation):
    pass


class NewestSession(Expectation):
    """Its id, so that two devices cannot both start the next one."""


class TabsToCarry(Expectation):
    """A checksum of their ids and versions."""


class Rounding(Expectation):
    """A checksum of what it moves, which a win can change without raising the tab's version."""


class NewestClaim(Expectation):
    """Its id, among those between two players, so that one payment cannot be claimed twice."""


class RecordedSince(Expectation):
    """The amount of the payments that a claim may be the same as."""
