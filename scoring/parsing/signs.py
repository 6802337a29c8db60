"""The signs and words that people write beside an amount, in capitals."""

import unicodedata
from contextlib import suppress
from functools import cache
from string import ascii_uppercase

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import get_currency_symbol

from .currencies import DOLLAR, RIEL, known_currencies
from .digits import plain

#: In everyday use, beyond the symbols that Babel knows.
_EVERYDAY = {
    RIEL: {"៛", "R", "RIEL", "RIELS", "រៀល", "瑞尔"},
    DOLLAR: {"$", "US$", "DOLLAR", "DOLLARS", "ដុល្លារ", "美元", "美金"},
    "CNY": {"¥", "CN¥", "RMB", "YUAN", "元", "块", "块钱", "យន់", "យ័ន"},
    "EUR": {"€", "EURO", "EUROS", "欧元"},
    "GBP": {"£", "POUND", "POUNDS"},
    "HKD": {"元", "港币", "港幣"},
    "INR": {"₹", "RS"},
    "JPY": {"¥", "円", "YEN"},
    "KRW": {"₩", "원", "WON"},
    "LAK": {"₭", "KIP", "ກີບ"},
    "THB": {"฿", "BAHT", "บาท", "បាត"},
    "TWD": {"元", "塊"},
    "VND": {"₫", "Đ", "VNĐ", "DONG", "ĐỒNG", "ដុង"},
}
_SHARED_BY_MANY = {"$", "DOLLAR", "DOLLARS", "R", "RS", "POUND", "POUNDS", "WON"}


@cache
def own_signs(currency: str) -> frozenset[str]:
    """Its code, its symbol in English and in the countries that use it, and its everyday names."""
    english = get_currency_symbol(currency, "en")
    signs = {currency, english, english.lstrip(ascii_uppercase), *_EVERYDAY.get(currency, ())}
    # Loading every country of the dollar and the euro would be slow, and add nothing.
    if currency not in _EVERYDAY:
        signs.update(get_currency_symbol(currency, locale) for locale in _home_locales(currency))
    return frozenset(plain(sign).upper().rstrip(".") for sign in signs if sign)


def is_money_sign(sign: str) -> bool:
    return (
        sign in known_currencies()
        or sign in ("KR", "KČ", "KSH")
        or any(sign in signs for signs in _EVERYDAY.values())
        or any(unicodedata.category(char) == "Sc" for char in sign)
    )


def currency_named_by(sign: str) -> str | None:
    """None unless the sign can mean only one: "៛" does, and "$" does not."""
    if sign in known_currencies():
        return sign
    owners = [currency for currency, signs in _EVERYDAY.items() if sign in signs]
    return owners[0] if len(owners) == 1 and sign not in _SHARED_BY_MANY else None


def _home_locales(currency: str) -> list[Locale]:
    locales = []
    for territory in get_global("all_currencies").get(currency, ()):
        with suppress(UnknownLocaleError):
            locales.append(Locale.parse(f"und_{territory}"))
    return locales
