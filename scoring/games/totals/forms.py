"""Correcting a round of totals, and their rules."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.base.points import Points
from scoring.games.named import GameNameForm
from scoring.games.typed_scores import ScoresForm
from scoring.models.records import RoundRecord, TermsRecord
from scoring.parsing.amounts import POINTS, read_score
from scoring.web.forms import ChoiceField, TextField, refusals_as_errors

from .match import Scoring
from .moves import EndsMatch

BEST = {"highest": _("The highest total wins"), "lowest": _("The lowest total wins")}
PAYS = {
    "difference": _("Everyone settles the difference in points"),
    "winner": _("Everyone pays the match’s winner one stake"),
}


def unusual(scoring: Scoring) -> dict[str, Any]:
    usual = vars(Scoring())
    return {key: value for key, value in vars(scoring).items() if value != usual[key]}


class ScoringForm(GameNameForm):
    best = ChoiceField(label=_("Who wins"), choices=BEST.items(), widget=forms.RadioSelect)
    target = TextField(
        label=_("A match ends at"),
        help_text=_("Leave it empty to end each match by hand."),
        required=False,
        widget=forms.TextInput({"inputmode": "decimal", "autocomplete": "off"}),
    )
    pays = ChoiceField(label=_("With money"), choices=PAYS.items(), widget=forms.RadioSelect)

    @classmethod
    def initial_for(cls, terms: TermsRecord) -> dict[str, Any]:
        scoring = Scoring(**terms.rules)
        return super().initial_for(terms) | vars(scoring) | {"target": scoring.target or ""}

    def clean_target(self) -> Points | None:
        if not (text := self.cleaned_data["target"]):
            return None
        with refusals_as_errors():
            target = read_score(text, POINTS)
        if target <= 0:
            raise forms.ValidationError(_("A target is a number above zero."))
        return target

    def applied_to(self, terms: TermsRecord) -> TermsRecord:
        scoring = Scoring(*(self.cleaned_data[name] for name in vars(Scoring())))
        return replace(super().applied_to(terms), rules=unusual(scoring))


class TotalsForm(ScoresForm):
    ends_match = forms.BooleanField(label=_("The match was ended with this round"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial = {**self.initial, "ends_match": bool(self.record.moves)}

    def corrected(self) -> RoundRecord:
        moves = (EndsMatch().move,) if self.cleaned_data["ends_match"] else ()
        return replace(super().corrected(), moves=moves)
