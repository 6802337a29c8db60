"""Points and money."""

from functools import lru_cache

from babel import Locale
from babel.numbers import get_currency_name, get_currency_symbol, parse_pattern

from scoring.reading.currencies import RIEL, decimals, major_units

from .language import current_locale


def sign(number: int) -> str:
    return "+" if number > 0 else "−" if number < 0 else ""


def signed(points: int) -> str:
    return f"{sign(points)}{abs(points)}"


def money(amount: int, currency: str) -> str:
    return ("−" if amount < 0 else "") + _unsigned_money(abs(amount), currency, current_locale())


def signed_money(amount: int, currency: str) -> str:
    return sign(amount) + _unsigned_money(abs(amount), currency, current_locale())


def currency_name(currency: str) -> str:
    return get_currency_name(currency, locale=current_locale())


@lru_cache(maxsize=1024)
def _unsigned_money(amount: int, currency: str, locale: Locale) -> str:
    # The language places the symbol and the separators; the decimals are the ledger's own.
    pattern = locale.currency_formats["standard"].pattern.split(";")[0]
    if currency == RIEL:
        pattern = "#,##0\u00a0៛"
    elif pattern.startswith("¤") and get_currency_symbol(currency, locale)[-1].isalpha():
        pattern = pattern.replace("¤", "¤\u00a0")
    number = parse_pattern(pattern)
    number.frac_prec = (decimals(currency), decimals(currency))
    value = major_units(amount, currency)
    return str(number.apply(value, locale, currency=currency, currency_digits=False))
