"""A plan's lines as screens show them: with the payee's QR, and in dollars too."""

from collections.abc import Collection
from dataclasses import dataclass

from django.urls import reverse

from scoring.core.parsing.currencies import RIEL
from scoring.core.parsing.dollars import split_riel
from scoring.models import Ledger, PaymentQR, Player, Tab
from scoring.money.qr.emv import Account

from .qrs import is_one_off, qrs_of, reading_of
from .tabs import Line, players_in


@dataclass(frozen=True)
class Watcher:
    """Someone who has a link, and fetches QRs by its token."""

    qr_route: str
    token: str


@dataclass(frozen=True)
class PlanCard:
    line: Line
    #: Stays the same for as long as an open QR should follow the line.
    key: str
    qr: PaymentQR | None
    qr_address: str
    #: What is due as whole dollars, in cents, and riel; only for riel from a dollar upward.
    mix: tuple[int, int] | None
    #: Everyone on the same screen, whose colours must differ.
    among: Collection[Player]
    #: The payee's stored QR is for one payment, and is left out.
    has_one_off_qr: bool

    @property
    def account(self) -> Account | None:
        reading = reading_of(self.qr) if self.qr else None
        return reading.account if reading else None


def plan_cards(
    tab: Tab,
    lines: list[Line],
    ledger: Ledger,
    watcher: Watcher | None = None,
    *,
    among: Collection[Player] = (),
    qrs: dict[int, PaymentQR] | None = None,
) -> list[PlanCard]:
    """`qrs` spares a query for each tab, where a screen has several."""
    if qrs is None:
        qrs = qrs_of([line.payee for line in lines], tab.currency)
    lasting = {player_id: qr for player_id, qr in qrs.items() if not is_one_off(qr)}
    among = {*among, *players_in(lines)}
    return [
        PlanCard(
            line,
            # A watcher's plan may not be stored, and then its lines have no ids.
            f"{tab.pk}-{line.payer.pk}-{line.payee.pk}" if watcher else str(line.pk),
            qr := lasting.get(line.payee.pk),
            _address(qr, watcher) if qr else "",
            dollar_mix(line.due, tab.currency, ledger),
            among,
            has_one_off_qr=line.payee.pk in qrs.keys() - lasting.keys(),
        )
        for line in lines
    ]


def dollar_mix(amount: int, currency: str, ledger: Ledger) -> tuple[int, int] | None:
    if currency != RIEL or amount < ledger.riel_per_dollar:
        return None
    return split_riel(amount, ledger.riel_per_dollar)


def _address(qr: PaymentQR, watcher: Watcher | None) -> str:
    if watcher:
        return reverse(watcher.qr_route, args=[watcher.token, qr.pk])
    return reverse("payment-qr", args=[qr.pk]) + "?redrawn"
