"""The commands and the server, in processes of their own, on the database that the tests use."""

import json
import re
import socket
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse
from urllib.parse import urlsplit

import pytest
from django.db import connection

from bitledger.connection import UPLOADS_AT_ONCE_IN_A_CIRCLE
from tests import processes
from tests.forms import Upload
from tests.processes import PATIENCE_SECONDS, Visitor, check_log

from .ways import slug_in

pytestmark = pytest.mark.django_db(transaction=True)
on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="needs SQLite")
NIGHT = {
    "format": "bitledger-session/1",
    "players": ["Dara", "Mei"],
    "stake": {"currency": "KHR", "per_point": "500"},
    "rounds": [{"dealer": "Dara", "wins": [{"player": "Mei", "red": 3}]}],
}


class Host:
    def __init__(self, home):
        self.home = home
        self.variables = {} if connection.vendor == "sqlite" else processes.postgresql_variables()

    def attempt(self, *arguments, **variables):
        return processes.run(self.home, *arguments, **self.variables, **variables)

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result
        return result.stdout

    def add(self, name):
        """The path of its pairing link."""
        return path_in(self.run("circles", "add", name))

    @contextmanager
    def serving(self):
        with processes.serving(self.home, **self.variables) as server:
            yield server
            server.stop()
            check_log(server.output)


def path_in(output):
    return urlsplit(re.search(r"^http\S+$", output, re.MULTILINE)[0]).path


def paired(server, link):
    visitor = Visitor(server.origin, root=link.partition("pair/")[0])
    assert visitor.get(link).status == 200
    return visitor


@pytest.fixture
def host(ready_home):
    return Host(ready_home)


def test_commands_work_in_the_circle_that_they_name(host, tmp_path):
    family, office = slug_in(host.add("គ្រួសារ")), slug_in(host.add("Office"))
    (file := tmp_path / "night.json").write_text(json.dumps(NIGHT))
    host.run("import", file, "--circle", family)
    host.run("backup", backup := tmp_path / "family.bitledger", "--circle", family.upper())
    assert "Restored 1 session" in host.run("restore", backup, "--circle", office)
    host.run("export", tmp_path / "out", "--circle", office)
    assert len(list((tmp_path / "out").glob("*.json"))) == 1
    assert "1 session " in host.run("verify", "--circle", office)
    assert "0 sessions" in host.run("verify")

    assert "circles restore" in host.run("circles", "remove", office)
    rows = [line.split("\t") for line in host.run("circles", "list").splitlines()]
    assert [row[:2] for row in rows] == [[family, "គ្រួសារ"], [office, "Office"]]
    assert re.fullmatch(r"\d\.\d MB \d{4}-\d\d-\d\d", " ".join(rows[0][2:]))
    assert rows[1][4].startswith("deleted, kept until")
    for slug, cause in ((office, "is deleted"), ("../..", "There is no circle")):
        refused = host.attempt("verify", "--circle", slug)
        assert (refused.returncode, cause in refused.stderr) == (1, True)
    host.run("circles", "restore", office)
    assert f"/c/{office}/pair/" in host.run("pair", "--circle", office)


def test_a_mistyped_setting_is_named(host):
    for name, value in (("BITLEDGER_NEW_CIRCLES", "yes"), ("BITLEDGER_CIRCLE_MB", "1 GB")):
        refused = host.attempt("circles", "list", **{name: value})
        assert (refused.returncode, refused.stderr.split()[0]) == (1, name)


def test_two_processes_share_a_circle_from_its_start_to_its_deletion(host):
    with host.serving() as one, host.serving() as other:
        invitation, phone = path_in(host.run("circles", "invite")), Visitor(one.origin)
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', phone.get(invitation).text)[1]
        phone.token = token
        phone.root = f"/c/{slug_in(phone.post(invitation, {'name': 'Friday'}).text)}/"
        night = Upload("night.json", json.dumps(NIGHT).encode())
        phone.origin = other.origin
        assert "1 night imported" in phone.upload("/data/import/", {"files": night}).text
        phone.origin = one.origin
        assert "Dara" in phone.get("/players/").text
        phone.post("/group/delete/", {"name": "Friday"})
        phone.origin = other.origin
        assert phone.get("/players/").status == 404


@on_sqlite
def test_the_server_starts_with_the_hosts_ledger_and_a_circles_damaged(host):
    damaged, sound = host.add("Damaged"), host.add("Sound")
    for folder in (host.home, host.home / "c" / slug_in(damaged)):
        (folder / "ledger.sqlite3").write_bytes(b"not a database" * 1000)
    assert "(cannot be read)" in host.run("circles", "list")
    with processes.started(host.home, "serve", "--host", "127.0.0.1", "--port", 0) as process:
        assert "own circle cannot be used" in process.stdout.readline()
        process.origin = next(line for line in process.stdout if "running at" in line).split()[-1]
        assert paired(process, sound).get("/players/").status == 200
        assert "damaged" in Visitor(process.origin).get(damaged).text


@on_sqlite
def test_a_damaged_list_is_named_and_its_circles_are_taken_back(host):
    slug = slug_in(host.add("Friday"))
    (listed := host.home / "circles.sqlite3").write_bytes(b"not a database" * 1000)
    assert f"{listed}\n" in host.attempt("serve").stderr
    listed.unlink()
    assert f"not listed: bitledger circles restore {slug}" in host.run("circles", "list")
    host.run("circles", "restore", slug)
    assert host.run("circles", "list").startswith(f"{slug}\tFriday\t")
    host.run("verify", "--circle", slug)


class Uploader:
    """Sends a request's headers, and then as much of its body as it is told to."""

    def __init__(self, stack, server, path, size, visitor=None):
        address = ("127.0.0.1", urlsplit(server.origin).port)
        self.socket = stack.enter_context(socket.create_connection(address, PATIENCE_SECONDS))
        lines = [f"POST {path} HTTP/1.1", "Host: localhost", "HX-Request: true"]
        lines.append(f"Content-Length: {size}" if size else "Transfer-Encoding: chunked")
        if visitor:
            lines += [f"X-CSRFToken: {visitor.token}", f"Cookie: {visitor.cookie_header()}"]
        self.socket.sendall("\r\n".join([*lines, "", ""]).encode())

    def reply(self):
        with HTTPResponse(self.socket) as reply:
            reply.begin()
            return reply.status, reply.read().decode()


def test_a_large_request_is_refused_before_its_body_unless_it_is_a_scorekeepers_upload(host):
    link, other = host.add("Friday"), host.add("Office")
    root, elsewhere = (f"/c/{slug_in(one)}/" for one in (link, other))
    with host.serving() as server, ExitStack() as stack:
        keeper = paired(server, link)
        for path, size, visitor, status, says in [
            ("/data/restore/", 500_000_000, None, 403, "Pair this device"),
            ("/pair", 100_001, None, 413, "more than the server takes"),
            ("/nowhere", 500_000_000, None, 404, "nothing at this address"),
            (f"{elsewhere}data/import/", 5_000_000, keeper, 403, "Pair this device"),
            (f"{root}group/", 250_001, keeper, 413, "more than the server takes"),
            (f"{root}data/restore/", 100_000_001, keeper, 413, "The limit is 100 MB"),
        ]:
            got, text = Uploader(stack, server, path, size, visitor).reply()
            assert (got, says in text) == (status, True), path

        chunked = Uploader(stack, server, "/pair", None)
        chunked.socket.sendall(b"fffffff\r\n" + b"0" * 100_001)
        assert chunked.reply()[0] == 413

        # One who sends it all before listening hears the answer too, and can ask again.
        stubborn = Uploader(stack, server, "/pair", 20_000_000)
        stubborn.socket.sendall(b"0" * 20_000_000)
        assert stubborn.reply()[0] == 413
        stubborn.socket.sendall(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert stubborn.reply() == (200, "ok\n")

        night = Upload("night.json", json.dumps(NIGHT).encode().ljust(3_000_000))
        assert "1 night imported" in keeper.upload("/data/import/", {"files": night}).text


def test_a_circle_has_only_a_few_uploads_under_way_and_that_stops_no_other(host):
    link, other = host.add("Friday"), host.add("Office")
    night = {"files": Upload("night.json", json.dumps(NIGHT).encode().ljust(200_000))}
    with host.serving() as server, ExitStack() as stack:
        keeper = paired(server, link)
        for _ in range(UPLOADS_AT_ONCE_IN_A_CIRCLE):
            slow = Uploader(stack, server, f"{keeper.root}data/import/", 90_000_000, keeper)
            slow.socket.sendall(b"0" * 20_000_000)  # More than is taken before it is let in.
        assert "busy with other uploads" in keeper.upload("/data/import/", night).text
        assert "1 night imported" in paired(server, other).upload("/data/import/", night).text
