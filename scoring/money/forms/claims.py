"""Saying that one has paid."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.models import Entry
from scoring.parsing.currencies import known_currencies
from scoring.web.forms import AmountField, ChoiceField, WholeNumberField

from .base import TabForm


class ClaimForm(TabForm):
    amount = AmountField(label=_("Amount"))
    #: As the screen showed it.
    currency = ChoiceField(choices=lambda: [(code, code) for code in known_currencies()])
    method = ChoiceField(
        label=_("Paid by"), choices=Entry.Method.choices, required=False, widget=forms.RadioSelect
    )
    seen_entry = WholeNumberField(min_value=0, max_value=2**62)

    def clean(self) -> None:
        self.paid = self.read_amount("amount", self.cleaned_data.get("currency", ""))

    def claim(self) -> dict[str, Any]:
        fields = {name: self.cleaned_data[name] for name in ("currency", "method", "seen_entry")}
        return fields | {"amount": self.paid}
