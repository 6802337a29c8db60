"""Making one circle the ledger, for this thread."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DEFAULT_DB_ALIAS, connections
from django.urls import get_script_prefix, set_script_prefix

from .addresses import HOST, prefix_of
from .stores import store


@contextmanager
def entered(slug: str) -> Iterator[None]:
    """Inside, the default database is this circle's, and every address that is made leads to it."""
    if slug == HOST:
        yield
        return
    outer_prefix, outer_connection = get_script_prefix(), connections[DEFAULT_DB_ALIAS]
    set_script_prefix(prefix_of(slug))
    try:
        borrowed = connections[DEFAULT_DB_ALIAS] = store().borrow()
        try:
            yield
        finally:
            store().give_back(borrowed)
    finally:
        connections[DEFAULT_DB_ALIAS] = outer_connection
        set_script_prefix(outer_prefix)
