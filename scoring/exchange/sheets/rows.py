"""Which rows hold results, and which are totals, labels or notes."""

from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, field

from scoring.base.messages import _
from scoring.base.names import harmless, name_key
from scoring.base.refusals import Refusal

from .cells import is_blank, is_day, is_error, is_figure
from .content import Unit
from .grids import Row
from .headings import Role, is_a_check, role_of, says_total
from .reader import Figures, Reader
from .tables import Shape, is_meant_as_day

#: With fewer players, a real round often equals the sums by chance.
_TELLING_FIGURES = 3


@dataclass
class _Sums:
    figures: Counter[int] = field(default_factory=Counter)
    rows: int = 0
    dates: set[str] = field(default_factory=set)

    def agree_with(self, stated: Figures) -> bool:
        return all(figure == self.figures[column] for column, figure in stated.items())


class Sorter:
    """It is given the rows in order."""

    def __init__(self, reader: Reader) -> None:
        self.reader, self.table, self.sheet = reader, reader.table, reader.sheet
        #: Of all the rows so far, and of those since the last total.
        self._sums: dict[Unit, _Sums] = defaultdict(_Sums)
        self._since: dict[Unit, _Sums] = defaultdict(_Sums)
        self._last_counted = 0

    def results_in(self, row: Row) -> Figures:
        """None for a row that is left out."""
        chosen, written = self.table.choices.rows.get(row.number), self.table.cell(row, Role.DATE)
        if is_meant_as_day(written):
            self.reader.dated = row
        if chosen or (chosen is None and self._holds_results(row, written)):
            figures = self.reader.figures(row)
            if chosen or not self._repeats_the_sums(row, figures):
                self._add(row, figures)
                return figures
        elif chosen is False:
            self._note_text(row)
        self.sheet.left_out.add(row.number)
        return {}

    def _holds_results(self, row: Row, written: str) -> bool:
        table = self.table
        if role_of(written) == Role.DATE or row.cells == table.header.cells:
            if any(name_key(row[one]) != name_key(table.header[one]) for one in table.figures):
                raise Refusal(
                    _(
                        "Row %(row)s is a second header, with other columns. "
                        "Import each table by itself.",
                        row=row.number,
                    )
                )
            return False
        if not any(is_figure(row[one]) or is_error(row[one]) for one in table.figures):
            # A date by itself heads the rows below, and a Total column may run on past the last.
            if any(not (is_blank(one) or is_figure(one) or is_day(one)) for one in row.cells):
                self._note_text(row)
        elif self._is_labelled_total(row, written):
            self._pass_total(row)
        elif self._is_aside(row, written):
            self._note_text(row)
        else:
            return True
        return False

    def _is_labelled_total(self, row: Row, written: str) -> bool:
        table = self.table
        if table.shape == Shape.SPLITWISE:
            return not table.cell(row, Role.COST)
        if written or table.cell(row, Role.PLAYER):
            return says_total(written) or is_a_check(table.cell(row, Role.PLAYER))
        return any(says_total(row[one]) for one in table.columns(Role.SKIP))

    def _is_aside(self, row: Row, written: str) -> bool:
        """Such as "Average": text for a date or before it, or set apart at the foot."""
        table, dated = self.table, self.reader.dated
        if written or not dated or table.cell(row, Role.PLAYER):
            return bool(written) and dated is not row
        before = (one for one in table.columns(Role.SKIP) if one < table.column[Role.DATE])
        if any(
            row[one] not in ("", dated[one]) and not is_meant_as_day(row[one]) for one in before
        ):
            return True
        is_at_the_foot = row.number > table.survey.last_dated
        return is_at_the_foot and dated.number <= self._last_counted < row.number - 1

    def _repeats_the_sums(self, row: Row, figures: Figures) -> bool:
        table, unit = self.table, self.reader.unit(row)
        both = (self._sums[unit], self._since[unit])
        sums = next((one for one in both if one.rows and one.agree_with(figures)), None)
        name, moved = table.cell(row, Role.PLAYER), sum(map(bool, figures.values()))
        if not sums or table.shape == Shape.SPLITWISE:
            return False
        if Role.PLAYER in table.column:
            is_total = not name or (says_total(name) and sums.rows > 1)
        else:
            is_dated = self.reader.dated is row
            is_telling = moved >= _TELLING_FIGURES or row.number == table.survey.last_with_figures
            if not moved or (is_dated and not (is_telling and sums.rows > 1)):
                return False
            is_total = not is_dated and is_telling and len(sums.dates) > 1
            if not is_total:
                self.sheet.doubtful.append(row.number)
                is_total = self.reader.options.sums_are_totals is not False
        if is_total:
            self._pass_total(row)
        return is_total

    def _add(self, row: Row, figures: Figures) -> None:
        unit, self._last_counted = self.reader.unit(row), row.number
        for sums in (self._sums[unit], self._since[unit]):
            sums.figures.update(figures)
            sums.rows += 1
            sums.dates.add(self.table.cell(self.reader.dated or row, Role.DATE))

    def _pass_total(self, row: Row) -> None:
        self.sheet.notes.append(_("Row %(row)s holds totals, and is left out.", row=row.number))
        # It is only a check, so a broken formula in it stops nothing.
        with suppress(Refusal):
            unit, stated = self.reader.unit(row), self.reader.figures(row)
            sums = self._sums[unit]
            if self._since.pop(unit, sums).agree_with(stated) or not sums.rows:
                return
            for column, figure in stated.items():
                if figure != sums.figures[column]:
                    cause = _(
                        "The total says %(stated)s, but the rows add up to %(sum)s.",
                        stated=unit.with_sign(figure),
                        sum=unit.with_sign(sums.figures[column]),
                    )
                    self.sheet.notes.append(self.reader.located(row, column, cause))

    def _note_text(self, row: Row) -> None:
        text = harmless(", ".join(filter(None, row.cells)))[:60]
        self.sheet.notes.append(
            _("Row %(row)s is left out: “%(text)s”.", row=row.number, text=text)
        )
