"""Spreadsheets as their bytes."""

import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

import xlwt
from openpyxl import Workbook

#: By their codes, as xlwt takes the text "#VALUE!" for another error.
XLS_ERRORS = {"#DIV/0!": 0x07, "#VALUE!": 0x0F, "#REF!": 0x17}


def as_csv(rows, separator=",", encoding="utf-8"):
    text = StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(**sheets):
    """Each sheet is a list of rows, or its cells by their addresses."""
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, content in sheets.items():
        sheet = workbook.create_sheet(name)
        if isinstance(content, dict):
            for address, value in content.items():
                sheet[address] = value
        else:
            for row in content:
                sheet.append(row)
    workbook.save(file := BytesIO())
    return file.getvalue()


def as_ods(rows):
    """Of text alone. A cell that starts with # is marked as an error."""
    error = ' office:string-value="" calcext:value-type="error"'
    cell = '<table:table-cell office:value-type="string"{}><text:p>{}</text:p></table:table-cell>'
    cells = ("".join(cell.format(error * (one[0] == "#"), one) for one in row) for row in rows)
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    with ZipFile(file := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Nights">{body}</table:table>')
    return file.getvalue()


def as_xls(rows, counts_from_1904=False):
    workbook = xlwt.Workbook()
    workbook.dates_1904 = counts_from_1904
    sheet = workbook.add_sheet("Nights")
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            if cell in XLS_ERRORS:
                sheet.row(number).set_cell_error(column, XLS_ERRORS[cell])
            elif cell is not None:
                sheet.write(number, column, cell)
    workbook.save(file := BytesIO())
    return file.getvalue()
