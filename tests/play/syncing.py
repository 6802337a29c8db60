from django.conf import settings
from django.urls import reverse

from tests.device import Queue


def post(client, commands, decisions=(), **more):
    body = {"ledger": settings.CSRF_COOKIE_NAME, "commands": commands, "decisions": decisions}
    response = client.post(reverse("sync"), body | more, "application/json")
    assert response["Bitledger-Outcome"] == "saved"
    return response.json()


def snapshot(client, session):
    [night] = client.get(reverse("sync"), {"night": session.uid}).json()["nights"]
    return night


def queue_at(client, session):
    return Queue(snapshot(client, session))
