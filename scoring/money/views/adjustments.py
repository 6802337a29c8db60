"""Changing who owes what with no money moving. Each shows before and after first."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from scoring.base.refusals import Refusal
from scoring.core.expectations import Expectation, Rounding, TabVersion
from scoring.models import Tab
from scoring.money.cash import checksum, rounding
from scoring.money.forms.adjustments import AdjustmentForm, OpeningBalancesForm
from scoring.money.forms.base import BalancesForm
from scoring.money.forms.costs import SharedCostForm
from scoring.money.selectors.cash import cash_step
from scoring.money.selectors.effects import effect_of, home_of
from scoring.money.selectors.tabs import balances_of
from scoring.money.services import adjustments, presence
from scoring.web.lookups import gathering_or_404, session_or_404, tab_or_404
from scoring.web.responses import action_view, explain, form_view, posted, saved, write_from


def adjust(request: HttpRequest, tab_id: int) -> HttpResponse:
    """It opens on the tab where the debts are, which for a netted night is not its own."""
    tab = tab_or_404(tab_id)
    if request.method != "POST" and (home := home_of(tab)) != tab:
        return redirect("adjust", home.pk)
    form = AdjustmentForm(posted(request), tab=tab)
    return _with_preview(request, form, "money/adjust.html", TabVersion(form.tab.version))


def open_balances(request: HttpRequest, tab_id: int) -> HttpResponse:
    """With `?find`, the form again as it was typed, with rows for the players found."""
    tab, template = tab_or_404(tab_id), "money/opening_balances.html"
    if "find" not in request.GET:
        form = OpeningBalancesForm(posted(request), tab=tab)
        return _with_preview(request, form, template, TabVersion(tab.version))
    typed: dict[str, Any] = request.POST.dict()
    form = OpeningBalancesForm(tab=tab, initial=typed, find=typed.get("find", ""))
    context = {"form": form, "tab": tab, "version": tab.version, "find": typed.get("find")}
    return render(request, template, context)


def share_cost(request: HttpRequest, session_id: int) -> HttpResponse:
    return _share_cost(request, tab_or_404(session_or_404(pk=session_id).settling_tab.pk))


def share_gathering_cost(request: HttpRequest, gathering_id: int) -> HttpResponse:
    return _share_cost(request, tab_or_404(gathering_or_404(gathering_id).tab_id))


def _share_cost(request: HttpRequest, tab: Tab) -> HttpResponse:
    """Posted with `?guest`, it adds that person, and gives the form again as it was typed."""
    template = "money/shared_cost.html"
    if request.method != "POST" or "guest" not in request.GET:
        form = SharedCostForm(posted(request), tab=tab)
        return _with_preview(request, form, template, preview="money/shares.html")
    typed: dict[str, Any] = {**request.POST.dict(), "sharers": request.POST.getlist("sharers")}
    problem = ""
    try:
        presence.add_guest(write=write_from(request), tab_id=tab.pk, name=typed.get("guest", ""))
        typed["guest"] = ""
    except Refusal as refusal:
        problem = explain(refusal)
    context = {"form": SharedCostForm(tab=tab, initial=typed), "tab": tab, "problem": problem}
    return render(request, template, context | {"has_added": True})


def round_for_cash(request: HttpRequest, tab_id: int) -> HttpResponse:
    if request.method == "POST":
        return _round(request, tab_id=tab_id)
    tab = tab_or_404(tab_id)
    step = cash_step(tab.currency)
    changes = rounding(balances_of(tab), step)
    context = {"tab": tab, "step": step, "version": checksum(changes)}
    return render(request, "money/round.html", context | {"effect": effect_of(tab, changes)})


@action_view
def _round(request: HttpRequest, tab_id: int) -> HttpResponse:
    adjustments.round_for_cash(write=write_from(request, Rounding), tab_id=tab_id)
    return saved()


def _with_preview(
    request: HttpRequest,
    form: BalancesForm,
    template: str,
    expected: Expectation | None = None,
    preview: str = "money/form_effect.html",
) -> HttpResponse:
    form.is_valid()
    effect = effect_of(form.tab, form.changes)
    context = {"form": form, "tab": form.tab, "effect": effect, "preview": preview}
    if "preview" in request.GET:
        return render(request, preview, context)
    return form_view(
        request,
        form,
        template,
        context,
        expected=expected,
        save=lambda write: adjustments.adjust(write=write, **form.adjustment()),
    )
