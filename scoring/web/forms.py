"""Form fields over the shared readers.

Each carries its own messages, since Django's are not all translated into Khmer.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from hashlib import sha256
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.base.names import read_text
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.formatting.numbers import currency_name
from scoring.models import Ledger
from scoring.parsing.currencies import OFFERED_FIRST, currencies_in_use
from scoring.parsing.dates import read_day, why_too_late

CHOOSE = _("Choose one of these.")
CHOICE_ERRORS: dict[str, Any] = dict.fromkeys(
    ("required", "invalid_choice", "invalid_list", "invalid_pk_value"), CHOOSE
)


@contextmanager
def refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(translated(refusal.message)) from None


class Form(forms.Form):
    # The server's messages are in the reader's language; the browser's own may not be.
    use_required_attribute = False

    def basis(self) -> object:
        """The stored state that the form is filled in from, where saving it would write that back.

        Once it has changed, the form cannot be sent again: it would undo the other change.
        A tap can wait on a device across an upgrade, so a released form's basis keeps its text.
        """
        return None

    def basis_mark(self) -> str:
        return sha256(str(self.basis()).encode()).hexdigest()[:16]

    def first_error(self) -> str:
        return str(next(iter(self.errors.values()))[0])


class CompositeForm(Form):
    """A form with other forms or formsets inside it. It is valid only if they all are."""

    def parts(self) -> Sequence[Any]:
        raise NotImplementedError

    def is_valid(self) -> bool:
        return all([super().is_valid(), *(part.is_valid() for part in self.parts())])

    def first_error(self) -> str:
        if self.errors:
            return super().first_error()
        inner = (form for part in self.parts() for form in getattr(part, "forms", [part]))
        return str(next(form for form in inner if not form.is_valid()).first_error())


class TextField(forms.Field):
    default_error_messages = {"required": _("Fill this in.")}

    def __init__(self, *, limit: int = limits.NOTE_LENGTH, **options: Any) -> None:
        options.setdefault("widget", forms.TextInput({"autocomplete": "off"}))
        super().__init__(**options)
        self.limit = limit

    def to_python(self, value: Any) -> str:
        with refusals_as_errors():
            return read_text(value or "", limit=self.limit)


class WholeNumberField(forms.IntegerField):
    widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
    default_error_messages = {
        "required": _("Fill this in."),
        "invalid": _("Enter a whole number."),
        "min_value": _("The least is %(limit_value)s."),
        "max_value": _("The most is %(limit_value)s."),
    }


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    default_error_messages = dict.fromkeys(
        ("required", "invalid"), _("Enter a date from 1900 on, such as 2026-03-14.")
    )

    def to_python(self, value: Any) -> date | None:
        if not value or isinstance(value, date):
            return value or None
        with refusals_as_errors():
            return read_day(value)


class NightField(DayField):
    """The day on which something was played."""

    def validate(self, value: date | None) -> None:
        super().validate(value)
        today = timezone.localdate(timezone=Ledger.load().zone)
        if value and (cause := why_too_late(value, today)):
            raise forms.ValidationError(translated(cause))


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

    def validate_no_null_characters(self, value: Any) -> None:
        """Django's own message for this ignores `error_messages`."""
        if "\0" in str(value):
            raise forms.ValidationError(CHOOSE)


class PlayersField(PlayerField, forms.ModelMultipleChoiceField):  # type: ignore[type-arg]
    default_error_messages = {**CHOICE_ERRORS, "required": _("Choose at least one player.")}
    widget = forms.CheckboxSelectMultiple

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # An id too large for SQLite.
            raise forms.ValidationError(CHOOSE) from None


class CurrencyField(ChoiceField):
    """Riel, dollars and yuan first, then every currency in use. Optional, it offers none too."""

    def __init__(self, **options: Any) -> None:
        super().__init__(label=_("Currency"), **options)
        self.choices = self._currencies

    def _currencies(self) -> list[tuple[str, Any]]:
        def named(codes: Any) -> list[tuple[str, Any]]:
            return [(code, f"{code} · {currency_name(code)}") for code in codes]

        others = [code for code in currencies_in_use() if code not in OFFERED_FIRST]
        points_only = [] if self.required else [("", _("Points only"))]
        return [*points_only, *named(OFFERED_FIRST), (str(_("Other currencies")), named(others))]

    def keep_on_offer(self, currency: str) -> None:
        """An imported session may be in a currency that is no longer in use."""
        if currency and currency not in currencies_in_use():
            self.choices = [(currency, currency), *self._currencies()]
