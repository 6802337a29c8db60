import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bitledger.circles import size_limit
from bitledger.circles.entering import entered
from bitledger.circles.stores import store
from scoring.core.identity import ledger_id
from scoring.core.writes import Write
from scoring.models import PaymentQR, Player, Session
from scoring.money.services import payments
from tests import factories
from tests.device import Queue
from tests.money.codes import KHQR, screenshot, upload_qr

from .ways import scorekeeper_of

SAYS_FULL = "past its limit of"


@pytest.fixture
def table(slug, settings):
    """Open, in a circle that has just reached its limit."""
    with entered(slug):
        table = factories.win(factories.start(), "Mei", 3)
        settings.CIRCLE_BYTES = store().size()
    return table


def test_a_full_circle_finishes_its_night_and_is_read_settled_and_exported(slug, table):
    client, root = scorekeeper_of(slug), f"/c/{slug}/"
    with entered(slug):
        factories.end(factories.win(table, "Dara", 2))
        for line in payments.current_plan(table.tab).lines:
            payments.pay_line(write=Write(), line_id=line.pk)
        assert factories.balances(table.tab) == {}
    for path in ("history/", "balances/", "data/backup/", "data/sessions.zip", "data/rounds.csv"):
        reply = client.get(root + path)
        assert (reply.status_code, bool(reply.getvalue())) == (200, True)
    assert "at its size limit" in client.get(f"{root}home-ledger/").text


def test_a_full_circle_begins_nothing_and_says_why(slug, table):
    client, root = scorekeeper_of(slug), f"/c/{slug}/"
    night = {"format": "bitledger-session/1", "players": ["A", "B"], "rounds": []}
    files = {"files": SimpleUploadedFile("night.json", json.dumps(night).encode())}
    assert SAYS_FULL in client.post(f"{root}data/import/", files).text
    with entered(slug):
        assert SAYS_FULL in upload_qr(client, "Mei", screenshot(KHQR)).text
        with pytest.raises(size_limit.Full):
            factories.start(("Kosal", "Bopha"))
        assert [model.objects.count() for model in (Session, Player, PaymentQR)] == [1, 4, 0]


def test_a_night_played_out_of_reach_waits_on_its_device_until_there_is_room(slug, table, settings):
    client, queue = scorekeeper_of(slug), Queue()
    queue.start(["Kosal", "Bopha"])
    queue.win(1, "Kosal", 4)
    queue.add("end")
    queue.add("pay", payer="Bopha", payee="Kosal", amount=2000)

    def send():
        with entered(slug):
            body = {"ledger": ledger_id(), "commands": queue.commands}
        return client.post(f"/c/{slug}/sync/1/", body, "application/json")

    reply = send()
    assert (reply.json()["landed"], SAYS_FULL in reply.text) == ([], True)
    settings.CIRCLE_BYTES *= 10
    assert len(send().json()["landed"]) == 4


def test_the_hosts_circle_has_no_limit_and_a_raised_limit_gives_room(slug, table, settings):
    assert factories.start().pk
    settings.CIRCLE_BYTES *= 10
    with entered(slug):
        assert factories.start().pk == table.pk + 1


def test_one_endless_night_is_stopped_at_twice_the_limit(slug, table, settings):
    settings.CIRCLE_BYTES //= 2

    def play_on():
        for _ in range(50):
            factories.win(table, factories.open_round(table).still_in[0].name, 1)

    with entered(slug), pytest.raises(size_limit.Full):
        play_on()


def test_a_backup_that_unpacks_past_the_limit_is_refused_whole(client, slug, settings):
    for _ in range(10):
        factories.night()
    backup = SimpleUploadedFile("backup", client.get("/data/backup/").getvalue())
    with entered(slug):
        settings.CIRCLE_BYTES = store().size() + 1
    assert (
        SAYS_FULL in scorekeeper_of(slug).post(f"/c/{slug}/data/restore/", {"backup": backup}).text
    )
    with entered(slug):
        assert not Player.objects.exists()
