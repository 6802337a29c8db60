"""Settling through one person."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.web.forms import PlayerField, TextField

from .base import NOBODY, TabForm


class HostForm(TabForm):
    host = PlayerField(
        NOBODY, label=_("Host"), required=False, empty_label=_("Nobody: players pay each other")
    )
    guest = TextField(
        label=_("Or someone who did not play"), limit=limits.NAME_LENGTH, required=False
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["host"] = self.tab.host_id

    def name(self) -> str:
        return str(self.cleaned_data["guest"] or self.cleaned_data["host"] or "")
