"""The values of a JSON document, read however they are ordinarily written."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, TypeVar

from scoring.base.messages import Message, _
from scoring.base.names import harmless
from scoring.base.points import Points
from scoring.base.refusals import Refusal

from .amounts import exact_amount, exact_score, read_amount, read_score

T = TypeVar("T")

_YEARS = range(1900, 9999)


class Pairs(tuple[tuple[str, object], ...]):
    """A JSON object as it was written, with any key that it repeats."""

    __slots__ = ()


#: An object's keys, each with the reader of its value.
Schema = Mapping[str, Callable[[object], Any]]


def read_object(value: object, schema: Schema, required: Collection[str] = ()) -> dict[str, Any]:
    """The values of the keys that are given."""
    found = Fields(value, schema)
    wanted = (key for key in schema if key in found or key in required)
    return {key: found.need(key, schema[key]) for key in wanted}


def without_empty(**values: Any) -> dict[str, Any]:
    """For writing an object: only the keys that cannot be left out."""
    return {key: value for key, value in values.items() if value}


class Fields:
    """A JSON object. Its keys are in any letter case, and `null` is as good as left out."""

    def __init__(self, value: object, known: Collection[str]) -> None:
        if not isinstance(value, Pairs):
            raise _wrong(value, _("an object in { }"))
        self._values: dict[str, object] = {}
        for written, item in value:
            key = fixed_word(written)
            if key not in known:
                raise _unknown_key(written, known)
            if key in self._values:
                raise Refusal(_("The key “%(key)s” is given twice.", key=key))
            self._values[key] = item

    def __contains__(self, key: str) -> bool:
        return self._values.get(key) is not None

    def need(self, key: str, read: Callable[[object], T]) -> T:
        if key not in self:
            raise Refusal(_("The key “%(key)s” is missing.", key=key))
        try:
            return read(self._values[key])
        except Refusal as refusal:
            raise Refusal(located(f"“{key}”", refusal.message)) from None

    def get(self, key: str, read: Callable[[object], T]) -> T | None:
        return self.need(key, read) if key in self else None

    def is_on(self, key: str) -> bool:
        return bool(self.get(key, boolean))


def located(where: object, cause: Message) -> Message:
    return _("%(where)s: %(cause)s", where=where, cause=cause)


@contextmanager
def refusals_in(where: object) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(located(where, refusal.message)) from None


def fixed_word(written: str) -> str:
    return written.strip().casefold()


def text(value: object) -> str:
    if not isinstance(value, str):
        raise _wrong(value, _("text in quotes"))
    return value


def items(value: object) -> list[object]:
    if not isinstance(value, list):
        raise _wrong(value, _("a list in [ ]"))
    return value


def boolean(value: object) -> bool:
    return one_of(value, (True, False))


def one_of(value: object, choices: Collection[T]) -> T:
    """A fixed word, a boolean or a number, any of which may be written as text."""
    written = fixed_word(str(value)) if isinstance(value, str | bool) else None
    for choice in choices:
        if written == str(choice).lower() or (type(choice) is int and _number(value) == choice):
            return choice
    listed = ", ".join(str(choice).lower() for choice in choices)
    raise _wrong(value, _("one of: %(choices)s", choices=listed))


def whole_number(value: object, least: int, most: int) -> int:
    number = _number(value)
    if number is None or not least <= number <= most or number != int(number):
        raise _wrong(value, _("a whole number from %(least)s to %(most)s", least=least, most=most))
    return int(number)


def amount(value: object, currency: str, limit: int) -> int:
    """Text is read as if it were typed; a JSON number goes by its exact value."""
    if isinstance(value, Decimal):
        return exact_amount(value, currency, limit=limit)
    if not isinstance(value, str):
        raise _wrong(value, _("an amount"))
    return read_amount(value, currency, limit=limit)


def score(value: object, currency: str = "") -> Points:
    """A gain, a loss or zero: in smallest units or, without a currency, in points."""
    if isinstance(value, Decimal):
        return exact_score(value, currency)
    if not isinstance(value, str):
        raise _wrong(value, _("an amount") if currency else _("a number"))
    return read_score(value, currency)


def moment(value: object) -> datetime:
    """Without an offset it stays naive, until a ledger gives it a time zone."""
    try:
        read = datetime.fromisoformat(text(value).strip().upper())
    except ValueError:
        raise _wrong(value, _("an ISO 8601 time, such as 2026-03-14T19:30:00+07:00")) from None
    if read.year not in _YEARS:
        raise _wrong(value, _("a time in the years 1900 to 9998"))
    return read


def shown(value: object) -> str:
    """A value from a file, short and safe enough to be quoted."""
    if isinstance(value, Pairs | list):
        return "[…]" if isinstance(value, list) else "{…}"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    written = str(value)
    return harmless(written[:60]) + "…" * (len(written) > 60)


def _number(value: object) -> Decimal | None:
    if isinstance(value, str) and re.fullmatch(r"[-+]?\d+([.,]0{1,2})?", value.strip()):
        return Decimal(value.replace(",", "."))
    return value if isinstance(value, Decimal) and value.is_finite() else None


def _wrong(value: object, wanted: Message) -> Refusal:
    return Refusal(
        _("Found “%(value)s”, but expected %(wanted)s.", value=shown(value), wanted=wanted)
    )


def _unknown_key(written: str, known: Collection[str]) -> Refusal:
    key = shown(written)
    if close := get_close_matches(fixed_word(key), known, n=1):
        return Refusal(
            _("The key “%(key)s” is unknown. Did you mean “%(close)s”?", key=key, close=close[0])
        )
    return Refusal(
        _(
            "The key “%(key)s” is unknown. The keys here are: %(keys)s.",
            key=key,
            keys=", ".join(known),
        )
    )
