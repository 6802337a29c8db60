"""Read-only links to a running tab, a gathering or one player's debts, and what they show."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.models import Ledger, MoneyLink, PaymentQR, Player, Tab
from scoring.money.selectors.balances import currencies_of
from scoring.money.selectors.bars import balance_bars
from scoring.money.selectors.cards import PlanCard, Watcher, plan_cards
from scoring.money.selectors.debts import debts_of
from scoring.money.selectors.gatherings import gathering_context
from scoring.money.selectors.links import links_to, working_links
from scoring.money.selectors.results import gathering_results, running_state
from scoring.money.selectors.statements import whole_statement
from scoring.money.selectors.watching import watched_plan
from scoring.money.services import links
from scoring.web.access import origin_for_others, public
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.lookups import gathering_or_404, player_or_404
from scoring.web.paging import page_of
from scoring.web.responses import action_view, saved, write_from

from .lookups import running_tab_or_404
from .qrs import qr_picture
from .statements import ROWS_ON_A_PAGE


def show_link(request: HttpRequest, **about: Any) -> HttpResponse:
    """A POST makes the link first, so that the button is one tap."""
    subject = _subject(**about)
    if request.method == "POST" and not links_to(subject).exists():
        links.make_link(write=write_from(request), subject=subject)
    link = get_object_or_404(links_to(subject))
    path = reverse("watch-money", args=[link.token])
    context = {"link": link, "path": path, "address": origin_for_others(request) + path}
    return render(request, "money/link.html", context)


@action_view
def revoke_link(request: HttpRequest, **about: Any) -> HttpResponse:
    links.revoke_link(write=write_from(request), subject=_subject(**about))
    return saved()


def _link_etag(token: str) -> str:
    """A stranger learns nothing, not even that the ledger has changed."""
    get_object_or_404(working_links(), token=token)
    return ledger_etag()


@public
@live(_link_etag)
def watch(request: HttpRequest, token: str) -> HttpResponse:
    link = get_object_or_404(working_links(), token=token)
    if link.tab:
        template = "money/gathering.html" if link.tab.is_gathering else "money/running_tab.html"
        return TemplateResponse(request, template, _tab_context(link.tab, link))
    assert link.player
    currencies = currencies_of(link.player)
    wanted = request.GET.get("currency")
    context: dict[str, Any] = {"watching": token, "player": link.player, "currencies": currencies}
    if currency := wanted if wanted in currencies else next(iter(currencies), None):
        statement = whole_statement(link.player, currency)
        debts = debts_of(link.player, currency)
        context |= {
            "currency": currency,
            "debts": debts,
            "cards_by_tab": debts.cards_by_tab(Ledger.load(), _watcher(link)),
            "statement": statement,
            "page": page_of(request, statement.rows[::-1], ROWS_ON_A_PAGE),
        }
    return TemplateResponse(request, "money/statement.html", context)


@public
@require_safe
def payee_qr(request: HttpRequest, token: str, qr_id: int) -> HttpResponse:
    """Only the QRs of the payees whom the link shows."""
    link = get_object_or_404(working_links(), token=token)
    qr = get_object_or_404(PaymentQR, pk=qr_id)
    if qr not in [card.qr for card in _cards(link, qr.currency)]:
        raise Http404
    return qr_picture(qr)


def _subject(currency: str = "", player_id: int = 0, gathering_id: int = 0) -> Tab | Player:
    if gathering_id:
        return gathering_or_404(gathering_id).tab
    return running_tab_or_404(currency) if currency else player_or_404(player_id)


def _watcher(link: MoneyLink) -> Watcher:
    return Watcher("watch-money-qr", link.token)


def _tab_context(tab: Tab, link: MoneyLink) -> dict[str, Any]:
    if tab.is_gathering:
        results = gathering_results(tab.gathering)
        watched = watched_plan(results, _watcher(link))
        return gathering_context(results) | watched
    state, balances = running_state(tab)
    return {
        "watching": link.token,
        "currency": tab.currency,
        "state": state,
        "notes": state.notes,
        "balances": balance_bars(balances),
        "cards": plan_cards(tab, state.plan.lines, Ledger.load(), _watcher(link)),
    }


def _cards(link: MoneyLink, currency: str) -> list[PlanCard]:
    if link.tab:
        return list(_tab_context(link.tab, link)["cards"])
    assert link.player
    by_tab = debts_of(link.player, currency).cards_by_tab(Ledger.load(), _watcher(link))
    return [card for _tab, cards in by_tab for card in cards]
