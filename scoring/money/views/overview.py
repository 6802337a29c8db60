"""Money: the balances, and every unpaid transfer."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.response import TemplateResponse
from django.views.decorators.http import require_safe

from scoring.models import Ledger, Player, Tab
from scoring.money.forms.qrs import CurrencyForm
from scoring.money.selectors.balances import running_currencies
from scoring.money.selectors.bars import balance_bars
from scoring.money.selectors.cards import plan_cards
from scoring.money.selectors.claims import open_claims
from scoring.money.selectors.debts import tab_name
from scoring.money.selectors.qrs import qrs_of
from scoring.money.selectors.tabs import players_in
from scoring.money.selectors.unpaid import unpaid_in
from scoring.money.services.payments import current_plan
from scoring.web.access import for_players
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.paging import page_of

NIGHTS_ON_A_PAGE = 6


@for_players
@live(ledger_etag)
def balances(request: HttpRequest) -> HttpResponse:
    """`?in=USD` chooses the currency. `?currency=USD` goes on to its running tab."""
    form = CurrencyForm(request.GET)
    if "currency" in request.GET and form.is_valid():
        return redirect("running-tab", form.cleaned_data["currency"])
    unpaid, ledger = unpaid_in(request.GET.get("in", "")), Ledger.load()
    page = page_of(request, unpaid.tabs, NIGHTS_ON_A_PAGE)
    on_page = [one.pk for one in page.items]
    unpaid = unpaid.with_plans(on_page)
    tabs = Tab.objects.select_related("session", "gathering").in_bulk([*on_page, *unpaid.in_play])
    lines = {
        tabs[one.pk]: (one.plan or current_plan(tabs[one.pk])).lines
        for one in unpaid.tabs
        if one.pk in on_page and (one.plan or one.balances)
    }
    # Whoever has just paid keeps their row, so that no transfer slides under a finger.
    listed = players_in(line for theirs in lines.values() for line in theirs)
    players = listed | set(Player.objects.filter(pk__in=unpaid.balances))
    totals = {player: unpaid.balances.get(player.pk, 0) for player in players}
    qrs = qrs_of(listed, unpaid.currency)
    claims = open_claims()
    context = {
        "claims": claims,
        "ledger": ledger,
        "unpaid": unpaid,
        "currency": unpaid.currency,
        "balances": balance_bars(totals),
        "page": page,
        "plans": [
            (
                tab,
                tab_name(tab, ledger),
                plan_cards(tab, theirs, ledger, among=totals, qrs=qrs, claims=claims),
            )
            for tab, theirs in lines.items()
        ],
        "in_play": [(tabs[pk], tab_name(tabs[pk], ledger)) for pk in unpaid.in_play],
        "only_tab": tabs.get(unpaid.owing[0].pk) if len(unpaid.owing) == 1 else None,
        "running_currencies": running_currencies(),
    }
    return TemplateResponse(request, "money/balances.html", context)


@require_safe
def choose_running_tab(request: HttpRequest) -> HttpResponse:
    return render(request, "money/choose_running_tab.html", {"form": CurrencyForm()})
