"""A program that takes a workbook on standard input, and prints its sheets as CSV inside JSON.

Calamine lays out every cell up to a sheet's farthest corner, and aborts its process when they do
not fit in memory. One stray cell is enough, so it must not run inside the server.
"""

import csv
import json
import re
import sys
from collections import defaultdict
from functools import partial
from io import BytesIO, StringIO
from zipfile import BadZipFile, ZipFile, is_zipfile

import xlrd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetVisibleEnum,
    load_workbook,
)

MOST_MEMORY = 300 * 2**20
ODS_ERROR_MARKS = re.compile(rb' office:string-value=""| calcext:value-type="error"')
COUNTS_FROM_1904 = re.compile(rb'date1904="(1|true)"|null-date [^>]*"1904')

#: By row, and then by column.
Errors = dict[int, dict[int, str]]


def with_errors_as_text(data: bytes) -> bytes:
    """Calamine reads a cell such as #REF! as empty, in xlsx and in ods. Nothing is compressed."""
    with ZipFile(BytesIO(data)) as given, ZipFile(mended := BytesIO(), "w") as copy:
        for name in given.namelist():
            xml = given.read(name).replace(b' t="e"', b' t="str"')
            copy.writestr(name, ODS_ERROR_MARKS.sub(b"", xml))
    return mended.getvalue()


def errors_in_xls(sheet: xlrd.sheet.Sheet) -> Errors:
    """Calamine reads those as empty too."""
    errors: Errors = defaultdict(dict)
    for number in range(sheet.nrows):
        for column, kind in enumerate(sheet.row_types(number)):
            if kind == xlrd.XL_CELL_ERROR:
                errors[number][column] = xlrd.error_text_from_code[sheet.cell_value(number, column)]
    return errors


def open_workbook(data: bytes) -> tuple[CalamineWorkbook, dict[str, Errors], bool]:
    """Also what Calamine leaves out: each sheet's errors, and whether days count from 1904."""
    if is_zipfile(BytesIO(data)):
        data = with_errors_as_text(data)
        return load_workbook(BytesIO(data)), {}, bool(COUNTS_FROM_1904.search(data))
    workbook = load_workbook(BytesIO(data))
    # xlrd would stop at half an emoji in any cell. The cells' text comes from Calamine.
    xlrd.book.unicode = xlrd.biffh.unicode = partial(bytes.decode, errors="replace")
    xls = xlrd.open_workbook(
        file_contents=data, logfile=sys.stderr, ragged_rows=True, ignore_workbook_corruption=True
    )
    return workbook, {one.name: errors_in_xls(one) for one in xls.sheets()}, bool(xls.datemode)


def as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # Rounding takes off what binary arithmetic adds to a formula's result.
    text = f"{cell:.8f}".rstrip("0").removesuffix(".")
    # With exactly three decimals, the point could be taken for a thousands separator.
    return text + "0" * (len(text.partition(".")[2]) == 3)


def as_csv(sheet: CalamineSheet, errors: Errors, room: int) -> str:
    """From cell A1, so that rows and columns keep their numbers. It stops once past `room`.

    Words in a merged cell fill its rows. A figure counts once, and a date goes on by itself.
    """
    text = StringIO()
    writer = csv.writer(text)
    if sheet.start is None:
        return ""
    merged: dict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _right) in sheet.merged_cell_ranges or ():
        merged[top][left] = bottom
    filling: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(sheet.iter_rows()):
        cells = [""] * sheet.start[1] + list(map(as_text, row))
        for column, error in errors.get(number, {}).items():
            cells[column : column + 1] = [error]
        for column, (bottom, words) in filling.items():
            if number <= bottom and column < len(cells):
                cells[column] = words
        for column, bottom in merged.get(number, {}).items():
            if not re.search(r"\d", words := "".join(cells[column : column + 1])):
                filling[column] = bottom, words
        writer.writerow(cells if any(cells) else [])
        if text.tell() > room:
            break
    return text.getvalue()


def main(room: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, MOST_MEMORY))
    sheets = []
    try:
        workbook, errors, counts_from_1904 = open_workbook(sys.stdin.buffer.read())
        for about in workbook.sheets_metadata:
            text = as_csv(workbook.get_sheet_by_name(about.name), errors.get(about.name, {}), room)
            room -= len(text)
            sheets.append(
                {
                    "name": about.name,
                    "text": text,
                    "is_hidden": about.visible != SheetVisibleEnum.Visible,
                    "counts_from_1904": counts_from_1904,
                }
            )
    except (CalamineError, BadZipFile) as error:
        if "limit" in str(error):
            raise
        sheets = []
    sys.stdout.buffer.write(json.dumps(sheets, ensure_ascii=False).encode())


if __name__ == "__main__":
    main(int(sys.argv[1]))
