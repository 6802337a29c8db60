"""Sheets wait here between their upload and their import. None of it is in the ledger."""

import secrets
import time
from contextlib import suppress

from django.conf import settings
from django.core.cache.backends.filebased import FileBasedCache

from scoring.core.identity import ledger_folder

#: Each file's name and content.
Files = list[tuple[str, bytes]]

_KEPT_SECONDS = 60 * 60
_MOST_KEPT = 10


def keep(files: Files) -> str:
    """Gives the token that finds them again."""
    token = secrets.token_hex(16)
    _store().set(token, files)
    return token


def find(token: str) -> Files:
    files: Files = _store().get(token[:64], [])
    return files


def forget(token: str) -> None:
    _store().delete(token[:64])


def forget_expired() -> None:
    """Those of every ledger. The store itself drops one only when it is asked for."""
    for file in settings.DATA_FOLDER.glob("**/uploads/*.djcache"):
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                file.unlink()


def _store() -> FileBasedCache:
    options = {"TIMEOUT": _KEPT_SECONDS, "OPTIONS": {"MAX_ENTRIES": _MOST_KEPT}}
    return FileBasedCache(str(ledger_folder() / "uploads"), options)
