"""From the bytes of a file that a person saved to JSON values, within the limits."""

import codecs
import json
import re
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from functools import lru_cache

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.parsing.json_fields import Pairs

GZIP_MARK = b"\x1f\x8b"
# Far more than any name or note, however it is escaped.
_LONGEST_TEXT = 10_000
# The closing quote is optional, so that unfinished text is passed over only once.
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[\]{},]', re.DOTALL)

#: For lists at the top of a document, by key: the most items, and what to say of more.
ListLimits = Mapping[str, tuple[int, Message]]


def read_document(data: bytes, list_limits: ListLimits) -> object:
    """Objects come back as `Pairs`, and numbers as exact `Decimal`s."""
    if data.startswith(GZIP_MARK):
        raise Refusal(_("This looks like a backup, which is restored rather than imported."))
    if len(data) > limits.SESSION_FILE_BYTES:
        raise Refusal(_("The file is over the limit of 20 MB."))
    text = _decode(data).replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise Refusal(_("The file is empty."))
    _check_size(text, list_limits)
    try:
        return json.loads(
            text,
            object_pairs_hook=Pairs,
            parse_int=_number,
            parse_float=_number,
            parse_constant=_number,
        )
    except json.JSONDecodeError as error:
        raise Refusal(
            _(
                "The JSON is broken at line %(line)s, column %(column)s (%(detail)s).",
                line=error.lineno,
                column=error.colno,
                detail=re.sub("( starting)? at$", "", error.msg),
            )
        ) from None


def _decode(data: bytes) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8")
    except UnicodeDecodeError:
        text = "\0"
    # UTF-16 without its mark can pass for UTF-8 that is full of zeros.
    if "\0" in text:
        raise Refusal(
            _("The file is not text in UTF-8, or in UTF-16 with a BOM. Save it as UTF-8.")
        )
    return text.lstrip("\ufeff")


def _check_size(text: str, list_limits: ListLimits) -> None:
    """Parsing 20 MB of small values would take a gigabyte, so they are counted first."""
    depth = values = items = 0
    list_limit = None
    for seen, token in enumerate(_TOKEN.finditer(text)):
        start, end = token.span()
        mark = text[start]
        if mark == '"':
            if end - start > _LONGEST_TEXT and text.find("\n", start, end) < 0:
                raise Refusal(
                    _("A text is far over the limit: 60 characters for a name, 200 for a note.")
                )
            if depth == 1:
                list_limit, items = list_limits.get(token[0].strip('"').casefold()), 1
        elif mark == ",":
            items += depth == 2
            if list_limit and items > list_limit[0]:
                raise Refusal(list_limit[1])
        else:
            depth += 1 if mark in "[{" else -1
            if depth > limits.SESSION_FILE_DEPTH:
                raise Refusal(_("The file is nested deeper than the limit of 20."))
        values += mark in ",[{"
        if values > limits.SESSION_FILE_VALUES:
            raise Refusal(_("The file is over the limit of 500,000 values."))
        # The parser stops here too: at the document's end, or at a fault that it will name.
        # Sound JSON has at most a key, a text and a closing bracket for each value.
        if depth <= 0 or end - start > _LONGEST_TEXT or seen > 4 * values:
            return


@lru_cache(maxsize=32)
def _number(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:  # An exponent beyond any use.
        return Decimal("NaN")
