"""Typed amounts of money, read into whole smallest units."""

import re
from decimal import Decimal

from scoring.base import limits
from scoring.base.messages import Message, _
from scoring.base.points import Points, exact
from scoring.base.refusals import Refusal

from .currencies import DOLLAR, RIEL, decimals, major_units
from .digits import plain
from .signs import is_money_sign, own_signs

#: Words that follow a number, as in "5k".
MULTIPLIERS = {
    **dict.fromkeys(("K", "ពាន់", "千"), 1_000),
    **dict.fromkeys(("ម៉ឺន", "មុឺន", "万", "萬"), 10_000),
    "សែន": 100_000,
    "លាន": 1_000_000,
}
#: Stands for the currency where a number counts points.
POINTS = ""

_LONGEST_TEXT = 60
_POINT_WORDS = {"PT", "PTS", "POINT", "POINTS", "ពិន្ទុ", "分"}
_MARKED_NUMBER = re.compile(r"([^\d.,]*)([\d.,' ]*)([^\d.,]*)")
_ABBREVIATION_DOT = re.compile(r"(?<=(?<![A-Za-z])[A-Za-z]{2})\.")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}(\1\d{3})*")
_MINUS = re.compile("[-−–—]")
_OPERATOR = re.compile("([-+−–—])")
_DATE = re.compile(r"\d\d?-\d\d?-\d{4}|\d{4}-\d\d?-\d\d?")
# A minus before the digits or after them, or the brackets of accounting.
_LOSS = re.compile(r"([^\d+]*)[-−–—]([^+]*)|(\D*)\((.*)\)(\D*)|([^+]*\d ?)[-−–—]")


def read_amount(text: str, currency: str, *, limit: int = limits.AMOUNT) -> int:
    """A positive amount, however it is ordinarily written. An ambiguous one is refused."""
    return exact_amount(_read_unsigned(text, currency, limit), currency, limit=limit)


def read_optional_amount(text: str, currency: str, *, limit: int = limits.AMOUNT) -> int:
    """For one of several boxes, where a zero is the same as leaving it empty."""
    value = _read_unsigned(text, currency, limit) if plain(text) else None
    return exact_amount(value, currency, limit=limit) if value else 0


def read_signed(text: str, currency: str) -> Decimal:
    """A gain, a loss or zero, in major units or in `POINTS`."""
    if len(text.strip()) > _LONGEST_TEXT:
        raise _over_limit(currency, limits.AMOUNT)
    written = plain(text)
    loss = _LOSS.fullmatch(written)
    unsigned = "".join(loss.groups("")) if loss else re.sub(r"^(\D*)\+", r"\1", written)
    if _MINUS.search(unsigned):
        raise _not_a_number(written)
    value = _read_marked(unsigned, currency, shown=written)
    return -value if loss else value


def read_score(text: str, currency: str) -> Points:
    """A gain, a loss or zero: in smallest units or, without a currency, in points."""
    return exact_score(read_signed(text, currency), currency)


def exact_score(value: Decimal, currency: str) -> Points:
    """Likewise, from a number of major units or of points."""
    if not value.is_finite():
        raise _not_a_number(str(value))
    size = value.copy_abs()
    if currency:
        units = exact_amount(size, currency, limit=limits.SCORE) if size else 0
        return -units if value < 0 else units
    if size > limits.SCORE:
        raise _over_limit(POINTS, limits.SCORE)
    if value != round(value, 2):
        raise Refusal(_("A score has at most two decimals."))
    return exact(float(value))


def signs_beside(text: str) -> list[str]:
    """What is written before and after a number: "$" in "-$5", and "RIEL" in "5k riel"."""
    match = _MARKED_NUMBER.fullmatch(re.sub("[-−–—+()]", "", plain(text)))
    return [sign for sign in _signs_and_multiplier(match)[0] if sign] if match else []


def exact_amount(value: Decimal, currency: str, *, limit: int = limits.AMOUNT) -> int:
    """A number of major units, such as `Decimal("0.25")`, as smallest units."""
    if not value.is_finite():
        raise _not_a_number(str(value))
    if value < 0:
        raise Refusal(_("An amount cannot be negative."))
    if value == 0:
        raise Refusal(_("An amount must be more than zero."))
    if value > major_units(limit, currency):
        raise _over_limit(currency, limit)
    whole_units = value.quantize(major_units(1, currency))
    if whole_units != value:
        raise Refusal(_too_fine(currency))
    return int(whole_units.scaleb(decimals(currency)))


def write_amount(amount: int, currency: str) -> str:
    """The plain spelling, which `read_amount` reads back."""
    return f"{major_units(amount, currency):f}"


def _read_unsigned(text: str, currency: str, limit: int) -> Decimal:
    if len(text.strip()) > _LONGEST_TEXT:
        raise _over_limit(currency, limit)
    written = plain(text).removeprefix("+")
    if not written:
        raise Refusal(_("Enter an amount."))
    if is_sum(written):
        return read_sum(written, currency)
    if _MINUS.search(written):
        raise Refusal(_("An amount cannot be negative."))
    return _read_marked(written, currency, shown=written)


def is_sum(text: str) -> bool:
    terms = _OPERATOR.split(text)[::2]
    has_figures = all(re.search(r"\d", term) for term in terms)
    return len(terms) > 1 and has_figures and not _DATE.fullmatch(text)


def read_sum(text: str, currency: str) -> Decimal:
    """Such as "12+5" or "30 - 4.50"."""
    parts = ["+", *_OPERATOR.split(text)]
    return sum(
        (
            _read_marked(term.strip(), currency, shown=text) * (1 if operator == "+" else -1)
            for operator, term in zip(parts[::2], parts[1::2], strict=True)
        ),
        Decimal(),
    )


def _read_marked(text: str, currency: str, *, shown: str) -> Decimal:
    # The dot of "Rp.500" is no decimal point.
    match = _MARKED_NUMBER.fullmatch(_ABBREVIATION_DOT.sub(" ", text))
    if not match or not re.search(r"\d", match[2]):
        raise _not_a_number(shown)
    signs, multiplier = _signs_and_multiplier(match)
    for sign in filter(None, signs):
        _check_sign(sign, currency, shown)
    # Even riel have decimals in "2.5k".
    places = 2 if multiplier > 1 else decimals(currency) if currency else 0
    return _read_number(match[2].strip(), places) * multiplier


def _signs_and_multiplier(marked: re.Match[str]) -> tuple[list[str], int]:
    before, after = marked[1].strip().upper(), marked[3].strip().upper()
    for word, multiplier in MULTIPLIERS.items():
        rest = after.removeprefix(word)
        # The K of "KHR" or "kr" is no thousand.
        if rest != after and not (word == "K" and rest[:1].isalpha() and is_money_sign(after)):
            return [before, rest.strip()], multiplier
    return [before, after], 1


def _check_sign(sign: str, currency: str, text: str) -> None:
    if sign in (own_signs(currency) if currency else _POINT_WORDS):
        return
    if not is_money_sign(sign):
        raise _not_a_number(text)
    if currency == POINTS:
        raise Refusal(_("“%(text)s” is money, where points are wanted.", text=text))
    if currency == RIEL:
        raise Refusal(_("This field is in riel, not %(mark)s.", mark=sign))
    raise Refusal(_("This field is in %(currency)s, not %(mark)s.", currency=currency, mark=sign))


def _read_number(text: str, places: int) -> Decimal:
    if lone := re.fullmatch(r"[1-9](\d*)([.,])\d{3}", text):
        # One separator before three digits marks either thousands or decimals.
        is_point, could_be_thousands = lone[2] == ".", len(lone[1]) <= 2
        if places >= 3 and is_point:
            return Decimal(text)
        means_thousands = places == 0 or (places < 3 and not is_point)
        if not (could_be_thousands and means_thousands):
            raise Refusal(
                _(
                    "“%(text)s” could mean %(small)s or %(large)s. Write the one that you mean.",
                    text=text,
                    small=f"{Decimal(text.replace(',', '.')).normalize():f}",
                    large=re.sub(r"\D", "", text),
                )
            )
    if text.isdigit() or _THOUSANDS.fullmatch(text):
        return Decimal(re.sub(r"\D", "", text))
    if split := re.fullmatch(r"(.*)([.,])(\d*)", text):
        whole, point, fraction = split.groups()
        if point not in whole and (re.fullmatch(r"\d*", whole) or _THOUSANDS.fullmatch(whole)):
            return Decimal(re.sub(r"\D", "", whole) + "." + fraction)
    raise Refusal(_("The separators in “%(text)s” are not between groups of three.", text=text))


def _too_fine(currency: str) -> Message:
    if currency == RIEL:
        return _("The riel has no fractions.")
    if currency == DOLLAR:
        return _("That is finer than a cent.")
    smallest = write_amount(1, currency)
    return _("That is finer than %(unit)s %(currency)s.", unit=smallest, currency=currency)


def _not_a_number(text: str) -> Refusal:
    shown = "".join(char if char.isprintable() else "?" for char in text)
    return Refusal(_("“%(text)s” is not a number. Write it in digits.", text=shown))


def _over_limit(currency: str, limit: int) -> Refusal:
    if currency == POINTS:
        return Refusal(_("That is over the limit of %(most)s points.", most=f"{limit:,}"))
    most = f"{major_units(limit, currency):,f}"
    return Refusal(
        _("That is over the limit of %(most)s %(currency)s.", most=most, currency=currency)
    )
