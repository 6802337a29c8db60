"""One sheet of each kind through the command, with results worked out by hand."""

from datetime import UTC, datetime

import pytest

from scoring.exchange.verify import verify
from scoring.models import Change, Player, Session, Standing

from .ledger import nights, owed, won

WIDE = """\ufeffCard nights 2025

Date,Dara,Sophea,វុទ្ធី,Mei,Total
2025-01-04,"12,000","-5,000","-9,000","2,000",0
,1000,-1000,,,0
2025-01-11,(3000),8000,,−5000,0
Total,10000,2000,-9000,-3000,0
"""
WIDE_RESULT = {"Dara": 10_000, "Sophea": 2000, "វុទ្ធី": -9000, "Mei": -3000}
SEMICOLONS = "Date;Zoë;Bo;Al\r\n4.1.2025;7,90;-3,40;-4,50\r\n18.1.2025;-1,00;2,50;-1,50\r\n"
LONG = """Date,Player,Buy-in,Cash-out
2025/3/1,Dara,$20,$54.30
2025/3/1,Mei,$20,$0
2025/3/1,Mei,$20,$25.70
2025/3/1,Bo,$20,
"""
POKERNOW = """player_nickname,player_id,session_start_at,session_end_at,buy_in,buy_out,stack,net
"Dara",aaa,2025-05-02T13:10:00.000Z,,2000,,3150,1150
"Mei",bbb,2025-05-02T14:00:00.000Z,,2000,,2850,850
"Mei",bbb,,2025-05-02T13:55:00.000Z,2000,0,0,-2000
"""
SPLITWISE = """Datum,Beschreibung,Kategorie,Kosten,Währung,Dara,Mei,Bo (removed)

2026-03-01,Karten,Allgemein,9.00,EUR,6.00,-3.00,-3.00
2026-03-02,Mei zahlt Dara,Zahlung,1.00,EUR,-1.00,1.00,0.00

2026-03-05,Gesamtbilanz, , ,EUR,5.00,-2.00,-3.00
"""
UNBALANCED = "Date,Dara,Mei\n2025-02-01,5000,-5000\n2025-02-08,5000,-4000\n"
AMBIGUOUS = "Date,Dara,Mei\n1/2/2025,5000,-5000\n3/4/2025,-1000,1000\n"

EXAMPLES = {
    "wide": (WIDE, "--currency KHR --owed", [("2025-01-04", 2), ("2025-01-11", 1)], WIDE_RESULT),
    "semicolons": (
        SEMICOLONS.encode("cp1252"),
        "--currency EUR --owed",
        [("2025-01-04", 1), ("2025-01-18", 1)],
        {"Zoë": 690, "Bo": -90, "Al": -600},
    ),
    "long": (
        LONG,
        "--currency USD --owed",
        [("2025-03-01", 1)],
        {"Dara": 3430, "Mei": -1430, "Bo": -2000},
    ),
    "pokernow": (
        POKERNOW,
        "--currency USD --per-point 0.01 --owed",
        [("2025-05-02", 1)],
        {"Dara": 1150, "Mei": -1150},
    ),
    "splitwise": (SPLITWISE, "", [], {"Dara": 500, "Mei": -200, "Bo": -300}),
}


@pytest.mark.parametrize(
    ("content", "options", "days", "balances"), EXAMPLES.values(), ids=EXAMPLES
)
def test_an_example_comes_in_once(import_sheet, content, options, days, balances):
    assert "The total says" not in import_sheet(content, options)
    assert (nights(), owed()) == (days, balances)
    changes = Change.objects.count()

    assert "rows are here already" in import_sheet(content, options)

    assert Change.objects.count() == changes
    assert verify().findings == []


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (UNBALANCED, "--currency KHR", "Row 3 is 1,000 ៛ over."),
        (AMBIGUOUS, "--currency KHR", "may be day first or month first, as in “1/2/2025”"),
        (WIDE, "", "does not name its currency. Give --currency or --points-only."),
        (POKERNOW, "--currency USD", "what a chip is worth. Give --per-point"),
        (LONG, "--currency USD --per-point 1", "“$20” is money, where points are wanted"),
    ],
    ids=["unbalanced", "dates", "currency", "chips", "money as points"],
)
def test_a_refused_sheet_stores_nothing(import_sheet, content, options, cause):
    said = import_sheet(content, options)
    assert cause in said
    assert said.endswith("Nothing was imported.")
    assert not Player.objects.exists()


def test_the_options_answer_those_refusals(import_sheet):
    assert "It is left out" in import_sheet(UNBALANCED, "--currency KHR --skip-unbalanced")
    import_sheet(AMBIGUOUS, "--currency KHR --dates mdy")
    assert [day for day, _rounds in nights()] == ["2025-01-02", "2025-02-01", "2025-03-04"]


def test_old_nights_count_as_play_and_leave_no_debt(import_sheet):
    import_sheet(WIDE, "--currency KHR")
    assert (won(), owed()) == (WIDE_RESULT, {})


@pytest.mark.parametrize(
    ("options", "money"), [("--points-only", 0), ("--currency KHR --per-point 500", 3500)]
)
def test_cells_can_be_points_of_a_named_game(import_sheet, options, money):
    import_sheet("Date,A,B\n2025-01-05,7,-7", f"{options} --game Mahjong")
    standing = Standing.objects.get(player__name="A")
    assert (standing.game, standing.points, standing.money) == ("score-pad:mahjong", 7, money)


def test_pokernow_starts_at_its_earliest_time_and_follows_a_changed_nickname(import_sheet):
    import_sheet(POKERNOW.replace('"Mei",bbb,,', '"Lucky",bbb,,'), EXAMPLES["pokernow"][1])
    assert Session.objects.get().started_at == datetime(2025, 5, 2, 13, 10, tzinfo=UTC)
    assert owed() == {"Dara": 1150, "Mei": -1150}


def test_a_dry_run_shows_it_all_and_stores_nothing(import_sheet):
    Player.objects.create(name="Dara"), Player.objects.create(name="Sophia")

    said = import_sheet(WIDE, "--currency KHR --dry-run").splitlines()

    assert "2025-01-11 · Cards · 1 round: Sophea +8,000 ៛, Dara −3,000 ៛, Mei −5,000 ៛" in said
    assert {"Total for Dara: +10,000 ៛", "Total for Mei (new): −3,000 ៛"} < set(said)
    assert "Sophea is new, and looks like Sophia." in said
    assert "Row 7 holds totals, and is left out." in said
    assert said[-1] == "Would import 2 sessions."
    assert not Change.objects.exists()
