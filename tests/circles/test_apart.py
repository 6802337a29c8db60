"""Circles with the same row ids, the same tokens and the same clock, asked at the same time."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from random import Random

import pytest
from django.db import connections
from django.test import Client

from bitledger.circles.addresses import HOST, prefix_of
from bitledger.circles.entering import entered
from scoring.core.identity import ledger_id
from scoring.models import PaymentQR, Session
from tests import factories
from tests.browser import screens
from tests.device import Queue
from tests.money.codes import codes_in, khqr, screenshot, upload_qr

from .ways import scorekeeper_of

TOKEN, UID = "one-token-for-all", "one-uid-for-all"


class Twin:
    def __init__(self, slug, name, stake):
        self.root, self.name, self.won = prefix_of(slug), name, f"{9 * stake:,}"
        self.cookies = (client := scorekeeper_of(slug)).cookies
        with entered(slug):
            night = factories.night(["A", name, "B", "C"], stake=stake)
            Session.objects.update(watch_token=TOKEN, uid=UID)
            upload_qr(client, name, screenshot(khqr(name)))
            PaymentQR.objects.update(created_at=datetime(2026, 1, 1, tzinfo=UTC))
            self.ids = (night.pk, factories.player(name).pk, PaymentQR.objects.get().pk)

    def paths(self):
        night, player, qr = self.ids
        pages = ["balances/", "players/", "history/", "home-ledger/", "data/balances.csv"]
        own = [f"sessions/{night}/settle/", f"players/{player}/", f"sync/1/?night={UID}&all=1"]
        return [*pages, *own, f"watch/{TOKEN}", f"watch/{TOKEN}/news", f"watch/{TOKEN}/qr/{qr}"]

    def read(self, path):
        client = Client()
        if not path.startswith("watch"):
            client.cookies = self.cookies
        try:
            # A watcher's poll is answered from a cache.
            headers = {"Bitledger-Seen": "old"} if path.endswith("news") else {}
            reply = client.get(self.root + path, headers=headers)
            assert reply.status_code == 200, path
            if reply["Content-Type"] == "image/png":
                return codes_in(reply.content)[0].text
            return reply.getvalue().decode()
        finally:
            connections.close_all()


@pytest.mark.django_db(transaction=True, reset_sequences=True)
def test_interleaved_requests_show_nothing_of_another_circle(slug, other):
    twins = [Twin(slug, "Zebulon", 111), Twin(other, "Quennel", 777), Twin(HOST, "Xiomara", 555)]
    assert twins[0].ids == twins[1].ids
    visits = [(twin, path) for twin in twins for path in twin.paths()] * 4
    Random(1).shuffle(visits)
    with ThreadPoolExecutor(6) as pool:
        texts = list(pool.map(lambda visit: Twin.read(*visit), visits))
    for (twin, path), text in zip(visits, texts, strict=True):
        assert [one.name for one in twins if one.name in text] == [twin.name], path
        assert [one for one in twins if one is not twin and f"+{one.won}" in text] == [], path
        assert twin.won in text or "settle" not in path


def test_taps_that_were_made_for_one_circle_do_not_land_in_another(slug, other):
    queue = Queue()
    queue.start(["Dara", "Mei"])
    with entered(slug):
        body = {"ledger": ledger_id(), "commands": queue.commands}
    landed = [
        scorekeeper_of(one).post(f"{prefix_of(one)}sync/1/", body, "application/json").json()
        for one in (other, HOST, slug)
    ]
    assert [len(reply["landed"]) for reply in landed] == [0, 0, 1]


def test_the_hosts_ledger_keeps_its_released_id_and_cookie(client, settings):
    assert f'data-storage="{settings.CSRF_COOKIE_NAME}"' in client.get("/").text
    assert list(client.cookies).count(settings.DEVICE_COOKIE_NAME) == 1


def test_no_screen_of_a_circle_leads_out_of_it(client, slug):
    client.get("/")  # Whatever is cached for the process is first made for the host.
    client, root = scorekeeper_of(slug), prefix_of(slug)
    with entered(slug):
        addresses = {address for _name, address, *_taps in screens.full_screens()}
    strays = set()
    for address in filter(lambda address: address.startswith(root), addresses):
        page = client.get(address).text
        strays |= set(re.findall(r'["=](?:http://testserver)?(/[\w./-]*)["?#]', page))
    assert len(strays) > 100
    assert {path for path in strays if not path.startswith((root, "/static/"))} == {"/start/"}
