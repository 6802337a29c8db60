"""Settling up: a night's Result and Payments, a gathering's, and the running tabs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from scoring.models import Ledger, Session
from scoring.money.selectors.bars import balance_bars
from scoring.money.selectors.cards import plan_cards
from scoring.money.selectors.cash import cash_step
from scoring.money.selectors.leaving import leaver_of
from scoring.money.selectors.results import (
    Results,
    gathering_results,
    running_state,
    session_results,
)
from scoring.money.selectors.state import TabState
from scoring.money.selectors.tabs import Line, entries_on, is_in_play, players_in, players_on
from scoring.money.services.payments import current_plan
from scoring.web.access import for_players, keeps_score
from scoring.web.etags import ledger_etag, session_money_etag
from scoring.web.live import live
from scoring.web.lookups import gathering_or_404, number_in, session_or_404
from scoring.web.paging import page_of

from .lookups import running_tab_or_404

ENTRIES_ON_A_PAGE = 20


@for_players
@live(session_money_etag)
def settle(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    # Released pages link to a night's payments with `?page`.
    show = night_payments if "page" in request.GET else night_result
    return show(request, session)


def night_result(request: HttpRequest, session: Session) -> HttpResponse:
    results = session_results(session, current_plan)
    context = night_context(results, "result")
    may_leave = session.is_open and not (session.gathering_id or results.still_in_play)
    context |= _settling_context(request, results, context, may_leave=may_leave)
    return TemplateResponse(request, "money/night_result.html", context)


@for_players
@live(ledger_etag)
def settle_gathering(request: HttpRequest, gathering_id: int) -> HttpResponse:
    """With `?tab=payments`, what makes up each balance."""
    gathering = gathering_or_404(gathering_id)
    results = gathering_results(gathering, current_plan)
    context = _tab_context(results.state) | {"gathering": gathering, "results": results}
    if request.GET.get("tab") == "payments" and gathering.currency:
        context["page"] = page_of(request, entries_on(gathering.tab), ENTRIES_ON_A_PAGE)
    else:
        context |= _settling_context(request, results, context, may_leave=gathering.is_open)
    return TemplateResponse(request, "money/settle_gathering.html", context)


def night_payments(request: HttpRequest, session: Session) -> HttpResponse:
    if not session.currency:
        return night_result(request, session)
    context = night_context(session_results(session), "payments")
    context["page"] = page_of(request, entries_on(session.tab), ENTRIES_ON_A_PAGE)
    return TemplateResponse(request, "money/night_payments.html", context)


def night_context(results: Results, showing: str) -> dict[str, Any]:
    """For the frame of a night's page, whichever part it is `showing`."""
    night = {"session": results.session, "results": results, "showing": showing}
    return _tab_context(results.state) | night


@for_players
@live(ledger_etag)
def running_tab(request: HttpRequest, currency: str) -> HttpResponse:
    state, balances = running_state(running_tab_or_404(currency), current_plan)
    context = _tab_context(state)
    context |= _plan_context(state, state.plan.lines, context) | {
        # Whoever has just paid keeps their row, so that no transfer slides under a finger.
        "balances": balance_bars(dict.fromkeys(players_in(state.plan.lines), 0) | balances),
        "page": page_of(request, entries_on(state.tab), ENTRIES_ON_A_PAGE),
    }
    return TemplateResponse(request, "money/running_tab.html", context)


def _settling_context(
    request: HttpRequest, results: Results, known: dict[str, Any], *, may_leave: bool
) -> dict[str, Any]:
    """For `money/settling.html`. With `?leaving=ID`, only what that player has to settle."""
    state = results.state
    context: dict[str, Any] = {"is_in_play": is_in_play(state.tab)}
    lines = state.plan.lines
    if may_leave and state.tab.currency and keeps_score(request):
        # Whoever has gone stays on the list, so that it holds still, and they may yet owe.
        context["may_leave"] = everyone = list(players_on(state.tab))
        wanted = number_in(request, "leaving")
        if player := next((one for one in everyone if one.pk == wanted), None):
            context["leaver"] = leaver = leaver_of(player, state)
            context["headline"], lines = leaver.headline, leaver.lines
    return context | _plan_context(state, lines, known)


def _tab_context(state: TabState) -> dict[str, Any]:
    tab = state.tab
    return {
        "ledger": Ledger.load(),
        "tab": tab,
        "currency": tab.currency,
        "state": state,
        "step": cash_step(tab.currency),
    }


def _plan_context(state: TabState, lines: list[Line], known: dict[str, Any]) -> dict[str, Any]:
    """`known` is the tab's own context."""
    return {
        "notes": state.notes,
        "cards": plan_cards(state.tab, lines, known["ledger"], among=state.players),
        "has_odd_amounts": any(line.due % known["step"] for line in state.plan.lines),
    }
