"""Points, money and counts."""

import re
from functools import lru_cache

from babel import Locale
from babel.numbers import format_decimal, get_currency_name, get_currency_symbol, parse_pattern
from django.utils.translation import gettext, ngettext

from scoring.base.points import Points
from scoring.models import Entry
from scoring.parsing.currencies import DOLLAR, RIEL, decimals, major_units
from scoring.parsing.dollars import CENTS

from .language import current_locale


def sign(number: float) -> str:
    return "+" if number > 0 else "−" if number < 0 else ""


def signed(points: Points) -> str:
    return f"{sign(points)}{abs(points)}"


def score(points: Points, best: str) -> str:
    """Points that only count up, under a `Game.best`, are no gain and have no plus."""
    return signed(points).lstrip("+") if best else signed(points)


def in_points(count: Points) -> str:
    words = ngettext("%(count)s point", "%(count)s points", 1 if count == 1 else 2)
    return words % {"count": f"{count:,}"}


def matches(count: int) -> str:
    return ngettext("%(count)s match", "%(count)s matches", count) % {"count": count}


def rounds(count: int) -> str:
    return ngettext("%(count)s round", "%(count)s rounds", count) % {"count": count}


def tables(count: int) -> str:
    return ngettext("%(count)s table", "%(count)s tables", count) % {"count": count}


def nights(count: int) -> str:
    return ngettext("%(count)s night", "%(count)s nights", count) % {"count": count}


def money(amount: int, currency: str) -> str:
    return ("−" if amount < 0 else "") + _unsigned_money(abs(amount), currency, current_locale())


def signed_money(amount: int, currency: str) -> str:
    return sign(amount) + _unsigned_money(abs(amount), currency, current_locale())


def dollars_and_riel(mix: tuple[int, int]) -> str:
    """Cents and riel, such as "$1 + 1,000 ៛"."""
    cents, riel = mix
    dollars = re.sub(r"[.,]00(?!\d)", "", money(cents, DOLLAR))
    return f"{dollars} + {money(riel, RIEL)}" if riel else dollars


def handed_over(entry: Entry) -> str:
    """For a riel payment that was partly or wholly in dollars."""
    cents, rate = entry.dollar_cents or 0, entry.rate or 0
    riel = sum(one.amount for one in entry.movements.all()) - cents * rate // CENTS
    values = {"mix": dollars_and_riel((cents, riel)), "rate": money(rate, RIEL)}
    return gettext("%(mix)s, at %(rate)s for a dollar") % values


def one_decimal(number: float) -> str:
    return format_decimal(number, "0.0", locale=current_locale())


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
