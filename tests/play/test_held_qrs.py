from base64 import b64decode

from django.urls import reverse

from scoring.play.table import held_qrs
from tests.factories import night, player, start
from tests.money.codes import KHQR, codes_in, screenshot


def stamps(client, **query):
    return client.get(reverse("sync"), {"uids": 1, **query}).json()["qrs"]


def fetched(client, stamp):
    return client.get(reverse("sync"), {"qr": stamp}).json()["qr"]


def test_a_listed_qr_comes_small_and_with_its_account(client):
    session = start()
    player("Mei").payment_qrs.create(currency="KHR", png=screenshot(KHQR))
    [stamp] = stamps(client, night=session.uid)
    qr = fetched(client, stamp)
    image = qr.pop("image")
    assert len(image) < 700
    assert [code.text for code in codes_in(b64decode(image.partition(",")[2]))] == [KHQR]
    account = {"name": "SOPHEA", "currency": "KHR"}
    assert qr == {"player": player("Mei").uid, "currency": "KHR", "account": account, "news": ""}
    assert fetched(client, "gone") is None


def test_a_picture_with_no_code_stays_on_the_server(client):
    start()
    player("Mei").payment_qrs.create(currency="KHR", png=screenshot())
    assert fetched(client, *stamps(client))["image"] == ""


def test_a_qr_that_changes_hands_gets_a_new_stamp(client):
    start()
    player("Mei").payment_qrs.create(currency="KHR", png=screenshot(KHQR))
    [before] = stamps(client)
    player("Mei").payment_qrs.update(player=player("Dara"))
    assert fetched(client, before) is None
    assert fetched(client, *stamps(client))["player"] == player("Dara").uid


def test_of_too_many_qrs_those_of_the_latest_players_are_held(client, monkeypatch):
    monkeypatch.setattr(held_qrs, "QRS_HELD", 1)
    night()
    start(("Mei", "Bopha"))
    for name in ("Mei", "Dara"):
        player(name).payment_qrs.create(currency="KHR", png=screenshot(KHQR))
    assert fetched(client, *stamps(client))["player"] == player("Mei").uid
