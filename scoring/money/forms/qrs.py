"""Choosing a currency, and a payment QR for it."""

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.money.qr.codes import Reading, read_qr
from scoring.web.forms import (
    CurrencyField,
    Form,
    refusals_as_errors,
)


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

    def clean_picture(self) -> Reading:
        with refusals_as_errors():
            reading = read_qr(self.cleaned_data["picture"])
        if reading.is_one_off:
            raise forms.ValidationError(
                _(
                    "This code is for one payment: it has a fixed amount, or it expires. "
                    "In the bank’s app, open your own QR with no amount entered, and use that."
                )
            )
        return reading
