"""The rows of each shape, as the lines of nights and expenses."""

from dataclasses import replace
from datetime import UTC, date, datetime, time
from hashlib import sha256

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import name_key
from scoring.base.refusals import Refusal

from .content import Kind, Part, SheetLine, Unit
from .grids import Row, column_letters
from .headings import Role
from .reader import Figures, Reader
from .rows import Sorter
from .tables import Shape

_MOST_PROBLEMS = 30
_POKER = "Poker"


class Parts:
    def __init__(self, reader: Reader) -> None:
        self.reader, self.table, self.sheet = reader, reader.table, reader.sheet
        self._parts: dict[tuple[str, Unit], Part] = {}
        self._names = self._players_in_header()
        self._games: dict[date, str] = {}
        #: In PokerNow a player can change their nickname, and keeps their id.
        self._names_by_id: dict[str, str] = {}
        self._times: list[datetime] = []

    def read(self) -> list[Part]:
        sorter = Sorter(self.reader)
        take = {
            Shape.WIDE: self._take_round,
            Shape.LONG: self._take_result,
            Shape.POKERNOW: self._take_seat,
            Shape.SPLITWISE: self._take_expense,
        }[self.table.shape]
        for row in self.table.rows():
            with self.reader.keeping_problems():
                if figures := sorter.results_in(row):
                    part = take(row, figures)
                    is_crowded = len(figures) > limits.PLAYERS_IN_SESSION
                    is_long = len(part.lines) > limits.ROUNDS_IN_SESSION
                    if part.kind == Kind.ROUNDS and (is_crowded or is_long):
                        break  # The sheet will be refused for it.
            if len(self.sheet.problems) >= _MOST_PROBLEMS:
                break
        parts = list(self._parts.values())
        if self.table.shape != Shape.POKERNOW or self.sheet.problems or not parts:
            return parts
        if not self._times:
            raise Refusal(_("No row has a time, so the night has no date."))
        started = min(self._times)
        when = {"mark": started.isoformat(), "day": started.date(), "started": started}
        return [replace(part, **when) for part in parts]  # type: ignore[arg-type]

    def _take_round(self, row: Row, figures: Figures) -> Part:
        day = self.reader.day(row)
        # As with the date, a night's game need only be written on its first row.
        game = self._games[day] = self.reader.game(row) or self._games.get(day, "")
        return self._add(row, Kind.ROUNDS, day.isoformat(), day, self._named(figures), game)

    def _take_expense(self, row: Row, figures: Figures) -> Part:
        day, currency = self.reader.day(row), self.reader.unit(row).currency
        description = name_key(self.table.cell(row, Role.DESCRIPTION))
        mark = f"{day} {currency} {sha256(description.encode()).hexdigest()[:16]}"
        return self._add(row, Kind.BALANCES, mark, day, self._named(figures), "")

    def _take_result(self, row: Row, figures: Figures) -> Part:
        day, name = self.reader.day(row), self.reader.name(row, self.table.column[Role.PLAYER])
        net = {name: self._net(row, figures)}
        return self._add(row, Kind.RESULT, day.isoformat(), day, net, self.reader.game(row))

    def _take_seat(self, row: Row, figures: Figures) -> Part:
        name = self.reader.name(row, self.table.column[Role.PLAYER])
        player_id = self.table.cell(row, Role.PLAYER_ID) or name
        if player_id not in self._names_by_id and name in self._names_by_id.values():
            self.sheet.notes.append(
                _(
                    "In row %(row)s, %(name)s has another id, and still counts as one player. "
                    "If they are two, change that nickname in the sheet.",
                    row=row.number,
                    name=name,
                )
            )
        if (first := self._names_by_id.setdefault(player_id, name)) != name:
            self.sheet.notes.append(
                _(
                    "In row %(row)s, %(name)s has the id of %(first)s, and counts as them.",
                    row=row.number,
                    name=name,
                    first=first,
                )
            )
        for column in self.table.columns(Role.TIME):
            with self.reader.at(row, column):
                self._times += [self._time_in(row[column])] if row[column] else []
        net, game = {first: self._net(row, figures)}, self.reader.options.game or _POKER
        return self._add(row, Kind.RESULT, "", self.reader.today, net, game)

    def _add(
        self, row: Row, kind: Kind, mark: str, day: date, figures: dict[str, int], game: str
    ) -> Part:
        unit = self.reader.unit(row)
        part = self._parts.setdefault((mark, unit), Part(kind, mark, day, unit))
        part.lines.append(SheetLine(row.number, tuple(figures), tuple(figures.values()), game))
        return part

    def _named(self, figures: Figures) -> dict[str, int]:
        return {self._names[column]: figure for column, figure in figures.items()}

    def _players_in_header(self) -> dict[int, str]:
        columns: dict[str, int] = {}
        for column in self.table.columns(Role.FIGURES):
            name = self.reader.name(self.table.header, column, self.table.name_over(column))
            if columns.setdefault(name, column) != column:
                raise Refusal(
                    _(
                        "Columns %(one)s and %(other)s are both headed “%(name)s”.",
                        one=column_letters(columns[name]),
                        other=column_letters(column),
                        name=name,
                    )
                )
        return {column: name for name, column in columns.items()}

    def _net(self, row: Row, figures: Figures) -> int:
        bought, taken = (
            {one: figures[one] for one in self.table.columns(role) if one in figures}
            for role in (Role.BUY_IN, Role.CASH_OUT)
        )
        worked_out = sum(taken.values()) - sum(bought.values())
        if (column := self.table.column.get(Role.NET, -1)) not in figures:
            for one in (one for one, figure in bought.items() if figure < 0):
                raise Refusal(self.reader.located(row, one, _("An amount cannot be negative.")))
            return worked_out
        if bought and taken and worked_out != figures[column]:
            cause = _(
                "This is used, though the buy-in and cash-out come to %(amount)s.",
                amount=self.reader.unit(row).with_sign(worked_out),
            )
            self.sheet.notes.append(self.reader.located(row, column, cause))
        return figures[column]

    def _time_in(self, written: str) -> datetime:
        """In UTC. A spreadsheet program may have rewritten it as a date of its own."""
        try:
            moment = datetime.fromisoformat(written.upper())
        except ValueError:
            moment = datetime.combine(self.reader.day_in(written), time(12))
        self.reader.day_in(moment.date().isoformat())
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
