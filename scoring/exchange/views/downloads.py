"""The ledger as files. Each is whole before its first byte is sent, so none is cut short unseen."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from io import BytesIO
from typing import IO

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_safe

from scoring.core.consistent_read import consistent_read
from scoring.core.signals import backup_downloaded
from scoring.exchange import csv_export
from scoring.exchange.backup.file import write_backup
from scoring.exchange.sessions import exporting
from scoring.models import Ledger, Session
from scoring.web.access import heavy


@require_safe
def session(request: HttpRequest, session_id: int) -> HttpResponseBase:
    name, content = exporting.export_one(get_object_or_404(Session, pk=session_id).pk)
    return FileResponse(
        BytesIO(content), as_attachment=True, filename=name, content_type="application/json"
    )


@heavy("GET", "HEAD")
@require_safe
def sessions(request: HttpRequest) -> HttpResponseBase:
    return _download("sessions.zip", "application/zip", exporting.write_zip)


@heavy("GET", "HEAD")
@require_safe
def spreadsheet(request: HttpRequest, sheet: str) -> HttpResponseBase:
    if sheet not in csv_export.EXPORTS:
        raise Http404

    def write(file: IO[bytes]) -> None:
        with consistent_read():
            csv_export.write_csv(sheet, file)

    return _download(f"{sheet}.csv", "text/csv; charset=utf-8", write)


@heavy("GET", "HEAD")
@require_safe
def backup(request: HttpRequest) -> HttpResponseBase:
    response = _download("backup.bitledger", "application/octet-stream", write_backup)
    if request.method == "GET":
        backup_downloaded.send(None)
    return response


def _download(
    name: str, content_type: str, write: Callable[[IO[bytes]], object]
) -> HttpResponseBase:
    today = timezone.localdate(timezone=Ledger.load().zone)
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        write(file)
        file.seek(0)
        on_failure.pop_all()  # The response closes it.
    return FileResponse(
        file, as_attachment=True, filename=f"{today}-{name}", content_type=content_type
    )
