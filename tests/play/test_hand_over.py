"""Unsent taps that come in as a file or as pasted text."""

import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from scoring.core.writes import Write
from scoring.models import Declaration, Session
from scoring.players import merging
from tests.factories import player, points, start, win
from tests.state import every_row

from .syncing import queue_at
from .tablet import Tablet


@pytest.fixture
def table(client):
    queue = queue_at(client, session := start(("Dara", "សុភា"), play="single"))
    queue.win(1, "សុភា", 3)
    document = {"format": "bitledger-taps/1", "commands": queue.commands}
    return session, json.dumps(document, ensure_ascii=False)


def run_import(folder, data, *options, name="taps.txt"):
    (folder / name).write_bytes(data)
    output = StringIO()
    call_command("import", folder / name, *options, stdout=output, stderr=output)
    return output.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["taps.txt", "taps.json"])
def test_a_file_is_taken_once_however_it_was_saved(tmp_path, table, encoding, name):
    data = f"\r\n{table[1]}\r\n".encode(encoding)
    assert run_import(tmp_path, data, name=name) == "1 tap taken.\n"
    assert run_import(tmp_path, data) == "0 taps taken. Already in the ledger: 1.\n"
    assert points(table[0])["សុភា"] == 3


def test_pasted_text_is_taken_once(client, table):
    for said in ("1 tap taken.", "Already in the ledger: 1."):
        assert said in client.post(reverse("data-import"), {"pasted": table[1]}).text
    assert Declaration.objects.count() == 1


def test_a_dry_run_and_a_cut_text_store_nothing(tmp_path, table):
    before = every_row()
    assert "1 tap taken." in run_import(tmp_path, table[1].encode(), "--dry-run")
    with pytest.raises(CommandError, match="cut short"):
        run_import(tmp_path, table[1].encode()[:-9])
    assert every_row() == before


@pytest.mark.parametrize(
    ("choice", "said", "total"),
    [("add", "1 tap taken.", 2), ("mine", "1 tap taken.", 3), ("discard", "Discarded: 1.", -1)],
)
def test_a_night_that_has_moved_on_needs_a_choice(tmp_path, table, choice, said, total):
    session, data = win(table[0], "Dara", 1), table[1].encode()
    with pytest.raises(CommandError, match="--conflicts"):
        run_import(tmp_path, data)
    assert said in run_import(tmp_path, data, "--conflicts", choice)
    assert points(session)["សុភា"] == total


def handed_over(*tablets):
    commands = [command for tablet in tablets for command in tablet.commands]
    return json.dumps({"format": "bitledger-taps/1", "commands": commands}).encode()


def test_two_devices_same_rounds_count_once_and_the_command_says_so(client, tmp_path):
    session = start(play="single")
    tablets = [Tablet(client, session) for _device in range(2)]
    for tablet in tablets:
        tablet.win(1, "Mei", 3)
        tablet.win(2, "Dara", 2)
    win(session, "Vuthy", 1)
    said = run_import(tmp_path, handed_over(*tablets), "--conflicts", "add")
    assert said == "2 taps taken. Entered on another device too, and counted once: 2.\n"
    assert points(session) == {"Dara": 2, "Sophea": -6, "Mei": 6, "Vuthy": -2}


def test_add_does_not_count_twice_what_looks_like_one_round(client, tmp_path):
    tablet = Tablet(client, session := start())
    tablet.win(1, "Mei", 4)
    tablet.win(1, "Dara", 2)
    win(session, "Dara", 2)
    with pytest.raises(CommandError, match="add does not settle"):
        run_import(tmp_path, handed_over(tablet), "--conflicts", "add")
    assert points(session)["Dara"] == 6


def test_the_command_asks_who_sat_in_a_merged_players_chair(client, tmp_path):
    tablet = Tablet(client, start(["Rith", "Mei"]))
    start(["Rithy", "Mei"])
    tablet.uids["Rithy"] = player("Rithy").uid
    tablet.start(["Rithy", "Rith"])
    tablet.win(1, "Rith", 3)
    merging.merge(write=Write(), spare_id=player("Rith").pk, kept_id=player("Rithy").pk)
    with pytest.raises(CommandError, match="--chair"):
        run_import(tmp_path, handed_over(tablet), "--conflicts", "add")
    assert run_import(tmp_path, handed_over(tablet), "--chair", "rith=Bopha") == "2 taps taken.\n"
    assert points(Session.objects.last()) == {"Rithy": -3, "Bopha": 3}


@pytest.mark.parametrize(
    "commands", [[{"kind": "win"}] * 100_000, [[[]] * 600_000]], ids=["taps", "values"]
)
def test_a_flood_is_refused_by_its_size(tmp_path, commands):
    data = json.dumps({"format": "bitledger-taps/1", "commands": commands}).encode()
    with pytest.raises(CommandError, match="at most 10,000 taps"):
        run_import(tmp_path, data)
