"""Amounts as they are being typed."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext

from scoring.base import limits
from scoring.formatting.numbers import money
from scoring.parsing.amounts import read_amount, read_optional_amount
from scoring.parsing.currencies import DOLLAR, RIEL, read_currency
from scoring.parsing.dollars import dollars_in_riel


def echo_of(typed: Mapping[str, Any]) -> str:
    """`typed` is a form's fields, and under "field" the name of the one to read."""
    field = typed.get("field", "")
    if not typed.get(field, "").strip() or not typed.get("currency"):
        return ""
    currency = read_currency(typed["currency"])
    if field != "dollars":
        if field == "stake":
            return f"= {money(read_amount(typed[field], currency, limit=limits.STAKE), currency)}"
        return f"= {money(read_optional_amount(typed[field], currency), currency)}"
    cents = read_optional_amount(typed[field], DOLLAR)
    total = dollars_in_riel(cents, read_amount(typed.get("rate", ""), RIEL))
    total += read_optional_amount(typed.get("amount", ""), RIEL)
    values = {"dollars": money(cents, DOLLAR), "total": money(total, RIEL)}
    return gettext("= %(dollars)s, making %(total)s in all") % values
