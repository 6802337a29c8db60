"""Locks on whole tables. SQLite needs none, as it has one writer at a time.

So that no two writers deadlock, each takes what it needs in this order: sessions with their tabs,
by id; gatherings' tabs, by id; running tabs, by currency; the players.
"""

from django.db import connection


def lock_players() -> None:
    """Until the transaction ends, nobody else adds, changes or merges a player."""
    # The first is the weakest lock that waits for a merge, which takes the tabs first too.
    _on_postgresql(
        "LOCK scoring_tab IN ROW SHARE MODE; LOCK scoring_player IN SHARE ROW EXCLUSIVE MODE"
    )


def lock_every_tab() -> None:
    """Waits for all writes of play and money, and holds off new ones."""
    _on_postgresql("LOCK scoring_tab IN EXCLUSIVE MODE")


def _on_postgresql(statement: str) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(statement)
