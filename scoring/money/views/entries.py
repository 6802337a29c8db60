"""Carrying, voiding, and taking either back."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from scoring.core.expectations import TabsToCarry, TabVersion
from scoring.models import Entry
from scoring.money.selectors.effects import changes_from, effect_of
from scoring.money.selectors.tabs import carry_overs
from scoring.money.services import adjustments, entries
from scoring.money.services.carry_all import carry_all
from scoring.web.responses import action_view, saved, write_from

from .lookups import currency_or_404


@action_view
def void_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entries.void_entry(write=write_from(request), entry_id=entry_id)
    return saved()


@action_view
def restore_entry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entries.restore_entry(write=write_from(request), entry_id=entry_id)
    return saved()


@require_safe
def ask_to_restore(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=entry_id, onto=None)
    context = {
        "entry": entry,
        "tab": entry.tab,
        "effect": effect_of(entry.tab, changes_from([entry])),
    }
    return render(request, "money/restore.html", context)


@require_safe
def ask_to_undo_carry(request: HttpRequest, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=entry_id, onto__is_running=True)
    assert entry.onto
    paid_since = Entry.objects.filter(
        tab=entry.onto, kind=Entry.Kind.PAYMENT, voided_at=None, pk__gt=entry.pk
    )
    context = {
        "entry": entry,
        "tab": entry.onto,
        "effect": effect_of(entry.onto, changes_from(carry_overs().filter(tab=entry.tab))),
        "was_paid": paid_since.exists(),
    }
    return render(request, "money/undo_carry.html", context)


@action_view
def carry(request: HttpRequest, tab_id: int) -> HttpResponse:
    adjustments.carry(write=write_from(request, TabVersion), tab_id=tab_id)
    return saved()


@action_view
def carry_every_session(request: HttpRequest) -> HttpResponse:
    """In the posted currency, or with none in all of them."""
    currency = request.POST.get("currency", "")
    only = currency_or_404(currency) if currency else ""
    carry_all(write=write_from(request, TabsToCarry), currency=only)
    return saved()
