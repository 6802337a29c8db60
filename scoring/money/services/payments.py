"""Plans, and money that moved."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer
from scoring.core.expectations import AmountDue
from scoring.core.players import check_not_merged
from scoring.core.writes import Stale, Write, idempotent
from scoring.models import Change, Claim, Entry, PlanLine, Player, Tab
from scoring.money.selectors.claims import OpenClaim, open_claims
from scoring.money.selectors.effects import home_of
from scoring.money.selectors.tabs import (
    TabPlan,
    balances_of,
    changes_on,
    fresh_plan_for,
    gathering_tab_of,
    plan_as_it_would_be,
    valid_plan,
)
from scoring.parsing.currencies import major_units

from .entries import add_entry, lock_tab


@dataclass(frozen=True)
class Handover:
    """What changed hands. `amount` is all of it, in the tab's currency, any dollars included."""

    amount: int
    method: str = ""
    note: str = ""
    dollar_cents: int | None = None
    rate: int | None = None


class Overpayment(Refusal):
    """More than is due, which has to be pointed out before it is saved."""

    def __init__(self, excess: int) -> None:
        super().__init__(_("That is more than is due."))
        self.excess = excess


class PlanChanged(Stale):
    """The line is no longer in the plan, though its money may have moved."""


def current_plan(tab: Tab, balances: dict[Player, int] | None = None) -> TabPlan:
    """The tab's plan, stored when it is first wanted. `balances` spares reading them again."""
    if (plan := valid_plan(tab, balances or balances_of(tab))) is not None:
        return plan
    with transaction.atomic():
        # Look again under the lock: the tab may have been mid-write, or another reader first.
        tab = lock_tab(tab.pk)
        balances = balances_of(tab)
        if valid_plan(tab, balances) is None:
            _replace_plan(tab, fresh_plan_for(tab, balances))
        plan = valid_plan(tab, balances)
        assert plan is not None
        return plan


@idempotent
def pay_line(
    *,
    write: Write,
    line_id: int,
    method: str = "",
    handover: Handover | None = None,
    allow_excess: bool = False,
) -> Change:
    """Pay a line of the plan; all that is due on it by `method`, or else a `handover`."""
    tab = lock_tab(PlanLine.objects.values_list("plan__tab", flat=True).get(pk=line_id))
    plan = valid_plan(tab, balances_of(tab))
    line = plan.line(line_id) if plan else None
    if line is None:
        raise PlanChanged(changes_on(tab).order_by("pk").last())
    if not line.due or write.expected not in (None, AmountDue(line.due)):
        payments = list(Entry.objects.filter(line=line_id).values_list("pk", flat=True))
        raise Stale(changes_on(tab).filter(details__entry__in=payments).order_by("pk").last())
    handover = handover or Handover(line.due, method)
    if handover.amount > line.due and not allow_excess:
        raise Overpayment(handover.amount - line.due)
    return _record(write, tab, line.payer, line.payee, handover, line_id)


@idempotent
def pay(
    *,
    write: Write,
    tab_id: int,
    payer: Player,
    payee: Player,
    handover: Handover,
    allow_excess: bool = False,
) -> Change:
    """Any payment. One that fits within a line of the plan counts towards that line."""
    tab = lock_tab(tab_id, write)
    check_not_merged([payer, payee])
    balances = balances_of(tab)
    planned = plan_as_it_would_be(tab, balances).lines if tab.host_id else ()
    due = max(
        0,
        min(-balances.get(payer, 0), balances.get(payee, 0)),
        *(line.due for line in planned if (line.payer, line.payee) == (payer, payee)),
    )
    if handover.amount > max(due, limits.AMOUNT):
        most = f"{major_units(limits.AMOUNT, tab.currency):,f}"
        raise Refusal(
            _("That is over the limit of %(most)s %(currency)s.", most=most, currency=tab.currency)
        )
    if handover.amount > due and payer != payee and not allow_excess:
        raise Overpayment(handover.amount - due)
    return record_payment(write, tab, payer, payee, handover)


def record_payment(
    write: Write,
    tab: Tab,
    payer: Player,
    payee: Player,
    handover: Handover,
    *,
    settles_claims: bool = True,
) -> Change:
    """The caller has locked the tab. One that confirms a claim settles only that, by itself."""
    planned_on = gathering_tab_of(tab) or tab
    plan = valid_plan(planned_on, balances_of(planned_on))
    fitting = (
        line.pk
        for line in (plan.lines if plan else ())
        if (line.payer, line.payee) == (payer, payee) and handover.amount <= line.due
    )
    return _record(write, tab, payer, payee, handover, next(fitting, None), settles_claims)


def _record(
    write: Write,
    tab: Tab,
    payer: Player,
    payee: Player,
    handover: Handover,
    line_id: int | None,
    settles_claims: bool = True,
) -> Change:
    # Found first, since the payment can change where their debts are.
    theirs = Q(payer=payer, payee=payee, currency=tab.currency)
    claims = open_claims(theirs) if settles_claims else []
    claims = [one for one in claims if home_of(tab) in one.homes]
    change = add_entry(
        write,
        tab,
        Entry.Kind.PAYMENT,
        [Transfer(payer, payee, handover.amount)],
        line_id=line_id,
        method=handover.method,
        note=handover.note,
        dollar_cents=handover.dollar_cents,
        rate=handover.rate,
    )
    _confirm_claims(claims)
    return change


def _confirm_claims(claims: list[OpenClaim]) -> None:
    """If the payments since come to exactly one of them, or to all. Otherwise people decide."""
    alone = [one for one in claims if one.maybe_recorded == one.claim.amount][:1]
    together = claims and claims[-1].maybe_recorded == sum(one.claim.amount for one in claims)
    for one in alone or (claims if together else []):
        if covered := OpenClaim(one.claim).covered:
            settle_claim(one.claim, covered)


def settle_claim(claim: Claim, paid_by: Counter[int]) -> None:
    """`paid_by` is how much of each payment stands for it, by the entry's id."""
    claim.state, claim.entry_id = Claim.State.CONFIRMED, max(paid_by)
    claim.paid_by = sorted(paid_by.items())
    claim.save()


def _replace_plan(tab: Tab, plan: TabPlan) -> None:
    tab.plans.filter(retired=False).update(retired=True)
    if plan.lines:
        stored = tab.plans.create(is_fewest=plan.is_fewest)
        PlanLine.objects.bulk_create(
            PlanLine(plan=stored, payer=line.payer, payee=line.payee, amount=line.amount)
            for line in plan.lines
        )
