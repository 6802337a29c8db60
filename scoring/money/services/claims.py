"""A player's word that they have paid: giving it, and confirming, denying or withdrawing it."""

from collections import Counter

from django.db.models import Q

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.expectations import NewestClaim, RecordedSince
from scoring.core.players import check_not_merged
from scoring.core.writes import Stale, Write, check_expected, idempotent, log_change
from scoring.models import Change, Claim, PlanLine, Tab
from scoring.money.selectors.claims import OpenClaim, newest_claim_id, open_claims
from scoring.money.selectors.tabs import plan_as_it_would_be

from .balances import raise_version
from .entries import lock_onward_tabs, lock_tab
from .payments import Handover, record_payment, settle_claim

State = Claim.State
MOST_OPEN = 20


@idempotent
def say_paid(
    *, write: Write, line_id: int, amount: int, currency: str, method: str = "", seen_entry: int = 0
) -> Change:
    """The line need not be in the plan any more: the money was on its way."""
    line = PlanLine.objects.select_related("payer", "payee", "plan").get(pk=line_id)
    tab = _lock(line.plan.tab_id)
    check_not_merged([line.payer, line.payee])
    check_expected(
        write,
        NewestClaim(newest_claim_id(line.payer_id, line.payee_id)),
        lambda: Change.objects.filter(kind=Change.Kind.CLAIM, details__payer=line.payer.name),
    )
    if currency != tab.currency:
        raise Refusal(_("The night is no longer in the currency of this payment."))
    current = plan_as_it_would_be(tab).line(line_id)
    if not 0 < amount <= max(line.amount, current.due if current else 0):
        raise Refusal(_("That is more than is due. Ask a scorekeeper to record it."))
    if len(open_claims(Q(payer=line.payer))) >= MOST_OPEN:
        raise Refusal(_("Too many of your payments are waiting to be confirmed."))
    claim = Claim.objects.create(
        tab=tab,
        payer=line.payer,
        payee=line.payee,
        currency=currency,
        amount=amount,
        method=method,
        created_at=write.at,
        seen_entry=seen_entry,
    )
    change = _log(write, claim)
    said = OpenClaim(claim)
    if said.maybe_recorded == amount:
        # A scorekeeper marked it while this was on its way.
        settle_claim(claim, said.covered)
    return change


@idempotent
def confirm(*, write: Write, claim_id: int, is_another: bool = False) -> Change:
    """Records what the ledger lacks of it or, if it `is_another` than those since, all of it."""
    said = _lock_open(claim_id)
    claim, on_its_tabs = said.claim, Change.objects.filter(tab__in=said.homes)
    check_expected(write, RecordedSince(said.maybe_recorded), lambda: on_its_tabs)
    paid_by = Counter[int]() if is_another else said.covered
    if lacking := claim.amount - paid_by.total():
        for tab, amount in said.spread(lacking).items():
            handover, own = Handover(amount, claim.method), Write(device=write.device)
            paid = record_payment(
                own, lock_tab(tab.pk), claim.payer, claim.payee, handover, settles_claims=False
            )
            paid_by[paid.details["entry"]] = amount
    settle_claim(claim, paid_by)
    return _log(write, claim)


@idempotent
def close(*, write: Write, claim_id: int, state: Claim.State) -> Change:
    """With no payment: it has not arrived, or it is withdrawn."""
    claim = _lock_open(claim_id).claim
    claim.state, claim.denied_at = state, write.at if state == State.NOT_ARRIVED else None
    claim.save()
    return _log(write, claim)


def _lock(tab_id: int) -> Tab:
    tab = lock_tab(tab_id)
    lock_onward_tabs(tab)
    return tab


def _lock_open(claim_id: int) -> OpenClaim:
    claim = Claim.objects.select_related("tab").get(pk=claim_id)
    for tab in sorted(
        {claim.tab, *OpenClaim(claim).homes},
        key=lambda one: (one.is_running, one.is_gathering, one.pk),
    ):
        _lock(tab.pk)
    if not (found := open_claims(Q(pk=claim_id))):
        about = Change.objects.filter(kind=Change.Kind.CLAIM, details__claim=claim_id)
        paid = Claim.objects.values_list("entry", flat=True).get(pk=claim_id)
        if paid:
            about = Change.objects.filter(kind=Change.Kind.ENTRY, details__entry=paid)
        raise Stale(about.order_by("pk").last())
    return found[0]


def _log(write: Write, claim: Claim) -> Change:
    for tab in {claim.tab, *OpenClaim(claim).homes}:
        raise_version(tab)
    details = {
        "claim": claim.pk,
        "what": str(claim.state),
        "payer": claim.payer.name,
        "payee": claim.payee.name,
        "amount": claim.amount,
        "currency": claim.currency,
    }
    return log_change(write, Change.Kind.CLAIM, tab=claim.tab, details=details)
