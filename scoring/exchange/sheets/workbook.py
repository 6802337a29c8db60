"""A program that takes a workbook on standard input, and prints its sheets as CSV inside JSON.

Calamine lays out every cell up to a sheet's farthest corner, and aborts its process when they do
not fit in memory. One stray cell is enough, so it must not run inside the server.
"""

import csv
import json
import re
import sys
from collections import defaultdict
from io import BytesIO, StringIO
from zipfile import BadZipFile, ZipFile, is_zipfile

from python_calamine import CalamineError, CalamineSheet, SheetVisibleEnum, load_workbook

MOST_MEMORY = 300 * 2**20
ODS_ERROR_MARKS = re.compile(rb' office:string-value=""| calcext:value-type="error"')
COUNTS_FROM_1904 = re.compile(rb'date1904="(1|true)"|null-date [^>]*"1904')


def with_errors_as_text(data: bytes) -> bytes:
    """Calamine reads a cell such as #REF! as empty, in xlsx and in ods. Nothing is compressed."""
    if not is_zipfile(BytesIO(data)):
        return data
    with ZipFile(BytesIO(data)) as given, ZipFile(mended := BytesIO(), "w") as copy:
        for name in given.namelist():
            xml = given.read(name).replace(b' t="e"', b' t="str"')
            copy.writestr(name, ODS_ERROR_MARKS.sub(b"", xml))
    return mended.getvalue()


def as_text(cell: object) -> str:
    if not isinstance(cell, float):
        return str(cell)
    # Rounding takes off what binary arithmetic adds to a formula's result.
    text = f"{cell:.8f}".rstrip("0").removesuffix(".")
    # With exactly three decimals, the point could be taken for a thousands separator.
    return text + "0" * (len(text.partition(".")[2]) == 3)


def as_csv(sheet: CalamineSheet, room: int) -> str:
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
        data = with_errors_as_text(sys.stdin.buffer.read())
        workbook, counts_from_1904 = load_workbook(BytesIO(data)), COUNTS_FROM_1904.search(data)
        for about in workbook.sheets_metadata:
            text = as_csv(workbook.get_sheet_by_name(about.name), room)
            room -= len(text)
            sheets.append(
                {
                    "name": about.name,
                    "text": text,
                    "is_hidden": about.visible != SheetVisibleEnum.Visible,
                    "counts_from_1904": bool(counts_from_1904),
                }
            )
    except (CalamineError, BadZipFile) as error:
        if "limit" in str(error):
            raise
        sheets = []
    sys.stdout.buffer.write(json.dumps(sheets, ensure_ascii=False).encode())


if __name__ == "__main__":
    main(int(sys.argv[1]))
