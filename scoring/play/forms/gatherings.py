"""Joining nights, and naming a gathering."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.models import Session
from scoring.play.selectors.sessions import nights_to_join
from scoring.web.forms import CHOICE_ERRORS, Form, TextField


class NameForm(Form):
    name = TextField(label=_("Name of the gathering"), limit=limits.NAME_LENGTH)


class JoinForm(Form):
    nights = forms.TypedMultipleChoiceField(
        coerce=int, error_messages=CHOICE_ERRORS | {"required": _("Choose at least one night.")}
    )
    name = TextField(
        label=_("Name of the gathering (optional)"), limit=limits.NAME_LENGTH, required=False
    )

    def __init__(self, *args: Any, session: Session, **options: Any) -> None:
        super().__init__(*args, **options)
        self.offered = nights_to_join(session)
        self.fields["nights"].choices = [(one.pk, one.name) for one in self.offered]  # type: ignore[attr-defined]

    def ticked(self) -> list[str]:
        return list(self["nights"].value() or [])
