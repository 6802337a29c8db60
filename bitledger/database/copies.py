"""Safety copies of a ledger, in a folder beside it.

On PostgreSQL the host's own ledger is left to the host's tools, and each other circle is dumped.
"""

import logging
import os
import sqlite3
import subprocess
from collections.abc import Callable
from contextlib import closing
from datetime import date
from functools import lru_cache, partial
from pathlib import Path
from urllib.parse import quote

from django.db import connection, connections
from django.db.backends.postgresql.client import DatabaseClient
from django.utils import timezone

from bitledger.circles.addresses import current_slug
from bitledger.environment import DIRECTORY, schema_of
from scoring.base.drafts import draft_in, remove_abandoned_drafts
from scoring.core.identity import ledger_folder

DAILY_COPIES_KEPT = 14

logger = logging.getLogger(__name__)


def database_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def copy_before_migration() -> None:
    name = f"before-migration-{timezone.now():%Y-%m-%d-%H%M%S-%f}"
    if file := database_file():
        _copy(file, file.parent / "copies" / f"{name}.sqlite3")
    elif current_slug():
        _dump(ledger_folder() / "copies" / f"{name}.dump")


def keep_daily_copy() -> None:
    if (file := database_file()) or current_slug():
        _keep_ledgers_copy(file, ledger_folder(), timezone.now().date())


def keep_daily_copy_of_directory() -> None:
    if connection.vendor == "sqlite":
        file = Path(connections[DIRECTORY].settings_dict["NAME"])
        copy = file.parent / "copies" / DIRECTORY / f"daily-{timezone.now().date()}.sqlite3"
        _keep(copy, partial(_copy, file))


# Remembered, so that a copy that fails is not tried again by every request of the day.
@lru_cache(maxsize=1024)
def _keep_ledgers_copy(file: Path | None, folder: Path, day: date) -> None:
    if file:
        _keep(file.parent / "copies" / f"daily-{day}.sqlite3", partial(_copy, file))
    else:
        _keep(folder / "copies" / f"daily-{day}.dump", _dump)


def _keep(copy: Path, make: Callable[[Path], None]) -> None:
    try:
        remove_abandoned_drafts(copy.parent, "*.partial*")
        if not copy.exists():
            make(copy)
            daily = copy.parent.glob(f"daily-????-??-??{copy.suffix}")
            # A copy dated after today is neither counted nor removed: either clock may be wrong.
            for old in sorted(one for one in daily if one <= copy)[:-DAILY_COPIES_KEPT]:
                old.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        logger.warning("Today's copy could not be made in %s: %s", copy.parent, error)


def _dump(copy: Path) -> None:
    copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    options = ["--format=custom", f"--schema={schema_of(current_slug())}"]
    # psql and pg_dump take the same arguments for where to connect.
    (_psql, *arguments), variables = DatabaseClient.settings_to_cmd_args_env(
        connection.settings_dict, options
    )
    with draft_in(copy.parent) as draft:
        dumped = subprocess.run(
            ["pg_dump", "--no-password", *arguments],
            env=os.environ | (variables or {}),
            stdout=draft,
            stderr=subprocess.PIPE,
            text=True,
        )
        if dumped.returncode:
            raise OSError(dumped.stderr.strip())
        os.fsync(draft.fileno())
        draft.close()
        Path(draft.name).replace(copy)


def _copy(file: Path, copy: Path) -> None:
    """The copy is consistent while others write, and gets its name only once it is sound."""
    copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with draft_in(copy.parent) as draft:
        # The draft has a lock already, with which SQLite's would clash on macOS.
        address = f"file:{quote(draft.name, safe='', errors='surrogateescape')}?nolock=1"
        with (
            closing(sqlite3.connect(file)) as source,
            closing(sqlite3.connect(address, uri=True)) as target,
        ):
            target.execute("PRAGMA journal_mode = OFF")
            # Take the read lock here, where waiting times out. backup() would wait for ever.
            source.execute("BEGIN")
            source.execute("SELECT count(*) FROM sqlite_master").fetchall()
            source.backup(target)
            source.rollback()
            # Copies of a damaged file must not push out the sound ones.
            if target.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("the database is damaged")
        draft.close()
        Path(draft.name).replace(copy)
