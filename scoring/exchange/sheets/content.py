"""What a sheet holds once it is read, with players as names."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from enum import Enum, auto
from fractions import Fraction

from scoring.base.messages import Message
from scoring.base.points import PARTS_OF_A_POINT, Points, after_bearing, apportion, exact
from scoring.formatting.numbers import money, signed, signed_money
from scoring.parsing.dates import Order


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a sheet may not say, and the person importing it does."""

    #: Empty for points only, and None until it is known.
    currency: str | None = None
    #: As typed, since each row could be in another currency. Empty where cells are money.
    per_point: str = ""
    game: str = ""
    order: Order | None = None
    #: The first year, for dates that have none.
    year: int | None = None
    #: Whether a player with only zeros in a night played it.
    zeros_played: bool | None = True
    #: Whether a row that equals the sums above it, and could be a round, is a total.
    sums_are_totals: bool | None = None
    #: Who bears the difference of what does not add up: "winners", "everyone" or nobody.
    shared_by: str = ""
    owed: bool = False
    skip_unbalanced: bool = False
    #: The name to use in the ledger, by the key of a name in the sheet.
    names: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Unit:
    """What the figures of a row count: smallest units of money, or hundredths of a point."""

    currency: str
    #: Smallest units for each point. Where cells are money, a point is one smallest unit.
    stake: int
    cells_are_money: bool

    def points(self, figure: int) -> Points:
        return figure if self.cells_are_money else exact(figure / PARTS_OF_A_POINT)

    def results(self, lines: Iterable["SheetLine"]) -> Counter[str]:
        """In money, which each round shares out by itself. With no currency, as the figures."""
        if self.cells_are_money or not self.currency:
            return added_up(lines)
        totals: Counter[str] = Counter()
        for line in lines:
            worth = (Fraction(one * self.stake, PARTS_OF_A_POINT) for one in line.figures)
            totals.update(apportion(dict(zip(line.names, worth, strict=True)), line.names))
        return totals

    def with_sign(self, figure: int) -> str:
        points = self.points(figure)
        return signed_money(figure, self.currency) if self.cells_are_money else signed(points)

    def size(self, figure: int) -> str:
        points = self.points(abs(figure))
        return money(abs(figure), self.currency) if self.cells_are_money else f"{points:,}"


@dataclass(frozen=True, slots=True)
class SheetLine:
    """The figures of one row."""

    number: int
    names: tuple[str, ...]
    figures: tuple[int, ...]
    game: str = ""

    def borne_by(self, who: str) -> "SheetLine":
        """Adding up to zero, as a sitting at the table would."""
        if not sum(self.figures):
            return self
        exactly = after_bearing(dict(enumerate(self.figures)), who)
        return replace(self, figures=tuple(apportion(exactly, exactly).values()))


class Kind(Enum):
    #: A night, with a round on each line.
    ROUNDS = auto()
    #: A night whose lines add up to one round.
    RESULT = auto()
    #: No night, but lines to add to the running tab.
    BALANCES = auto()


@dataclass
class Part:
    """The lines of one night, or of one expense."""

    kind: Kind
    #: What tells it from the others, here and in a later copy of the sheet.
    mark: str
    day: date
    unit: Unit
    lines: list[SheetLine] = field(default_factory=list)
    #: Only where the sheet gives a time.
    started: datetime | None = None


class Question(Enum):
    """What must be answered before a sheet is imported."""

    CURRENCY = auto()
    PER_POINT = auto()
    ORDER = auto()
    YEAR = auto()
    ZEROS = auto()
    SUMS = auto()


@dataclass
class Sheet:
    questions: dict[Question, Message] = field(default_factory=dict)
    #: By their numbers: the rows that do not count, and those that could be totals or rounds.
    left_out: set[int] = field(default_factory=set)
    doubtful: list[int] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)
    #: What was passed over, and what looks wrong.
    notes: list[Message] = field(default_factory=list)
    #: Rows and nights that do not add up to zero, and are not among the parts.
    unbalanced: list[Message] = field(default_factory=list)
    #: Those that do not either, and whose difference is shared.
    borne: list[Message] = field(default_factory=list)
    #: With any of these, nothing can be imported.
    problems: list[Message] = field(default_factory=list)


def added_up(lines: Iterable[SheetLine]) -> Counter[str]:
    totals: Counter[str] = Counter()
    for line in lines:
        for name, figure in zip(line.names, line.figures, strict=True):
            totals[name] += figure
    return totals
