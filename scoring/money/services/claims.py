"""A player's word that they have paid: giving it, and confirming, denying or withdrawing it."""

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
from .payments import Handover, record_payment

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
        claim.state, claim.entry = State.CONFIRMED, said.recorded_since[-1].entry
        claim.save()
    return change


@idempotent
def confirm(*, write: Write, claim_id: int, is_another: bool = False) -> Change:
    """Records what the ledger lacks of it or, if it `is_another` than those since, all of it."""
    said = _lock_open(claim_id)
    claim, recorded = said.claim, said.maybe_recorded
    check_expected(write, RecordedSince(recorded), lambda: Change.objects.filter(tab=said.tab))
    claim.state = State.CONFIRMED
    if (lacking := claim.amount - (0 if is_another else recorded)) > 0:
        handover, tab = Handover(lacking, claim.method), lock_tab(said.tab.pk)
        paid = record_payment(
            Write(device=write.device), tab, claim.payer, claim.payee, handover, claim
        )
        claim.entry_id = paid.details["entry"]
    else:
        claim.entry = said.recorded_since[-1].entry
    claim.save()
    return _log(write, claim)


@idempotent
def close(*, write: Write, claim_id: int, state: Claim.State) -> Change:
    """With no payment: it has not arrived, or it is withdrawn."""
    claim = _lock_open(claim_id).claim
    claim.state = state
    claim.save()
    return _log(write, claim)


def _lock(tab_id: int) -> Tab:
    tab = lock_tab(tab_id)
    lock_onward_tabs(tab)
    return tab


def _lock_open(claim_id: int) -> OpenClaim:
    claim = Claim.objects.select_related("tab").get(pk=claim_id)
    for tab in sorted(
        {claim.tab, OpenClaim(claim).tab}, key=lambda one: (one.is_running, one.is_gathering)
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
    for tab in {claim.tab, OpenClaim(claim).tab}:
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
