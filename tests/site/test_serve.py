"""The real server, in its own process, over HTTP."""

import os
import signal
import socket
import sqlite3
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from django.db import connection

from bitledger.database import failures
from tests.processes import Visitor, postgresql_variables, run, serving, started

pytestmark = pytest.mark.slow

HTMX = {"HX-Request": "true"}


def paired(link):
    visitor = Visitor(link)
    visitor.get(link)
    return visitor


def is_paired(visitor):
    return visitor.get("/devices/").status == 200


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def test_every_way_to_get_a_code_works_and_none_is_logged(home):
    with serving(home) as server:
        stranger = Visitor(server.origin)
        assert stranger.get("/healthz").text == "ok\n"
        assert 'id="start"' not in stranger.get("/devices/").text
        assert is_paired(paired(server.link))
        assert is_paired(paired(run(home, "pair").stdout.splitlines()[1]))
        server.type("\n")
        assert server.origin in paired(server.next_link()).post("/devices/code/").text
        server.type("t\n")
        borrowed = paired(server.next_link())
        assert is_paired(borrowed)
        assert borrowed.post("/devices/code/").status == 403
        assert stranger.get("/pair/ZZZZZZZZ").status == 403
        assert server.stop() == 0
    assert server.output.endswith("Stopped.\n")
    assert "ZZZZZZZZ" not in server.output
    assert "Traceback" not in server.output


def test_a_restart_keeps_devices_and_voids_the_unused_code(ready_home):
    with serving(ready_home) as first:
        first.type("\n")
        tablet = paired(first.next_link())
        assert first.stop(signal.SIGTERM) == 0
    with serving(ready_home, port=urlsplit(first.origin).port):
        assert is_paired(tablet)
        assert not is_paired(paired(first.link))


def test_the_browser_is_opened_on_a_link_of_its_own(ready_home, tmp_path):
    opened = tmp_path / "opened"
    os.mkfifo(opened)
    browser = f"sh -c 'echo %s > {opened}'"
    with serving(ready_home, command=["serve"], BROWSER=browser) as server:
        link = opened.read_text().strip()
        assert link != server.link
        assert is_paired(paired(link))


def test_the_server_names_each_fault_of_its_file_and_recovers(ready_home):
    with serving(ready_home) as server:
        tablet, file = paired(server.link), ready_home / "ledger.sqlite3"
        with closing(sqlite3.connect(file)) as other:
            other.execute("BEGIN IMMEDIATE")
            locked = tablet.post("/devices/code/", headers=HTMX)
        assert (locked.status, locked.text) == (503, str(failures.LOCKED))

        sound = file.read_bytes()
        file.write_bytes(b"junk" * 2000)
        damaged = tablet.get("/devices/", HTMX)
        assert (damaged.status, damaged.text) == (503, str(failures.DAMAGED))
        assert Visitor(server.origin).get("/healthz").status == 503

        file.write_bytes(sound)
        assert tablet.post("/devices/code/").status == 200
        server.stop()
    assert "Traceback" not in server.output


def test_behind_https_cookies_are_secure_and_guesses_count_for_each_visitor(ready_home):
    port = free_port()
    with (
        serving(ready_home, port=port, BITLEDGER_URL="https://cards.example") as server,
        closing(HTTPConnection("127.0.0.1", port)) as proxy,
    ):

        def forward(path, visitor):
            proxy.request(
                "GET", path, headers={"Host": "cards.example", "X-Forwarded-For": visitor}
            )
            with proxy.getresponse() as response:
                response.read()
                assert not response.will_close
                return response

        assert server.origin == "https://cards.example"
        assert [forward("/pair/WRONG", "192.0.2.1").status for _ in range(11)][-1] == 429
        welcome = forward(urlsplit(server.link).path, "192.0.2.2")
        assert welcome.headers["Location"] == "/"
        assert "Secure" in welcome.headers["Set-Cookie"]
        assert "Strict-Transport-Security" in welcome.headers


@pytest.mark.parametrize(("url", "offered"), [("", True), ("http://cards.example", False)])
def test_runserver_has_the_start_button_unless_there_is_a_public_url(home, url, offered):
    address = f"127.0.0.1:{free_port()}"
    with started(home, "runserver", address, "--noreload", BITLEDGER_URL=url) as process:
        page = None
        while page is None and process.poll() is None:
            time.sleep(0.1)
            with suppress(OSError):
                page = Visitor(f"http://{address}").get("/devices/")
    assert ('id="start"' in page.text) == offered


@pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")
@pytest.mark.usefixtures("transactional_db")
def test_two_servers_share_one_postgresql_and_keep_nothing_on_disk(home):
    variables = postgresql_variables()
    with serving(home, **variables) as one, serving(home, **variables) as other:
        tablet = paired(one.link.replace(one.origin, other.origin))
        tablet.origin = one.origin
        assert tablet.post("/devices/code/").status == 200
    assert not home.exists()
