"""ISO 4217 currencies, and the size of their smallest unit."""

from decimal import Decimal
from functools import cache

from babel.core import get_global

from scoring.base.messages import _
from scoring.base.refusals import Refusal

RIEL = "KHR"
DOLLAR = "USD"
OFFERED_FIRST = (RIEL, DOLLAR, "CNY")

# Stored amounts count in these units, so the table is fixed here rather than taken from locale
# data, which changes between releases. It is ISO 4217's, except that the riel has no decimals.
_DECIMALS = {
    code: decimals
    for decimals, codes in {
        0: "BIF CLP DJF GNF ISK JPY KHR KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
        3: "BHD IQD JOD KWD LYD OMR TND",
        4: "CLF UYW",
    }.items()
    for code in codes.split()
}


def decimals(currency: str) -> int:
    return _DECIMALS.get(currency, 2)


def major_units(amount: int, currency: str) -> Decimal:
    """150 cents as `Decimal("1.50")`."""
    return Decimal(amount).scaleb(-decimals(currency))


@cache
def known_currencies() -> frozenset[str]:
    """Past and present: a ledger outlives a currency."""
    return frozenset(get_global("all_currencies")) - {"XXX"}


@cache
def currencies_in_use() -> list[str]:
    return sorted(
        {
            code
            for currencies in get_global("territory_currencies").values()
            for code, _start, end, tender in currencies
            if tender and end is None
        }
    )


def read_currency(text: str) -> str:
    code = text.strip().upper()
    if code not in known_currencies():
        raise Refusal(
            _("“%(text)s” is not an ISO currency code, such as KHR, USD or CNY.", text=text[:20])
        )
    return code
