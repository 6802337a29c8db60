"""Safety copies of the SQLite file, in a folder beside it. PostgreSQL has its own tools."""

import logging
import os
import sqlite3
import tempfile
from contextlib import closing
from datetime import date
from functools import lru_cache
from pathlib import Path

from django.db import connection
from django.utils import timezone

DAILY_COPIES_KEPT = 14

logger = logging.getLogger(__name__)


def database_file() -> Path | None:
    return Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None


def copy_before_migration() -> None:
    if file := database_file():
        _copy(file, _folder(file) / f"before-migration-{timezone.now():%Y-%m-%d-%H%M%S-%f}.sqlite3")


def keep_daily_copy() -> None:
    if file := database_file():
        _keep_copy_for(file, timezone.now().date())


# Remembered, so that a copy that fails is not tried again by every request of the day.
@lru_cache(maxsize=1)
def _keep_copy_for(file: Path, day: date) -> None:
    copy = _folder(file) / f"daily-{day}.sqlite3"
    try:
        if not copy.exists():
            _copy(file, copy)
            others = sorted(
                set(copy.parent.glob("daily-????-??-??.sqlite3")) - {copy}, reverse=True
            )
            for old in others[DAILY_COPIES_KEPT - 1 :]:
                old.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        logger.warning("Today's copy of the ledger could not be made: %s", error)


def _folder(file: Path) -> Path:
    return file.parent / "copies"


def _copy(file: Path, copy: Path) -> None:
    """The copy is consistent while others write, and gets its name only once it is sound."""
    copy.parent.mkdir(mode=0o700, exist_ok=True)
    descriptor, name = tempfile.mkstemp(".partial", dir=copy.parent)
    os.close(descriptor)
    draft = Path(name)
    try:
        with closing(sqlite3.connect(file)) as source, closing(sqlite3.connect(draft)) as target:
            # Take the read lock here, where waiting times out. backup() would wait for ever.
            source.execute("BEGIN")
            source.execute("SELECT count(*) FROM sqlite_master").fetchall()
            source.backup(target)
            source.rollback()
            # Copies of a damaged file must not push out the sound ones.
            if target.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise sqlite3.DatabaseError("the database is damaged")
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)
