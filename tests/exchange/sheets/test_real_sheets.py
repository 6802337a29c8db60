"""Sheets as circles really keep them, and changing the guess."""

import re
from datetime import date
from io import BytesIO

import pytest
from openpyxl import load_workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from scoring.base.refusals import Refusal
from scoring.exchange.sheets.checking import read_sheet
from scoring.exchange.sheets.content import Options
from scoring.exchange.sheets.guessing import find_table
from scoring.exchange.sheets.headings import Role
from scoring.exchange.sheets.tables import Choices
from scoring.exchange.verify import verify
from scoring.models import Session, Standing

from .files import as_ods, as_xls, as_xlsx
from .ledger import nights, owed, won
from .test_examples import POKERNOW
from .test_preview import paste, preview

RIEL, DOLLARS = "--currency KHR --owed", "--currency USD --owed"
THREE = "Date,A,B,C\n2025-02-01,4,-1,-3\n2025-02-08,-1,3,-2\n"
ITALIAN = "Data,Giocatore,Profitto\n2025-02-05,A,7\n2025-02-05,B,-7"
REBUYS = "Date,Player,Buy-in,Rebuy 1,Cash-out\n2025-03-01,A,10+10,20,0\n,B,20,,31\n,C,20,,52"
#: Each has its options, its number of nights, and the balances of A, B and C.
SHEETS = {
    "total above a note": (
        "No.,Date,A,B,C\n1,2025-02-01,4,-1,-3\n2,2025-02-08,-1,3,-2\n,,3,2,-5\nKept by B,,,,",
        (RIEL, 2, [3, 2, -5]),
    ),
    "subtotals": (
        THREE + ",3,2,-5\n2025-03-01,1,1,-2\n2025-03-08,1,-2,1\n,2,-1,-1\nAverage,2,1,-3\n,1,1,-2",
        (RIEL, 4, [5, 1, -6]),
    ),
    "a label before the date": (
        "No.,Date,A,B,C\n1,2025-02-01,4,-1,-3\nAverage,,2,-1,-1",
        (RIEL, 1, [4, -1, -3]),
    ),
    "a dated total": (THREE + "2025-12-31,3,2,-5", (RIEL + " --sums totals", 2, [3, 2, -5])),
    "a round like one": (THREE + "2025-12-31,3,2,-5", (RIEL + " --sums rounds", 3, [6, 4, -10])),
    "other columns": (
        "Day,Date,A,B,C,Players,Diff\nSat,2025-02-01,4,-4,x,2,0\nSat,2025-02-08,no game,,,0,0",
        (RIEL, 1, [4, -4]),
    ),
    "across, with no year": (
        "Name,11/29,1/3\nA,1,2\nB,-1,-2",
        (RIEL + " --year 2024", 2, [3, -3]),
    ),
    "across, with dots": ("Name,14.1.2025,18.1.2025\nA,1,2\nB,-1,-2", (RIEL, 2, [3, -3])),
    "a bill with no cost": (
        "Date,Description,Category,Cost,Currency,A,B\n2025-02-01,Rice,General,,KHR,5,-5\n"
        "2025-02-02,Tea,General,2,KHR,1,-1",
        ("", 0, [6, -6]),
    ),
    "tenths": (
        "Date,A,B,C\n2025-02-01,1.1,-0.55,-0.55\n,0.3,-0.2,-0.1",
        (RIEL + " --per-point 10", 1, [14, -7, -7]),
    ),
    "winners bear it": (REBUYS, (DOLLARS + " --shared-by winners", 1, [-4000, 1023, 2977])),
    "everyone bears it": (REBUYS, (DOLLARS + " --shared-by everyone", 1, [-4100, 1000, 3100])),
    "the odd unit goes to the first": (
        "Date,A,B,C\n2025-02-01,5,5,-9",
        (RIEL + " --shared-by winners", 1, [5, 4, -9]),
    ),
    "other headings": (
        ITALIAN,
        (RIEL + " --column giocatore=player --column Profitto=net", 1, [7, -7]),
    ),
    "a bill in thirds": (
        "Date,Description,Category,Cost,Currency,A,B,C\n"
        "2025-02-01,Rice,General,1000.00,KHR,666.67,-333.33,-333.34",
        ("", 0, [667, -333, -334]),
    ),
    "totals that have dates": (
        "Date,Round,A,B\n2025-02-01,1,5,-5\n2025-02-01,Total,5,-5\n"
        "2025-02-08,1,1,-1\n2025-02-08,2,3,-3\n2025-02-08,Total,4,-4",
        (RIEL, 2, [9, -9]),
    ),
    "a summary by player": (
        "Date,Player,Net\n2025-02-01,A,5\n,B,-5\n\nTotals\n,A,5\n,B,-5",
        (RIEL, 1, [5, -5]),
    ),
    "a pause in the last night": (
        "Dealer,Date,A,B,C\nA,2025-02-01,4,-1,-3\n,,-,-,-\nB,〃,1,1,-2\nC,,2,-1,-1",
        (RIEL, 1, [7, -1, -6]),
    ),
    "columns of totals, and other dates": (
        "Season,2025,Players,2\nDate,A,B,A total,Paid on\n45661,4,-4,4,2025-02-01\n45668,1,-1,5,",
        (RIEL, 2, [5, -5]),
    ),
    "a picture's first letters": ("BMW club\n" + THREE, (RIEL, 2, [3, 2, -5])),
}


@pytest.mark.parametrize(("text", "expected"), SHEETS.values(), ids=SHEETS)
def test_a_sheet_comes_in_right_and_once(import_sheet, text, expected):
    options, count, balances = expected
    said = import_sheet(text, options) + import_sheet(text, options)
    assert (len(nights()), owed()) == (count, dict(zip("ABC", balances, strict=False))), said
    assert verify().findings == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (THREE + "2025-12-31,3,2,-5", "could be totals or rounds: 4. Give --sums"),
        ("Date,A,B\n2025-02-01,4,-4\n,4,-4", "could be totals or rounds: 3."),
        (THREE + ",4,-1,-3", "could be totals or rounds: 4."),
        ("Date,Player,Net\n2025-02-01,A,5\n,B,-5\n\n,A,5\n,B,-5", "totals or rounds: 5 and 6"),
        (THREE + "2025-03-01,B,A,D\n,9,1,-10", "Row 4 is a second header"),
        (THREE + "New Year,2,2,-4\n,1,2,-3\n2025-05-01,1,-1,0", "Row 5.*no date here"),
        ("Date,A,B\n5 Jan,4,-4", "have no year. Give --year."),
        (REBUYS, "is 3 ៛ over.*D \\(Rebuy 1\\) = Buy-in"),
        (THREE + "2025-03-01,1,-2,", "Row 4 is 1 ៛ short."),
        (ITALIAN, "Say what each column is.*B \\(Giocatore\\) = Left out"),
        ("Data,Chi,Entra,Esce\n2025-02-05,A,20,27", "Say what each column is"),
    ],
)
def test_what_is_in_doubt_is_asked(import_sheet, text, cause):
    assert re.search(cause, import_sheet(text), re.DOTALL)
    assert nights() == []


def test_dates_go_on_into_the_next_year(import_sheet):
    import_sheet("Date,A,B\n20 Dec,1,-1\n1月17日,2,-2\n29/2,7,-7", RIEL + " --year 2023")
    assert [day for day, _rounds in nights()] == ["2023-12-20", "2024-01-17", "2024-02-29"]


@pytest.mark.parametrize("stake", ["1", "5"])
def test_fractions_that_come_in_as_settled_leave_nothing_owed(import_sheet, stake):
    import_sheet("Date,A,B,C\n2025-02-01,3.5,-1.75,-1.75", f"--currency KHR --per-point {stake}")
    assert (len(won()), owed()) == (3, {})


def test_the_night_says_who_bore_its_difference(import_sheet):
    import_sheet(REBUYS, DOLLARS + " --shared-by winners")
    assert Session.objects.get().name == "Off by +$3.00, borne by the winners"


@pytest.mark.parametrize(
    "text",
    [
        "Date,Net,total fish,Diff\n2025-02-01,5,-5,0",
        "Date,Player,Result\n2025-02-01,Net,5\n,total fish,-5\n,Total,0",
    ],
)
def test_a_player_can_have_the_name_of_a_heading(import_sheet, text):
    import_sheet(text)
    assert owed() == {"Net": 5, "total fish": -5}


@pytest.mark.parametrize(("option", "seated"), [("", 3), ("--zeros absent", 2)])
def test_a_zero_can_mean_that_a_player_was_not_there(import_sheet, option, seated):
    import_sheet("Date,A,B,C\n2025-02-01,5,-5,0", f"{RIEL} {option}")
    assert Standing.objects.count() == seated


def test_a_mended_date_and_two_ids_with_one_nickname_are_pointed_out(import_sheet):
    import_sheet(THREE)
    said = import_sheet(THREE.replace("02-08", "02-09"), RIEL + " --dry-run")
    assert "2025-02-09 has the same players and figures as the ledger’s night of 2025-02-08" in said
    twice = POKERNOW.replace('"Mei",bbb,,', '"Mei",ccc,,')
    assert "In row 4, Mei has another id" in import_sheet(twice, DOLLARS + " --per-point 1")


def edited(data, change):
    workbook = load_workbook(BytesIO(data))
    change(workbook)
    workbook.save(file := BytesIO())
    return file.getvalue()


def test_a_hidden_tab_is_read_only_if_it_is_chosen(import_sheet):
    old, new = ([["Date", "A", "B"], [date(2025, 2, day), day, -day]] for day in (1, 20))
    data = edited(
        as_xlsx(Old=old, New=new), lambda book: setattr(book["Old"], "sheet_state", "hidden")
    )
    import_sheet(data)
    assert owed()["A"] == 20
    assert "There are: Old and New" in import_sheet(data, RIEL + " --tab Older")
    import_sheet(data, RIEL + " --tab old")
    assert owed()["A"] == 21


@pytest.mark.parametrize(
    "write", [as_ods, as_xls, lambda rows: as_xlsx(Nights=rows)], ids=["ods", "xls", "xlsx"]
)
def test_a_workbooks_errors_are_named(import_sheet, write):
    rows = [["Date", "A", "B"], ["2025-02-01", "1", "-1"], ["#VALUE!", "2", "-2"], ["#REF!"] * 3]
    said = import_sheet(write(rows))
    assert "Row 3, column A (Date): “#VALUE!”" in said
    assert "Row 4, column B (A): “#REF!”" in said


def test_a_merged_cell_fills_its_range_and_a_workbook_can_count_from_1904(import_sheet):
    def change(book):
        book.epoch = CALENDAR_MAC_1904
        book["Nights"].merge_cells("D2:D3")

    rows = [["Date", "A", "B", "Currency"], [44200, 1, -1, "USD"], [None, 2, -2]]
    import_sheet(edited(as_xlsx(Nights=rows), change))
    assert (nights(), owed()["A"]) == ([("2025-01-05", 2)], 300)


@pytest.mark.parametrize(("from_1904", "day"), [(True, "2025-01-05"), (False, "2021-01-04")])
def test_an_xls_workbooks_bare_dates_count_from_its_own_first_day(import_sheet, from_1904, day):
    import_sheet(as_xls([["Date", "A", "B"], [44200, 1, -1]], from_1904), RIEL)
    assert nights() == [(day, 1)]


def test_half_an_emoji_in_an_xls_workbooks_note_stops_nothing(import_sheet):
    data = as_xls([["Date", "A", "B", "Note"], ["2025-02-01", 1, -1, "won 😀"]])
    emoji = "😀".encode("utf-16-le")
    assert emoji in data
    import_sheet(data.replace(emoji, emoji[:2] + b"!\0"), RIEL)
    assert owed() == {"A": 1, "B": -1}


def test_half_an_emoji_hides_no_error_in_an_xls_workbook(import_sheet):
    data = as_xls([["Date", "A", "B", "Note"], ["2025-02-01", 1, -1, "won 😀"], ["#REF!"] * 3])
    emoji = "😀".encode("utf-16-le")
    said = import_sheet(data.replace(emoji, emoji[:2] + b"!\0"), RIEL)
    assert "Row 3, column B (A): “#REF!”" in said


def test_an_error_keeps_its_place_in_an_xls_table_that_does_not_start_at_a1(import_sheet):
    rows = [[], [None, "Date", "A", "B"], [None, "2025-02-01", 1, "#DIV/0!"]]
    assert "Row 3, column D (B): “#DIV/0!”" in import_sheet(as_xls(rows), RIEL)


@pytest.mark.parametrize(
    "make",
    [lambda: as_xlsx(Far={"A100000": 1, "GR1": 1}), lambda: b"Date,A,B" + b"\n" * 19_000_000],
)
def test_a_small_table_in_a_vast_sheet_is_refused(make):
    with pytest.raises(Refusal, match="limit of 100,000 rows"):
        find_table(make())


def test_the_preview_draws_the_sheet_and_takes_other_columns_and_rows(client):
    address = paste(client, ITALIAN + "\n2025-02-05,<i>,3")
    page = client.get(address).text
    assert "Say what each column is" in page
    assert "<s>&lt;i&gt;</s>" in page
    layout = {"turned-0-": "False", "header-0--False": "1", "currency": "KHR"}
    layout |= {"column-0--False-1-1": "player", "column-0--False-1-2": "net"}
    page = client.post(f"{address}?redraw", layout | {"flip-0--False-1-4": "False"}).text
    assert 'name="row-0--False-1-4" value="False"' in page
    assert 'name="name-a" value="A"' in page

    client.post(address, preview(client, address, **layout, **{"row-0--False-1-4": "False"})[1])
    assert won() == {"A": 7, "B": -7}


def test_the_page_asks_what_a_zero_means(client):
    address = paste(client, "Date,A,B,C\n2025-02-01,5,-5,0")
    assert "broke even, or was not there" in preview(client, address, currency="KHR")[0]
    client.post(address, preview(client, address, currency="KHR", zeros="no")[1])
    assert Standing.objects.count() == 2


def test_a_total_stays_one_when_a_row_above_it_is_left_out():
    text = THREE + "2025-02-15,7,-2,-5\n,10,0,-10"
    table = find_table(text.encode(), Choices(rows={2: False}))
    assert read_sheet(table, Options(currency="KHR"), date(2026, 1, 1)).left_out == {2, 5}


def test_a_chosen_column_takes_the_place_of_the_guessed_one():
    posted = Choices(columns={2: Role.NET, 3: Role.NET})
    assert find_table(b"Date,Player,Points,Won\n2025-02-01,A,5,50", posted).figures == [3]


def test_late_rows_do_not_change_a_difference_that_was_shared(import_sheet):
    text = "Date,Player,Net\n2025-02-01,A,30\n,B,-10"
    import_sheet(text, RIEL + " --shared-by winners")
    assert "came in before with other figures" in import_sheet(text + "\n,C,-15\n,D,-5")
    assert owed() == {"A": 10, "B": -10}


def test_a_row_that_moves_to_another_date_is_pointed_out(import_sheet):
    import_sheet(THREE.replace("02-08", "02-01"))
    assert "2025-02-08 has the same players and figures" in import_sheet(THREE)


def test_a_late_entry_starts_no_new_year(import_sheet):
    said = import_sheet("Date,A,B\n20 Feb,1,-1\n30 Jan,2,-2", RIEL + " --year 2023")
    assert "taken to be in 2023" in said


def test_a_merged_figure_counts_once(import_sheet):
    def change(book):
        for cells in ("B1:C1", "A1:A2", "A3:A4", "B3:B4", "C3:C4"):
            book["Nights"].merge_cells(cells)

    rows = [["Date", "Players"], [None, "A", "B"], [date(2025, 2, 1), 5, -5], [None] * 3 + ["Fun"]]
    import_sheet(edited(as_xlsx(Nights=rows), change))
    assert owed() == {"A": 5, "B": -5}
