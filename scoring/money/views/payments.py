"""Recording money that moved."""

from collections.abc import Callable

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.expectations import AmountDue, TabVersion
from scoring.core.writes import Write
from scoring.models import Change, Entry, Ledger
from scoring.money.forms.payments import HandoverForm, OtherPaymentForm
from scoring.money.selectors.cards import dollar_mix
from scoring.money.selectors.tabs import onward_tabs
from scoring.money.services import payments
from scoring.parsing.amounts import write_amount
from scoring.web.access import check_own_or_keeps_score, for_players, keeps_score
from scoring.web.lookups import line_or_404, tab_or_404
from scoring.web.responses import (
    action_view,
    explain,
    form_view,
    posted,
    refused,
    saved,
    write_from,
)

#: On a refusal, the address of a dialog that `outbox.js` opens.
OFFER = "Bitledger-Offer"
_RECORDED_SHOWN = 5


@for_players
@action_view
def mark_paid(request: HttpRequest, line_id: int) -> HttpResponse:
    """If the plan changed while the money was on its way, offer to record it all the same."""
    check_own_or_keeps_score(request, line_or_404(line_id).payee_id)
    write, method = write_from(request, AmountDue), request.POST.get("method", "")
    method = method if method in Entry.Method.values else ""
    try:
        payments.pay_line(write=write, line_id=line_id, method=method)
    except payments.PlanChanged as refusal:
        assert write.expected
        amount = write_amount(write.expected.value, line_or_404(line_id).plan.tab.currency)
        offer = reverse("pay-part", args=[line_id], query={"amount": amount, "method": method})
        response = refused(explain(refusal))
        response[OFFER] = offer
        return response
    return saved()


@for_players
def pay_part(request: HttpRequest, line_id: int) -> HttpResponse:
    """Where nothing is due on the line any more, the form records a payment `anyway`."""
    line = line_or_404(line_id)
    check_own_or_keeps_score(request, line.payee_id)
    tab, ledger = line.plan.tab, Ledger.load()
    in_plan = payments.current_plan(tab).line(line_id)
    due = in_plan.due if in_plan else 0
    form = HandoverForm(posted(request), tab=tab, initial=request.GET.dict())

    def save(write: Write) -> Change:
        if not keeps_score(request) and form.handover.amount > max(line.amount, due):
            raise Refusal(_("That is more than is due. Ask a scorekeeper to record it."))
        if "anyway" not in request.POST:
            return payments.pay_line(write=write, line_id=line_id, **form.payment())
        return payments.pay(
            write=Write(write.key, write.device),
            tab_id=tab.pk,
            payer=line.payer,
            payee=line.payee,
            handover=form.handover,
            allow_excess=True,
        )

    onward = Q(tab__in=onward_tabs(tab), movements__payer=line.payer, movements__payee=line.payee)
    paid = Entry.objects.filter(Q(line=line) | onward, kind=Entry.Kind.PAYMENT, voided_at=None)
    context = {
        "line": line,
        "tab": tab,
        "due": due,
        "mix": dollar_mix(due, tab.currency, ledger),
        "ledger": ledger,
        "recorded": paid.select_related("tab").order_by("-pk")[:_RECORDED_SHOWN],
    }
    return form_view(
        request,
        form,
        "money/pay_part.html",
        context,
        expected=AmountDue(due),
        save=_noting_excess(form, save),
    )


def pay_other(request: HttpRequest, tab_id: int) -> HttpResponse:
    tab = tab_or_404(tab_id)
    form = OtherPaymentForm(posted(request), tab=tab)
    return form_view(
        request,
        form,
        "money/pay_other.html",
        {"tab": tab},
        expected=TabVersion(tab.version),
        save=_noting_excess(
            form, lambda write: payments.pay(write=write, tab_id=tab_id, **form.payment())
        ),
    )


def _noting_excess(
    form: HandoverForm, save: Callable[[Write], Change]
) -> Callable[[Write], Change]:
    def save_or_note(write: Write) -> Change:
        try:
            return save(write)
        except payments.Overpayment as refusal:
            form.excess = refusal.excess
            raise

    return save_or_note
