"""A player's name, their payment QR, and merging two."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.models import Player
from scoring.reading import limits
from scoring.reading.pictures import read_picture

from .fields import CurrencyField, Form, PlayerField, TextField, refusals_as_errors


class NameForm(Form):
    new_name = TextField(label=_("Name"), limit=limits.NAME_LENGTH)
    #: The name that the screen showed.
    was = TextField(limit=limits.NAME_LENGTH, required=False)


class MergeForm(Form):
    kept = PlayerField(Player.current(), label=_("The player to keep"), empty_label="—")

    def __init__(self, *args: Any, spare: Player, **options: Any) -> None:
        super().__init__(*args, **options)
        field = self.fields["kept"]
        assert isinstance(field, PlayerField)
        field.queryset = Player.current().exclude(pk=spare.pk)


class CurrencyForm(Form):
    currency = CurrencyField()


class PaymentQRForm(CurrencyForm):
    picture = forms.FileField(
        label=_("Picture of the QR"),
        help_text=_("A screenshot or photo from the bank’s app, WeChat or Alipay."),
        widget=forms.FileInput({"accept": "image/*"}),
        error_messages=dict.fromkeys(
            ("required", "invalid", "missing", "empty"), _("Choose a picture.")
        ),
    )

    def clean_picture(self) -> bytes:
        with refusals_as_errors():
            return read_picture(self.cleaned_data["picture"])
