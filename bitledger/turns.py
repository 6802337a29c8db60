"""Whose request the server answers next.

Python runs one thread at a time, and SQLite takes one writer. Requests that run side by side only
slow each other down, and a save then holds the database for all of that time. So quick requests are
answered one after another, a scorekeeper's first. No circle can take every thread or every turn.
"""

from bisect import insort
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Condition, Event, Thread
from time import monotonic
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve

from .circles import addresses

THREADS = 8
#: Only a circle that has no request running gets one of these.
THREADS_KEPT_FREE = 3
#: Imports, exports and the like. Each circle runs one at a time.
HEAVY_AT_ONCE = 2
#: A request that takes longer goes on beside the next.
LONGEST_TURN_SECONDS = 0.1
#: After this, a request is taken to be holding its circle's lock.
SLOW_SECONDS = 1
_SCOREKEEPERS_HEAD_START_SECONDS = 1
#: For each request that its circle has waiting already, a request is put back this far.
_CROWDING_SECONDS = 0.02
_SCOREKEEPERS_PATH = "/sync/"
#: Static files belong to no circle, and must not wait for the host's.
_NO_CIRCLE = "static"


@dataclass(frozen=True)
class Ask:
    """What can be told of a request from its first line."""

    slug: str
    view: Callable[..., Any] | None = None
    can_wait: bool = True
    is_heavy: bool = False


def describe(method: str, path: str) -> Ask:
    if path.startswith(settings.STATIC_URL):
        return Ask(_NO_CIRCLE)
    slug, path = addresses.split(path)
    try:
        view = resolve(path).func
    except Resolver404:
        view = None
    is_heavy = method in getattr(view, "heavy_methods", ())
    return Ask(slug, view, not path.startswith(_SCOREKEEPERS_PATH), is_heavy)


@dataclass(eq=False)
class Turn:
    """A task for waitress's threads: the next request on one connection."""

    ask: Ask
    due: float
    connection: Any
    on_end: Callable[["Turn"], None]
    began: float = 0
    ended: Event = field(default_factory=Event)

    @property
    def is_slow(self) -> bool:
        return self.ask.is_heavy or monotonic() - self.began > SLOW_SECONDS

    def service(self) -> None:
        try:
            self.connection.service()
        finally:
            self.on_end(self)

    def cancel(self) -> None:
        self.connection.cancel()


class Turns:
    """Stands between waitress's connections and its threads, which `start` hands a turn to."""

    def __init__(self, start: Callable[[Turn], None]) -> None:
        self._start = start
        self._waiting: list[Turn] = []
        self._running: list[Turn] = []
        self._changed = Condition()
        Thread(target=self._hand_out, daemon=True).start()

    def add(self, connection: Any) -> None:
        ask: Ask = connection.next_ask()
        with self._changed:
            crowd = sum(
                other.ask.slug == ask.slug and other.ask.can_wait == ask.can_wait
                for other in self._waiting
            )
            due = monotonic() + crowd * _CROWDING_SECONDS
            if not ask.can_wait:
                due -= _SCOREKEEPERS_HEAD_START_SECONDS
            insort(self._waiting, Turn(ask, due, connection, self._end), key=lambda turn: turn.due)
            self._changed.notify()

    def _end(self, turn: Turn) -> None:
        with self._changed:
            self._running.remove(turn)
            self._changed.notify()
        turn.ended.set()

    def _hand_out(self) -> None:
        while True:
            with self._changed:
                while not (turn := next(filter(self._may_begin, self._waiting), None)):
                    self._changed.wait()
                self._waiting.remove(turn)
                self._running.append(turn)
                turn.began = monotonic()
                may_be_held_up = any(one.is_slow for one in self._running_in(turn.ask.slug))
            self._start(turn)
            if not may_be_held_up:
                turn.ended.wait(LONGEST_TURN_SECONDS)

    def _may_begin(self, turn: Turn) -> bool:
        slug = turn.ask.slug
        if turn.ask.is_heavy:
            heavy = [one.ask.slug for one in self._running if one.ask.is_heavy]
            if len(heavy) >= HEAVY_AT_ONCE or slug in heavy:
                return False
        return THREADS - len(self._running) > (THREADS_KEPT_FREE if self._running_in(slug) else 0)

    def _running_in(self, slug: str) -> list[Turn]:
        return [turn for turn in self._running if turn.ask.slug == slug]
