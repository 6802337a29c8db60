from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.base.names import name_key
from scoring.web.forms import Form, TextField


class NameField(TextField):
    def to_python(self, value: Any) -> str:
        name = super().to_python(value)
        return name if name_key(name) else ""


class NameForm(Form):
    name = NameField(label=_("What do you call your group?"), limit=limits.NAME_LENGTH)


class DeleteForm(Form):
    name = NameField(label=_("To delete it, type its name"))

    def __init__(self, *arguments: Any, circle_name: str) -> None:
        super().__init__(*arguments)
        self.circle_name = circle_name

    def clean_name(self) -> str:
        if name_key(self.cleaned_data["name"]) != name_key(self.circle_name):
            raise forms.ValidationError(_("That is not this group’s name. Nothing was deleted."))
        return self.circle_name
