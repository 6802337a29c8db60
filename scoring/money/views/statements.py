"""The answers to "Why?"."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from scoring.models import Ledger
from scoring.money.selectors.debts import debts_of
from scoring.money.selectors.statements import tab_statements, whole_statement
from scoring.money.services.payments import current_plan
from scoring.web.access import for_players
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.lookups import line_or_404, player_or_404, tab_or_404
from scoring.web.paging import page_of
from scoring.web.responses import refused

from .lookups import currency_or_404

ROWS_ON_A_PAGE = 100


@for_players
@require_safe
def why(request: HttpRequest, line_id: int) -> HttpResponse:
    tab = line_or_404(line_id).plan.tab
    plan = current_plan(tab)
    if (line := plan.line(line_id)) is None:
        return refused(_("What this screen showed has changed since. Look at it again."))
    both = (line.payer, line.payee)
    context = {
        "tab": tab,
        "currency": tab.currency,
        "line": line,
        "plan": plan,
        "related": [one for one in plan.lines if one.payer in both or one.payee in both],
        "statements": tab_statements(tab, both),
    }
    return render(request, "money/why.html", context)


@for_players
@live(ledger_etag)
def on_tab(request: HttpRequest, tab_id: int, player_id: int) -> HttpResponse:
    tab = tab_or_404(tab_id)
    [statement] = tab_statements(tab, [player_or_404(player_id)])
    page = page_of(request, statement.rows[::-1], ROWS_ON_A_PAGE)
    context = {
        "tab": tab,
        "currency": tab.currency,
        "player": statement.player,
        "statement": statement,
        "page": page,
    }
    return TemplateResponse(request, "money/statement.html", context)


@for_players
@live(ledger_etag)
def over_all_tabs(request: HttpRequest, player_id: int, currency: str) -> HttpResponse:
    player = player_or_404(player_id)
    debts = debts_of(player, currency_or_404(currency), current_plan)
    statement = whole_statement(player, currency)
    context = {
        "currency": currency,
        "player": player,
        "debts": debts,
        "cards_by_tab": debts.cards_by_tab(Ledger.load()),
        "statement": statement,
        "page": page_of(request, statement.rows[::-1], ROWS_ON_A_PAGE),
    }
    return TemplateResponse(request, "money/statement.html", context)
