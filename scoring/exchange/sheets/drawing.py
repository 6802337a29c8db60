"""The sheet as its preview draws it, and the choices that come back from there."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from .content import Sheet
from .grids import Row
from .headings import ORDINARY_ROLES, ROLE_NAMES, Role
from .tables import Choices, SheetTable

#: Past so many cells, only the rows that are left out or were changed are drawn.
_CELLS_DRAWN, _MOST_ROWS = 2000, 300


@dataclass(frozen=True)
class Drawing:
    """A field's name holds the choices that it rests on, so it lapses when those change."""

    place: int
    table: SheetTable
    sheet: Sheet

    @property
    def of_tab(self) -> str:
        return f"{self.place}-{self.table.grid.name}"

    @property
    def of_way(self) -> str:
        return f"{self.of_tab}-{self.table.grid.is_turned}"

    @property
    def of_header(self) -> str:
        return f"{self.of_way}-{self.table.header.number}"

    def columns(self) -> list[dict[str, object]]:
        return [
            {
                "place": column,
                "title": self.table.title(column),
                "role": role,
                "roles": {one: ROLE_NAMES[one] for one in (*ORDINARY_ROLES, role)},
            }
            for column, role in self.table.roles.items()
        ]

    def top(self) -> list[Row]:
        """The rows that could be the header."""
        return list(islice(self.table.grid.rows(), self.table.header.number + 10))

    def rows(self) -> list[dict[str, object]]:
        table, first = self.table, min(_CELLS_DRAWN // len(self.table.roles), _MOST_ROWS)
        special = {*self.sheet.left_out, *self.sheet.doubtful, *table.choices.rows}
        drawn = (row for at, row in enumerate(table.rows()) if at < first or row.number in special)
        return [
            {
                "number": row.number,
                "counts": row.number not in self.sheet.left_out,
                "cells": [(row[one], role == Role.SKIP) for one, role in table.roles.items()],
            }
            for row in islice(drawn, first + _MOST_ROWS)
        ]


def choices_in(posted: Mapping[str, str], place: int) -> Choices:
    tab = posted.get(f"tab-{place}", "")
    is_turned = posted.get(f"turned-{place}-{tab}")
    header = posted.get(f"header-{place}-{tab}-{is_turned}", "")

    def numbered(kind: str) -> dict[int, str]:
        start = f"{kind}-{place}-{tab}-{is_turned}-{header}-"
        found = {
            key.removeprefix(start): one for key, one in posted.items() if key.startswith(start)
        }
        return {int(key): one for key, one in found.items() if _is_number(key)}

    return Choices(
        tab=tab,
        is_turned=is_turned == "True" if is_turned else None,
        header=int(header) if _is_number(header) else None,
        columns={key: Role(one) for key, one in numbered("column").items() if one in ROLE_NAMES},
        rows={
            number: one == "True" for number, one in (numbered("row") | numbered("flip")).items()
        },
    )


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) < 10
