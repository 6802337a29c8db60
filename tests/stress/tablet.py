"""A scorekeeper's browser, which keeps a tap and retries it as `outbox.js` does."""

import secrets
import time
from dataclasses import dataclass, field
from http.client import HTTPException

from bitledger.database import failures
from tests.processes import PATIENCE_SECONDS, Visitor

HTMX = {"HX-Request": "true"}
RETRY_SECONDS = 0.05


@dataclass
class Tap:
    path: str
    fields: dict
    #: What it does to the paper book, if it is saved.
    effect: object = None
    key: str = field(default_factory=lambda: secrets.token_hex(16))
    outcome: str | None = None
    #: When the attempt that was answered began, and how many there were.
    last_sent: float = 0
    attempts: int = 0


class Tablet(Visitor):
    """`server` has a pairing `link`, and an `origin` that changes when it is started again."""

    def __init__(self, server, path=""):
        """With the `path` of a pairing link, it is of that circle and not the host's."""
        super().__init__(server.origin, path.partition("pair/")[0] or "/")
        self.server = server
        self.on_send = lambda: None
        self.get(path or server.link)
        assert self.token

    def read(self, path):
        """The page, once the server answers."""
        for _ in self._attempts():
            if (reply := _or_none(self.get, path)) is not None:
                assert reply.status == 200, (path, reply.status, reply.text[:300])
                return reply
        raise AssertionError(f"No answer from {path}")

    def send(self, tap):
        """One attempt."""
        tap.last_sent, tap.attempts = time.time(), tap.attempts + 1
        self.on_send()
        reply = self.post(tap.path, tap.fields | {"key": tap.key}, HTMX)
        tap.outcome = reply.headers["Bitledger-Outcome"]
        return reply

    def deliver(self, tap):
        """Retries until a reply names the outcome. A healthy database gives no other reply."""
        for _ in self._attempts():
            if (reply := _or_none(self.send, tap)) is not None:
                assert tap.outcome, (tap.path, reply.status, reply.text[:300])
                return reply
        raise AssertionError(f"No answer from {tap.path}")

    def _attempts(self):
        for _ in range(int(PATIENCE_SECONDS / RETRY_SECONDS)):
            if origin := self.server.origin:
                self.origin = origin
                yield
            time.sleep(RETRY_SECONDS)


def _or_none(request, *arguments):
    try:
        reply = request(*arguments)
    except (OSError, HTTPException):
        return None
    # On a busy machine, a writer can wait out its time behind the others.
    if reply.status == 503 and reply.text in map(str, (failures.BUSY, failures.LOCKED)):
        return None
    # A reply that is cut off within its headers looks whole to urllib, but not to a browser.
    return reply if {"Content-Length", "Transfer-Encoding"} & set(reply.headers) else None
