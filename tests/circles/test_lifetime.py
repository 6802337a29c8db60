"""Renaming, backing up, deleting and lapsing."""

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from bitledger.circles import caretaker, services
from bitledger.circles.entering import entered
from bitledger.models import Circle
from scoring.core.identity import ledger_folder
from scoring.exchange.sheets import uploads
from scoring.formatting.dates import day
from tests import factories
from tests.site.test_routes import watched

from .ways import scorekeeper_of


def stored_of(slug):
    """Its files, and on PostgreSQL its schema."""
    with entered(slug):
        files = [path.name for path in ledger_folder().rglob("*") if path.is_file()]
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT nspname FROM pg_namespace WHERE nspname ~ %s", [slug])
            files += [name for (name,) in cursor.fetchall()]
    return files


def is_open(slug):
    return Client().get(f"/c/{slug}/pair").status_code == 200


def test_a_new_name_shows_to_paired_devices_alone(slug, stranger):
    client, root = scorekeeper_of(slug), f"/c/{slug}/"
    assert client.post(f"{root}group/", {"name": "周末牌局"}).status_code == 302
    assert 'data-name="周末牌局"' in client.get(f"{root}home-ledger/").text
    manifest = client.get(f"{root}manifest.webmanifest").json()
    assert (manifest["name"], manifest["start_url"]) == ("周末牌局", root)
    assert stranger.get(f"{root}manifest.webmanifest").json()["name"] == "Bitledger"


@pytest.mark.parametrize("is_hosts", [True, False])
def test_home_gives_the_last_backup_once_there_is_something_to_lose(slug, is_hosts):
    slug, root = ("", "/") if is_hosts else (slug, f"/c/{slug}/")
    client = scorekeeper_of(slug)
    assert "last-backup" not in client.get(f"{root}home-ledger/").text
    with entered(slug):
        factories.night()
    client.head(f"{root}data/backup/").getvalue()
    assert "No backup has been downloaded" in client.get(f"{root}home-ledger/").text
    client.get(f"{root}data/backup/").getvalue()
    today = day(timezone.now(), timezone.get_current_timezone())
    assert f"Last backup downloaded: {today}" in client.get(f"{root}home-ledger/").text


def test_deleting_takes_the_name_and_shuts_every_link_at_once(slug, other, stranger):
    client, root = scorekeeper_of(slug), f"/c/{slug}/"
    with entered(slug):
        link = f"{root}watch/{watched(factories.night()).watch_token}"
    assert f"{root}data/backup/" in client.get(f"{root}group/delete/").text
    assert "Nothing was deleted" in client.post(f"{root}group/delete/", {"name": "Office"}).text
    assert stranger.get(link).status_code == 200

    client.post(f"{root}group/delete/", {"name": " friday  Friends"})
    for reply in (stranger.get(link), client.get(f"{root}sync/1/"), client.get(root)):
        assert (reply.status_code, reply["Bitledger-Paired"]) == (404, "no")
        assert "Dara" not in reply.text
    assert is_open(other)

    services.bring_back(slug)
    assert stranger.get(link).status_code == 200
    assert "Dara" in client.get(f"{root}players/").text


def test_the_hosts_own_circle_cannot_be_deleted(client):
    assert client.post("/group/delete/", {"name": "Bitledger"}).status_code == 404


def test_after_thirty_days_a_deleted_circle_is_erased_with_its_copies(slug, other, wait):
    for one in (slug, other):
        with entered(one):
            factories.night()
        scorekeeper_of(one).get(f"/c/{one}/players/")
    services.delete(slug)
    wait(days=29, hours=23)
    services.delete(slug)  # Again, which does not put the day off.
    caretaker.tidy()
    assert any(name.startswith("daily-") for name in stored_of(slug))
    wait(hours=2)
    caretaker.tidy()
    assert stored_of(slug) == []
    assert [circle.slug for circle in Circle.objects.all()] == [other]
    assert "Dara" in scorekeeper_of(other).get(f"/c/{other}/players/").text


def test_a_circle_that_is_brought_back_as_it_is_about_to_be_erased_stays(slug):
    services.delete(slug)
    as_listed = Circle.objects.get()
    services.bring_back(slug)
    services.erase(as_listed)
    assert is_open(slug)


def test_only_a_circle_that_is_still_empty_after_thirty_days_lapses(slug, other, wait):
    with entered(other):
        factories.start()
    wait(days=29)
    caretaker.tidy()
    assert is_open(slug)
    wait(days=2)
    caretaker.tidy()
    assert (is_open(slug), is_open(other)) == (False, True)
    services.bring_back(slug)
    wait(days=4000)
    caretaker.tidy()
    assert (is_open(slug), is_open(other)) == (True, True)


def test_sheets_wait_in_their_own_circle_and_for_an_hour(slug, other, monkeypatch):
    with entered(slug):
        token = uploads.keep([("nights.csv", b"Date,Dara")])
    with entered(other):
        assert uploads.find(token) == []
        for _ in range(12):
            uploads.keep([])
    caretaker.tidy()
    with entered(slug):
        assert uploads.find(token) == [("nights.csv", b"Date,Dara")]
    monkeypatch.setattr(uploads, "_KEPT_SECONDS", -1)
    caretaker.tidy()
    assert not [name for name in stored_of(slug) if name.endswith(".djcache")]
