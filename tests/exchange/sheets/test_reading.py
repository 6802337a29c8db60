"""From a sheet's bytes to its nights, with no ledger."""

import gzip
from contextlib import suppress
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring.base.refusals import Refusal
from scoring.exchange.sheets.checking import read_sheet
from scoring.exchange.sheets.content import Options, Question, added_up
from scoring.exchange.sheets.guessing import find_table
from scoring.parsing.dates import Order

from .files import as_csv, as_xlsx

TODAY = date(2026, 6, 1)
ONE_NIGHT = {"2025-01-05": {"Dara": 5000, "Mei": -5000}}


def read(content, currency="KHR", **options):
    data = content.encode() if isinstance(content, str) else content
    return read_sheet(find_table(data), Options(currency=currency, **options), TODAY)


def nights(content, **options):
    sheet = read(content, **options)
    assert said([*sheet.problems, *sheet.unbalanced, *sheet.questions.values()]) == ""
    return {str(part.day): dict(added_up(part.lines)) for part in sheet.parts}


def said(messages):
    return "\n".join(map(str, messages)).replace("\xa0", " ")


@pytest.mark.parametrize(
    "text",
    [
        "កាលបរិច្ឆេទ,Dara,Mei,សរុប\n០៥.០១.២០២៥,៥០០០,-៥០០០,០",
        "日期\tDara\tMei\t备注\n2025年1月5日\t5k\t-5k\t老地方",
        "sep=;\nDATE ;Dara ;Mei\n5 Jan 2025;5.000;(5.000)",
        "Datum,Dara,Mei\n2025-01-05,5000,-5000",
        ",Dara,Mei\n2025-01-05,5000,-5000",
        "Mei,Dara,Date\n-5000,5000,2025-01-05",
        "Date,Dara (KHR),Mei (KHR),Bo\n45662,5.0E+03,-5000.0,-",
        "Exported:,2025-02-01\n\nDate,Dara,Mei\n,riel,riel\n2025-01-05,5000,-5000\n,,\n",
        "Date,Dara,Mei\n2025-01-05,,\n,2000,-2000\nDate,Dara,Mei\n,3000,-3000\n2030-01-01,,",
        "Round,Date,Venue,Dara,Mei\n1,2025-01-05,Table 3,5000,-5000",
        "日期,玩家,输赢\n2025-01-05,Dara,5000\n,Mei,-2000\n,MEI,-3000\n,合计,0",
        "Date,Name,Buy in,Cash out\r2025-01-05,Dara,1000,6000\r2025-01-05,Mei,5000,\r",
    ],
)
def test_a_night_however_its_sheet_is_laid_out(text):
    assert nights(text) == ONE_NIGHT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_names_keep_their_letters_in_each_encoding(encoding):
    rows = [["日期", "王小明", "李美丽"], ["2025-01-05", 5, -5]]
    assert nights(as_csv(rows, "\t", encoding)) == {"2025-01-05": {"王小明": 5, "李美丽": -5}}


def test_a_workbook_gives_its_first_table_and_names_the_other_sheets():
    cells = {"B3": "Date", "C3": "Dara", "D3": "Mei", "B4": date(2025, 1, 5)}
    workbook = as_xlsx(
        Rules=[["No phones"]],
        Nights=cells | {"C4": 54.3 - 20, "D4": -34.3, "C5": 1.125, "D5": -1},
        Empty=[],
    )
    sheet = read(workbook, "USD")
    assert nights(as_xlsx(Nights=cells | {"C4": 54.3 - 20, "D4": -34.3}), currency="USD") == {
        "2025-01-05": {"Dara": 3430, "Mei": -3430}
    }
    assert "“Nights” is read. Sheets left out: Rules and Empty." in said(sheet.notes)
    assert said(sheet.problems) == "Row 5, column C (Dara): That is finer than a cent."


def test_the_whole_column_decides_whether_the_day_is_first():
    head = "Date,A,B\n5/1/2025,1,-1\n"
    assert list(nights(head + "25/1/2025,1,-1")) == ["2025-01-05", "2025-01-25"]
    assert list(nights(head + "1/25/2025,1,-1")) == ["2025-05-01", "2025-01-25"]
    assert list(nights(head, order=Order.MONTH_FIRST)) == ["2025-05-01"]
    assert Question.ORDER in read(head).questions


@pytest.mark.parametrize(
    ("cell", "currency"), [("5000៛", "KHR"), ("5 EUR", "EUR"), ("$5", None), ("5", None)]
)
def test_only_a_sign_that_no_other_currency_has_names_one(cell, currency):
    assert find_table(f"Date,A,B\n2025-01-05,{cell},-{cell}".encode()).currency == currency


def test_each_row_can_name_its_game_and_its_currency():
    sheet = read(
        "Date,Game,A,B,Currency\n2025-01-05,Tien Len,5,-5,USD\n,,1,-1,USD\n2025-01-06,,5,-5,riel"
    )
    read_as = [(part.unit.currency, [one.game for one in part.lines]) for part in sheet.parts]
    assert read_as == [("USD", ["Tien Len", "Tien Len"]), ("KHR", [""])]


def test_totals_are_a_check_with_or_without_their_label():
    rows = "Date,A,B\n2025-01-05,1,-1\nJanuary total,1,-1\n2025-02-05,2,-2\nFebruary total,2,-2\n"
    for last in ("Total,3,-3", ",3,-3"):
        sheet = read(rows + last)
        assert [len(part.lines) for part in sheet.parts] == [1, 1]
        assert sheet.left_out == {3, 5, 6}
        assert "The total says" not in said(sheet.notes)
    wrong = "Row 6, column B (A): The total says +4 ៛, but the rows add up to +3 ៛."
    assert wrong in said(read(rows + "Total,4,-3").notes)


def test_splitwise_in_another_language_is_known_by_its_rows():
    sheet = read(
        ",Fecha,Descripción,Categoría,Coste,Moneda,Dara,Bo (REMOVED)\n,-,-,-,-,-,-,-\n"
        ",2025-01-05,Té,General,2.00,usd.,1.00,-1.00\n,45663,Pan,General,4.00,EUR,-2.00,2.00",
        currency=None,
    )
    assert [(part.unit.currency, added_up(part.lines)) for part in sheet.parts] == [
        ("USD", {"Dara": 100, "Bo": -100}),
        ("EUR", {"Dara": -200, "Bo": 200}),
    ]


def test_a_player_called_sum_is_no_row_of_totals():
    assert nights("Date,Player,Net\n2025-01-05,Sum,5\n,Mei,-5")["2025-01-05"]["Sum"] == 5


def test_what_is_passed_over_is_named():
    sheet = read("Date,Player,Net,Venue\n2025-01-05,A,5,Home\n,B,-5,\nrained off,,,")
    assert said(sheet.notes).splitlines() == [
        "Columns left out: D (Venue).",
        "Row 4 is left out: “rained off”.",
    ]


def test_a_night_that_does_not_add_up_is_named_and_the_others_are_read():
    sheet = read("Date,Player,Net\n2025-01-05,A,5\n,B,-4\n2025-01-06,A,1\n,B,-1", "USD")
    assert said(sheet.unbalanced) == "The night of 2025-01-05 (from row 2) is $1.00 over."
    assert [str(part.day) for part in sheet.parts] == ["2025-01-06"]


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("2025-01-05,five,-5", "Row 2, column B (A): “five” is not a number"),
        ("2025-01-05,#REF!,#REF!", "Row 2, column B (A): “#REF!” is not a number"),
        ("2025-01-05,$5,-5", "Row 2, column B (A): This field is in riel, not $"),
        ("2025-01-05,5,-5.5", "Row 2, column C (B): The riel has no fractions"),
        (",5,-5", "Row 2, column A (Date): There is no date here or above"),
        ("5 Jna,,\n,5,-5", "Row 2, column A (Date): “5 Jna” is not a day"),
        ("2569-01-05,5,-5", "Row 2, column A (Date): 2569 looks like a year of the Buddhist"),
        ("2026-06-03,5,-5", "2026-06-03 is in the future"),
        ("Date,B,A", "Row 2 is a second header"),
        ("2025-01-05,1,-1\n" * 5001, "limit of 5,000 rounds"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_with_its_place(rows, problem):
    assert problem in said(read(f"Date,A,B\n{rows}\n2025-02-01,1,-1").problems)


def test_one_name_cannot_head_two_columns():
    sheet = read("Date,Dara,Mei,dara\n2025-01-05,1,-2,1")
    assert said(sheet.problems) == "Columns B and D are both headed “Dara”."


def zipped(name, content):
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def gzipped_sheet():
    """With a fixed time in its header, since the bytes decide what it is taken for."""
    rows = "".join(f"2026-01-01,{points},-{points}\n" for points in range(200))
    return gzip.compress(f"Date,A,B\n{rows}".encode(), mtime=0)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "is empty"),
        (lambda: b"%PDF-1.4\n\xe2\xe3", "looks like a PDF. Import takes"),
        (lambda: b"\x89PNG\r\n\x1a\n" + bytes(40), "looks like a picture"),
        (gzipped_sheet, "neither text nor a workbook"),
        (lambda: zipped("word/document.xml", "<w/>"), "document of another kind"),
        (lambda: b"<html><p>Hello</p></html>", "web page"),
        (lambda: b"Dara won again", "plain text"),
        (lambda: b"Item,Price\nRice,5", "table of another kind: row 1 has “Item, Price”"),
        (lambda: b"Date,A,B\n", "no figures under the header in row 1"),
        (lambda: b"session,session_name,started,player\n", "Bitledger’s own CSV"),
        (lambda: b" " * 20_000_001, "limit of 20 MB"),
        (lambda: zipped("xl/workbook.xml", " " * 20_000_001), "Unpacked.*limit of 20 MB"),
        (lambda: b"PK\x03\x04" + b"PK\x01\x02" * 50_001, "limit of 50,000 files"),
        (lambda: b"Date,A,B\n" + b",1,-1\n" * 100_001, "limit of 100,000 rows"),
        (lambda: b"Date," + b"A," * 200, "limit of 200 columns"),
        (lambda: as_xlsx(Far={"A1": "Date", "XFD1048576": 1}), "limit of 100,000 rows and 200"),
    ],
)
def test_a_file_of_another_kind_or_past_a_limit_is_told_so(make, cause):
    with pytest.raises(Refusal, match=cause):
        find_table(make())


HEADERS = [
    "Date,A,B,Game,Currency",
    "Date,Player,Net,Buy-in,Cash-out",
    "player_nickname,session_start_at,net,player_id",
    "Date,Description,Category,Cost,Currency,A,B",
]
CELLS = [
    "",
    "5",
    "-5",
    "$1",
    "x",
    "Total",
    "2025-01-05",
    "1/2/2025",
    "0001-01-01",
    "USD",
    "\0",
    "9e99",
]


@settings(max_examples=150)
@given(st.sampled_from(HEADERS), st.lists(st.lists(st.sampled_from(CELLS), max_size=7), max_size=5))
def test_any_cells_are_read_or_refused(header, rows):
    with suppress(Refusal):
        sheet = read(as_csv([header.split(","), *rows]))
        assert sheet.problems or all(added_up(part.lines).total() == 0 for part in sheet.parts)
