"""Settling up: a night's Result and Payments, and the running tabs."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from scoring.core.http.etags import ledger_etag, session_money_etag
from scoring.core.http.live import live
from scoring.core.http.lookups import number_in, session_or_404
from scoring.core.http.paging import page_of
from scoring.core.standings import latest_seats
from scoring.models import Ledger, Session
from scoring.money.selectors.bars import balance_bars
from scoring.money.selectors.cards import plan_cards
from scoring.money.selectors.cash import cash_step
from scoring.money.selectors.results import SessionResults, running_state, session_results
from scoring.money.selectors.state import TabState
from scoring.money.selectors.tabs import Line, entries_on, players_in
from scoring.money.services.payments import current_plan

from .lookups import running_tab_or_404

ENTRIES_ON_A_PAGE = 20
_FEWEST_TO_PLAY = 2


@live(session_money_etag)
def settle(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    # Released pages link to a night's payments with `?page`.
    show = night_payments if "page" in request.GET else night_result
    return show(request, session)


def night_result(request: HttpRequest, session: Session) -> HttpResponse:
    """With `?leaving=ID`, only what that player has to settle."""
    results = session_results(session, current_plan)
    leaving = _leaving(request, results) if session.is_open and not results.still_in_play else {}
    plan, leaver = results.state.plan, leaving.get("leaver")
    context = night_context(results, "result") | leaving
    lines = plan.lines_of(leaver) if leaver else plan.lines
    context |= _plan_context(results.state, lines, context)
    return TemplateResponse(request, "money/night_result.html", context)


def night_payments(request: HttpRequest, session: Session) -> HttpResponse:
    if not session.currency:
        return night_result(request, session)
    context = night_context(session_results(session), "payments")
    context["page"] = page_of(request, entries_on(session.tab), ENTRIES_ON_A_PAGE)
    return TemplateResponse(request, "money/night_payments.html", context)


def night_context(results: SessionResults, showing: str) -> dict[str, Any]:
    """For the frame of a night's page, whichever part it is `showing`."""
    night = {"session": results.session, "results": results, "showing": showing}
    return _tab_context(results.state) | night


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


def _leaving(request: HttpRequest, results: SessionResults) -> dict[str, Any]:
    seated = latest_seats(results.session)
    # Someone who has left their seat may still owe for the round that they walked out of.
    owing = [player for player, balance in results.balances.items() if balance]
    here = {player.pk: player for player in [*seated, *owing]}
    leaver = here.get(number_in(request, "leaving"))
    if leaver is None:
        return {"may_leave": here.values()}
    stayers = [player for player in seated if player != leaver]
    return {
        "may_leave": here.values(),
        "leaver": leaver,
        "headline": results.state.headline_for(leaver),
        "unpaid_count": sum(bool(line.due) for line in results.state.plan.lines_of(leaver)),
        "stayers": stayers,
        "can_play_on": leaver in seated and len(stayers) >= _FEWEST_TO_PLAY,
    }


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
