"""Seats and set-up, as the first release posts them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.base.names import name_key, read_name
from scoring.core.players import last_change_of_names
from scoring.games.make_ten.forms import HouseRulesForm
from scoring.games.registry import DEFAULT_TERMS
from scoring.models import Player
from scoring.play.forms.terms import StakeForm
from scoring.web.forms import Form, TextField, refusals_as_errors


class SeatsForm(Form):
    """Seats travel as names, so a newcomer needs no id."""

    seat = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    new_name = TextField(label=_("New player"), limit=limits.NAME_LENGTH, required=False)
    dealer = TextField(limit=limits.NAME_LENGTH, required=False)

    def __init__(self, *args: Any, seated: Sequence[Player] = (), **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["seat"] = [player.name for player in seated]

    def basis(self) -> object:
        # After a rename or a merge, an old name would be seated as a newcomer.
        return self.initial["seat"], self.initial.get("dealer"), last_change_of_names()

    def clean_seat(self) -> list[str]:
        with refusals_as_errors():
            return [read_name(name) for name in self.cleaned_data["seat"] or ()]

    def seating(self) -> dict[str, Any]:
        names, typed = self.cleaned_data["seat"], self.cleaned_data["new_name"]
        # A name that was typed, but not added, was still meant.
        if name_key(typed) and name_key(typed) not in map(name_key, names):
            names = [*names, typed]
        return {"names": names, "dealer": self.cleaned_data["dealer"]}


class SetUpForm(SeatsForm, HouseRulesForm, StakeForm):
    name = TextField(label=_("Table name (optional)"), limit=limits.NAME_LENGTH, required=False)

    def session(self) -> dict[str, Any]:
        data = self.cleaned_data
        terms = self.applied_to(replace(DEFAULT_TERMS, stake=data["stake"]))
        return {
            **self.seating(),
            "terms": terms,
            "currency": data["currency"],
            "name": data["name"],
        }
