"""House rules and the stake, as set-up, corrections and the practice deal ask for them."""

import json
from dataclasses import asdict
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.display import house
from scoring.models import Session
from scoring.reading import limits
from scoring.reading.amounts import read_amount, write_amount
from scoring.rules import Direction, HouseRules, OpeningRule, Play
from scoring.rules.house import OPENING_POINTS

from .fields import AmountField, ChoiceField, CurrencyField, Form, refusals_as_errors


def _radio(setting: str, names: dict[Any, Any], coerce: Any) -> ChoiceField:
    label, choices = house.SETTING_NAMES[setting], list(names.items())
    return ChoiceField(label=label, choices=choices, coerce=coerce, widget=forms.RadioSelect)


def _switch(setting: str, help_text: Any) -> forms.BooleanField:
    label = house.SETTING_NAMES[setting]
    return forms.BooleanField(label=label, help_text=help_text, required=False)


class HouseRulesForm(Form):
    """Shown by `setup/house_rules.html`. Start it from `initial=HouseRulesForm.initial_for(…)`."""

    preset = ChoiceField(choices=list(house.PRESET_NAMES.items()))
    play = _radio("play", house.PLAY_NAMES, Play)
    direction = _radio("direction", house.DIRECTION_NAMES, Direction)
    double_self_draw = _switch("double_self_draw", _("The winning card came from the stock."))
    double_one_colour = _switch(
        "double_one_colour", _("All red or all black pays 20 with this on, and 10 with it off.")
    )
    double_streak = _switch("double_streak", _("Winning first in two rounds running."))
    opening = _radio("opening", house.OPENING_RULE_NAMES, OpeningRule)
    opening_points = _radio("opening_points", {points: points for points in OPENING_POINTS}, int)

    @staticmethod
    def initial_for(rules: HouseRules) -> dict[str, Any]:
        preset = house.matching_preset(rules)
        fits = preset and house.PRESETS[preset].variant == rules.variant
        return asdict(rules) | {"preset": preset if fits else rules.variant}

    def house_rules(self) -> HouseRules:
        settings = {setting: self.cleaned_data[setting] for setting in house.SETTING_NAMES}
        return HouseRules(variant=house.PRESETS[self.cleaned_data["preset"]].variant, **settings)

    def presets(self) -> list[dict[str, Any]]:
        return [
            {
                "value": name,
                "name": house.PRESET_NAMES[name],
                "line": house.PRESET_LINES[name],
                "sets": json.dumps({switch: getattr(rules, switch) for switch in house.SWITCHES}),
            }
            for name, rules in house.PRESETS.items()
        ]

    def plays(self) -> list[tuple[Play, Any, Any]]:
        return [(play, house.PLAY_NAMES[play], house.PLAY_LINES[play]) for play in Play]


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
        if currency:
            with refusals_as_errors():
                return read_amount(text, currency, limit=limits.STAKE)
        if text:
            raise forms.ValidationError(_("Choose a currency for this stake, or clear it."))
        return 0


def terms_of(session: Session | None) -> dict[str, Any]:
    """Initial values for a form with both the house rules and the stake."""
    if session is None:
        return HouseRulesForm.initial_for(HouseRules())
    stake = write_amount(session.stake, session.currency) if session.currency else ""
    terms = {"currency": session.currency, "stake": stake}
    return HouseRulesForm.initial_for(session.house_rules) | terms
