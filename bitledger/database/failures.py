"""Turns the database's errors into sentences that name the cause."""

import errno
import sqlite3
from threading import Lock
from typing import Any
from weakref import WeakSet

from django.db import DEFAULT_DB_ALIAS, DataError, Error, IntegrityError, connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.dispatch import receiver

from scoring.base.messages import Message, _

FULL = _("The server’s disk is full. Free some space on it.")
READ_ONLY = _("The database is read-only. Check the permissions of its file, folder and disk.")
LOCKED = _("The database is locked by another program. Wait for it, or close it.")
BUSY = _("The ledger is busy with another save, such as an import. Try again in a moment.")
DAMAGED = _("The database is damaged. Stop the server, and go back to a daily copy or a backup.")
DISK_FAULT = _("The server’s disk could not be read or written. It may be full or faulty.")
TOO_MANY_FILES = _("The server has too many files open. Send fewer at once, or put them in a zip.")
UNREACHABLE = _("The database cannot be reached. Check that it is there and running.")

_BY_ERRNO = {errno.ENOSPC: FULL, errno.EMFILE: TOO_MANY_FILES, errno.ENFILE: TOO_MANY_FILES}
_BY_SQLITE_CODE = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_PERM: READ_ONLY,
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_NOTADB: DAMAGED,
    sqlite3.SQLITE_IOERR: DISK_FAULT,
}
_BY_POSTGRESQL_STATE = {
    "53100": FULL,  # disk_full
    "25006": READ_ONLY,  # read_only_sql_transaction
    "42501": READ_ONLY,  # insufficient_privilege
    "55P03": LOCKED,  # lock_not_available
    "40P01": BUSY,  # deadlock_detected
    "42P01": DAMAGED,  # undefined_table
    "XX001": DAMAGED,  # data_corrupted
    "XX002": DAMAGED,  # index_corrupted
    "58030": DISK_FAULT,  # io_error
}


#: This process's own, one for each thread.
_own_connections: WeakSet[BaseDatabaseWrapper] = WeakSet()
_own_connections_lock = Lock()


@receiver(connection_created)
def _remember(connection: BaseDatabaseWrapper, **_signal: Any) -> None:
    with _own_connections_lock:
        _own_connections.add(connection)


def is_failure(error: BaseException | None) -> bool:
    """Whether the database or a disk is at fault. A rejected row is the program's fault instead."""
    return isinstance(error, Error | OSError) and not isinstance(error, IntegrityError | DataError)


def cause_of(error: BaseException) -> Message:
    cause = _cause_by_code(error)
    return BUSY if cause is LOCKED and _is_writing_elsewhere() else cause


def _is_writing_elsewhere() -> bool:
    """Whether another thread of this process has a transaction open in this database."""
    here = connections[DEFAULT_DB_ALIAS]
    with _own_connections_lock:
        return any(
            other is not here
            and other.in_atomic_block
            and other.settings_dict["NAME"] == here.settings_dict["NAME"]
            for other in _own_connections
        )


def _cause_by_code(error: BaseException) -> Message:
    if isinstance(error, OSError):  # From a temporary file, such as a download's.
        return _BY_ERRNO.get(error.errno or 0, DISK_FAULT)
    original = error.__cause__ or error  # Django wraps the driver's error.
    if code := getattr(original, "sqlite_errorcode", 0):
        if str(original).startswith("no such table"):
            return DAMAGED
        return _BY_SQLITE_CODE.get(code & 0xFF, UNREACHABLE)  # The low byte is the primary code.
    return _BY_POSTGRESQL_STATE.get(getattr(original, "sqlstate", ""), UNREACHABLE)
