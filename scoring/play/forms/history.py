"""Narrowing the history and the leaderboard."""

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.core.forms import PlayerField
from scoring.core.periods import PeriodForm
from scoring.models import Player


class HistoryForm(PeriodForm):
    player = PlayerField(
        Player.current(), label=_("Player"), empty_label=_("Everyone"), required=False
    )
    owed = forms.BooleanField(label=_("Unpaid"), required=False)
