"""The dollar rate, a currency's cash step, and a tab's host."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.formatting.numbers import money
from scoring.money.selectors.cash import cash_step
from scoring.parsing.amounts import read_amount
from scoring.parsing.currencies import RIEL
from scoring.parsing.dollars import HIGHEST_RATE
from scoring.web.forms import (
    AmountField,
    Form,
    PlayerField,
    TextField,
    WholeNumberField,
    refusals_as_errors,
)

from .base import NOBODY, TabForm

_LIKELY_RATES = range(3000, 5001)


class RateForm(Form):
    rate = AmountField(label=_("Riel for one dollar"))
    #: The rate that was questioned, and is meant.
    meant = WholeNumberField(required=False)
    questioned = 0

    def clean_rate(self) -> int:
        with refusals_as_errors():
            return read_amount(self.cleaned_data["rate"], RIEL, limit=HIGHEST_RATE)

    def clean(self) -> None:
        rate = self.cleaned_data.get("rate")
        if rate and rate not in _LIKELY_RATES and rate != self.cleaned_data.get("meant"):
            self.questioned = rate
            question = gettext(
                "A dollar is usually about 4,000 ៛. Save again if you mean %(rate)s."
            )
            self.add_error("rate", question % {"rate": money(rate, RIEL)})


class CashStepForm(TabForm):
    step = AmountField(label=_("Smallest note or coin"))

    def basis(self) -> object:
        return self.tab.currency, cash_step(self.tab.currency)

    def clean_step(self) -> int:
        with refusals_as_errors():
            return read_amount(self.cleaned_data["step"], self.tab.currency, limit=limits.STAKE)


class HostForm(TabForm):
    host = PlayerField(
        NOBODY, label=_("Host"), required=False, empty_label=_("Nobody: players pay each other")
    )
    guest = TextField(
        label=_("Or someone who did not play"), limit=limits.NAME_LENGTH, required=False
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["host"] = self.tab.host_id

    def name(self) -> str:
        return str(self.cleaned_data["guest"] or self.cleaned_data["host"] or "")
