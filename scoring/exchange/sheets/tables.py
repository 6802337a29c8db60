"""A sheet's table as plain data: which tab, which way round, and what each column is."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from itertools import dropwhile

from scoring.base import limits
from scoring.base.names import harmless
from scoring.base.refusals import Refusal
from scoring.parsing.amounts import signs_beside
from scoring.parsing.dates import AmbiguousDay, Order, order_shown_by, read_day
from scoring.parsing.signs import currency_named_by, is_money_sign

from .cells import LEAP_YEAR, is_blank, is_figure, lacks_year, with_year
from .grids import Grid, Row, column_letters
from .headings import Role, is_a_check, says_total, without_unit

_DITTO = ('"', "''", "〃", "”", "same", "ditto", "同上", "ដដែល")
_LEFT_THE_GROUP = re.compile(r"\s*[(（]removed[)）]$", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What the person importing a sheet has put in place of the guess."""

    tab: str = ""
    is_turned: bool | None = None
    #: The number of the header's row.
    header: int | None = None
    #: By a column's place, or by its heading.
    columns: Mapping[int | str, Role] = field(default_factory=dict)
    #: Whether a row counts, by its number.
    rows: Mapping[int, bool] = field(default_factory=dict)


class Shape(Enum):
    WIDE = auto()
    LONG = auto()
    POKERNOW = auto()
    SPLITWISE = auto()


@dataclass
class Survey:
    """What only a pass over all the rows tells."""

    dates: dict[str, None] = field(default_factory=dict)
    #: By the player's id, where there are ids.
    names: dict[str, str] = field(default_factory=dict)
    last_dated: int = 0
    has_zeros: bool = False
    has_blanks: bool = False


@dataclass
class SheetTable:
    grid: Grid
    header: Row
    #: The first cells under each heading, for every column that has any.
    samples: dict[int, list[str]]
    roles: dict[int, Role]
    choices: Choices
    #: Whether the person importing it has given any column another role.
    is_changed: bool = False
    #: All those of its workbook.
    tabs: list[str] = field(default_factory=list)

    def rows(self) -> Iterator[Row]:
        return rows_under(self.header, self.grid)

    def columns(self, *roles: Role) -> list[int]:
        return [column for column, role in self.roles.items() if role in roles]

    @cached_property
    def column(self) -> dict[Role, int]:
        """The first of each role."""
        return {role: column for column, role in reversed(self.roles.items())}

    def cell(self, row: Row, role: Role) -> str:
        return row[self.column.get(role)]

    def written_date(self, row: Row) -> str:
        """Empty where it is the one above."""
        cell = self.cell(row, Role.DATE)
        return "" if cell.lower() in _DITTO else cell

    def title(self, column: int) -> str:
        """Such as "C (Dara)"."""
        heading = harmless(self.header[column][: limits.NAME_LENGTH])
        return column_letters(column) + (f" ({heading})" if heading else "")

    def name_over(self, column: int) -> str:
        """The player whose column it is. Splitwise marks those who have left the group."""
        return _LEFT_THE_GROUP.sub("", without_unit(self.header[column])[0])

    @cached_property
    def shape(self) -> Shape:
        if Role.PLAYER in self.column:
            return Shape.POKERNOW if Role.TIME in self.column else Shape.LONG
        return Shape.SPLITWISE if Role.COST in self.column else Shape.WIDE

    @cached_property
    def figures(self) -> list[int]:
        """The columns that hold money or points."""
        if Role.PLAYER in self.column:
            return self.columns(Role.NET, Role.BUY_IN, Role.CASH_OUT)
        return self.columns(Role.FIGURES)

    @property
    def is_complete(self) -> bool:
        roles = self.column.keys()
        has_results = Role.NET in roles or roles >= {Role.BUY_IN, Role.CASH_OUT}
        is_dated = Role.DATE in roles or self.shape == Shape.POKERNOW
        return is_dated and (has_results if Role.PLAYER in roles else len(self.figures) > 1)

    @cached_property
    def signs(self) -> set[str]:
        """Those of money, in its header and beside its first figures."""
        signs = {without_unit(self.header[column])[1] for column in self.figures}
        figures = (cell for one in self.figures for cell in self.samples[one] if is_figure(cell))
        return set(filter(is_money_sign, signs.union(*map(signs_beside, figures))))

    @property
    def currency(self) -> str | None:
        """The one that its signs name beyond doubt."""
        named = set(map(currency_named_by, self.signs))
        return named.pop() if len(named) == 1 else None

    @cached_property
    def survey(self) -> Survey:
        survey = Survey()
        for row in self.rows():
            written = self.cell(row, Role.DATE)
            cells = [cell for column in self.figures if not is_blank(cell := row[column])]
            if is_meant_as_day(written):
                survey.dates[written], survey.last_dated = None, row.number
            if cells:
                survey.has_blanks |= len(cells) < len(self.figures)
                survey.has_zeros |= any(not cell.strip("0.,$៛ ") for cell in cells)
                if (name := self.cell(row, Role.PLAYER)) and not is_a_check(name):
                    survey.names.setdefault(self.cell(row, Role.PLAYER_ID) or name, name)
        return survey

    @property
    def names(self) -> list[str]:
        """The players', as written."""
        return list(self.survey.names.values() or map(self.name_over, self.columns(Role.FIGURES)))

    @property
    def zeros_may_be_absences(self) -> bool:
        return self.shape == Shape.WIDE and self.survey.has_zeros and not self.survey.has_blanks

    @property
    def needs_year(self) -> bool:
        return lacks_year(next(iter(self.survey.dates), ""))

    @cached_property
    def _full_dates(self) -> dict[str, str]:
        dates = self.survey.dates
        return {one: with_year(one, LEAP_YEAR) if lacks_year(one) else one for one in dates}

    @cached_property
    def order(self) -> Order | None:
        """Day or month first, where one of its dates shows which."""
        return next(filter(None, map(order_shown_by, self._full_dates.values())), None)

    @cached_property
    def doubtful_date(self) -> str:
        """One that reads both ways, where none shows which is right."""
        for written, full in self._full_dates.items():
            try:
                read_day(full, self.order)
            except Refusal as refusal:
                if isinstance(refusal, AmbiguousDay):
                    return written
        return ""


def rows_under(header: Row, grid: Grid) -> Iterator[Row]:
    return dropwhile(lambda row: row.number <= header.number, grid.rows())


def is_meant_as_day(cell: str) -> bool:
    """For a cell of the dates' column. Other text there is a label."""
    return bool(re.search(r"\d|^#", cell)) and not says_total(cell)
