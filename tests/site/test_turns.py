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

    def ask(self, path, method="GET"):
        self.finish[path] = Event()

        def service():
            self.begun.put(path)
            self.finish[path].wait(2 * PATIENCE_SECONDS)

        ask = turns.describe(method, path)
        self.turns.add(SimpleNamespace(next_ask=lambda: ask, service=service))

    def next_begun(self):
        return self.begun.get(timeout=PATIENCE_SECONDS)


@pytest.fixture
def server():
    return Threads()


def test_scorekeepers_go_first_and_the_rest_in_their_order(server, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", PATIENCE_SECONDS)
    monkeypatch.setattr(turns, "monotonic", lambda: 0)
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


def test_a_crowd_in_one_circle_does_not_put_another_at_the_back(server, monkeypatch):
    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", PATIENCE_SECONDS)
    monkeypatch.setattr(turns, "monotonic", lambda: 0)
    server.ask("/history/")
    served = [server.next_begun()]
    for number in range(10):
        server.ask(f"/c/aaaaaaaa/watch/{number}")
    server.ask("/c/bbbbbbbb/balances/")
    for _ in range(2):
        server.finish[served[-1]].set()
        served.append(server.next_begun())
    assert served[1:] == ["/c/aaaaaaaa/watch/0", "/c/bbbbbbbb/balances/"]


def test_a_circle_that_waits_for_its_lock_leaves_threads_for_the_others(server):
    for number in range(20):
        server.ask(f"/c/aaaaaaaa/sync/1/{number}")
    held = [server.next_begun() for _ in range(turns.THREADS - turns.THREADS_KEPT_FREE)]
    server.ask("/c/bbbbbbbb/balances/")
    assert server.next_begun() == "/c/bbbbbbbb/balances/"
    server.finish["/c/bbbbbbbb/balances/"].set()
    server.finish[held[0]].set()
    assert server.next_begun() == f"/c/aaaaaaaa/sync/1/{len(held)}"


def test_heavy_work_waits_for_its_ration_while_quick_requests_pass(server):
    first, same_circle, second, third = heavy = [
        "/c/aaaaaaaa/data/import/",
        "/c/aaaaaaaa/data/restore/",
        "/c/bbbbbbbb/data/import/",
        "/c/cccccccc/data/import/",
    ]
    for path in heavy:
        server.ask(path, "POST")
    assert {server.next_begun(), server.next_begun()} == {first, second}
    server.ask("/c/cccccccc/history/")
    assert server.next_begun() == "/c/cccccccc/history/"
    for ended, begins in ((second, third), (first, same_circle)):
        server.finish[ended].set()
        assert server.next_begun() == begins
