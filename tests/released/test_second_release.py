"""What the second release stored, and what its page kept and sent, under today's program."""

import gzip
import sqlite3
from contextlib import closing

import pytest
from django.db import connection

from scoring.core.writes import Write
from scoring.models import Change, Player, Session
from scoring.players import services
from tests import processes
from tests.factories import balances, incident, player, points, win
from tests.play.syncing import post

from .second import BALANCES, FOLDER, queued, restored_table

pytestmark = pytest.mark.slow


def owed():
    return [balances(session.tab) for session in Session.objects.order_by("pk")]


def test_its_database_is_upgraded_and_takes_its_hand_over(tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("The released database is a SQLite file.")
    file = tmp_path / "ledger.sqlite3"
    file.write_bytes(gzip.decompress((FOLDER / "ledger.sqlite3.gz").read_bytes()))
    assert processes.run(tmp_path, "import", FOLDER / "taps.txt").stdout.endswith("8 taps taken.\n")
    with closing(sqlite3.connect(file)) as ledger:
        [(uids,)] = ledger.execute("SELECT COUNT(DISTINCT uid) FROM scoring_player")
        rows = ledger.execute(
            "SELECT tab_id, name, amount FROM scoring_balance"
            " JOIN scoring_player player ON player.id = player_id WHERE amount"
        ).fetchall()
    assert uids == 5
    assert [{name: n for tab, name, n in rows if tab == pk} for pk in (1, 2)] == BALANCES


def test_its_backup_opens_and_its_page_is_answered_by_name(client):
    assert points(restored_table()) == {"Dara": -3, "Sophea": 9, "Mei": -3, "Vuthy": -3}
    reply = post(client, queued())
    assert (len(reply["landed"]), owed()) == (8, BALANCES)
    assert reply["nights"][0]["roster"] == ["Dara", "Sophea", "Mei", "Vuthy", "Tevy"]


def test_its_queue_lands_after_a_name_has_passed_to_someone_else(client):
    restored_table()
    services.rename(write=Write(), player_id=player("Mei").pk, name="May")
    services.add_player(write=Write(), name="Mei")
    post(client, queued())
    assert [(one["May"], "Mei" in one) for one in owed()] == [(1500, False), (-500, False)]


def test_a_newcomer_whom_that_release_stored_can_be_renamed_in_mid_queue(client):
    restored_table()
    post(client, queued()[:3])
    Player.objects.filter(name="Tevy").update(uid="made-by-the-upgrade")
    services.rename(write=Write(), player_id=player("Tevy").pk, name="Tevy S")
    post(client, queued()[3:6])
    assert (owed(), Player.objects.count()) == (BALANCES[:1], 5)


def test_a_tap_follows_one_that_that_release_counted_once(client):
    session = win(restored_table(), "Mei", 4)
    first, *rest = queued()
    details = {"what": "Round 1: Mei, 4 red", "stands_at": session.undo_top.key}
    Change.objects.create(key=first["key"], kind="counted_once", tab=session.tab, details=details)
    assert (post(client, rest)["conflicts"], owed()) == ([], BALANCES)


@pytest.mark.parametrize(("choice", "tevy"), [("add", 8), ("discard", None)])
def test_its_page_is_shown_a_clash_and_can_decide_it(client, choice, tevy):
    session = restored_table()
    post(client, queued()[:2])
    incident(session, "Dara", 1)
    [shown] = post(client, queued()[2:4])["conflicts"]
    assert shown["theirs"][0].startswith("Round 2: Dara: Penalty of 1")
    assert shown["mine"][0]["text"].startswith("Round 2: Tevy: 2 red")
    assert {"player": "Tevy", "without": "0\xa0៛", "added": "+4,000\xa0៛"}.items() <= shown[
        "totals"
    ][-1].items()
    decision = {name: shown[name] for name in ("night", "head", "through")} | {"choice": choice}
    assert len(post(client, queued()[2:4], [decision])["landed"]) == 2
    assert points(session).get("Tevy") == tevy
