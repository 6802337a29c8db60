"""The server answers quick requests one after another, and a scorekeeper's first.

Python runs one thread at a time, and SQLite takes one writer. Requests that run side by side only
slow each other down, and a save then holds the database for all of that time.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from queue import PriorityQueue
from threading import Event, Thread
from typing import Any

#: A request that takes longer, such as an import, goes on beside the next.
LONGEST_TURN_SECONDS = 0.1
_SCOREKEEPERS_PATH = "/sync/"


@dataclass(order=True)
class Turn:
    """A task for waitress's threads: the next request on one connection."""

    can_wait: bool
    number: int
    connection: Any = field(compare=False)
    ended: Event = field(compare=False, default_factory=Event)

    def service(self) -> None:
        try:
            self.connection.service()
        finally:
            self.ended.set()

    def cancel(self) -> None:
        self.connection.cancel()


class Turns:
    """Stands between waitress's connections and its threads, which `start` hands a turn to."""

    def __init__(self, start: Callable[[Turn], None]) -> None:
        self._start = start
        self._waiting: PriorityQueue[Turn] = PriorityQueue()
        self._numbers = count()
        Thread(target=self._hand_out, daemon=True).start()

    def add(self, connection: Any) -> None:
        path = getattr(connection.requests[0], "path", "")  # A malformed request has none.
        can_wait = not path.startswith(_SCOREKEEPERS_PATH)
        self._waiting.put(Turn(can_wait, next(self._numbers), connection))

    def _hand_out(self) -> None:
        while True:
            turn = self._waiting.get()
            self._start(turn)
            turn.ended.wait(LONGEST_TURN_SECONDS)
