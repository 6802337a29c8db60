"""Cells as figures and days: the shared readers, and what only spreadsheets write."""

import re
from datetime import date, timedelta
from decimal import Decimal
from functools import lru_cache

from scoring.base.refusals import Refusal
from scoring.parsing.amounts import is_sum, read_signed, read_sum, signs_beside
from scoring.parsing.dates import AmbiguousDay, Order, read_day
from scoring.parsing.digits import plain
from scoring.parsing.signs import is_money_sign

# An accounting format shows a zero as a dash, perhaps beside the currency's sign.
_BLANK = re.compile(r"[\s\u200b$€£¥៛]*[-−–—]*[\s$€£¥៛]*|[x×]|no game|n/a|absent|អវត្តមាន|没来|缺席")
# As a program prints a binary fraction: 3.55E-15, or 34.299999999999997.
_FLOAT = re.compile(r"[-+]?(\d(\.\d+)?[eE][-+]?\d\d?|\d+\.\d{9,20})")
_ERROR = re.compile(r"#[A-Z/0]{3,}[!?]|#N/A|Err:\d+")
DAY_NUMBER = re.compile(r"([3-6]\d{4})(\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?([-/.])\d\d?)\.?")
LEAP_YEAR = 2000


def is_blank(cell: str) -> bool:
    return not cell or (
        not cell[-1].isdigit() and len(cell) < 20 and bool(_BLANK.fullmatch(cell.lower()))
    )


def is_error(cell: str) -> bool:
    return bool(_ERROR.fullmatch(cell))


def is_figure(cell: str) -> bool:
    """Whether it is meant as a number or a sum, however well it is written."""
    if not re.search(r"\d", cell) or len(cell) > 60:
        return False
    if _FLOAT.fullmatch(cell):
        return True
    if is_sum(written := plain(cell).lstrip("+-−")):
        return all(map(is_figure, re.split("[-+−–—]", written))) and not is_day(cell)
    return len(re.findall(r"\d[\d.,'’\s]*", cell)) == 1 and all(
        is_money_sign(sign) or sign in ("'", "分") for sign in signs_beside(cell)
    )


@lru_cache(maxsize=4096)
def read_figure(cell: str, currency: str) -> Decimal:
    """In the currency's major units, or in `POINTS`."""
    if _FLOAT.fullmatch(cell):
        return Decimal(f"{float(cell):.8f}")
    if is_figure(cell) and is_sum((written := plain(cell)).lstrip("+-−")):
        return read_sum("0" * (written[0] in "+-−") + written, currency)
    return read_signed(cell.removeprefix("'"), currency)


@lru_cache(maxsize=64)
def read_cell_day(cell: str, order: Order | None, day_zero: date) -> date:
    """A date that has lost its format is left as the number of days since `day_zero`."""
    if number := DAY_NUMBER.fullmatch(cell):
        return day_zero + timedelta(days=int(number[1]))
    return read_day(cell, order)


def is_day(cell: str) -> bool:
    try:
        read_day(cell)
    except Refusal as refusal:
        return isinstance(refusal, AmbiguousDay)
    return True


@lru_cache(maxsize=64)
def lacks_year(cell: str) -> bool:
    return not is_day(cell) and is_day(with_year(cell, LEAP_YEAR))


def with_year(cell: str, year: int) -> str:
    if short := _DAY_AND_MONTH.fullmatch(plain(cell)):
        return f"{short[1]}{short[2]}{year}"
    return f"{year}年{cell}" if "月" in cell else f"{cell} {year}"
