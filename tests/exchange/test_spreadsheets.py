import codecs
import csv
from io import BytesIO, StringIO

import pytest

from scoring.core import ledger
from scoring.core.writes import Write
from scoring.exchange.csv_export import EXPORTS, write_csv
from scoring.models import Session
from scoring.money.services import adjustments
from tests import factories

from .ledgers import FIXTURES, imported


def table(sheet, *columns, **options):
    write_csv(sheet, file := BytesIO(), **options)
    assert file.getvalue().startswith(codecs.BOM_UTF8)
    rows = csv.DictReader(StringIO(file.getvalue().decode("utf-8-sig"), newline=""))
    return [tuple(row[column] for column in columns) for row in rows]


def test_declarations_that_count_are_listed_with_their_worth_in_the_ledgers_time():
    ledger.set_time_zone(write=Write(), time_zone="Asia/Shanghai")
    imported((FIXTURES / "session-1.json").read_bytes())

    assert table("declarations", "round", "winner", "doublings", "points", "amount_won") == [
        ("1", "សុភា", "self_drawn", "6", "6000"),
        ("1", "Dara", "", "3", "1500"),
        ("3", "សុភា", "", "10", "10000"),
        ("4", "សុភា", "streak", "4", "4000"),
    ]
    assert table("declarations", "started")[0] == ("2026-04-14 20:30:00",)


def test_payments_that_stand_are_listed_with_what_was_handed_over():
    imported((FIXTURES / "session-1.json").read_bytes())

    assert table("payments", "kind", "from", "amount", "dollars", "rate") == [
        ("payment", "美玲", "5000", "1.00", "4000"),
        ("adjustment", "Dara", "1000", "", ""),
    ]


def test_balances_are_plain_numbers_on_session_and_running_tabs():
    session = factories.night(currency="USD", stake=25)
    assert table("balances", "points", "balance")[:2] == [("-2", "-0.50"), ("9", "2.25")]

    adjustments.carry(write=Write(), tab_id=session.tab_id)

    assert ("Running tab", "Vuthy", "-3.00") in table(
        "balances", "session_name", "player", "balance"
    )


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *((name, f"'{name}") for name in ("=1+1", "+1", "-1", "@SUM(A1)", "\u200b=1", "＝1")),
        ("a;=1", "a;'=1"),
        ('O\'Neil, "Bo"', 'O\'Neil, "Bo"'),
        ("Mei-Ling", "Mei-Ling"),
    ],
)
def test_no_name_runs_as_a_formula(name, cell):
    factories.night([name, "B", "C", "D"], name=name)

    assert table("balances", "session_name", "player")[0] == (cell, cell)


@pytest.mark.parametrize("sheet", EXPORTS)
def test_a_sheet_can_be_of_one_session(sheet):
    for _ in range(2):
        night = factories.end(
            factories.win(factories.incident(factories.start(), "Mei", 5), "Dara", 3)
        )
        adjustments.carry(write=Write(), tab_id=night.tab_id)
    session = Session.objects.last()

    assert set(table(sheet, "session", session=session)) == {(str(session.pk),)}
