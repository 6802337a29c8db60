"""From a file's bytes to rows of text, within the limits."""

import csv
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from io import BytesIO, StringIO, TextIOWrapper
from itertools import islice, zip_longest
from pathlib import Path
from string import ascii_uppercase
from zipfile import BadZipFile, ZipFile

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.names import harmless
from scoring.base.refusals import Refusal
from scoring.exchange.files import check_member_count

WHAT_IS_TAKEN = _(
    "Import takes session files, and spreadsheets (CSV, xlsx, xls or ods) with a Date column and "
    "either a column for each player, or Player and Net. PokerNow ledgers and Splitwise exports "
    "are taken as they are."
)
_TOO_LARGE = _("The file is over the limit of 20 MB.")
TOO_LONG = _("The sheet is over the limit of 100,000 rows.")
_TOO_WIDE = _("The sheet is over the limit of 200 columns.")
_SEPARATORS = "\t;,"
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "cp1252")
_ZIP_MARK, _XLS_MARK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LONGEST_ROW = 100_000
#: Empty ones too. A spreadsheet program can write each of its million rows.
_MOST_LINES = 1_100_000
_WORKBOOK_SECONDS = 60


@dataclass(frozen=True)
class Row:
    #: As a spreadsheet program shows it, from 1.
    number: int
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Grid:
    """One sheet. Its rows are read anew for each pass, since as objects they could fill memory."""

    data: bytes
    encoding: str = "utf-8"
    separator: str = ","
    #: Only a workbook's sheets have one.
    name: str = ""
    is_hidden: bool = False
    counts_from_1904: bool = False
    is_turned: bool = False

    @property
    def day_zero(self) -> date:
        return date(1904, 1, 1) if self.counts_from_1904 else date(1899, 12, 30)

    def turned(self) -> "Grid":
        """Its columns as rows."""
        top = islice(self.rows(), limits.SHEET_COLUMNS + 1)
        cells, text = {row.number: row.cells for row in top}, StringIO()
        if (last := max(cells, default=0)) > limits.SHEET_COLUMNS:
            raise Refusal(_TOO_WIDE)
        rows = (cells.get(number, []) for number in range(1, last + 1))
        csv.writer(text, delimiter=self.separator).writerows(zip_longest(*rows))
        return replace(self, data=text.getvalue().encode(), encoding="utf-8", is_turned=True)

    def rows(self) -> Iterator[Row]:
        """Those that are not empty."""
        text = TextIOWrapper(BytesIO(self.data), self.encoding, "replace", newline="")
        room = _LONGEST_ROW

        def lines() -> Iterator[str]:
            nonlocal room
            while line := text.readline(room + 1):
                if (room := room - len(line)) < 0:
                    raise Refusal(_("A row is over the limit of 100,000 characters."))
                yield line

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True)
        for number, written in enumerate(reader, 1):
            room = _LONGEST_ROW
            if any(written) and any(cells := [cell.strip() for cell in written]):
                if any(cells[limits.SHEET_COLUMNS :]):
                    raise Refusal(_TOO_WIDE)
                yield Row(number, cells[: limits.SHEET_COLUMNS])


def grids_in(data: bytes) -> list[Grid]:
    """A workbook's sheets, or a text split by each separator that it might use."""
    if len(data) > limits.SHEET_BYTES:
        raise Refusal(_TOO_LARGE)
    if data.startswith((_ZIP_MARK, _XLS_MARK)):
        return _sheets_of_workbook(data)
    if max(data.count(b"\n"), data.count(b"\r")) > _MOST_LINES:
        raise Refusal(TOO_LONG)
    import chardet  # Only here, so that a server which never imports does not carry it.

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)
    kind = found["mime_type"] or ""
    if kind.startswith("image/"):
        raise other_kind(_("This looks like a picture."))
    if kind == "application/pdf":
        raise other_kind(_("This looks like a PDF."))
    if found["encoding"] is None:
        raise other_kind(_("This is neither text nor a workbook."))
    return [Grid(data, found["encoding"], separator) for separator in _SEPARATORS]


def other_kind(seems: Message) -> Refusal:
    return Refusal(_("%(seems)s %(taken)s", seems=seems, taken=WHAT_IS_TAKEN))


def column_letters(column: int) -> str:
    """A, B, … Z, AA, for a column counted from 0."""
    first, last = divmod(column, len(ascii_uppercase))
    return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]


def _sheets_of_workbook(data: bytes) -> list[Grid]:
    unreadable = _("This is a document of another kind, or a damaged or locked workbook.")
    if data.startswith(_ZIP_MARK):
        check_member_count(BytesIO(data))
        try:
            unpacked = sum(member.file_size for member in ZipFile(BytesIO(data)).infolist())
        except (BadZipFile, NotImplementedError, ValueError):
            raise other_kind(unreadable) from None
        if unpacked > limits.SHEET_BYTES:
            raise Refusal(_("Unpacked, the workbook is over the limit of 20 MB. Save it as CSV."))
    program = Path(__file__).with_name("workbook.py")
    try:
        printed = subprocess.run(
            [sys.executable, "-P", program, str(limits.SHEET_BYTES)],
            input=data,
            capture_output=True,
            check=True,
            timeout=_WORKBOOK_SECONDS,
        ).stdout
    except subprocess.SubprocessError:
        raise Refusal(
            _(
                "The workbook could not be read. It may be damaged, or have a cell near or past "
                "the limit of 100,000 rows and 200 columns."
            )
        ) from None
    if not (sheets := json.loads(printed)):
        raise other_kind(unreadable)
    if sum(len(sheet["text"]) for sheet in sheets) > limits.SHEET_BYTES:
        raise Refusal(_TOO_LARGE)
    return [Grid(one.pop("text").encode(), name=harmless(one.pop("name")), **one) for one in sheets]
