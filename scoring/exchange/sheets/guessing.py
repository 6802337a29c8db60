"""Finding the table in a file. Every part of the guess gives way to the person's `Choices`."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import harmless, name_key
from scoring.base.refusals import Refusal
from scoring.formatting.names import listed
from scoring.parsing.currencies import known_currencies

from .cells import DAY_NUMBER, is_blank, is_day, is_error, is_figure, lacks_year, read_figure
from .grids import TOO_LONG, Grid, Row, grids_in, other_kind
from .headings import Role, adds_on, is_a_check, role_of, says_total
from .tables import Choices, SheetTable, rows_under

#: How far down the header is looked for, and how many cells speak for a column.
_TOP_ROWS = 50
_FEWEST_COLUMNS = _HEADERS_TRIED = 3
_OWN_EXPORT = ["session", "session_name", "started"]
_SPLITWISE = (Role.DATE, Role.DESCRIPTION, Role.SKIP, Role.COST, Role.CURRENCY)
_OF_WIDE_SHEETS = (Role.DATE, Role.GAME, Role.CURRENCY)

Roles = dict[int, Role]


def find_table(data: bytes, choices: Choices | None = None) -> SheetTable:
    """The first that is complete, or else the first, for its columns to be put right."""
    choices, every_grid = choices or Choices(), grids_in(data)
    tabs = [grid.name for grid in every_grid if grid.name]
    grids = [grid for grid in every_grid if not grid.is_hidden]
    if choices.tab and tabs:
        grids = [grid for grid in every_grid if name_key(grid.name) == name_key(choices.tab)]
        if not grids:
            raise Refusal(_("There is no such tab. There are: %(tabs)s.", tabs=listed(tabs)))
    found = None
    for table in _tables(grids, choices):
        table.tabs = tabs
        if table.is_complete:
            return table
        found = found or table
    if found is None:
        raise _no_table([row for grid in grids for row in _top(grid)])
    return found


def _tables(grids: list[Grid], choices: Choices) -> Iterator[SheetTable]:
    for grid in grids:
        if not choices.is_turned:
            yield from _table_in(grid, choices)
        if choices.is_turned is not False:
            with suppress(Refusal):
                yield from _table_in(grid.turned(), choices)


def _top(grid: Grid) -> list[Row]:
    return list(islice(grid.rows(), _TOP_ROWS))


def _table_in(grid: Grid, choices: Choices) -> Iterator[SheetTable]:
    top = _top(grid)
    if top and top[0].cells[:3] == _OWN_EXPORT:
        raise other_kind(
            _(
                "This is one of Bitledger’s own CSV exports, which are only for reading. "
                "To move a ledger, use its backup or its session files."
            )
        )
    chosen = [row for row in top if row.number == choices.header]
    for header in chosen or _headers(top)[:_HEADERS_TRIED]:
        yield from _table_under(header, grid, top, choices)


def _table_under(header: Row, grid: Grid, top: list[Row], choices: Choices) -> Iterator[SheetTable]:
    samples = _samples(header, grid)
    cells = (cell for column in samples.values() for cell in column)
    if len(samples) < 2 or not any(is_figure(cell) or is_error(cell) for cell in cells):
        return
    guessed = _guess_roles(header, samples, [row for row in top if row.number > header.number])
    named = {name_key(str(heading)): role for heading, role in choices.columns.items()}
    given = {one: choices.columns.get(one) or named.get(name_key(header[one])) for one in samples}
    chosen = {one: role for one, role in given.items() if role and role != guessed[one]}
    # A date, a name or a net that was chosen takes the place of the one that was guessed.
    taken = set(chosen.values()) - {Role.FIGURES, Role.BUY_IN, Role.CASH_OUT}
    if Role.FIGURES in chosen.values():
        taken.add(Role.PLAYER)
    kept = {one: Role.SKIP if role in taken else role for one, role in guessed.items()}
    roles = kept | chosen
    if Role.PLAYER in roles.values():
        roles = {one: Role.SKIP if role == Role.FIGURES else role for one, role in roles.items()}
    yield SheetTable(grid, header, samples, roles, choices, is_changed=roles != guessed)


def _headers(top: list[Row]) -> list[Row]:
    """Those with a known heading, and then the most varied row above the first figures."""
    full = [row for row in top if sum(map(bool, row.cells)) >= _FEWEST_COLUMNS]
    found = [row for row in full if {Role.DATE, Role.PLAYER} & set(map(role_of, row.cells))]
    found.sort(key=lambda row: any(map(is_figure, row.cells)))
    for row in full:
        above = [one for one in reversed(top) if one.number < row.number]
        if above and any(map(is_figure, row.cells)):
            varied = max(above, key=lambda one: len(set(one.cells) - {""}))
            return found + [varied] * (varied not in found)
    return found


def _samples(header: Row, grid: Grid) -> dict[int, list[str]]:
    samples: dict[int, list[str]] = defaultdict(list)
    for count, row in enumerate(rows_under(header, grid), 1):
        if count > limits.SHEET_ROWS:
            raise Refusal(TOO_LONG)
        for column, cell in enumerate(row.cells):
            if cell and len(samples[column]) < _TOP_ROWS and not is_blank(cell):
                samples[column].append(cell)
    return {column: samples[column] for column in sorted(samples) if samples[column]}


def _guess_roles(header: Row, samples: dict[int, list[str]], top: list[Row]) -> Roles:
    headed = {column: role_of(header[column]) for column in samples}
    numeric = [
        column
        for column, cells in samples.items()
        if any(map(is_figure, cells)) or all(map(is_error, cells))
    ]
    roles = _by_headings(header, headed, samples)
    if expense := next(filter(None, map(_expense_columns, top)), {}):
        roles = {column: expense.get(column, Role.SKIP) for column in samples}
    elif Role.PLAYER in roles.values():
        return roles
    else:
        is_priced = {Role.COST, Role.CURRENCY} <= set(roles.values())
        kept = _SPLITWISE if is_priced else _OF_WIDE_SHEETS
        roles = {column: role if role in kept else Role.SKIP for column, role in roles.items()}
    named = [
        column
        for column in numeric
        if roles[column] == Role.SKIP and column not in expense and header[column]
        if not (is_figure(header[column]) or is_day(header[column]) or is_a_check(header[column]))
    ]
    doubtful = [column for column in named if headed[column] or says_total(header[column])]
    players = [column for column in named if column not in doubtful]
    # A player can be called Net, or Sum. The rows then add up only with that column.
    if doubtful and not _rows_add_up(top, players):
        options = (*([column] for column in doubtful), doubtful)
        players += next((more for more in options if _rows_add_up(top, players + more)), [])
    return roles | dict.fromkeys(players, Role.FIGURES)


def _by_headings(
    header: Row, headed: dict[int, Role | None], samples: dict[int, list[str]]
) -> Roles:
    """The dates are known by their cells too, whatever their heading."""

    def likeness_to_dates(column: int) -> tuple[bool, bool]:
        has_days = headed[column] != Role.TIME and any(
            (is_day(cell) and not cell.isdigit()) or (lacks_year(cell) and not is_figure(cell))
            for cell in samples[column][:5]
        )
        is_headed = headed[column] == Role.DATE
        return has_days or (
            is_headed and any(map(DAY_NUMBER.fullmatch, samples[column]))
        ), is_headed

    dates = max(samples, key=likeness_to_dates)
    roles = {dates: Role.DATE} if any(likeness_to_dates(dates)) else {}
    for column, role in headed.items():
        is_spare = role in (Role.DATE, *roles.values()) and not adds_on(header[column])
        counts_heads = role == Role.PLAYER and all(map(is_figure, samples[column]))
        roles.setdefault(column, Role.SKIP if not role or is_spare or counts_heads else role)
    return dict(sorted(roles.items()))


def _rows_add_up(rows: list[Row], columns: list[int]) -> bool:
    """Most of them."""
    if len(columns) < 2:
        return False
    sums = []
    for row in rows:
        with suppress(Refusal):
            cells = [
                cell.replace("$", "").replace("៛", "") for cell in map(row.__getitem__, columns)
            ]
            if figures := [read_figure(cell, "") for cell in cells if not is_blank(cell)]:
                sums.append(sum(figures))
    return sums.count(0) * 2 > len(sums)


def _expense_columns(row: Row) -> Roles:
    """Splitwise's five, in any language, if the row has them side by side."""
    for first in range(len(row.cells) - len(_SPLITWISE)):
        day, _description, category, cost, currency = row.cells[first : first + len(_SPLITWISE)]
        is_priced = currency.upper() in known_currencies() and is_figure(cost)
        if is_priced and day and category and not is_figure(category):
            return dict(enumerate(_SPLITWISE, first))
    return {}


def _no_table(rows: list[Row]) -> Refusal:
    if not rows:
        return Refusal(_("The file is empty."))
    if rows[0][0].startswith("<"):
        return other_kind(_("This looks like a web page or XML."))
    widest = max(rows, key=lambda row: sum(map(bool, row.cells)))
    if sum(map(bool, widest.cells)) < 2:
        return other_kind(_("This looks like plain text, with no columns."))
    if _headers([widest]):
        return Refusal(
            _("There are no figures under the header in row %(row)s.", row=widest.number)
        )
    return other_kind(
        _(
            "This is a table of another kind: row %(row)s has “%(headings)s”.",
            row=widest.number,
            headings=harmless(", ".join(filter(None, widest.cells)))[:100],
        )
    )
