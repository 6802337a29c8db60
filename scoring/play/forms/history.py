"""Narrowing the history and the leaderboard."""

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.models import Player
from scoring.web.forms import PlayerField
from scoring.web.periods import PeriodForm


class HistoryForm(PeriodForm):
    player = PlayerField(
        Player.current(), label=_("Player"), empty_label=_("Everyone"), required=False
    )
    owed = forms.BooleanField(label=_("Unpaid"), required=False)
