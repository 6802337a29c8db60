"""Junk in any one place of a valid request or file gives no server error, and spoils no total.

DEPTH multiplies the tries, and draws other ones. 1600 tries every value in every field.
"""

import gzip
import json
import random
from contextlib import suppress
from copy import deepcopy
from functools import partial, reduce
from hashlib import sha256
from io import BytesIO
from itertools import product
from operator import getitem
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZipFile, ZipInfo

import pytest
from django.conf import settings
from django.urls import reverse

from scoring.base.refusals import Refusal
from scoring.exchange.backup.restoring import restore
from scoring.exchange.sessions.importing import import_sessions
from scoring.exchange.sessions.reader import read_session
from scoring.exchange.sessions.score_sheet import ScoreSheet
from scoring.exchange.sources import sources_in
from scoring.models import Change, Session
from scoring.money.qr.codes import read_qr
from tests import factories
from tests.depth import DEPTH, FULL
from tests.device import Queue
from tests.exchange.ledgers import FIXTURES, backed_up, start_afresh
from tests.exchange.test_backup import assert_refused_without_harm, edited
from tests.factories import start, win
from tests.junk.values import JSON_JUNK, JUNK
from tests.junk.visits import HEADERS, Visit, fault_in, places_read
from tests.junk.world import World, picture
from tests.play.tablet import Tablet
from tests.site.test_routes import ROUTES

pytestmark = pytest.mark.slow

SHARES = 4
#: Refused in every scene: nothing has been undone, there is no Start button, it is the host's, and
#: it keeps score.
REFUSED = {"redo", "pair-without-code", "delete-circle", "own-link"}
NIGHT = (FIXTURES / "session-1.json").read_bytes()


class Trial:
    """Collects every fault, so that one run names them all."""

    def __init__(self, client, seed):
        self._client, self._cookies = client, client.cookies
        self.dice = random.Random(f"{seed} {DEPTH}")
        self.faults = {}

    @property
    def client(self):
        self._client.cookies = deepcopy(self._cookies)
        return self._client

    def some(self, values, times=1):
        count = int(DEPTH / FULL * times + self.dice.random())
        return self.dice.sample(values, min(count, len(values)))

    def attempt(self, what, action, pages):
        if fault := fault_in(action, self.client, self.some(pages, 1 / 4)[:3]):
            self.faults.setdefault(fault, f"{what!a:.250}")

    def send(self, what, visit, pages=()):
        self.attempt((visit.method, visit.template, what), lambda: visit.send(self.client), pages)

    def read(self, what, reader, content, pages=()):
        def action():
            with suppress(Refusal):
                reader(BytesIO(content))

        self.attempt(what, action, pages)

    def check(self):
        assert not self.faults, "\n".join(f"{at}\n{fault}" for fault, at in self.faults.items())


@pytest.fixture
def trial(client, request):
    return Trial(client, request.node.name)


def pages_about(session_id):
    own = ("table", "settle", "session", "session-log", "correct-session", "export-session")
    shared = ("home", "history", "balances", "leaderboard", "players", "ledger-log")
    return [*(reverse(name, args=[session_id]) for name in own), *map(reverse, shared)]


def accepted(trial, method, route, scenes):
    """A request that the route accepts, its scene, and the places that the view reads."""
    for scene in scenes:
        visit = Visit.valid(method, route, scene)
        response, places = places_read(trial.client, visit)
        if response.status_code == 405:
            return None
        if response.status_code < 400 or route.name in REFUSED:
            return visit, scene, places
    raise AssertionError(f"Give tests/junk/world.py a valid {method} for {route.name}")


@pytest.mark.parametrize("share", range(SHARES))
def test_junk_in_any_field_parameter_path_or_header_is_no_server_error(trial, circles, share):
    world = World()
    scenes, junk = world.scenes(), [*JUNK, *world.misplaced_values()]
    for route in ROUTES[share::SHARES]:
        # What is posted to the table's endpoint is JSON, which has its own test below.
        for method in ("GET",) if route.name == "sync" else ("GET", "POST"):
            if not (found := accepted(trial, method, route, scenes)):
                continue
            visit, scene, places = found
            pages = pages_about(scene.session.pk)
            for place, value in trial.some(list(product(places, junk)), len(places) / 4):
                trial.send((*place, value), visit.spoilt(*place, value), pages)
            for header, value in trial.some(list(product(HEADERS, junk)), 1 / 20):
                trial.send((header, value), visit.spoilt("headers", header, value))
            for other in trial.some(scenes if visit.path else [], 1 / 2):
                elsewhere, pages = Visit.valid(method, route, other), pages_about(other.session.pk)
                trial.send(other.path_values, elsewhere, pages)
                if ("query", "preview") in places:
                    trial.send(other.path_values, elsewhere.spoilt("query", "preview", "1"))
    trial.check()


@pytest.mark.parametrize("name", ["set-up", "start-again"])
def test_a_key_from_another_kind_of_tap_is_no_server_error(trial, name):
    [route] = [route for route in ROUTES if route.name == name]
    visit = Visit.valid("POST", route, World().scenes()[0])
    trial.send(name, visit.spoilt("body", "key", Change.objects.earliest("pk").key))
    trial.check()


def paths_in(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from paths_in(value[key], (*path, key))


def spoilt_documents(trial, document, times):
    """The document with one value replaced, and a note of which."""
    choices = [(path, junk) for path in paths_in(document) for junk in JSON_JUNK]
    for path, junk in trial.some(choices, times):
        copy = deepcopy(document)
        reduce(getitem, path[:-1], copy)[path[-1]] = junk
        yield (path, junk), copy


def test_junk_in_a_queue_is_refused_or_taken(trial):
    queue = Queue()
    queue.start(["Dara", "Mei", "Bo"], bench=["Lina"], played_at="2026-03-14T12:00:00Z")
    queue.add("penalty", round=1, player="Bo", points=5)
    won = queue.win(1, "Mei", 3, self_drawn=False, opening="", cards="")
    for kind in ("undo", "redo"):
        queue.add(kind, target=won)
    queue.add("self_drawn", round=1, player="Mei", on=True)
    queue.add("seats", round=2, seats=["Dara", "Mei"], dealer="Mei", when="next")
    pad = {"game": "score-pad", "name": "Poker", "rules": {"payouts": [1, -1]}, "stake": 1}
    queue.add("terms", round=2, terms=pad, when=None)
    queue.add("ran_out", round=1)
    queue.add("scores", round=2, scores=[["Dara", 2], ["Mei", -2]], payouts=[2, -2])
    queue.add("end")
    queue.add("unpay", target=queue.add("pay", payer="Bo", payee="Mei", amount=500))
    body = {"ledger": settings.CSRF_COOKIE_NAME, "commands": queue.commands}

    def send(document):
        reply = trial.client.post(reverse("sync"), json.dumps(document), "application/json")
        assert reply.status_code in (200, 400)
        return reply

    pages = [reverse(name) for name in ("home-ledger", "history", "ledger-log", "sync")]
    for what, document in spoilt_documents(trial, body, 12):
        trial.attempt(what, partial(send, document), pages)
    trial.check()
    assert len(send(body).json()["landed"]) == len(queue.commands)


def test_junk_in_a_queue_that_has_a_clash_is_refused_asked_about_or_taken(trial):
    tablet = Tablet(trial.client, session := factories.start(["Ann", "Ben", "Cy"]))
    tablet.head = "lost-in-a-restore"
    ann = tablet.uid_of("Ann")
    tablet.table["wins"] = [{"player": ann, "red": 2, "voided": False}]
    tablet.table["incidents"] = [{"kind": "penalty", "player": ann, "points": 1, "after": 0}]
    tablet.win(1, "Ben", 3)
    tablet.add("seats", round=2, seats=["Ann", "Newcomer"], dealer="Ann")
    tablet.pay("Cy", "Ann", 500)
    decision = {"night": session.uid, "head": tablet.night["head"], "choice": "mine", "answers": {}}
    decision["through"] = tablet.commands[-1]["key"]
    body = {"ledger": settings.CSRF_COOKIE_NAME, "commands": tablet.commands, "uids": True}
    body["decisions"] = [decision]

    def send(document):
        reply = trial.client.post(reverse("sync"), json.dumps(document), "application/json")
        assert reply.status_code in (200, 400)
        return reply

    pages = [reverse("session-log", args=[session.pk]), reverse("ledger-log"), reverse("sync")]
    for what, document in spoilt_documents(trial, body, 12):
        trial.attempt(what, partial(send, document), pages)
    trial.check()
    assert len(send(body).json()["landed"]) == 3


def damaged_files(trial, content):
    """Cut short, or with a few bytes changed."""
    for place in trial.some(range(len(content)), 3):
        yield place, content[:place]
        yield place, content[:place] + trial.dice.randbytes(2) + content[place + 2 :]


def import_as(name):
    return lambda file: import_sessions(sources_in(name, file))


def score(file):
    sheet = ScoreSheet(read_session(file.read()))
    return sheet.as_text(), json.dumps(sheet.as_json())


def test_junk_in_a_session_file_is_refused_or_read(trial):
    pages = [reverse(name) for name in ("home", "history", "balances", "export-sessions")]
    for what, document in spoilt_documents(trial, json.loads(NIGHT), 20):
        for reader in (import_as("night.json"), score):
            trial.read(what, reader, json.dumps(document).encode(), pages)
    with ZipFile(archive := BytesIO(), "w") as packing:
        packing.writestr(ZipInfo("night.json"), NIGHT, ZIP_DEFLATED)
    for name, content in (("night.json", NIGHT), ("nights.zip", archive.getvalue())):
        for what, damaged in damaged_files(trial, content):
            trial.read((name, what), import_as(name), damaged, pages)
    trial.check()


@pytest.mark.parametrize("method", [ZIP_BZIP2, ZIP_LZMA])
def test_a_zip_that_cannot_be_unpacked_within_the_limit_is_not_unpacked(method):
    with ZipFile(archive := BytesIO(), "w", method) as packing:
        packing.writestr("night.json", NIGHT)
    [problem] = import_as("nights.zip")(archive).problems
    assert "zip archive" in str(problem)


def test_junk_in_a_backup_is_refused_or_read_even_with_the_right_checksum(trial):
    World()
    backup, pages = backed_up(), pages_about(Session.objects.earliest("pk").pk)
    start_afresh()
    rows = [json.loads(line) for line in gzip.decompress(backup).splitlines()[:-1]]
    for what, spoilt in spoilt_documents(trial, rows, 3):
        lines = "".join(f"{json.dumps(row)}\n" for row in spoilt).encode()
        checksum = b'{"sha256":"%s"}\n' % sha256(lines).hexdigest().encode()
        trial.read((what, spoilt[what[0][0]]), restore, lines + checksum, pages)
    for what, damaged in damaged_files(trial, backup):
        trial.read(what, restore, damaged, pages)
    trial.check()


@pytest.mark.parametrize(
    "details", [{}, [], {"dealer": "\ud800"}, {"dealer": "Dara", "points": "3"}], ids=ascii
)
def test_a_backup_whose_log_could_not_be_shown_is_refused(details):
    start()
    backup = edited(backed_up(), "changes", "details", details)
    start_afresh()
    assert_refused_without_harm(backup, "inconsistent")


@pytest.mark.parametrize(
    "spoilt",
    [
        {"first": None},
        {"settings": {"version": 0}},
        {"settings": {"ended_at": -1}},
        {"settings": {"roster": [10**30]}},
        {"rounds": [{"seats": [0, -1], "dealer_id": 0, "wins": [], "voided": False}]},
    ],
    ids=str,
)
def test_a_backup_with_a_step_that_undo_could_not_take_is_refused(spoilt):
    step = win(start(), "Mei", 3).undo_top
    step.before |= spoilt
    step.save()
    backup = backed_up()
    start_afresh()
    assert_refused_without_harm(backup, "inconsistent")


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP", "GIF", "BMP"])
def test_junk_in_a_picture_is_refused_or_read(trial, format):
    for what, damaged in damaged_files(trial, picture(format)):
        trial.read(what, read_qr, damaged)
    trial.check()
