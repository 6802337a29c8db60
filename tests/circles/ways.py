"""Short ways into circles, and between them."""

import re

from django.test import Client

from bitledger.access import cookies, devices
from bitledger.circles import services
from bitledger.circles.entering import entered
from bitledger.models import Circle


def scorekeeper_of(slug, *, tonight_only=False, client=None):
    client = client or Client()
    with entered(slug):
        client.device, client.secret = devices.admit(tonight_only=tonight_only)
        client.cookies[cookies.name()] = client.secret
    return client


def start(client, name="Friday friends", path="/start/", **fields):
    return client.post(path, {"name": name, **fields})


def slug_in(text):
    return re.search(r"/c/(\w+)/", text)[1]


def erase_all():
    for circle in Circle.objects.all():
        services.erase(circle)
