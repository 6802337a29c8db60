"""The same sheet a second time, and taking an import back."""

from io import BytesIO, StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from scoring.base.refusals import Refusal
from scoring.core.writes import Write
from scoring.exchange.backup.file import write_backup
from scoring.exchange.backup.restoring import restore
from scoring.exchange.sheets.content import Options
from scoring.exchange.sheets.planning import open_tables, plan_import
from scoring.exchange.sheets.services import import_plan
from scoring.exchange.sheets.taking_back import take_back
from scoring.exchange.verify import verify
from scoring.models import Player, Session, SheetImport
from scoring.money.services import adjustments
from scoring.money.services.entries import running_tab
from scoring.players import merging
from scoring.players import services as players
from tests import factories
from tests.exchange.ledgers import start_afresh
from tests.pages import page

from .ledger import nights, owed, won
from .test_examples import LONG, SPLITWISE

FIRST = "Date,Dara,Mei\n2025-01-04,5000,-5000\n2025-01-11,-1000,1000\n"
#: One more round on the last night, just like the one before it, and one more night.
GROWN = FIRST + ",-1000,1000\n2025-01-18,300,-300\n"
GROWN_NIGHTS = [("2025-01-04", 1), ("2025-01-11", 2), ("2025-01-18", 1)]


def rename(was, now):
    players.rename(write=Write(), player_id=factories.player(was).pk, name=now)


def take_back_the_last():
    take_back(write=Write(), import_id=SheetImport.objects.filter(taken_back_at=None).last().pk)


def plan_of(text, **options):
    tables, _problems = open_tables([("sheet.csv", text.encode())])
    return plan_import(tables, Options(currency="KHR", owed=True, **options))


@pytest.mark.parametrize("header", ["Dara,Mei", "Dara K,Mei"])
def test_a_grown_sheet_brings_only_its_new_rows_after_a_rename(import_sheet, header):
    import_sheet(FIRST)
    rename("Dara", "Dara K")
    players.add_player(write=Write(), name="Dara")

    import_sheet(GROWN.replace("Dara,Mei", header))

    assert (nights(), owed()) == (GROWN_NIGHTS, {"Dara K": 3300, "Mei": -3300})


def test_a_merged_player_is_followed(import_sheet):
    kept = Player.objects.create(name="Mei Ling")
    import_sheet(FIRST)
    merging.merge(write=Write(), spare_id=factories.player("Mei").pk, kept_id=kept.pk)

    import_sheet(GROWN)

    assert owed() == {"Dara": 3300, "Mei Ling": -3300}


def test_a_name_that_was_put_right_in_a_preview_stays_right(import_sheet):
    import_plan(write=Write(), plan=plan_of(FIRST, names={"mei": "Mey"}))
    assert "Mei is Mey in the ledger." in import_sheet(GROWN)
    assert owed() == {"Dara": 3300, "Mey": -3300}


def test_a_first_import_knows_a_former_name(import_sheet):
    Player.objects.create(name="Dara")
    rename("Dara", "Dora")
    rename("Dora", "Dara K")
    import_sheet(FIRST)
    assert owed() == {"Dara K": 4000, "Mei": -4000}


def test_rows_in_another_order_or_under_other_answers_are_not_new(import_sheet):
    import_sheet(FIRST)
    resorted = "Date,Mei,Dara\n11 Jan 2025,1k,-1k\n4 Jan 2025,-5k,5k\n"
    assert "2 rows are here already" in import_sheet(resorted, "--currency USD --game Poker")


def test_a_mended_figure_is_pointed_out_and_not_counted_twice(import_sheet):
    import_sheet(FIRST)
    said = import_sheet(FIRST.replace("5000", "6000"))
    assert "2025-01-04 (from row 2) came in before with other figures" in said
    assert owed() == {"Dara": 4000, "Mei": -4000}


def test_another_game_on_the_same_day_is_another_session(import_sheet):
    import_sheet(FIRST)
    import_sheet("Date,Dara,Mei\n2025-01-04,7,-7", "--currency KHR --owed --game Poker")
    assert owed() == {"Dara": 4007, "Mei": -4007}


def test_a_night_that_was_also_kept_at_the_table_is_pointed_out(import_sheet):
    day = factories.night().started_at.date()
    said = import_sheet(f"{FIRST}{day},1,-1", "--currency KHR --dry-run")
    assert said.count("has a night on") == said.count(f"has a night on {day} already") == 1


def test_late_rows_of_a_long_sheet_join_their_night(import_sheet):
    import_sheet(LONG, "--currency USD --owed")
    import_sheet(LONG + ",Al,$5,$0\n,Dara,$0,$5\n", "--currency USD --owed")
    assert (len(nights()), owed()["Dara"], owed()["Al"]) == (1, 3930, -500)


def test_a_later_splitwise_export_adds_only_its_new_expenses(import_sheet):
    import_sheet(SPLITWISE, "")
    said = import_sheet(SPLITWISE + "2026-03-09,Tee,Essen,2.00,USD,-2.00,2.00,0\n", "")
    assert "2 rows are here already" in said
    assert owed() == {"Dara": 300, "Bo": -300}


@pytest.mark.parametrize("options", ["--currency KHR", "--currency KHR --owed"])
def test_imports_are_taken_back_one_by_one_and_can_be_made_again(import_sheet, options):
    Player.objects.create(name="Dara")
    import_sheet(FIRST, options)
    after_first = (nights(), won(), owed())
    import_sheet(GROWN, options)
    with pytest.raises(Refusal, match="Take that back first"):
        take_back(write=Write(), import_id=SheetImport.objects.first().pk)

    take_back_the_last()
    assert (nights(), won(), owed()) == after_first
    take_back_the_last()
    assert (nights(), won(), owed()) == ([], {}, {})
    assert [one.name for one in Player.objects.filter(archived=True)] == ["Mei"]

    import_sheet(GROWN, options)
    assert nights() == GROWN_NIGHTS
    assert not Player.objects.filter(archived=True).exists()
    assert verify().findings == []


def test_taking_back_clears_what_was_carried_and_leaves_history_tidy(import_sheet, client):
    import_sheet(FIRST)
    adjustments.carry(write=Write(), tab_id=Session.objects.first().tab_id)
    take_back_the_last()
    assert owed() == {}
    assert client.get(reverse("history")).context["summaries"] == []


def test_opening_balances_are_taken_back(import_sheet):
    import_sheet(SPLITWISE, "")
    take_back_the_last()
    assert owed() == {}


def test_a_restored_ledger_remembers_its_imports(import_sheet):
    import_sheet(FIRST)
    import_sheet(GROWN)
    write_backup(backup := BytesIO())
    start_afresh()
    backup.seek(0)
    restore(backup)

    assert "4 rows are here already" in import_sheet(GROWN)
    take_back_the_last()
    assert owed() == {"Dara": 4000, "Mei": -4000}


def test_of_two_previews_of_one_sheet_only_the_first_lands():
    first, second = plan_of(FIRST), plan_of(FIRST)
    import_plan(write=Write(), plan=first)
    with pytest.raises(Refusal, match="got there first"):
        import_plan(write=Write(), plan=second)
    assert len(nights()) == 2


def test_settled_rows_added_to_a_carried_night_leave_its_debts_in_one_place(import_sheet, client):
    import_sheet(FIRST)
    session = Session.objects.latest("started_at")
    adjustments.carry(write=Write(), tab_id=session.tab_id)

    import_sheet(GROWN, "--currency KHR")

    assert factories.balances(session.tab) == {}
    assert factories.balances(running_tab("KHR")) == {"Dara": -1000, "Mei": 1000}
    assert "Mei +1,000 ៛" in page(client, "session-log", session.pk)


def test_an_import_that_was_taken_back_is_not_exported(import_sheet, tmp_path):
    import_sheet(FIRST, "--currency KHR")
    take_back_the_last()
    factories.night(("Bo", "Jun", "Lina", "Al"))
    call_command("export", tmp_path / "out", stdout=StringIO())
    start_afresh()
    call_command("import", tmp_path / "out", stdout=StringIO())
    assert (Session.objects.count(), Player.objects.count()) == (1, 4)


@pytest.mark.parametrize("options", ["--currency KHR", "--currency KHR --owed"])
def test_two_spellings_in_one_imported_night_are_merged(import_sheet, options):
    sheet = (
        "Date,Player,Net\n2025-01-04,Sophea,9\n,Sophia,-2\n,Mei,-7\n2025-01-05,Sophia,1\n,Mei,-1"
    )
    import_sheet(sheet, options)
    spare, kept = map(factories.player, ["Sophia", "Sophea"])
    merging.merge(write=Write(), spare_id=spare.pk, kept_id=kept.pk)
    assert "5 rows are here already" in import_sheet(sheet, options)
    assert (won(), owed()) == ({"Sophea": 8, "Mei": -8}, won() if "owed" in options else {})
    assert verify().findings == []
    with pytest.raises(Refusal, match=r"same round \(Table \d+, Jan \d, 2025\)"):
        merging.merge(write=Write(), spare_id=factories.player("Mei").pk, kept_id=kept.pk)
    take_back_the_last()
    assert owed() == {}
