"""A plan's lines as screens show them: with the payee's QR, and in dollars too."""

from collections.abc import Collection
from dataclasses import dataclass

from django.urls import reverse

from scoring.models import Ledger, PaymentQR, Player, Tab
from scoring.money.qr.emv import Account
from scoring.parsing.currencies import RIEL
from scoring.parsing.dollars import split_riel

from .claims import OpenClaim, claims_on, newest_claim_id
from .qrs import is_one_off, news_of, qrs_of, reading_of
from .tabs import Line, players_in


@dataclass(frozen=True)
class Watcher:
    """Someone who only watches. With a link, they fetch QRs by its token."""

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
    #: The payer's open claims for it, or for a transfer of theirs that the plan no longer has.
    #: Each has the part of its amount that is for this tab.
    claims: dict[OpenClaim, int]

    @property
    def unclaimed(self) -> int:
        return max(self.line.due - sum(self.claims.values()), 0)

    @property
    def is_said_paid_to_another(self) -> bool:
        return any(one.claim.payee != self.line.payee for one in self.claims)

    @property
    def differs_from_claims(self) -> bool:
        """Marking it paid would then record something other than what was said."""
        return bool(self.claims and (self.unclaimed or self.is_said_paid_to_another))

    @property
    def newest_claim_id(self) -> int:
        return newest_claim_id(self.line.payer.pk, self.line.payee.pk)

    @property
    def qr_news(self) -> str:
        return news_of(self.qr) if self.qr else ""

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
    claims: list[OpenClaim] | None = None,
) -> list[PlanCard]:
    """`qrs` and `claims` spare a query for each tab, where a screen has several."""
    if qrs is None:
        qrs = qrs_of([line.payee for line in lines], tab.currency)
    lasting = {player_id: qr for player_id, qr in qrs.items() if not is_one_off(qr)}
    claimed = claims_on(tab, lines, claims)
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
            claims=claimed.get((line.payer, line.payee), {}) if line.due else {},
        )
        for line in lines
    ]


def dollar_mix(amount: int, currency: str, ledger: Ledger) -> tuple[int, int] | None:
    if currency != RIEL or amount < ledger.riel_per_dollar:
        return None
    return split_riel(amount, ledger.riel_per_dollar)


def _address(qr: PaymentQR, watcher: Watcher | None) -> str:
    if watcher and watcher.token:
        return reverse(watcher.qr_route, args=[watcher.token, qr.pk])
    return reverse("payment-qr", args=[qr.pk]) + "?redrawn"
