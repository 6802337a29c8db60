"""A long queue lands in short transactions, so that other tables can save between them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from threading import Lock
from time import monotonic, sleep

from django.db import connection, transaction

from scoring.core.identity import ledger_id

TURN_SECONDS = 0.4
#: SQLite keeps no line of waiting writers. Each tries again at least every 0.1 s.
REST_SECONDS = 0.11
_MOST_RESTS = 4

#: By ledger. Two long queues take turns, or each would fill the other's rests.
_long_queues: defaultdict[str, Lock] = defaultdict(Lock)


class Pace:
    def __init__(self) -> None:
        #: How long it has held the database since it last rested.
        self._held = 0.0
        self._began = 0.0

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A transaction, which comes after a rest if the earlier ones have used up their time."""
        is_due = self._held > TURN_SECONDS
        rests = is_due and connection.vendor == "sqlite" and not connection.in_atomic_block
        with _long_queues[ledger_id()] if rests else nullcontext():
            if rests:
                _rest()
            if is_due:
                self._held = 0
            with transaction.atomic():
                self._began = monotonic()
                yield
            self._held += monotonic() - self._began

    def has_time(self) -> bool:
        return self._held + monotonic() - self._began < TURN_SECONDS


def _rest() -> None:
    """Again if someone saved meanwhile, since another may have tried just then."""
    for _time in range(_MOST_RESTS):
        before = _saves_of_others()
        sleep(REST_SECONDS)
        if _saves_of_others() == before:
            return


def _saves_of_others() -> int:
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA data_version")
        return int(cursor.fetchone()[0])
