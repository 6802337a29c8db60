import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.core.management import call_command
from django.db import connection

from bitledger.circles import caretaker, upgrading
from bitledger.circles.entering import entered
from bitledger.circles.stores import store
from bitledger.database import copies, upgrades
from scoring.core.identity import ledger_folder
from scoring.models import Session
from tests import factories

from .ways import scorekeeper_of

pytestmark = pytest.mark.slow


def sql(slug, statement):
    with entered(slug), connection.cursor() as cursor:
        cursor.execute(statement)
    upgrading.doubt(slug)


def make_older(slug, names=factories.FOUR):
    """As an earlier release left it, with a migration and a night's scoring to come."""
    client = scorekeeper_of(slug)
    with entered(slug):
        factories.night(names)
        call_command("migrate", "bitledger", "0001", verbosity=0)
        Session.objects.update(needs_scoring=True)
        for copy in ledger_folder().glob("copies/*"):
            copy.unlink()
    upgrading.doubt(slug)
    return client


def copies_of(slug, kind):
    with entered(slug):
        return list(ledger_folder().glob(f"copies/{kind}-*"))


def contents(copy):
    if copy.suffix == ".dump":
        return subprocess.check_output(["pg_restore", "--file=-", copy], text=True)
    with closing(sqlite3.connect(copy)) as database:
        return "\n".join(database.iterdump())


def is_current(slug):
    with entered(slug):
        return upgrades.is_current()


def test_a_visit_upgrades_that_circle_alone_after_its_own_copy(slug, other):
    client = make_older(slug)
    make_older(other, ("Kosal", "Bopha", "Rith", "Tevy"))
    assert "Sophea" in client.get(f"/c/{slug}/home-ledger/").text
    assert (is_current(slug), is_current(other)) == (True, False)
    [copy] = map(contents, copies_of(slug, "before-migration"))
    assert ("Dara" in copy, "Kosal" in copy, "0002_circles" in copy) == (True, False, False)
    caretaker.upgrade_all()
    assert is_current(other)
    assert len(copies_of(other, "before-migration")) == 1


def test_while_one_is_upgraded_it_says_so_and_the_others_answer(slug, other):
    client = make_older(slug)
    others = make_older(other)
    with entered(slug), upgrades.one_at_a_time():
        reply = client.get(f"/c/{slug}/players/")
        assert (reply.status_code, "up to date" in reply.text) == (503, True)
        assert others.get(f"/c/{other}/players/").status_code == 200
    assert client.get(f"/c/{slug}/players/").status_code == 200


def test_one_that_cannot_be_upgraded_is_copied_once_and_holds_up_no_other(slug, other, caplog):
    client = make_older(slug)
    make_older(other)
    sql(slug, "CREATE TABLE bitledger_profile (in_the_way integer)")
    caretaker.upgrade_all()
    assert f"Circle {slug} was not upgraded" in caplog.text
    assert is_current(other)
    for _ in range(2):
        assert "could not be brought up to date" in client.get(f"/c/{slug}/players/").text
    assert len(copies_of(slug, "before-migration")) == 1


def test_one_from_a_newer_release_is_left_alone(slug, caplog):
    client = scorekeeper_of(slug)
    sql(slug, "INSERT INTO django_migrations VALUES (99, 'scoring', '9999_later', '2099-01-01')")
    assert client.get(f"/c/{slug}/players/").status_code == 503
    assert "newer release" in caplog.text


def test_a_damaged_circle_never_shows_the_hosts_rows_and_does_not_lapse(client, slug, other, wait):
    factories.night()
    damaged = scorekeeper_of(slug)
    sql(slug, "ALTER TABLE scoring_player RENAME TO lost")
    reply = damaged.get(f"/c/{slug}/players/")
    assert (reply.status_code, "damaged" in reply.text, "Dara" in reply.text) == (503, True, False)
    assert scorekeeper_of(other).get(f"/c/{other}/players/").status_code == 200
    assert "Dara" in client.get("/players/").text
    wait(days=31)
    caretaker.tidy()
    sql(slug, "ALTER TABLE lost RENAME TO scoring_player")
    assert damaged.get(f"/c/{slug}/players/").status_code == 200


def test_a_ledger_that_was_emptied_is_damaged_and_is_not_made_anew(slug, wait):
    client = scorekeeper_of(slug)
    with entered(slug):
        if file := copies.database_file():
            file.write_bytes(b"")
        else:
            store().erase()
    wait(days=31)
    for _ in range(2):
        assert "damaged" in client.get(f"/c/{slug}/players/").text
        caretaker.tidy()


def test_each_circle_has_its_daily_copies(slug, other, wait):
    for one, names in ((slug, factories.FOUR), (other, ("Kosal", "Bopha", "Rith", "Tevy"))):
        with entered(one):
            factories.night(names)
    for _ in range(2):
        wait(days=1)
        for one in (slug, other, slug):
            scorekeeper_of(one).get(f"/c/{one}/players/")
    for one, names in ((slug, (True, False)), (other, (False, True))):
        copies = map(contents, copies_of(one, "daily"))
        assert [("Dara" in copy, "Kosal" in copy) for copy in copies] == [names] * 2
