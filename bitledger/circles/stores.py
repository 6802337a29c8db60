"""Where circles' ledgers are kept: a file each on SQLite, and a schema each on PostgreSQL.

A method about one circle works on the one that the thread has entered.
"""

import shutil
from collections import deque
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import load_backend

from bitledger import environment
from bitledger.database import upgrades
from scoring.core.identity import ledger_folder
from scoring.exchange.files import replacing

from .addresses import current_slug

#: Opening one costs more than answering a poll does.
IDLE_CONNECTIONS_KEPT = 32


class Store:
    """Keeps the connections that no request is using, for whichever thread needs one next."""

    def __init__(self) -> None:
        self._idle: deque[BaseDatabaseWrapper] = deque()
        self._lock = Lock()

    def borrow(self) -> BaseDatabaseWrapper:
        raise NotImplementedError

    def create(self) -> None:
        """Gives the circle an empty ledger, unless it has one."""
        raise NotImplementedError

    def size(self) -> int:
        """In bytes, with what the open transaction has added."""
        raise NotImplementedError

    def stored_slugs(self) -> set[str]:
        """Of every circle that has a ledger, whatever the list of circles says."""
        raise NotImplementedError

    def erase(self) -> None:
        """With its copies."""
        if ledger_folder().exists():
            shutil.rmtree(ledger_folder())

    def give_back(self, borrowed: BaseDatabaseWrapper) -> None:
        borrowed.close_if_unusable_or_obsolete()
        with self._lock:
            self._idle.append(borrowed)
            if len(self._idle) > IDLE_CONNECTIONS_KEPT:
                self._idle.popleft().close()

    def close_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _idle_or_new(self, **wanted: Any) -> BaseDatabaseWrapper:
        """One with the host's settings, except for these."""
        with self._lock:
            for idle in reversed(self._idle):
                if all(idle.settings_dict[name] == value for name, value in wanted.items()):
                    self._idle.remove(idle)
                    return idle
        config = connections.settings[DEFAULT_DB_ALIAS] | wanted
        new: BaseDatabaseWrapper = load_backend(config["ENGINE"]).DatabaseWrapper(config)
        new.inc_thread_sharing()
        return new


class Files(Store):
    def __init__(self) -> None:
        super().__init__()
        self._creating = Lock()
        #: Writing these takes a thousandth of the time that the migrations take.
        self._empty_ledger = b""

    def borrow(self) -> BaseDatabaseWrapper:
        return self._idle_or_new(NAME=self._file())

    def create(self) -> None:
        with self._creating:
            if self._file().exists():
                return
            ledger_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            if self._empty_ledger:
                with replacing(self._file(), durable=True) as file:
                    file.write(self._empty_ledger)
            else:
                upgrades.upgrade()
                self._empty_ledger = self._file().read_bytes()

    def size(self) -> int:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT (page_count - freelist_count) * page_size"
                " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            )
            return int(cursor.fetchone()[0])

    def stored_slugs(self) -> set[str]:
        ledgers = settings.DATA_FOLDER.glob(f"c/*/{environment.LEDGER_FILE}")
        return {file.parent.name for file in ledgers}

    def erase(self) -> None:
        # An open file would keep its room on the disk, and Windows would not delete it.
        connection.close()
        self.close_idle()
        super().erase()

    def _file(self) -> Path:
        return ledger_folder() / environment.LEDGER_FILE


class Schemas(Store):
    """A connection sees one schema alone, so a table that is missing there is never the host's."""

    def __init__(self) -> None:
        super().__init__()
        #: Running these again takes a fraction of the time that working them out does.
        self._empty_ledger: list[tuple[str, Any]] = []

    def borrow(self) -> BaseDatabaseWrapper:
        borrowed = self._idle_or_new()
        options = environment.in_schema(connections.settings[DEFAULT_DB_ALIAS], self._schema())
        if borrowed.settings_dict["OPTIONS"] != options["OPTIONS"]:
            if borrowed.connection:
                with borrowed.cursor() as cursor:
                    cursor.execute(f"SET search_path = {self._schema()}")
            borrowed.settings_dict["OPTIONS"] = options["OPTIONS"]  # For when it connects afresh.
        return borrowed

    def create(self) -> None:
        with upgrades.one_at_a_time(), transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT to_regnamespace(%s)", [self._schema()])
            if cursor.fetchone()[0]:
                return
            cursor.execute(f"CREATE SCHEMA {self._schema()}")
            for statement in self._empty_ledger:
                cursor.execute(*statement)
            if not self._empty_ledger:
                self._empty_ledger = _writes_of_the_migrations()

    def size(self) -> int:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT SUM(pg_total_relation_size(to_regclass(name)))"
                " FROM unnest(%s::text[]) AS name",
                [list(connection.introspection.django_table_names())],
            )
            return int(cursor.fetchone()[0] or 0)

    def stored_slugs(self) -> set[str]:
        prefix = environment.schema_of("")
        with connection.cursor() as cursor:
            cursor.execute("SELECT nspname FROM pg_namespace WHERE nspname ^@ %s", [prefix])
            return {name.removeprefix(prefix) for (name,) in cursor.fetchall()}

    def erase(self) -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"DROP SCHEMA IF EXISTS {self._schema()} CASCADE")
        super().erase()

    def _schema(self) -> str:
        return environment.schema_of(current_slug())


def _writes_of_the_migrations() -> list[tuple[str, Any]]:
    """Runs them, and gives each statement that changed something, with its parameters."""
    writes = []

    def note(execute: Any, sql: str, parameters: Any, *more: Any) -> Any:
        if not sql.lstrip().startswith("SELECT"):
            writes.append((sql, parameters))
        return execute(sql, parameters, *more)

    with connection.execute_wrapper(note):
        call_command("migrate", verbosity=0, interactive=False)
    return writes


@cache
def store() -> Store:
    return Files() if connection.vendor == "sqlite" else Schemas()
