"""Session files of the first release, in today's commands."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from tests import processes

from .fixture import FOLDER, recorded
from .ledger import COLUMNS, sheet_rows
from .pages import says

pytestmark = pytest.mark.slow

SESSIONS = FOLDER / "sessions"


def command(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def files_in(folder):
    return {file.name: json.loads(file.read_bytes()) for file in folder.glob("*.json")}


def cut_to(released, now):
    """`now` without the keys that it has gained."""
    if isinstance(released, dict) and not released.keys().isdisjoint({"rounds", "wins", "points"}):
        return {key: cut_to(value, now[key]) for key, value in released.items()}
    if isinstance(released, list):
        return [cut_to(*pair) for pair in zip(released, now, strict=True)]
    return now


@pytest.mark.parametrize("name", recorded()["scores"])
def test_a_file_scores_the_same(name):
    released = recorded()["scores"][name]
    scored = json.loads(command("score", SESSIONS / name, "--json"))
    assert cut_to(released["json"], scored) == released["json"]
    assert says(command("score", SESSIONS / name), released["text"])


def test_the_files_come_out_of_a_new_ledger_as_they_went_in(transactional_db, tmp_path):
    command("import", SESSIONS)
    command("export", tmp_path)

    def rounds_by_id(folder):
        return {file["id"]: (file["rules"], file["rounds"]) for file in files_in(folder).values()}

    assert rounds_by_id(tmp_path) == rounds_by_id(SESSIONS)


def test_the_upgraded_ledger_knows_its_files_and_exports_them_again(upgraded_home, tmp_path):
    for arguments in (
        ("import", SESSIONS, FOLDER / "no-id.json"),
        ("export", tmp_path),
        ("export", tmp_path, "--csv"),
    ):
        done = processes.run(upgraded_home, *arguments)
        assert done.returncode == 0, done.stderr

    assert files_in(tmp_path) == files_in(SESSIONS)
    for name in COLUMNS:
        assert (
            sheet_rows(name, (tmp_path / f"{name}.csv").read_bytes()) == recorded()["facts"][name]
        )
