"""Following the SQLite file when it is moved or replaced under a running server."""

import threading

from django.db import OperationalError, connection

from .copies import database_file

_opened = threading.local()


def follow() -> None:
    """An open connection would go on reading the old file, and a new one create an empty ledger."""
    if file := database_file():
        try:
            identity = file.stat().st_ino
        except OSError as error:
            raise OperationalError(str(error)) from None
        if getattr(_opened, "identity", identity) != identity:
            connection.close()
        _opened.identity = identity
