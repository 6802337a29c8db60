import sqlite3
from contextlib import closing

import pytest
from django.utils import timezone

from bitledger.database import copies
from tests.processes import run


def query(file, sql):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(sql).fetchall()


@pytest.fixture
def ledger(tmp_path, monkeypatch):
    """A small file in place of the database, for the daily copies."""
    file = tmp_path / "ledger.sqlite3"
    query(file, "CREATE TABLE nights AS SELECT 1 AS number")
    monkeypatch.setattr(copies, "database_file", lambda: file)
    return file


def copies_of(ledger):
    return sorted((ledger.parent / "copies").glob("*"))


def test_a_running_server_copies_once_on_each_day_of_use_and_keeps_fourteen(client, ledger, wait):
    for day in range(1, 17):
        wait(days=2)
        for number in (day, -1):
            query(ledger, f"UPDATE nights SET number = {number}")
            client.get("/devices/")
    kept = copies_of(ledger)
    assert [query(copy, "SELECT number FROM nights")[0][0] for copy in kept] == list(range(3, 17))
    assert kept[-1].name == f"daily-{timezone.now():%Y-%m-%d}.sqlite3"


def test_polls_and_strangers_are_not_use(client, stranger, ledger):
    client.get("/devices/", headers={"Bitledger-Seen": "1"})
    stranger.get("/healthz")
    assert not copies_of(ledger)


def test_a_damaged_file_is_not_kept_as_a_copy(ledger, caplog):
    ledger.write_bytes(ledger.read_bytes()[:4096] + b"\xff" * 4096)
    copies.keep_daily_copy()
    assert not copies_of(ledger)
    assert "could not be made" in caplog.text


def test_a_copy_that_fails_does_not_stop_the_game(client, ledger):
    (ledger.parent / "copies").write_text("in the way")
    assert client.get("/devices/").status_code == 200


@pytest.fixture
def older(home):
    """A ledger with a migration still to come."""
    assert run(home, "migrate", "scoring").returncode == 0
    assert not (home / "copies").exists()
    return home / "ledger.sqlite3"


@pytest.mark.parametrize("command", ["pair", "migrate"])
def test_the_ledger_is_copied_before_a_migration(home, older, command):
    assert run(home, command).returncode == 0
    (copy,) = (home / "copies").glob("before-migration-*")
    applied = "SELECT DISTINCT app FROM django_migrations ORDER BY app"
    assert query(copy, applied) == [("scoring",)]
    assert query(older, applied) == [("bitledger",), ("scoring",)]


def test_without_its_copy_there_is_no_migration(home, older):
    (home / "copies").write_text("in the way")
    before = older.read_bytes()
    result = run(home, "pair")
    assert result.returncode == 1
    assert "could not be copied first" in result.stderr
    assert older.read_bytes() == before


def test_a_ledger_from_a_newer_release_is_refused_untouched(home, older):
    query(older, "INSERT INTO django_migrations VALUES (99, 'scoring', '9999_later', '2099-01-01')")
    before = older.read_bytes()
    for command in ("pair", "migrate"):
        result = run(home, command)
        assert result.returncode == 1
        assert "newer release" in result.stderr
    assert older.read_bytes() == before
    assert not (home / "copies").exists()
