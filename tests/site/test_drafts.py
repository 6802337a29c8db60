"""Files that are written whole, when the system or a kill gets in the way."""

import errno
import os
import signal
import sys
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command

from bitledger import environment
from tests.exchange.ledgers import FIXTURES
from tests.processes import run

KILLED_HALFWAY = """
import os, signal, sys
from bitledger import cli
from scoring.management import base
base.Command.progress = lambda *arguments: os.kill(os.getpid(), signal.SIGKILL)
cli.main()
"""


def forbid(path, *arguments, **options):
    raise PermissionError(errno.EACCES, "Access is denied", str(path))


def test_a_forbidden_folder_is_named_after_one_try(monkeypatch, tmp_path):
    tries = []
    monkeypatch.setattr(os, "open", lambda path, *rest: forbid(path, tries.append(path)))
    monkeypatch.delenv("BITLEDGER_SECRET_KEY")
    monkeypatch.setattr("tempfile.mkstemp", None)  # On Windows it would go on trying.
    with pytest.raises(ImproperlyConfigured, match="cannot be used: Access is denied"):
        environment.secret_key(tmp_path)
    with pytest.raises(CommandError, match=r"/night\.bitledger: Access is denied"):
        call_command("backup", tmp_path / "night.bitledger")
    assert len(tries) == 2


def test_a_spreadsheet_that_is_open_elsewhere_is_named_and_kept(monkeypatch, tmp_path):
    (sheet := tmp_path / "declarations.csv").write_text("as it was")
    monkeypatch.setattr(Path, "replace", forbid)
    with pytest.raises(CommandError, match=r"/declarations\.csv cannot be replaced. If it is open"):
        call_command("export", tmp_path, "--csv")
    assert {file: file.read_text() for file in tmp_path.iterdir()} == {sheet: "as it was"}


def test_a_killed_backup_leaves_no_snapshot_and_the_next_removes_its_draft(ready_home, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    (folder := tmp_path / "backups").mkdir()
    (theirs := folder / ".film.partial").write_text("another program's")
    backup = folder / "night.bitledger"
    options = {"TMPDIR": str(temporary), "PYTHONPATH": str(Path(__file__).parents[2])}

    killed = run(
        ready_home, "backup", backup, program=[sys.executable, "-c", KILLED_HALFWAY], **options
    )
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    assert not list(temporary.iterdir())
    assert len(list(folder.iterdir())) == 2

    assert run(ready_home, "backup", backup).returncode == 0
    assert set(folder.iterdir()) == {theirs, backup}


def test_an_export_clears_what_a_killed_one_left(tmp_path):
    (tmp_path / ".bitledger-1.partial").write_text("half")
    call_command("export", tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_name_in_any_script_is_exported_where_file_names_are_ascii(ready_home, tmp_path):
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    folder = tmp_path / "soirées"
    for command in (
        ("import", FIXTURES / "session-1.json"),
        ("export", folder),
        ("import", folder),
    ):
        done = run(ready_home, *command, **ascii_only)
        assert done.returncode == 0, done.stderr
    assert [file.name for file in folder.iterdir()] == ["2026-04-14-session-1-ចូលឆ្នាំ 新年.json"]
