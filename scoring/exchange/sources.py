"""Where imports come from: files, folders and zip archives. Each is read only when wanted."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import harmless
from scoring.base.refusals import Refusal
from scoring.parsing.json_fields import located, refusals_in
from scoring.play.table.hand_over import is_hand_over, read_hand_over

from .files import check_member_count, read_within_limit
from .sheets.grids import other_kind

# A password gives a RuntimeError; the rest are the ways in which damage shows.
_ZIP_FAULTS = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)
#: A brace, perhaps after a byte-order mark and in UTF-16, or the mark of gzip.
_JSON_OR_BACKUP = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*\{|\x1f\x8b")
_BAD_ZIP = _("The zip archive is damaged, has a password, or is not an ordinary zip.")


@dataclass(frozen=True)
class Source:
    name: str
    read: Callable[[], bytes]


@dataclass
class Files:
    sessions: list[Source] = field(default_factory=list)
    #: Each one's name and content.
    sheets: list[tuple[str, bytes]] = field(default_factory=list)
    #: The commands that devices have handed over.
    taps: list[dict[str, Any]] = field(default_factory=list)


def by_kind(sources: Iterable[Source]) -> Files:
    """By content, unless the name says JSON. What is of no known kind is told so as a sheet."""
    files = Files()
    for source in sources:
        if _holds_taps(source):
            with refusals_in(source.name):
                files.taps += read_hand_over(source.read(), besides=len(files.taps))
        elif source.name.lower().endswith(".json") or _JSON_OR_BACKUP.match(data := source.read()):
            files.sessions.append(source)
        else:
            files.sheets.append((source.name, data))
            if sum(len(content) for _name, content in files.sheets) > limits.SHEET_BYTES:
                cause = _("The spreadsheets of one import have a limit of 20 MB.")
                raise Refusal(located(source.name, cause))
    if files.taps and (files.sessions or files.sheets):
        raise Refusal(_("Import unsent taps by themselves, without other files."))
    if not (files.sessions or files.sheets or files.taps):
        raise other_kind(_("No session files were found."))
    return files


def _holds_taps(source: Source) -> bool:
    # A file that cannot be read is reported by the reader that it goes to next.
    with suppress(Refusal, OSError):
        return is_hand_over(source.read())
    return False


def sources_at(paths: Iterable[Path], keep_open: ExitStack) -> Iterator[Source]:
    for path in paths:
        if path.is_dir():
            found = sorted(child for child in path.iterdir() if _is_session_file(child.name))
            yield from sources_at(found, keep_open)
        elif _is_zip(path.name):
            yield from _members(str(path), keep_open.enter_context(path.open("rb")))
        else:
            read = partial(_read_path, path)
            # A pipe can be read only once.
            yield Source(harmless(str(path)), read if path.is_file() else cache(read))


def sources_in(name: str, file: IO[bytes]) -> list[Source]:
    """For a file that is open already, such as an upload."""
    if _is_zip(name):
        return _members(name, file)
    return [Source(harmless(name), partial(_read_open, file))]


def _is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def _is_session_file(name: str) -> bool:
    # macOS puts a hidden twin beside each file.
    return name.lower().endswith(".json") and not PurePosixPath(name).name.startswith(".")


def _read_path(path: Path) -> bytes:
    with path.open("rb") as file:
        return read_within_limit(file)


def _read_open(file: IO[bytes]) -> bytes:
    file.seek(0)
    return read_within_limit(file)


def _members(name: str, file: IO[bytes]) -> list[Source]:
    with refusals_in(harmless(name)):
        check_member_count(file)
        try:
            archive = ZipFile(file)
        except _ZIP_FAULTS:
            raise Refusal(_BAD_ZIP) from None
    return [
        Source(harmless(f"{name}/{member.filename}"), partial(_read_member, archive, member))
        for member in archive.infolist()
        if _is_session_file(member.filename)
    ]


def _read_member(archive: ZipFile, member: ZipInfo) -> bytes:
    # With the rarer methods, Python unpacks gigabytes to give the first few bytes.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Refusal(_BAD_ZIP)
    try:
        with archive.open(member) as file:
            return read_within_limit(file)
    except _ZIP_FAULTS:
        raise Refusal(_BAD_ZIP) from None
