"""House rules and wins, as forms ask for them."""

import json
from dataclasses import asdict, replace
from typing import Any

from django import forms

from scoring.formatting.language import translated
from scoring.games.forms import RulesForm
from scoring.models.records import TermsRecord, WinRecord
from scoring.rules import Card, HouseRules, Opening, Play, Win, read_cards
from scoring.rules.house import DOUBLINGS, SETTINGS
from scoring.web.forms import ChoiceField, Form, TextField, WholeNumberField, refusals_as_errors

from . import house
from .facts import changed_rules, house_rules, win_record


class HouseRulesForm(RulesForm):
    """A preset, and a field for each house rule. Shown by `games/make_ten/rules_form.html`."""

    preset = ChoiceField(choices=list(house.PRESET_NAMES.items()))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields |= {key: _field_for(key) for key in SETTINGS}

    @classmethod
    def initial_for(cls, terms: TermsRecord) -> dict[str, Any]:
        rules = house_rules(terms)
        preset = house.matching_preset(rules)
        fits = preset and house.PRESETS[preset].variant == rules.variant
        return asdict(rules) | {"preset": preset if fits else rules.variant}

    def house_rules(self) -> HouseRules:
        settings = {key: self.cleaned_data[key] for key in SETTINGS}
        return HouseRules(variant=house.PRESETS[self.cleaned_data["preset"]].variant, **settings)

    def applied_to(self, terms: TermsRecord) -> TermsRecord:
        return replace(terms, rules=changed_rules(self.house_rules()))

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

    def switches(self) -> list[forms.BoundField]:
        return [self[key] for key in house.SWITCHES]

    def shows_switches(self) -> bool:
        """Whether any is wrong, or differs from the preset, so that it must not be folded away."""
        if not (self.is_bound or self.initial):
            return False
        preset = house.PRESETS.get(self["preset"].value(), HouseRules())
        return any(
            field.errors or str(field.value()) != str(getattr(preset, field.name))
            for field in self.switches()
        )

    def plays(self) -> list[tuple[Play, str, Any]]:
        return [(play, house.choice_name("play", play), house.PLAY_LINES[play]) for play in Play]

    def other_settings(self) -> list[forms.BoundField]:
        return [self[key] for key in SETTINGS if key not in (*house.SWITCHES, "play")]


def _field_for(key: str) -> forms.Field:
    setting = SETTINGS[key]
    label = translated(setting.label)
    help_text = translated(setting.help_text) if setting.help_text else ""
    if key in DOUBLINGS:
        return forms.BooleanField(label=label, help_text=help_text, required=False)
    return ChoiceField(
        label=label,
        help_text=help_text,
        choices=[(str(value), house.choice_name(key, value)) for value in setting.choices],
        coerce={str(value): value for value in setting.choices}.__getitem__,
        widget=forms.RadioSelect,
    )


class WinForm(Form):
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

    def win(self) -> WinRecord:
        """Refuses a hand that cannot win."""
        return win_record(Win(**self.cleaned_data))
