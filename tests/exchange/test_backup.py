import gzip
import json
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from io import BytesIO

import pytest
from django.apps import apps
from django.db import connections

from scoring.base.refusals import Refusal
from scoring.core import ledger
from scoring.core.writes import Write
from scoring.exchange import verify
from scoring.exchange.backup.file import write_backup
from scoring.exchange.backup.restoring import restore
from scoring.exchange.backup.tables import TABLES
from scoring.models import Balance, Ledger, PaymentQR, Score, Session, Standing, Tab
from scoring.money.services import entries, settings
from scoring.play.selectors.history import log_lines
from scoring.play.services import steps, undo
from tests import factories
from tests.depth import scaled

from .ledgers import FIXTURES, backed_up, every_row, live_through, start_afresh


def edited(backup, table, column, value):
    """With a value changed in a table's first row, and a checksum to match."""
    *lines, _ = map(json.loads, gzip.decompress(backup).splitlines())
    at = next(n for n, line in enumerate(lines) if "table" in line and line["table"] == table)
    lines[at + 1][lines[at]["columns"].index(column)] = value
    body = "".join(json.dumps(line) + "\n" for line in lines).encode()
    return body + b'{"sha256":"%s"}\n' % sha256(body).hexdigest().encode()


def assert_refused_without_harm(backup, cause):
    before = every_row()
    with pytest.raises(Refusal, match=cause):
        restore(BytesIO(backup))
    assert every_row() == before


@pytest.fixture
def backup():
    """Of one night. The ledger is then empty again, but for its time zone."""
    factories.night()
    made = backed_up()
    start_afresh()
    ledger.set_time_zone(write=Write(), time_zone="Europe/Paris")
    return made


@pytest.mark.parametrize("seed", range(scaled(6)))
def test_backup_then_restore_changes_nothing(seed):
    live_through(seed)
    before, backup = every_row(), backed_up()
    start_afresh()

    restore(BytesIO(backup))

    assert every_row() == before


def test_a_backup_holds_every_column_that_cannot_be_rebuilt():
    held = {(table.model, column) for table in TABLES.values() for column in table.columns}
    left_out = {
        field.name
        for model in apps.get_app_config("scoring").get_models()
        for field in model._meta.concrete_fields
        if model not in (Score, Standing) and (model, field.attname) not in held
    }

    assert left_out == {
        "last_round",
        "rounds_played",
        "brought_forward",
        "needs_scoring",
        "sort_key",
    }


def test_a_backup_of_the_first_version_still_opens_and_play_goes_on():
    with (FIXTURES / "backup-1.bitledger").open("rb") as file:
        restore(file)

    first, second = Session.objects.order_by("pk")
    assert factories.points(first) == {"Dara": -2, "សុភា": 9, "美玲": 5, "Vuthy": -12}
    running_tab = Tab.objects.get(is_running=True)
    assert factories.balances(running_tab) == {"Dara": -1000, "美玲": 2500, "Vuthy": -1500}
    assert bytes(PaymentQR.objects.get().png).startswith(b"\x89PNG")
    assert Ledger.load().time_zone == "Asia/Phnom_Penh"
    undo.redo(write=Write(), session_id=second.pk)
    assert factories.points(second) == {"Dara": 2, "美玲": -2}
    assert factories.night(["W", "X", "Y", "Z"]).pk > second.pk
    assert not verify.verify().findings


def test_a_ledger_with_only_settings_and_an_unused_running_tab_counts_as_empty(backup):
    settings.set_rate(write=Write(), riel_per_dollar=4100)
    entries.running_tab("KHR")

    assert restore(BytesIO(backup)).sessions == 1
    assert Ledger.load().riel_per_dollar == 4000


def test_a_ledger_with_players_is_refused(backup):
    factories.start()

    assert_refused_without_harm(backup, "has players or sessions")


def test_a_backup_that_a_browser_unpacked_is_restored(backup):
    assert restore(BytesIO(gzip.decompress(backup))).sessions == 1


def test_a_backup_cut_short_or_with_a_changed_byte_is_refused(backup):
    for whole in (backup, gzip.decompress(backup)):
        # The first ten bytes of gzip include some that mean nothing.
        for at in [*range(10, len(whole), len(whole) // 15), len(whole) - 1]:
            assert_refused_without_harm(whole[:at], "damaged")
            changed = whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :]
            assert_refused_without_harm(changed, "damaged")


def test_another_kind_of_file_and_a_later_version_are_refused_by_name(backup):
    assert_refused_without_harm(b"", "not a Bitledger backup")
    assert_refused_without_harm((FIXTURES / "session-1.json").read_bytes(), "not a Bitledger")
    later = gzip.decompress(backup).replace(b"backup/3", b"backup/4")
    assert_refused_without_harm(later, "bitledger-backup/4” needs a later release")


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("players", "name", "x" * 61),
        ("players", "name", "\0"),
        ("players", "key", "mei"),
        ("tabs", "currency", "???"),
        ("tabs", "currency", ""),
        ("sessions", "started_at", "yesterday"),
        ("terms", "stake", "500"),
        ("terms", "stake", 501),
        ("sessions", "undo_top_id", 10**9),
        ("sessions", "roster", [10**9]),
        ("sessions", "next_dealer_id", 10**9),
        ("terms", "rules", {"jokers": True}),
        ("sessions", "ended_at", None),
        ("rounds", "number", 2),
        ("rounds", "seats", [[]]),
        ("declarations", "red", 9),
        ("declarations", "player_id", 10**9),
        ("declarations", "cards", "AH"),
        ("changes", "kind", "magic"),
        ("changes", "before", {}),
    ],
)
def test_a_well_formed_backup_that_is_inconsistent_is_refused(backup, table, column, value):
    assert_refused_without_harm(edited(backup, table, column, value), "inconsistent")


def test_balances_that_differ_from_the_facts_are_refused_unless_repair_is_asked_for(backup):
    wrong = edited(backup, "balances", "amount", 7)
    assert_refused_without_harm(wrong, "stored as 7 KHR")

    restore(BytesIO(wrong), repair=True)

    assert Balance.objects.get(player__name="Dara").amount == -1000


def test_a_table_plays_on_during_a_backup_which_holds_none_of_it(transactional_db):
    session = factories.start()
    before = every_row()

    def win():
        factories.win(session, "Mei", 3)
        connections.close_all()

    def win_halfway(doing, done, total):
        if done == 3:
            with ThreadPoolExecutor() as other_thread:
                other_thread.submit(win).result()

    write_backup(file := BytesIO(), win_halfway)

    assert factories.points(session)["Mei"] == 9
    start_afresh()
    restore(file)
    assert every_row() == before


def test_a_backup_taken_during_a_game_on_the_score_pad_is_restored():
    session = factories.switch(factories.start(["Dara", "Mei"]), factories.pad_terms())
    factories.scores(session, Dara=2, Mei=-2)
    before, backup = every_row(), backed_up()
    start_afresh()

    restore(BytesIO(backup))

    assert every_row() == before


def test_a_released_correction_that_is_redone_over_an_amended_win_keeps_the_log_readable():
    with (FIXTURES / "released" / "ledger.bitledger").open("rb") as file:
        restore(file)
    session = Session.objects.get(redo_top__target__kind="correct_session")
    steps.set_self_drawn(write=Write(), session_id=session.pk, self_drawn=True)

    [line] = log_lines([undo.redo(write=Write(), session_id=session.pk)])

    assert "Points only" in line.before[0]
