"""The backup file: lines of JSON in gzip, the last of which is a checksum of the others."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from functools import partial
from hashlib import sha256
from typing import IO, Any

from django.utils import timezone

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.consistent_read import consistent_read
from scoring.core.progress import Progress, silent
from scoring.exchange.sessions.documents import GZIP_MARK
from scoring.released import backups as released

from .memory import within_limit
from .tables import TABLES, written

FORMAT = "bitledger-backup/3"

# The longest row is a payment QR's picture.
_LONGEST_LINE = 32_000_000
_PIECE = 100_000
_FIRST_LINE = re.compile(rb'\{"format": ?"(bitledger-backup/\d{1,9})"')
_DAMAGED = _("The backup is damaged or incomplete.")


def write_backup(file: IO[bytes], progress: Progress = silent) -> dict[str, int]:
    """Gives the number of rows in each table."""
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=written).encode
    digest = sha256()
    with consistent_read(), gzip.GzipFile("", "wb", compresslevel=5, fileobj=file) as packed:
        counts = {name: table.rows.count() for name, table in TABLES.items()}
        total = sum(counts.values())
        for done, value in enumerate(_values(counts)):
            progress("Backing up", done, total)
            line = f"{encode(value)}\n".encode()
            digest.update(line)
            packed.write(line)
        packed.write(f"{encode({'sha256': digest.hexdigest()})}\n".encode())
    return counts


def _values(counts: dict[str, int]) -> Iterator[object]:
    yield {"format": FORMAT, "made": timezone.now()}
    for name, table in TABLES.items():
        yield {"table": name, "columns": table.columns, "rows": counts[name]}
        yield from table.rows.values_list(*table.columns).iterator(chunk_size=200)


def check_backup(file: IO[bytes]) -> int:
    """Refuse a file that is not a whole backup. Gives the number of lines before its checksum."""
    pieces = within_limit(_lines(file, _PIECE))
    last = next(pieces, b"")
    version = _FIRST_LINE.match(last)
    if not version:
        raise Refusal(_("This is not a Bitledger backup, or its start is damaged."))
    if version[1].decode() not in (FORMAT, *released.COLUMNS):
        raise Refusal(
            _("“%(format)s” needs a later release of Bitledger.", format=version[1].decode())
        )
    digest, count = sha256(), 0
    for piece in pieces:
        digest.update(last)
        last, count = piece, count + last.endswith(b"\n")
    if last != b'{"sha256":"%s"}\n' % digest.hexdigest().encode():
        raise Refusal(_DAMAGED)
    return count


def read_values(file: IO[bytes]) -> Iterator[Any]:
    """The value on each line of a checked backup."""
    return map(json.loads, _lines(file, _LONGEST_LINE))


def _lines(file: IO[bytes], longest: int) -> Iterator[bytes]:
    """A longer line comes in pieces."""
    file.seek(0)
    # Some browsers unpack what they download.
    is_packed = file.read(len(GZIP_MARK)) == GZIP_MARK
    file.seek(0)
    unpacked = gzip.GzipFile(mode="rb", fileobj=file) if is_packed else file
    try:
        yield from iter(partial(unpacked.readline, longest), b"")
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise Refusal(_DAMAGED) from None
