"""The dollar rate, and a currency's cash step."""

from django.http import Http404, HttpRequest, HttpResponse

from scoring.core.expectations import RielRate
from scoring.models import Ledger
from scoring.money.forms.settings import CashStepForm, HostForm, RateForm
from scoring.money.selectors.cash import cash_step
from scoring.money.selectors.tabs import gathering_tab_of
from scoring.money.services import presence, settings
from scoring.parsing.amounts import write_amount
from scoring.web.lookups import tab_or_404
from scoring.web.responses import form_view, posted


def set_host(request: HttpRequest, tab_id: int) -> HttpResponse:
    if (tab := tab_or_404(tab_id)).is_running:
        raise Http404
    form = HostForm(posted(request), tab=gathering_tab_of(tab) or tab)
    return form_view(
        request,
        form,
        "money/host.html",
        {},
        save=lambda write: presence.set_host(write=write, tab_id=form.tab.pk, name=form.name()),
    )


def set_rate(request: HttpRequest) -> HttpResponse:
    current = Ledger.load().riel_per_dollar
    form = RateForm(posted(request), initial={"rate": current})
    return form_view(
        request,
        form,
        "money/rate.html",
        {},
        expected=RielRate(current),
        save=lambda write: settings.set_rate(
            write=write, riel_per_dollar=form.cleaned_data["rate"]
        ),
    )


def set_cash_step(request: HttpRequest, tab_id: int) -> HttpResponse:
    tab = tab_or_404(tab_id)
    current = write_amount(cash_step(tab.currency), tab.currency)
    form = CashStepForm(posted(request), tab=tab, initial={"step": current})
    return form_view(
        request,
        form,
        "money/cash_step.html",
        {"tab": tab},
        save=lambda write: settings.set_cash_step(
            write=write, currency=tab.currency, amount=form.cleaned_data["step"]
        ),
    )
