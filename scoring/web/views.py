"""What the scripts of every page call."""

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.views.decorators.http import require_safe

from scoring.base.refusals import Refusal
from scoring.core import ledger
from scoring.formatting.language import translated
from scoring.web.access import for_players
from scoring.web.echo import echo_of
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
        context = {"understood": echo_of(request.GET)}
    except Refusal as refusal:
        context = {"problem": translated(refusal.message)}
    return render(request, "core/amount_field.html#echo", context)
