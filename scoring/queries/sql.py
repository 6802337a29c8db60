"""Plain SQL, for the few statements behind every tap. Everything else uses the ORM.

Building one of these queries costs the ORM ten times as much as running it costs the database.
Columns and their conversions still come from the models.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any, Generic, TypeVar, cast

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Field, Model

M = TypeVar("M", bound=Model)


class Columns(Generic[M]):
    """Some fields of a model, or all of them, in the model's order."""

    def __init__(self, model: type[M], *names: str) -> None:
        self.model = model
        self.fields = [one for one in model._meta.fields if not names or one.attname in names]
        self.names = [field.attname for field in self.fields]
        self.sql = ", ".join(f'{model._meta.db_table}."{field.column}"' for field in self.fields)

    def instance(self, values: Sequence[Any]) -> M:
        """Fields that were not selected are deferred."""
        return self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)


def select(groups: Sequence[Columns[Any]], rest: str, values: Sequence[Any]) -> Iterator[list[Any]]:
    """Each row holds a tuple of values for each group. `rest` starts at FROM."""
    connection = connections[DEFAULT_DB_ALIAS]
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {', '.join(group.sql for group in groups)} {rest}", values)
        rows = cursor.fetchall()
    converters = _converters(tuple(groups), connection.vendor)
    for row in map(list, rows):
        for index, column, convert in converters:
            row[index] = convert(row[index], column, connection)
        cells = iter(row)
        yield [tuple(islice(cells, len(group.fields))) for group in groups]


def update(instances: Sequence[Model], names: Iterable[str]) -> None:
    """Save these fields of stored rows of one model."""
    if not instances:
        return
    connection, meta = connections[DEFAULT_DB_ALIAS], instances[0]._meta
    fields = [cast("Field[Any, Any]", meta.get_field(name)) for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    rows = [
        [
            *(field.get_db_prep_save(getattr(one, field.attname), connection) for field in fields),
            one.pk,
        ]
        for one in instances
    ]
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {meta.db_table} SET {columns} WHERE id = %s", rows)


@cache
def _converters(
    groups: tuple[Columns[Any], ...], vendor: str
) -> list[tuple[int, Any, Callable[..., Any]]]:
    """What the ORM would do to each value that this kind of database returns."""
    connection = connections[DEFAULT_DB_ALIAS]
    columns = [field.cached_col for group in groups for field in group.fields]
    return [
        (index, column, convert)
        for index, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column)
        + column.get_db_converters(connection)
    ]
