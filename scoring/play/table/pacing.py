"""A long queue lands in short transactions, so that other tables can save between them."""

from collections import defaultdict
from contextlib import ExitStack
from threading import Lock
from time import monotonic, sleep

from django.db import connection

from scoring.core.identity import ledger_id

TURN_SECONDS = 0.5
#: SQLite keeps no line of waiting writers. Each tries again at least every 0.1 s.
REST_SECONDS = 0.12

#: By ledger. Two long queues would otherwise fill each other's rests.
_long_queues: defaultdict[str, Lock] = defaultdict(Lock)


class Pace(ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._turn_ends = monotonic() + TURN_SECONDS
        self._is_long = False

    def has_time(self) -> bool:
        return monotonic() < self._turn_ends

    def let_others_in(self) -> None:
        """Between two transactions. It rests only once a turn is used up."""
        if self.has_time():
            return
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            if not self._is_long:
                self._is_long = True
                self.enter_context(_long_queues[ledger_id()])
            sleep(REST_SECONDS)
        self._turn_ends = monotonic() + TURN_SECONDS
