import shutil
import sqlite3
from contextlib import closing

import pytest
from django.utils import timezone

from bitledger.database import copies
from scoring.base.drafts import draft_in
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


def test_copies_from_a_clock_that_ran_ahead_do_not_push_out_the_real_ones(ledger, wait):
    def use_on_days(count):
        for _ in range(count):
            wait(days=1)
            copies.keep_daily_copy()

    wait(days=400)
    use_on_days(14)
    wait(days=-414)
    use_on_days(15)
    today = f"daily-{timezone.now():%Y-%m-%d}.sqlite3"
    assert [copy.name <= today for copy in copies_of(ledger)] == [True] * 14 + [False] * 14


def test_what_a_killed_copy_left_is_removed_but_not_a_copy_in_progress(ledger):
    (folder := ledger.parent / "copies").mkdir()
    for name in (".bitledger-1.partial", "tmp1.partial", "tmp1.partial-journal"):
        (folder / name).write_text("half")
    with draft_in(folder) as living:
        copies.keep_daily_copy()
        assert [str(file) for file in copies_of(ledger) if "partial" in file.name] == [living.name]
    assert len(copies_of(ledger)) == 1


def test_a_data_folder_may_have_any_name(tmp_path, monkeypatch):
    (folder := tmp_path / "50% បៀ #1?").mkdir()
    query(file := folder / "ledger.sqlite3", "CREATE TABLE nights AS SELECT 1 AS number")
    monkeypatch.setattr(copies, "database_file", lambda: file)
    copies.keep_daily_copy()
    assert [query(copy, "SELECT * FROM nights") for copy in copies_of(file)] == [[(1,)]]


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


@pytest.fixture(scope="module")
def _older_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("older")
    assert run(home, "migrate", "scoring").returncode == 0
    assert not (home / "copies").exists()
    return home


@pytest.fixture
def older(_older_home, home):
    """A ledger with a migration still to come."""
    return shutil.copytree(_older_home, home) / "ledger.sqlite3"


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
