"""What watchers see of a session's or a gathering's money. They write nothing, not even a plan."""

from typing import Any

from django.http import Http404

from scoring.models import Ledger, PaymentQR, Session

from .cards import Watcher, plan_cards
from .results import Results, session_results


def watch_context(session: Session, token: str) -> dict[str, Any]:
    return watched_plan(session_results(session), Watcher("watch-qr", token))


def watched_plan(results: Results, watcher: Watcher) -> dict[str, Any]:
    """For `money/watch_plan.html`."""
    state, ledger = results.state, Ledger.load()
    carried, notes = state.on_running_tab()
    return {
        "watching": True,
        "ledger": ledger,
        "currency": state.tab.currency,
        "results": results,
        "state": state,
        "notes": [*state.notes, *notes],
        "cards": plan_cards(
            state.tab, carried or state.plan.lines, ledger, watcher, among=state.players
        ),
    }


def watched_qr(session: Session, qr_id: int) -> PaymentQR:
    """Only the QRs of the payees whom they are shown."""
    for card in watch_context(session, session.watch_token or "")["cards"]:
        if card.qr and card.qr.pk == qr_id:
            return PaymentQR.objects.get(pk=qr_id)
    raise Http404
