"""Seats, set-up and the declare pad."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.models import Player
from scoring.queries.players import last_change_of_names, recent_players
from scoring.reading import limits
from scoring.reading.names import name_key, read_name
from scoring.rules import Card, Opening, read_cards

from .fields import ChoiceField, Form, TextField, WholeNumberField, refusals_as_errors
from .house import HouseRulesForm, StakeForm


class DeclarationForm(Form):
    player = WholeNumberField()
    red = WholeNumberField(required=False)
    self_drawn = forms.BooleanField(required=False)
    opening = ChoiceField(
        choices=[(kind, kind) for kind in Opening], coerce=Opening, empty_value=None, required=False
    )
    cards = TextField(required=False)

    def clean_cards(self) -> tuple[Card, ...]:
        with refusals_as_errors():
            return read_cards(self.cleaned_data["cards"])

    def declaration(self) -> dict[str, Any]:
        fields = dict(self.cleaned_data)
        return {"player_id": fields.pop("player"), **fields}


class SeatsForm(Form):
    """Shown by `setup/seats.html`. Seats travel as names, so a newcomer needs no id."""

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

    def known_players(self) -> list[Player]:
        return recent_players()


class SetUpForm(SeatsForm, HouseRulesForm, StakeForm):
    name = TextField(label=_("Table name (optional)"), limit=limits.NAME_LENGTH, required=False)

    def session(self) -> dict[str, Any]:
        terms = {name: self.cleaned_data[name] for name in ("currency", "stake", "name")}
        return {**self.seating(), **terms, "rules": self.house_rules()}
