"""What the scripts of every page call."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from scoring.base import limits
from scoring.base.refusals import Refusal
from scoring.core import ledger
from scoring.formatting.language import translated
from scoring.formatting.numbers import money
from scoring.parsing.amounts import read_amount, read_optional_amount
from scoring.parsing.currencies import DOLLAR, RIEL, read_currency
from scoring.parsing.dollars import dollars_in_riel
from scoring.web.access import for_players
from scoring.web.responses import action_view, saved


@for_players
@require_safe
def csrf_token(request: HttpRequest) -> HttpResponse:
    return HttpResponse(get_token(request), "text/plain")


@action_view
def first_time_zone(request: HttpRequest) -> HttpResponse:
    ledger.adopt_time_zone(time_zone=request.POST.get("time_zone", ""))
    return saved()


@for_players
@require_safe
def echo(request: HttpRequest) -> HttpResponse:
    """What the amount being typed is understood to be."""
    try:
        context = {"understood": _echo_of(request.GET)}
    except Refusal as refusal:
        context = {"problem": translated(refusal.message)}
    return render(request, "core/amount_field.html#echo", context)


def _echo_of(typed: Mapping[str, Any]) -> str:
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
