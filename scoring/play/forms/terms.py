"""The stake, as set-up and corrections ask for it."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.formatting.language import translated
from scoring.games.registry import game_of
from scoring.models.records import TermsRecord
from scoring.parsing.amounts import read_amount, write_amount
from scoring.web.forms import AmountField, CompositeForm, CurrencyField, Form, refusals_as_errors


class StakeForm(Form):
    currency = CurrencyField(required=False)
    stake = AmountField(label=_("Stake for each point"))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        field = self.fields["currency"]
        assert isinstance(field, CurrencyField)
        field.keep_on_offer(self.initial.get("currency", ""))

    def clean_stake(self) -> int:
        text, currency = self.cleaned_data["stake"], self.cleaned_data.get("currency")
        if text and not currency:
            raise forms.ValidationError(_("Choose a currency for this stake, or clear it."))
        return _read_stake(text, currency) if self.takes_stake() else 0

    def takes_stake(self) -> bool:
        return True


def stake_initial(terms: TermsRecord, currency: str) -> dict[str, Any]:
    return {
        "currency": currency,
        "stake": write_amount(terms.stake, currency) if terms.stake else "",
    }


class TermsForm(CompositeForm):
    """Other terms of the same game, in a session whose currency stays."""

    stake = AmountField(label=_("Stake for each point"))

    def __init__(self, data: Any = None, *, terms: TermsRecord, currency: str) -> None:
        super().__init__(data, initial=stake_initial(terms, currency))
        self.terms, self.currency, self.game = terms, currency, game_of(terms)
        self.fields["stake"].label = translated(self.game.stake_label(terms))
        rules_form = self.game.rules_form
        self.rules = rules_form(data, initial=rules_form.initial_for(terms))

    def basis(self) -> object:
        return self.terms, self.currency

    def parts(self) -> list[Any]:
        return [self.rules]

    def clean_stake(self) -> int:
        return _read_stake(self.cleaned_data["stake"], self.currency) if self.takes_stake() else 0

    def takes_stake(self) -> bool:
        return self.game.takes_stake(self.terms)

    def new_terms(self) -> TermsRecord:
        return self.rules.applied_to(self.game.at_stake(self.terms, self.cleaned_data["stake"]))


def _read_stake(text: str, currency: str | None) -> int:
    with refusals_as_errors():
        return read_amount(text, currency, limit=limits.STAKE) if currency else 0
