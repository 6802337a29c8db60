from queue import Queue
from threading import Event, Thread
from types import SimpleNamespace

import pytest

from bitledger import turns

PATIENCE_SECONDS = 20


class Threads:
    """Serves each request on a thread of its own, until it is told to finish."""

    def __init__(self):
        self.begun, self.finish = Queue(), {}
        self.turns = turns.Turns(lambda turn: Thread(target=turn.service, daemon=True).start())

    def ask(self, path):
        self.finish[path] = Event()

        def service():
            self.begun.put(path)
            self.finish[path].wait(2 * PATIENCE_SECONDS)

        self.turns.add(SimpleNamespace(requests=[SimpleNamespace(path=path)], service=service))

    def next_begun(self):
        return self.begun.get(timeout=PATIENCE_SECONDS)


@pytest.fixture
def server():
    return Threads()


def test_scorekeepers_go_first_and_the_rest_in_their_order(server, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", PATIENCE_SECONDS)
    server.ask("/history/")
    served = [server.next_begun()]
    waiting = ["/watch/a/news", "/sync/1/", "/balances/", "/sync/1/again"]
    for path in waiting:
        server.ask(path)
    for _ in waiting:
        server.finish[served[-1]].set()
        served.append(server.next_begun())
    assert served == ["/history/", "/sync/1/", "/sync/1/again", "/watch/a/news", "/balances/"]


def test_a_slow_request_goes_on_beside_the_next(server):
    server.ask("/data/import/")
    server.ask("/watch/a/news")
    assert [server.next_begun(), server.next_begun()] == ["/data/import/", "/watch/a/news"]
