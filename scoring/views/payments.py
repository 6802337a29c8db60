"""The writes of settling up."""

from django.http import HttpRequest, HttpResponse

from scoring.forms.money import (
    AdjustmentForm,
    HandoverForm,
    OpeningBalancesForm,
    OtherPaymentForm,
    RateForm,
)
from scoring.models import Change, Entry, Ledger
from scoring.queries.settle import dollar_mix
from scoring.services import adjustments, entries, ledger, payments
from scoring.services.taps import Tap

from .lookups import line_or_404, tab_or_404
from .writes import form_view, posted, saved, tap_from, write


@write
def mark_paid(request: HttpRequest, line_id: int) -> HttpResponse:
    method = request.POST.get("method", "")
    payments.pay_line(
        tap=tap_from(request),
        line_id=line_id,
        method=method if method in Entry.Method.values else "",
    )
    return saved()


def pay_part(request: HttpRequest, line_id: int) -> HttpResponse:
    line = line_or_404(line_id)
    tab, settings = line.plan.tab, Ledger.load()
    due = next((one.due for one in payments.current_plan(tab).lines if one.pk == line_id), 0)
    form = HandoverForm(posted(request), tab=tab)
    mix = dollar_mix(due, tab.currency, settings)
    return form_view(
        request,
        form,
        "money/pay_part.html",
        {"line": line, "tab": tab, "due": due, "version": due, "mix": mix, "ledger": settings},
        save=lambda tap: payments.pay_line(tap=tap, line_id=line_id, **form.payment()),
    )


def pay_other(request: HttpRequest, tab_id: int) -> HttpResponse:
    tab = tab_or_404(tab_id)
    form = OtherPaymentForm(posted(request), tab=tab)
    return form_view(
        request,
        form,
        "money/pay_other.html",
        {"tab": tab, "version": tab.version},
        save=lambda tap: payments.pay(tap=tap, tab_id=tab_id, **form.payment()),
    )


def adjust(request: HttpRequest, tab_id: int) -> HttpResponse:
    form = AdjustmentForm(posted(request), tab=tab_or_404(tab_id))
    return _adjustment_view(request, form, "money/adjust.html")


def open_balances(request: HttpRequest, tab_id: int) -> HttpResponse:
    form = OpeningBalancesForm(posted(request), tab=tab_or_404(tab_id))
    return _adjustment_view(request, form, "money/opening_balances.html")


@write
def void_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entries.void_entry(tap=tap_from(request, versioned=False), entry_id=entry_id)
    return saved()


@write
def carry(request: HttpRequest, tab_id: int) -> HttpResponse:
    adjustments.carry(tap=tap_from(request), tab_id=tab_id)
    return saved()


@write
def carry_all(request: HttpRequest) -> HttpResponse:
    adjustments.carry_all(tap=tap_from(request))
    return saved()


def set_rate(request: HttpRequest) -> HttpResponse:
    rate = Ledger.load().riel_per_dollar
    form = RateForm(posted(request), initial={"rate": rate})
    return form_view(
        request,
        form,
        "money/rate.html",
        {"version": rate},
        save=lambda tap: ledger.set_rate(tap=tap, riel_per_dollar=form.cleaned_data["rate"]),
    )


def _adjustment_view(
    request: HttpRequest, form: AdjustmentForm | OpeningBalancesForm, template: str
) -> HttpResponse:
    def save(tap: Tap) -> Change:
        note = form.cleaned_data["note"]
        return adjustments.adjust(tap=tap, tab_id=form.tab.pk, changes=form.changes, note=note)

    context = {"tab": form.tab, "version": form.tab.version}
    return form_view(request, form, template, context, save=save)
