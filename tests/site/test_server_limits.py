"""Ports, connections and open files, as each system hands them out."""

import errno
import json
import shutil
import socket
import sys
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError

from bitledger import server
from bitledger.database import failures
from tests.forms import Upload
from tests.processes import PROGRAM, Visitor, serving

pytestmark = pytest.mark.slow

needs_prlimit = pytest.mark.skipif(not shutil.which("prlimit"), reason="needs prlimit")


@pytest.mark.parametrize(
    ("system", "port", "advice"),
    [
        ("linux", 80, "Choose one above 1023"),
        ("win32", 8000, "reserved port 8000.*--port 18000"),
        ("win32", 80, "reserved port 80,"),
    ],
)
def test_a_forbidden_port_is_explained(monkeypatch, system, port, advice):
    def forbid(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(socket, "create_server", forbid)
    monkeypatch.setattr(sys, "platform", system)
    with pytest.raises(CommandError, match=advice):
        server.listen("127.0.0.1", port)


def test_a_port_that_is_taken_on_loopback_is_refused_where_the_system_would_share_it(monkeypatch):
    create_server = socket.create_server

    def as_on_macos(address, **options):
        return "shared" if address[0] == "0.0.0.0" else create_server(address, **options)

    monkeypatch.setattr(socket, "create_server", as_on_macos)
    with create_server(("127.0.0.1", 0)) as other_program:
        port = other_program.getsockname()[1]
        with pytest.raises(CommandError, match="already in use"):
            server.listen("0.0.0.0", port)
    assert server.listen("0.0.0.0", port) == "shared"


def import_nights(tablet, count, size):
    def night(number):
        keys = {"format": "bitledger-session/1", "players": ["A", "B"], "rounds": []}
        return Upload(
            f"{number}.json", json.dumps(keys | {"id": f"n{number}"}).encode().ljust(size)
        )

    return tablet.upload("/data/import/", {"files": [night(number) for number in range(count)]})


@needs_prlimit
def test_the_usual_limit_on_open_files_is_raised(ready_home):
    with serving(ready_home, program=["prlimit", "--nofile=64:4096", *PROGRAM]) as running:
        (tablet := Visitor(running.origin)).get(running.link)
        assert "70 nights imported" in import_nights(tablet, 70, 70_000).text


@needs_prlimit
def test_under_a_limit_that_cannot_be_raised_the_server_works_or_names_it(ready_home):
    with serving(ready_home, program=["prlimit", "--nofile=64", *PROGRAM]) as running:
        (tablet := Visitor(running.origin)).get(running.link)
        assert str(failures.TOO_MANY_FILES) in import_nights(tablet, 70, 70_000).text
        assert "70 nights imported" in import_nights(tablet, 70, 40_000).text

        address = ("127.0.0.1", urlsplit(running.origin).port)
        with ExitStack() as stack:
            idle = [stack.enter_context(socket.create_connection(address, 20)) for _ in range(100)]
            assert tablet.get("/devices/").status == 200
            assert idle[0].recv(1) == b""
