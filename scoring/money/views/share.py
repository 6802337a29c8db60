"""A text and a picture for a chat."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.models import Ledger
from scoring.money.selectors.debts import debts_of
from scoring.money.selectors.results import gathering_results, running_state, session_results
from scoring.money.selectors.share import (
    Post,
    gathering_post,
    player_post,
    running_tab_post,
    session_post,
)
from scoring.money.services.payments import current_plan
from scoring.web.lookups import gathering_or_404, player_or_404, session_or_404

from .lookups import currency_or_404, running_tab_or_404


@require_safe
def share_session(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    results = session_results(session, current_plan)
    post = session_post(results, Ledger.load(), with_money="no_money" not in request.GET)
    link_url = reverse("share-watch", args=[session.pk])
    return _dialog(request, post, link_url, is_night=True, has_money=bool(session.currency))


@require_safe
def share_gathering(request: HttpRequest, gathering_id: int) -> HttpResponse:
    gathering = gathering_or_404(gathering_id)
    results = gathering_results(gathering, current_plan)
    post = gathering_post(results, Ledger.load(), with_money="no_money" not in request.GET)
    link_url = reverse("gathering-link", args=[gathering_id])
    return _dialog(request, post, link_url, is_night=True, has_money=bool(gathering.currency))


@require_safe
def share_running_tab(request: HttpRequest, currency: str) -> HttpResponse:
    state, balances = running_state(running_tab_or_404(currency), current_plan)
    post = running_tab_post(
        state, balances, Ledger.load(), with_money="no_money" not in request.GET
    )
    return _dialog(request, post, reverse("tab-link", args=[currency]), has_money=True)


@require_safe
def share_debts(request: HttpRequest, player_id: int, currency: str) -> HttpResponse:
    player = player_or_404(player_id)
    debts = debts_of(player, currency_or_404(currency), current_plan)
    link_url = reverse("player-link", args=[player.pk])
    return _dialog(request, player_post(debts, Ledger.load()), link_url)


def _dialog(
    request: HttpRequest,
    post: Post,
    link_url: str,
    *,
    is_night: bool = False,
    has_money: bool = False,
) -> HttpResponse:
    context = {"post": post, "link_url": link_url, "is_night": is_night, "has_money": has_money}
    return render(request, "money/share.html", context)
