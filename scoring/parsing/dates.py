"""Days, however they are ordinarily written."""

import re
from datetime import date, datetime, timedelta
from enum import StrEnum
from functools import cache

from babel.dates import get_day_names, get_month_names
from django.utils import timezone

from scoring.base.messages import Message, _
from scoring.base.names import harmless
from scoring.base.refusals import Refusal

from .digits import plain

FIRST_YEAR = 1900
_BUDDHIST_ERA = 543
_LONGEST_TEXT = 60
_LANGUAGES = ("en", "km")

_TIME = re.compile(r"[t ,]+(上午|下午)?\d{1,2}:\d\d.*")
_FILLERS = re.compile(r"(?<=\d)(st|nd|rd|th)\b|\bof\b|(星期|周)\w|ថ្ងៃ|ទី|ខែ|ឆ្នាំ|[(),]")
_YEAR_FIRST = re.compile(
    r"(\d{4}) ?[-/.年 ] ?(\d\d?) ?[-/.月 ] ?(\d\d?) ?[.日号]?|(\d{4})(\d\d)(\d\d)"
)
_YEAR_LAST = re.compile(r"(\d\d?) ?([-/.]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)\.?")


class Order(StrEnum):
    """How to read 5/1/2025."""

    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"


class AmbiguousDay(Refusal):
    """It is a different day in each `Order`."""


def read_day(text: str, order: Order | None = None) -> date:
    """A time or a weekday beside it is left out. With dots, the day is first unless told."""
    written = _bare(text)
    if match := _YEAR_FIRST.fullmatch(written):
        return _day(text, *map(int, filter(None, match.groups())))
    if match := _YEAR_LAST.fullmatch(written):
        first, second, year = int(match[1]), int(match[3]), _full_year(match[4])
        order = order or order_shown_by(text)
        if not order and first != second and match[2] != "." and max(first, second) <= 12:
            raise AmbiguousDay(_("“%(text)s” may have the day or the month first.", text=written))
        if order == Order.MONTH_FIRST:
            return _day(text, year, first, second)
        return _day(text, year, second, first)
    return _with_month_name(text, written)


def read_year(text: str) -> int | None:
    if not (written := plain(text)):
        return None
    if not (re.fullmatch("[0-9]{4}", written) and FIRST_YEAR <= int(written) < 9000):
        raise Refusal(_("Write the year in full, like 2026."))
    return int(written)


def order_shown_by(text: str) -> Order | None:
    """What a date such as 25/1/2025 tells about the others in its column."""
    match = _YEAR_LAST.fullmatch(_bare(text))
    if not match or (int(match[1]) > 12) == (int(match[3]) > 12):
        return None
    return Order.DAY_FIRST if int(match[1]) > 12 else Order.MONTH_FIRST


def horizon() -> datetime:
    """No night can have started after this, wherever and however carelessly it was dated."""
    return timezone.now() + timedelta(days=2)


def why_too_late(day: date, today: date) -> Message | None:
    """What is wrong with a night's date, if it is more than a day ahead."""
    if day <= today + timedelta(days=1):
        return None
    if FIRST_YEAR <= (year := day.year - _BUDDHIST_ERA) <= today.year + 1:
        return _(
            "%(year)s looks like a year of the Buddhist calendar. Write it as %(common)s.",
            year=day.year,
            common=year,
        )
    return _("%(day)s is in the future.", day=day.isoformat())


def _bare(text: str) -> str:
    written = _TIME.sub("", plain(text[:_LONGEST_TEXT]).casefold())
    return " ".join(_FILLERS.sub(" ", _weekdays().sub(" ", written)).split())


def _with_month_name(text: str, written: str) -> date:
    match re.findall(r"\d+|[^\d ./-]+", written):
        case [year, month, day] if len(year) == 4 and year.isdecimal():
            pass
        case [day, month, year] if day.isdecimal():
            pass
        case [month, day, year]:
            pass
        case _:
            raise _not_a_day(text)
    if month not in _months() or not re.fullmatch(r"\d\d? (\d\d){1,2}", f"{day} {year}"):
        raise _not_a_day(text)
    return _day(text, _full_year(year), _months()[month], int(day))


def _full_year(digits: str) -> int:
    return int(digits) + 2000 * (len(digits) == 2)


def _day(text: str, year: int, month: int, day: int) -> date:
    try:
        read = date(year, month, day)
    except ValueError:
        raise _not_a_day(text) from None
    # Time zone arithmetic overflows at the ends of the calendar.
    if not FIRST_YEAR <= year < 9000:
        raise _not_a_day(text)
    return read


def _not_a_day(text: str) -> Refusal:
    return Refusal(
        _(
            "“%(text)s” is not a day from 1900 on. Write it like 2026-03-14.",
            text=harmless(text[:_LONGEST_TEXT]),
        )
    )


@cache
def _months() -> dict[str, int]:
    return {"sept": 9} | {
        plain(name).casefold(): number
        for language in _LANGUAGES
        for names in (
            get_month_names(locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
    }


@cache
def _weekdays() -> re.Pattern[str]:
    names = [
        plain(name).casefold()
        for language in _LANGUAGES
        for names in (get_day_names(locale=language), get_day_names("abbreviated", locale=language))
        for name in names.values()
    ]
    return re.compile(rf"({'|'.join(sorted(names, key=len, reverse=True))})\.?")
