"""Brings the database up to this release, and refuses one from a later release."""

import sqlite3
import sys
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from typing import Any

from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from bitledger import __version__
from bitledger.circles.addresses import current_slug
from scoring.core.identity import ledger_folder

from . import copies, failures

_ADVISORY_LOCK = 0xB171ED6E4
_LONGEST_UPGRADE_SECONDS = 600
_QUICK_UPGRADE_ROUNDS = 1000


class UnderWay(Exception):
    """Another thread or process is upgrading this ledger."""


def prepare() -> None:
    """What every command that uses the ledger does first."""
    if is_current():
        copies.keep_daily_copy()
    else:
        upgrade()


def is_current() -> bool:
    """Also false while an upgrade, or one that was cut short, has sessions left to score."""
    if not _has_current_tables():
        return False
    return not apps.get_model("scoring.Session").objects.filter(needs_scoring=True).exists()


def upgrade(*, wait: bool = True) -> None:
    _refuse_newer(MigrationLoader(connection))
    with one_at_a_time(wait=wait):
        if _is_large():
            print(f"Upgrading {current_slug() or 'the ledger'} ...", file=sys.stderr, flush=True)
        call_command("migrate", verbosity=0, interactive=False)


def explain(error: Exception) -> str:
    """A failure of the database, for a terminal."""
    where = copies.database_file() or "PostgreSQL"
    return f"{failures.cause_of(error)}\n{where}: {str(error).strip()}"


def after_migration(*, using: str, **signal: Any) -> None:
    """Receives `post_migrate`. The current code can run only on the current tables."""
    if using == DEFAULT_DB_ALIAS and _has_current_tables():
        _finish()


def _has_current_tables() -> bool:
    ours = {app for app, _name in _migrations()}
    applied = MigrationRecorder(connection).applied_migrations()
    return {key for key in applied if key[0] in ours} == _migrations()


@cache
def _migrations() -> set[tuple[str, str]]:
    return set(MigrationLoader(None).disk_migrations)


def _is_large() -> bool:
    """Whether its upgrade could take long enough to be wondered about."""
    if "scoring_round" not in connection.introspection.table_names():
        return False
    with connection.cursor() as cursor:
        cursor.execute("SELECT COUNT(*) FROM scoring_round")
        return bool(cursor.fetchone()[0] > _QUICK_UPGRADE_ROUNDS)


def _finish() -> None:
    # Imported here, since this module is loaded before the models are.
    from scoring.play.services.upgrading import score_upgraded_sessions

    tenths_shown = {0}

    def show(doing: str, done: int, total: int) -> None:
        if (tenths := 10 * done // total) not in tenths_shown:
            tenths_shown.add(tenths)
            print(f"{doing}: {tenths}0%", file=sys.stderr, flush=True)

    score_upgraded_sessions(show)


def before_migration(*, plan: list[Any], using: str, **signal: Any) -> None:
    """Receives `pre_migrate`, so that a plain `migrate` is as careful as `prepare`."""
    if using != DEFAULT_DB_ALIAS:
        return
    loader = MigrationLoader(connection)
    _refuse_newer(loader)
    if plan and loader.applied_migrations:
        try:
            copies.copy_before_migration()
        except (OSError, sqlite3.Error) as error:
            raise CommandError(
                f"The ledger was not upgraded, because it could not be copied first: {error}."
            ) from error


def _refuse_newer(loader: MigrationLoader) -> None:
    ours = {key for key in loader.applied_migrations if key[0] in loader.migrated_apps}
    replaced = {key for squashed in loader.replacements.values() for key in squashed.replaces}
    if ours - loader.disk_migrations.keys() - replaced:
        raise CommandError(
            f"This ledger was written by a newer release than Bitledger {__version__}, "
            "and has been left untouched. Upgrade Bitledger to use it."
        )


@contextmanager
def one_at_a_time(database: Any = connection, *, wait: bool = True) -> Iterator[None]:
    """Processes that start together must not both migrate. Either lock dies with its process."""
    if database.vendor == "sqlite":
        # A second, empty database is a file lock that works on every system.
        lock = ledger_folder() / "upgrade.lock"
        with closing(sqlite3.connect(lock, timeout=_LONGEST_UPGRADE_SECONDS * wait)) as holder:
            try:
                holder.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                if wait or error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise
                raise UnderWay from None
            yield
        return
    key = _ADVISORY_LOCK + zlib.crc32(current_slug().encode())
    with closing(database.copy()) as other, other.cursor() as cursor:
        cursor.execute("SET lock_timeout = 0")
        cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_lock(%s)", [key])
        if cursor.fetchone()[0] is False:
            raise UnderWay
        yield
