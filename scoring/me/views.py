"""What I owe and am owed, what is said to be paid, and my nights."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils import timezone

from scoring.models import Claim, Ledger, Player
from scoring.money.selectors.balances import currencies_of
from scoring.money.selectors.cards import PlanCard, dollar_mix
from scoring.money.selectors.claims import OpenClaim, open_claims
from scoring.money.selectors.debts import Debts, TabDebts, debts_of
from scoring.money.services.payments import current_plan
from scoring.play.selectors.enquiries import recent_enquiries
from scoring.play.selectors.sessions import newest_first, summarise
from scoring.web.access import for_players, own_player_id
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.lookups import player_or_404

_NIGHTS_SHOWN = 5
_DENIAL_SHOWN_FOR = timedelta(days=14)


@dataclass(frozen=True)
class InCurrency:
    debts: Debts
    #: The total as dollars and riel, where it is riel.
    mix: tuple[int, int] | None
    to_pay: list[tuple[TabDebts, PlanCard]]
    to_get: list[tuple[TabDebts, PlanCard]]

    @property
    def size(self) -> int:
        return abs(self.debts.total)


@for_players
@live(ledger_etag)
def page(request: HttpRequest) -> HttpResponse:
    if not (player_id := own_player_id(request)):
        return redirect("players")
    me, ledger = player_or_404(player_id), Ledger.load()
    everywhere = (_in_currency(me, currency, ledger) for currency in currencies_of(me))
    nights = newest_first().filter(voided=False, tab__balances__player=me)[:_NIGHTS_SHOWN]
    context = {
        "player": me,
        "ledger": ledger,
        "currencies": [one for one in everywhere if one.to_pay or one.to_get or one.debts.earlier],
        "claims": open_claims(Q(payer=me) | Q(payee=me)),
        "denied": _denied(me),
        "enquiries": recent_enquiries(me),
        "nights": [(one, one.totals.players.get(me.pk)) for one in summarise(nights)],
        "qrs": me.payment_qrs.defer("png").order_by("currency"),
    }
    return TemplateResponse(request, "me/page.html", context)


def _in_currency(me: Player, currency: str, ledger: Ledger) -> InCurrency:
    debts = debts_of(me, currency, current_plan)
    cards = [(tab, card) for tab, cards in debts.cards_by_tab(ledger) for card in cards]
    return InCurrency(
        debts,
        dollar_mix(abs(debts.total), currency, ledger),
        to_pay=[(tab, card) for tab, card in cards if card.line.payer == me],
        to_get=[(tab, card) for tab, card in cards if card.line.payee == me],
    )


def _denied(me: Player) -> list[Claim]:
    """Those that have not arrived, until I say so again or pay."""
    later = Claim.objects.filter(
        payer=me,
        payee=OuterRef("payee"),
        currency=OuterRef("currency"),
        created_at__gt=OuterRef("denied_at"),
    )
    recent = Claim.objects.filter(payer=me, denied_at__gt=timezone.now() - _DENIAL_SHOWN_FOR)
    denied = recent.filter(~Exists(later)).select_related("payee", "tab")
    return [one for one in denied if OpenClaim(one).maybe_recorded < one.amount]
