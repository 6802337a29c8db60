"""The list of circles. It is a database of its own, so that no ledger's lock or damage shuts it."""

from typing import Any

from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from bitledger.database import upgrades
from bitledger.environment import DIRECTORY

_MODELS = ("circle", "invitation")


class Router:
    def db_for_read(self, model: type[Model], **hints: Any) -> str | None:
        return DIRECTORY if model._meta.model_name in _MODELS else None

    db_for_write = db_for_read

    def allow_migrate(self, db: str, app_label: str, model_name: str = "", **hints: Any) -> bool:
        return (db == DIRECTORY) == (model_name in _MODELS)


def prepare() -> None:
    """Creates the list, or brings it up to this release."""
    database = connections[DIRECTORY]
    with upgrades.one_at_a_time(database):
        if database.vendor == "postgresql":
            with database.cursor() as cursor:
                cursor.execute(f"CREATE SCHEMA IF NOT EXISTS {DIRECTORY}")
        executor = MigrationExecutor(database)
        executor.migrate(executor.loader.graph.leaf_nodes("bitledger"))


def is_open(slug: str) -> bool:
    # Every request to a circle asks, and building the query costs the ORM more than running it.
    with connections[DIRECTORY].cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM bitledger_circle WHERE slug = %s AND is_ready AND deleted_at IS NULL",
            [slug],
        )
        return cursor.fetchone() is not None
