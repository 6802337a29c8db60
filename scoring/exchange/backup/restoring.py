"""Bringing a backup into an empty ledger, in one transaction."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Q

from scoring.base.messages import Message, _
from scoring.base.names import harmless
from scoring.base.refusals import Refusal
from scoring.core.progress import Progress, silent
from scoring.exchange import verify
from scoring.models import CashStep, Change, Ledger, MoneyLink, Player, Session, Tab, Terms
from scoring.released import backups as released

from .file import check_backup, read_values
from .log import LogChecker
from .memory import in_batches
from .tables import TABLES, BackupTable, reader_for

_MODELS = [table.model for table in TABLES.values()]
# How a value of the wrong shape shows, in a reader or on its way into the database.
_MISSHAPEN = (LookupError, TypeError, ValueError, ArithmeticError, RecursionError, StopIteration)


def is_empty() -> bool:
    return not (Player.objects.exists() or Session.objects.exists())


def restore(file: IO[bytes], *, repair: bool = False, progress: Progress = silent) -> verify.Report:
    """With `repair`, balances that differ from the facts are rebuilt instead of refused."""
    _check_empty()
    lines = check_backup(file)
    # With its checks on, SQLite would scan the change log for every row that is added to it.
    with connection.constraint_checks_disabled(), transaction.atomic():
        _on_postgresql("LOCK TABLE {tables} IN EXCLUSIVE MODE")
        _check_empty()
        # Setting a time zone or a rate, or looking at a running tab, leaves rows in these.
        for model in (Change, MoneyLink, CashStep, Tab, Terms, Ledger):
            model._default_manager.all().delete()
        _load(_with_progress(read_values(file), lines, progress))
        _on_postgresql("ANALYZE {tables}")
        _reset_sequences()
        report = verify.rebuild_all(progress)
        _check_report(report, repair=repair)
    return report


def _check_empty() -> None:
    if not is_empty():
        raise Refusal(
            _("This ledger has players or sessions. A backup goes only into an empty one.")
        )


def _load(values: Iterator[Any]) -> None:
    where = "format"
    try:
        format = next(values)["format"]
        upgrader = released.Upgrader(format)
        todays = {name: table.column_names for name, table in TABLES.items()}
        for where, names in released.COLUMNS.get(format, todays).items():
            heading, columns = next(values), names.split()
            if heading["table"] != where or heading["columns"] != columns:
                raise ValueError("another table or other columns")
            rows: Iterator[dict[str, Any]] = (
                dict(zip(columns, row, strict=True)) for row in islice(values, heading["rows"])
            )
            _load_table(TABLES[where], upgrader.rows(where, rows))
        where = "terms"
        if any(terms.digest != terms.record.digest for terms in Terms.objects.all()):
            raise ValueError("a digest that is not of its terms")
        if next(values).keys() != {"sha256"} or list(islice(values, 1)):
            raise ValueError("lines after the last table")
        where = "gatherings"
        if Tab.objects.filter(Q(is_gathering=True) ^ Q(gathering__isnull=False)).exists():
            raise ValueError("a gathering without its tab")
        where = "references"
        connection.check_constraints([model._meta.db_table for model in _MODELS])
    except Refusal:
        raise
    except (*_MISSHAPEN, AttributeError, DataError, IntegrityError) as error:
        raise _inconsistent(harmless(f"{where}: {error}")[:200]) from None


def _load_table(table: BackupTable, rows: Iterator[dict[str, Any]]) -> None:
    readers = {column: reader_for(table, column) for column in table.columns}
    log_checker = LogChecker() if table.model is Change else None
    for batch in in_batches(rows):
        objects: list[Any] = [
            table.model(**{column: readers[column](value) for column, value in row.items()})
            for row in batch
        ]
        if log_checker:
            log_checker.check(objects)
        table.rows.bulk_create(objects)


def _check_report(report: verify.Report, *, repair: bool) -> None:
    if report.beyond_repair:
        raise _inconsistent(report.beyond_repair[0].sentences[0])
    if report.findings and not repair:
        raise Refusal(
            _(
                "The backup’s balances differ from its facts. %(cause)s "
                "To rebuild them, restore it with: bitledger restore --repair FILE",
                cause=report.findings[0].sentences[0],
            )
        )


def _inconsistent(cause: Message | str) -> Refusal:
    return Refusal(_("The backup is inconsistent. %(cause)s", cause=cause))


def _with_progress(values: Iterator[Any], total: int, progress: Progress) -> Iterator[Any]:
    for done, value in enumerate(values):
        progress("Restoring", done, total)
        yield value


def _on_postgresql(statement: str) -> None:
    if connection.vendor == "postgresql":
        tables = ", ".join(connection.ops.quote_name(model._meta.db_table) for model in _MODELS)
        with connection.cursor() as cursor:
            cursor.execute(statement.format(tables=tables))


def _reset_sequences() -> None:
    """The rows came with their ids, so PostgreSQL must be told where to count on from."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), _MODELS):
            cursor.execute(statement)
