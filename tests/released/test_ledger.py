"""What the first release stored opens whole, by upgrade and by restore."""

import re

import pytest

from tests import processes

from . import ledger
from .device import Device
from .fixture import recorded
from .pages import rows_lost, says

pytestmark = pytest.mark.slow


def check_facts(device):
    facts = ledger.facts(device)
    assert facts.keys() == recorded()["facts"].keys()
    for name, released in recorded()["facts"].items():
        assert facts[name] == released, name


def check_logs(device):
    for path, released_lines in recorded()["logs"].items():
        lines = ledger.log(device, path)
        assert len(lines) == len(released_lines), path
        for line, released in zip(lines, released_lines, strict=True):
            assert says(line, released), f"{path}\nnow: {line}\nwas: {released}"


def check_statistics_and_plans(device):
    for path, released in recorded()["rows"].items():
        if re.fullmatch(r"/players/\d+/", path):
            # Head to head undercounted the sessions that two shared, so only its points are kept.
            released = [re.sub(r"^(\D+) \d+ ([+−]?\d+)$", r"\1 \2", row) for row in released]
        assert rows_lost(device.read(path), released) == [], path
    for line, due in recorded()["dues"].items():
        assert ledger.version_on(device, f"{line}part/") == due, line


def check_watch_links_and_qr(device):
    stranger = Device(device.origin)
    assert stranger.get("/sessions/9/").status == 403
    for link in recorded()["watch_links"]:
        assert stranger.get(link).status == 200
    assert device.read("/qrs/3/").hex() == recorded()["qr"]


def check_undo_and_redo(device, session):
    steps = zip(ledger.walk(device, session), recorded()["walks"][session], strict=True)
    for number, (step, released) in enumerate(steps, 1):
        assert step == released, f"step {number} in session {session}"


CHECKS = (check_facts, check_logs, check_statistics_and_plans, check_watch_links_and_qr)


@pytest.mark.parametrize("check", CHECKS)
def test_the_upgraded_ledger_shows_what_the_release_showed(tablet, check):
    check(tablet)


def test_the_upgraded_totals_follow_from_the_facts(upgraded_home):
    done = processes.run(upgraded_home, "verify")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("session", recorded()["walks"])
def test_undo_and_redo_go_all_the_way_after_an_upgrade(tablet, session):
    check_undo_and_redo(tablet, session)


def test_the_restored_backup_shows_the_same_and_can_be_undone_and_redone(restored):
    with restored() as device:
        for check in CHECKS:
            check(device)
        for session in recorded()["walks"]:
            check_undo_and_redo(device, session)
