"""Following the SQLite file when it is moved or replaced under a running server."""

from django.db import OperationalError, connection

from .copies import database_file


def follow() -> None:
    """An open connection would go on reading the old file, and a new one create an empty ledger."""
    if file := database_file():
        try:
            identity = file.stat().st_ino
        except OSError as error:
            raise OperationalError(str(error)) from None
        if getattr(connection, "file_identity", identity) != identity:
            connection.close()
        connection.file_identity = identity  # type: ignore[attr-defined]
