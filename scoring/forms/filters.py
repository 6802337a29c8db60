"""Narrowing the history and the leaderboard."""

from zoneinfo import ZoneInfo

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.models import Player
from scoring.queries.periods import Period

from .fields import DayField, Form, PlayerField


class PeriodForm(Form):
    first = DayField(label=_("First day"), required=False)
    last = DayField(label=_("Last day"), required=False)

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The last day is before the first."))

    def period(self, zone: ZoneInfo) -> Period:
        """Validates the form. A field that is wrong shows its error, and narrows nothing."""
        self.is_valid()
        return Period(zone, self.cleaned_data.get("first"), self.cleaned_data.get("last"))


class HistoryForm(PeriodForm):
    player = PlayerField(
        Player.current(), label=_("Player"), empty_label=_("Everyone"), required=False
    )
    owed = forms.BooleanField(label=_("Still owed"), required=False)
