"""What a browser sends, over one kept-alive connection, with little work of its own."""

import gzip
import re
import secrets
import time
from dataclasses import dataclass
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

BASELINE = "/baseline/"


class WrongReply(Exception):
    pass


@dataclass(frozen=True)
class Reply:
    #: From sending the first byte to receiving the last.
    seconds: float
    text: str

    def find(self, pattern):
        return re.findall(pattern, self.text)

    @property
    def stamp(self):
        return self.find(r'data-stamp="([^"]*)"')[0]


class Browser:
    def __init__(self, origin, cookies=()):
        self.origin = origin
        self.cookies = dict(cookies)
        self.csrf_token = ""
        self._connection = HTTPConnection(urlsplit(origin).netloc, timeout=10)

    @classmethod
    def paired_with(cls, server):
        browser = cls(server.origin)
        browser.send("GET", urlsplit(server.link).path, None, {}, status=302)
        browser.csrf_token = browser.get("/csrf-token/").text
        return browser

    def another(self):
        """The same device, on a connection of its own."""
        browser = Browser(self.origin, self.cookies)
        browser.csrf_token = self.csrf_token
        return browser

    def get(self, path):
        return self.send("GET", path, None, {})

    def poll(self, path, stamp):
        return self.send("GET", path, None, {"HX-Request": "true", "Bitledger-Seen": stamp})

    def write(self, path, **fields):
        fields["key"] = secrets.token_hex(16)
        return self.send("POST", path, fields, {"HX-Request": "true"}, outcome="saved")

    def baseline(self):
        return self.send("POST", BASELINE, {"text": "one row"}, {})

    def send(self, method, path, fields, headers, *, status=200, outcome=None):
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Accept-Encoding": "gzip", "Cookie": cookie, **headers}
        body = None
        if fields is not None:
            body = urlencode(fields, doseq=True).encode()
            headers["Content-Type"] = "application/x-www-form-urlencoded"
            headers["X-CSRFToken"] = self.csrf_token
        start = time.perf_counter()
        try:
            self._connection.request(method, path, body, headers)
            response = self._connection.getresponse()
            content = response.read()
        except OSError:
            self._connection.close()  # The next request opens it again.
            raise
        seconds = time.perf_counter() - start

        if response.getheader("Content-Encoding") == "gzip":
            content = gzip.decompress(content)
        if (response.status, response.getheader("Bitledger-Outcome")) != (status, outcome):
            raise WrongReply(f"{method} {path}: {response.status} {content.decode()[:200]}")
        for header in response.headers.get_all("Set-Cookie", ()):
            name, _, value = header.partition(";")[0].partition("=")
            self.cookies[name] = value
        return Reply(seconds, content.decode())


class Table:
    """A scorekeeper, who knows only what the latest table shows. Each tap returns its seconds."""

    def __init__(self, browser, path):
        self.browser, self.path = browser, path
        self.screen = browser.get(path)

    def win(self, chance):
        still_in = self.screen.find(r'<template id="pad-(\d+)"')
        return self._tap("declare/", player=chance.choice(still_in), red=chance.randint(0, 8))

    def switch_self_drawn(self):
        return self._tap("self-drawn/", self_drawn="on")

    def undo(self):
        return self._tap("undo/")

    def correct_first_round(self, chance):
        """Another winner, which changes the totals that every later round starts from."""
        seats = self.screen.find(r'id="seat-(\d+)"')
        fields = {f"seat-{place}": seat for place, seat in enumerate(seats)}
        for row, winner in enumerate(chance.sample(seats, 3)):
            fields |= {f"winner-{row}": winner, f"hand-{row}": chance.randint(1, 7)}
        return self._tap("rounds/1/", dealer=seats[0], **fields)

    def _tap(self, action, **fields):
        version = self.screen.find(r'name="version" value="(\d+)"')[0]
        path = self.path.removesuffix("table/") + action
        reply = self.browser.write(path, version=version, **fields)
        # Where the reply carries no table, the scorekeeper waits for that too.
        self.screen = reply if reply.text else self.browser.poll(self.path, "")
        return reply.seconds + (0 if reply.text else self.screen.seconds)
