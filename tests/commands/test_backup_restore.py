import errno
import os

import pytest
from django.core.management import CommandError
from django.db import connection

from scoring.exchange import verify
from scoring.models import Session
from tests import factories, processes
from tests.exchange.ledgers import every_row, live_through, start_afresh


def test_a_ledger_goes_to_a_new_sqlite_ledger_and_back_unchanged(
    command, tmp_path, transactional_db
):
    live_through(seed=1)
    before = every_row()
    command("backup", tmp_path / "there")

    assert "5 sessions" in processes.run(tmp_path / "other", "restore", tmp_path / "there").stdout
    assert processes.run(tmp_path / "other", "backup", tmp_path / "back").returncode == 0
    start_afresh()
    command("restore", tmp_path / "back")

    assert every_row() == before
    assert not verify.verify().findings


@pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions.")
def test_a_backup_is_for_its_owner_alone(command, tmp_path):
    command("backup", tmp_path / "backup")

    assert (tmp_path / "backup").stat().st_mode & 0o777 == 0o600


def test_a_backup_that_fails_leaves_the_one_before_and_no_litter(command, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    (file := tmp_path / "backup").write_text("the one before")
    monkeypatch.setattr(os, "fsync", full_disk)

    with pytest.raises(CommandError, match="No space left"):
        command("backup", file)

    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "the one before")


def test_a_folder_or_a_missing_one_is_refused_by_name(command, tmp_path):
    with pytest.raises(CommandError, match="not an ordinary file"):
        command("backup", tmp_path)
    with pytest.raises(CommandError, match="mine: No such file"):
        command("backup", tmp_path / "missing" / "mine")


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite is a file.")
def test_a_backup_never_replaces_the_ledger_itself(command):
    factories.night()

    with pytest.raises(CommandError, match="the ledger itself"):
        command("backup", connection.settings_dict["NAME"])

    assert Session.objects.count() == 1
