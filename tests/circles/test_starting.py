from copy import deepcopy
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client

from bitledger.circles import services, stores
from bitledger.circles.entering import entered
from bitledger.database import upgrades
from bitledger.models import Circle, Device, Profile
from scoring.exchange.backup.restoring import restore
from scoring.models import Player, Session
from tests import factories
from tests.exchange.ledgers import start_afresh

from .ways import scorekeeper_of, slug_in, start


def test_on_an_open_server_a_stranger_is_at_new_table_after_one_form(open_server, stranger):
    assert "What do you call your group?" in stranger.get("/").text
    reply = start(stranger, "  ក្រុមថ្ងៃសុក្រ  <b> ")
    slug = slug_in(reply.url)
    assert reply.url == f"/c/{slug}/new/?started"
    page = stranger.get(reply.url).text
    assert 'data-opens="new"' in page
    assert 'data-name="ក្រុមថ្ងៃសុក្រ &lt;b&gt;"' in page
    assert [one["path"] for name, one in reply.cookies.items() if "device" in name] == [
        f"/c/{slug}/"
    ]
    assert stranger.get("/balances/").status_code == 403


def test_by_default_only_the_hosts_scorekeeper_starts_one(client, stranger, paired_client, slug):
    for visitor in (stranger, paired_client(tonight_only=True), scorekeeper_of(slug)):
        reply = start(visitor)
        assert reply.status_code == 403
        assert "ask whoever runs it for an invitation" in reply.text
    assert "Pairing code" in stranger.get("/").text
    assert start(client).status_code == 302
    assert Circle.objects.count() == 2


def test_an_invitation_starts_one_circle_and_looking_does_not_spend_it(stranger):
    path = f"/start/{services.invite()}"
    assert [stranger.get(path).status_code for _ in range(2)] == [200, 200]
    assert start(stranger, path=path).status_code == 302
    for reply in (Client().get(path), start(Client(), "Another", path)):
        assert "This invitation has been used" in reply.text
    assert Circle.objects.count() == 1


def test_an_invitation_lapses_and_cannot_be_made_up(stranger, wait):
    path = f"/start/{services.invite()}"
    assert start(stranger, path="/start/0123").status_code == 422
    wait(days=30, seconds=1)
    assert start(stranger, path=path).status_code == 422
    assert not Circle.objects.exists()


def test_a_start_that_fails_leaves_nothing_and_the_invitation_unspent(stranger, monkeypatch):
    path = f"/start/{services.invite()}"
    with monkeypatch.context() as patch:
        patch.setattr(stores.store(), "create", lambda: open("/", "w"))  # noqa: PTH123, SIM115
        assert start(stranger, path=path).status_code == 503
    assert not Circle.objects.exists()
    assert start(stranger, path=path).status_code == 302


def test_after_a_lost_reply_the_invitation_gives_the_same_circle_device_and_key(stranger, wait):
    path = f"/start/{services.invite()}"
    stranger.get(path)
    before = deepcopy(stranger.cookies)
    slug = slug_in(start(stranger, path=path).url)
    shown = stranger.get(f"/c/{slug}/group/spare-key/").context["link"]
    stranger.cookies = before
    assert stranger.get(path).status_code == 200
    assert slug_in(start(stranger, "Typed otherwise", path).url) == slug
    assert stranger.get(f"/c/{slug}/group/spare-key/").context["link"] == shown != ""
    with entered(slug):
        assert Device.objects.count() == 1
    wait(minutes=61)
    assert "has been used" in start(stranger, path=path).text


def test_the_same_name_again_is_the_same_circle_only_for_that_browser(open_server, stranger):
    first, again, anothers = (start(one).url for one in (stranger, stranger, Client()))
    assert first == again != anothers


@pytest.mark.parametrize(
    ("name", "cause"),
    [("", "Fill this in"), (" \u200b", "Fill this in"), ("x" * 61, "limit of 60 characters")],
)
def test_a_name_that_cannot_be_used_is_refused_and_kept(client, name, cause):
    reply = start(client, name)
    assert (reply.status_code, cause in reply.text) == (422, True)
    assert reply.context["form"]["name"].value() == name
    assert not Circle.objects.exists()


def test_strangers_are_limited_for_each_network_for_a_day(open_server, settings, client, wait):
    settings.CIRCLES_PER_ADDRESS = 1

    def starts(address):
        reply = start(Client(REMOTE_ADDR=address))
        assert reply.status_code == 302 or "from this network today" in reply.text
        return reply.status_code == 302

    addresses = ["192.0.2.1", "::ffff:192.0.2.1", "2001:db8::1", "2001:db8::2"]
    assert list(map(starts, addresses)) == [True, False, True, False]
    client.defaults["REMOTE_ADDR"] = "192.0.2.1"
    assert start(client).status_code == 302
    wait(days=1, seconds=1)
    assert starts("192.0.2.1")


def test_a_full_server_says_so(client, settings, slug):
    settings.MOST_CIRCLES = 1
    assert "no room for another group" in start(client).text


def test_every_new_circle_has_the_same_tables_as_the_first_that_was_migrated(monkeypatch):
    def described(slug):
        with entered(slug), connection.cursor() as cursor:
            assert upgrades.is_current()
            look = connection.introspection
            return {
                table: (
                    look.get_table_description(cursor, table),
                    look.get_constraints(cursor, table),
                )
                for table in look.table_names()
            }

    monkeypatch.setattr(stores.store(), "_empty_ledger", type(stores.store()._empty_ledger)())
    migrated, copied = (described(services.start(name)) for name in ("First", "Second"))
    assert migrated == copied
    assert len(copied) > 20


def test_a_ledger_moves_to_a_circle_and_back(client):
    factories.night()
    backup = client.get("/data/backup/").getvalue()
    reply = start(client, from_backup="")
    slug = slug_in(reply.url)
    assert reply.url == f"/c/{slug}/data/"
    fields = {"backup": SimpleUploadedFile("laptop.bitledger", backup)}
    assert "1 night restored" in client.post(f"/c/{slug}/data/restore/", fields).text
    with entered(slug):
        factories.night(("Kosal", "Bopha", "Mei", "Rith"))
        assert Profile.load().name == "Friday friends"
    assert Player.objects.count() == 4

    start_afresh()
    restore(BytesIO(client.get(f"/c/{slug}/data/backup/").getvalue()))
    assert [factories.balances(night.tab) for night in Session.objects.order_by("pk")] == [
        {"Dara": -1000, "Sophea": 4500, "Mei": 2500, "Vuthy": -6000},
        {"Kosal": -1000, "Bopha": 4500, "Mei": 2500, "Rith": -6000},
    ]
