"""Reading a table's cells, and saying where a fault is."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from decimal import Decimal
from fractions import Fraction

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.names import name_key, read_name
from scoring.base.points import apportion, hundredths
from scoring.base.refusals import Refusal
from scoring.parsing.amounts import POINTS, exact_score, read_amount
from scoring.parsing.currencies import decimals, read_currency
from scoring.parsing.dates import why_too_late
from scoring.parsing.digits import plain
from scoring.parsing.signs import currency_named_by, own_signs

from .cells import LEAP_YEAR, is_blank, is_figure, lacks_year, read_cell_day, read_figure, with_year
from .content import Options, Sheet, Unit
from .grids import Row
from .headings import Role
from .tables import Shape, SheetTable

_HALF_A_YEAR = 6
#: A row's figures, by column.
Figures = dict[int, int]


class Reader:
    def __init__(self, table: SheetTable, options: Options, today: date) -> None:
        self.table, self.options, self.today = table, options, today
        self.sheet = Sheet()
        #: The row whose date applies: this one, or the nearest above that has one.
        self.dated: Row | None = None
        self._last_day: date | None = None
        self._spellings: dict[str, str] = {}
        self._games: dict[str, str] = {}
        self._units: dict[str, Unit] = {}

    @contextmanager
    def keeping_problems(self) -> Iterator[None]:
        """A refusal ends only the block, so that one attempt names all that is wrong."""
        try:
            yield
        except Refusal as refusal:
            if refusal.message not in self.sheet.problems:
                self.sheet.problems.append(refusal.message)

    @contextmanager
    def at(self, row: Row, column: int) -> Iterator[None]:
        """A refusal that leaves the block names this cell."""
        try:
            yield
        except Refusal as refusal:
            raise Refusal(self.located(row, column, refusal.message)) from None

    def located(self, row: Row, column: int, cause: Message) -> Message:
        title = self.table.title(column)
        return _(
            "Row %(row)s, column %(column)s: %(cause)s", row=row.number, column=title, cause=cause
        )

    def day(self, row: Row) -> date:
        column = self.table.column[Role.DATE]
        with self.at(self.dated or row, column):
            if self.dated is None:
                raise Refusal(_("There is no date here or above."))
            last, day = self._last_day, self.day_in(cell := self.dated[column])
        if last and day.month < last.month and lacks_year(cell):
            cause = _("It is taken to be in %(year)s.", year=day.year)
            self.sheet.notes.append(self.located(self.dated, column, cause))
        self._last_day = day
        return day

    def day_in(self, cell: str) -> date:
        """One with no year is in that of the row above, or the next if it is far earlier."""
        order, day_zero = self.options.order or self.table.order, self.table.grid.day_zero
        if lacks_year(cell):
            month = read_cell_day(with_year(cell, LEAP_YEAR), order, day_zero).month
            last = self._last_day or date(self.options.year or LEAP_YEAR, 1, 1)
            cell = with_year(cell, last.year + (month <= last.month - _HALF_A_YEAR))
        day = read_cell_day(cell, order, day_zero)
        if cause := why_too_late(day, self.today):
            raise Refusal(cause)
        return day

    def name(self, row: Row, column: int, written: str | None = None) -> str:
        """In the spelling that the sheet uses first."""
        with self.at(row, column):
            name = read_name(row[column] if written is None else written)
        return self._spellings.setdefault(name_key(name), name)

    def game(self, row: Row) -> str:
        """Empty where the sheet names none, or only numbers its games."""
        written = self.table.cell(row, Role.GAME)
        if is_blank(written) or is_figure(written):
            return ""
        with self.at(row, self.table.column[Role.GAME]):
            game = read_name(written)
        return self._games.setdefault(name_key(game), game)

    def unit(self, row: Row) -> Unit:
        written = self.table.cell(row, Role.CURRENCY)
        if written not in self._units:
            with self.at(row, self.table.column.get(Role.CURRENCY, 0)):
                currency = self._currency(written)
            self._units[written] = self._unit_in(currency)
        return self._units[written]

    def figures(self, row: Row) -> Figures:
        unit, figures = self.unit(row), {}
        currency = unit.currency if unit.cells_are_money else POINTS
        for column in self.table.figures:
            if not is_blank(row[column]):
                with self.at(row, column):
                    figures[column] = read_figure(row[column], currency)
        if self.table.shape == Shape.SPLITWISE and not sum(figures.values()):
            # It splits a bill to the hundredth, even in a currency that has none.
            scale = 10 ** decimals(currency)
            units = apportion({key: Fraction(one) * scale for key, one in figures.items()}, figures)
            figures = {column: Decimal(one) / scale for column, one in units.items()}
        whole = {}
        for column, value in figures.items():
            with self.at(row, column):
                score = exact_score(value, currency)
            whole[column] = int(score) if currency else hundredths(score)
        return whole

    def _currency(self, written: str) -> str:
        chosen = self.options.currency
        if chosen == POINTS and self.table.shape != Shape.SPLITWISE:
            return POINTS
        if written:
            sign = plain(written).upper().rstrip(".")
            if chosen and sign in own_signs(chosen):
                return chosen
            return currency_named_by(sign) or read_currency(written)
        if currency := chosen or self.table.currency:
            return currency
        raise Refusal(_("This row names no currency."))

    def _unit_in(self, currency: str) -> Unit:
        if currency == POINTS:
            return Unit(currency, 0, cells_are_money=False)
        if self.options.per_point and self.table.shape != Shape.SPLITWISE:
            stake = read_amount(self.options.per_point, currency, limit=limits.STAKE)
            return Unit(currency, stake, cells_are_money=False)
        return Unit(currency, 1, cells_are_money=True)
