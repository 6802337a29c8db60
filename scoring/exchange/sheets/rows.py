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
        #: Of all the rows so far, of those since the last total, and of those of this date.
        self._sums: dict[Unit, _Sums] = defaultdict(_Sums)
        self._since: dict[Unit, _Sums] = defaultdict(_Sums)
        self._of_date: dict[tuple[Unit, str], _Sums] = defaultdict(_Sums)
        #: Likewise of all, without the rows that were chosen to be left out.
        self._kept: dict[Unit, _Sums] = defaultdict(_Sums)
        self._previous = self.table.header.number
        self._has_undated_rounds = False
        #: Below the last date: whether a gap has come, and whether a total or a label has.
        self._is_past_a_gap = self._is_past_the_end = False

    def results_in(self, row: Row) -> Figures:
        """None for a row that is left out."""
        chosen, written = self.table.choices.rows.get(row.number), self.table.written_date(row)
        if is_meant_as_day(written):
            self.reader.dated = row
        self._is_past_a_gap |= self._is_at_the_foot(row) and row.number > self._previous + 1
        self._previous = row.number
        if chosen is False:
            self._note_text(row)
            # The sheet's own totals still hold it.
            with suppress(Refusal):
                if is_meant_as_day(written) or not written:
                    self._add(row, self.reader.figures(row), is_kept=False)
        elif chosen or self._holds_results(row, written):
            figures = self.reader.figures(row)
            if chosen or not self._is_total(row, figures):
                self._add(row, figures, is_kept=True)
                return figures
        self.sheet.left_out.add(row.number)
        return {}

    def _is_at_the_foot(self, row: Row) -> bool:
        return 0 < self.table.survey.last_dated < row.number

    def _holds_results(self, row: Row, written: str) -> bool:
        table, is_at_the_foot = self.table, self._is_at_the_foot(row)
        if not any(is_figure(row[one]) or is_error(row[one]) for one in table.figures):
            if self._is_header(row, written):
                return False
            self._is_past_the_end |= is_at_the_foot and any(map(says_total, row.cells))
            # A date by itself heads the rows below, and a Total column may run on past the last.
            if any(not (is_blank(one) or is_figure(one) or is_day(one)) for one in row.cells):
                self._note_text(row)
        elif self._is_labelled_total(row, written):
            self._pass_total(row)
        elif written and self.reader.dated is not row:
            self._note_text(row)
            self._is_past_the_end |= is_at_the_foot
            self.reader.dated = None  # What follows does not belong to the night above.
        elif self._is_past_the_end or (is_at_the_foot and self._has_a_label(row)):
            self._note_text(row)
        else:
            return True
        return False

    def _is_header(self, row: Row, written: str) -> bool:
        """The same again is passed over. Other names would take the first one's figures."""
        names, first = (
            [name_key(one[column]) for column in self.table.figures]
            for one in (row, self.table.header)
        )
        are_all_names = len(set(names)) == len(names) > 2 and not any(map(is_blank, names))
        if names != first and (
            role_of(written) == Role.DATE or {*names} & {*first} - {""} or are_all_names
        ):
            raise Refusal(
                _(
                    "Row %(row)s is a second header, with other columns. "
                    "Import each table by itself.",
                    row=row.number,
                )
            )
        return names == first

    def _is_labelled_total(self, row: Row, written: str) -> bool:
        table = self.table
        if table.shape == Shape.SPLITWISE:
            cost = table.column[Role.COST]
            return not (row[cost] or row[cost - 1])  # Its category comes before.
        if says_total(written) or is_a_check(player := table.cell(row, Role.PLAYER)):
            return True
        return not (written or player) and self._mentions_a_total(row)

    def _mentions_a_total(self, row: Row) -> bool:
        return any(says_total(row[one]) for one in self.table.columns(Role.SKIP, Role.GAME))

    def _has_a_label(self, row: Row) -> bool:
        """Such as "Average" before the dates, where the other rows have a number or nothing."""
        table, dated = self.table, self.reader.dated or row
        return any(
            row[one] and not is_meant_as_day(row[one]) and (is_figure(dated[one]) or not dated[one])
            for one in table.columns(Role.SKIP)
            if one < table.column.get(Role.DATE, 0)
        )

    def _is_total(self, row: Row, figures: Figures) -> bool:
        """For a row with no label. One that could be a round is a total unless that is denied."""
        table, unit = self.table, self.reader.unit(row)
        if table.shape in (Shape.SPLITWISE, Shape.POKERNOW):
            return False
        of_date = self._of_date[unit, self._date()]
        runs = [
            self._sums[unit],
            self._kept[unit],
            self._since[unit],
            *[of_date] * (of_date.rows > 1),
        ]
        sums = next((one for one in runs if one.rows and one.agree_with(figures)), None)
        is_dated, moved = self.reader.dated is row, sum(map(bool, figures.values()))
        if table.shape == Shape.LONG:
            name = table.cell(row, Role.PLAYER)
            is_sure = bool(sums and (not name or (says_total(name) and sums.rows > 1)))
            could_be = self._is_past_a_gap
        else:
            is_odd_one = self._is_at_the_foot(row) and not self._has_undated_rounds
            is_odd_one &= len(self._sums[unit].dates) > 1
            spans_nights = bool(sums and len(sums.dates) > 1 and not is_dated)
            is_sure = bool(sums and self._mentions_a_total(row))
            is_sure |= spans_nights and (moved >= _TELLING_FIGURES or is_odd_one)
            could_be = bool(sums and (sums.rows > 1 or not is_dated))
            could_be |= is_odd_one or self._is_past_a_gap or self._has_a_label(row)
        if could_be and moved and not is_sure:
            self.sheet.doubtful.append(row.number)
            is_sure = self.reader.options.sums_are_totals is not False
        if is_sure:
            self._pass_total(row)
        return is_sure

    def _date(self) -> str:
        return self.table.written_date(self.reader.dated) if self.reader.dated else ""

    def _add(self, row: Row, figures: Figures, *, is_kept: bool) -> None:
        unit = self.reader.unit(row)
        self._has_undated_rounds |= self.reader.dated is not row and not self._is_at_the_foot(row)
        runs = [self._sums[unit], self._since[unit], self._of_date[unit, self._date()]]
        for sums in runs + [self._kept[unit]] * is_kept:
            sums.figures.update(figures)
            sums.rows += 1
            sums.dates.add(self._date())

    def _pass_total(self, row: Row) -> None:
        self.sheet.notes.append(_("Row %(row)s holds totals, and is left out.", row=row.number))
        self._is_past_the_end |= (
            self._is_at_the_foot(row) and row.number not in self.sheet.doubtful[-1:]
        )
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
