"""Money that moved."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.formatting.numbers import money
from scoring.models import Entry
from scoring.money.services.payments import Handover
from scoring.parsing.currencies import DOLLAR, RIEL
from scoring.parsing.dollars import HIGHEST_RATE, dollars_in_riel
from scoring.web.forms import (
    AmountField,
    ChoiceField,
    PlayerField,
    TextField,
    WholeNumberField,
    refusals_as_errors,
)

from .base import NOBODY, TabForm


class HandoverForm(TabForm):
    amount = AmountField(label=_("Amount"))
    dollars = AmountField(label=_("And in dollars"))
    #: The rate that the screen showed, which the payment keeps.
    rate = WholeNumberField(required=False, min_value=1, max_value=HIGHEST_RATE)
    method = ChoiceField(
        label=_("Paid by"),
        choices=[*Entry.Method.choices, ("", _("Not said"))],
        required=False,
        widget=forms.RadioSelect,
    )
    note = TextField(label=_("Note (optional)"), required=False)
    #: The amount that was pointed out as an overpayment, and is meant.
    meant = WholeNumberField(required=False)
    #: How much more than is due, once saving has been refused for that.
    excess = 0

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial.setdefault("method", "")
        if self.tab.currency == RIEL:
            self.fields["amount"].label = _("In riel")
        else:
            del self.fields["dollars"]

    def clean(self) -> None:
        data = self.cleaned_data
        cents = self.read_amount("dollars", DOLLAR, optional=True) or None
        amount = self.read_amount("amount", optional=bool(cents) or "dollars" in self.errors)
        rate = data.get("rate") if cents else None
        if cents and not rate:
            raise forms.ValidationError(_("Set the rate before paying in dollars."))
        if cents and rate:
            with refusals_as_errors():
                amount += dollars_in_riel(cents, rate)
        if amount > limits.AMOUNT:
            limit = {"most": money(limits.AMOUNT, self.tab.currency)}
            raise forms.ValidationError(gettext("That is over the limit of %(most)s.") % limit)
        self.handover = Handover(amount, data.get("method", ""), data.get("note", ""), cents, rate)

    def payment(self) -> dict[str, Any]:
        is_meant = self.cleaned_data["meant"] == self.handover.amount
        return {"handover": self.handover, "allow_excess": is_meant}


class OtherPaymentForm(HandoverForm):
    payer = PlayerField(NOBODY, label=_("From"), empty_label="—")
    payee = PlayerField(NOBODY, label=_("To"), empty_label="—")

    def payment(self) -> dict[str, Any]:
        return super().payment() | {name: self.cleaned_data[name] for name in ("payer", "payee")}
