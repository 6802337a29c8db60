"""Form fields over the shared readers.

Each carries its own messages, since Django's are not all translated into Khmer.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.display.language import say
from scoring.display.numbers import currency_name
from scoring.reading import limits
from scoring.reading.currencies import OFFERED_FIRST, currencies_in_use, read_currency
from scoring.reading.names import read_text
from scoring.rules import Refusal

CHOOSE = _("Choose one of these.")
CHOICE_ERRORS: dict[str, Any] = dict.fromkeys(
    ("required", "invalid_choice", "invalid_list", "invalid_pk_value"), CHOOSE
)


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(say(refusal.message)) from None


class Form(forms.Form):
    # The server's messages are in the reader's language; the browser's own may not be.
    use_required_attribute = False


class TextField(forms.Field):
    default_error_messages = {"required": _("Fill this in.")}

    def __init__(self, *, limit: int = limits.NOTE_LENGTH, **options: Any) -> None:
        options.setdefault("widget", forms.TextInput({"autocomplete": "off"}))
        super().__init__(**options)
        self.limit = limit

    def to_python(self, value: Any) -> str:
        with refusals_as_errors():
            return read_text(value or "", limit=self.limit)


class AmountField(forms.Field):
    """Keeps the text. The form reads it with `read_amount`, once it knows the currency."""

    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
        super().__init__(required=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return str(value or "").strip()


class ChoiceField(forms.TypedChoiceField):
    default_error_messages = CHOICE_ERRORS


class PlayerField(forms.ModelChoiceField):  # type: ignore[type-arg]
    default_error_messages = CHOICE_ERRORS


class PlayersField(forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    default_error_messages = {**CHOICE_ERRORS, "required": _("Choose at least one player.")}
    widget = forms.CheckboxSelectMultiple


class CurrencyField(ChoiceField):
    """Riel, dollars and yuan first, then every currency in use. Optional, it offers none too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Currency"), **options)
        self.choices = self._choices

    def _choices(self) -> list[tuple[str, Any]]:
        def named(codes: Any) -> list[tuple[str, Any]]:
            return [(code, f"{code} · {currency_name(code)}") for code in codes]

        others = [code for code in currencies_in_use() if code not in OFFERED_FIRST]
        points_only = [] if self.required else [("", _("Points only"))]
        return [*points_only, *named(OFFERED_FIRST), (str(_("Other currencies")), named(others))]

    def keep_on_offer(self, currency: str) -> None:
        """An imported session may be in a currency that is no longer in use."""
        if currency and currency not in currencies_in_use():
            self.choices = [(read_currency(currency), currency), *self._choices()]
