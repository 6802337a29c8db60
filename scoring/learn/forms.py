"""The card picker, and the set-up of a practice deal."""

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.games.make_ten.forms import HouseRulesForm
from scoring.rules import DECK, Card, read_cards
from scoring.rules.cards import SUITS
from scoring.rules.seating import MAX_SEATS
from scoring.web.forms import ChoiceField, Form, refusals_as_errors


class PickerForm(Form):
    """Shown by `learn/picker.html`: a checkbox for each card."""

    card = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_card(self) -> tuple[Card, ...]:
        with refusals_as_errors():
            return tuple(dict.fromkeys(read_cards(" ".join(self.cleaned_data["card"]))))

    def picked(self) -> tuple[Card, ...]:
        return () if "card" in self.errors else self.cleaned_data["card"]

    def suits(self) -> list[list[Card]]:
        return [[card for card in DECK if card.suit == suit] for suit in SUITS]


class HandEntryForm(PickerForm):
    player = forms.IntegerField()
    self_drawn = forms.BooleanField(required=False)


class PracticeForm(HouseRulesForm):
    opponents = ChoiceField(
        label=_("Computer players"),
        choices=[(count, count) for count in range(1, MAX_SEATS)],
        coerce=int,
        widget=forms.RadioSelect,
    )
