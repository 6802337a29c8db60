"""What the forms of every game have in common."""

from collections.abc import Sequence
from copy import copy
from functools import partial
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.models import Player
from scoring.models.records import RoundRecord, TermsRecord
from scoring.web.forms import ChoiceField, CompositeForm, Form

from .player_choices import player_choices


class RulesForm(Form):
    """Asks for the part of a game's terms that is its own: its name and house rules."""

    @classmethod
    def initial_for(cls, terms: TermsRecord) -> dict[str, Any]:
        raise NotImplementedError

    def applied_to(self, terms: TermsRecord) -> TermsRecord:
        raise NotImplementedError

    def shows_switches(self) -> bool:
        """Whether a rule is set apart from its preset."""
        return False

    def is_unusual(self) -> bool:
        """If so, it must not be folded away."""
        is_changed = any(str(field.value()) != str(field.initial) for field in self)
        return bool(self.errors) or is_changed or self.shows_switches()


class RoundForm(CompositeForm):
    """Corrects `record`. Its lists offer `players`."""

    voided = forms.BooleanField(
        label=_("Void this round"), help_text=_("A misdeal is no round."), required=False
    )

    def __init__(
        self, data: Any = None, *, record: RoundRecord, players: Sequence[Player], currency: str
    ) -> None:
        super().__init__(data, initial={"voided": record.voided})
        self.record, self.players, self.currency = record, players, currency

    def basis(self) -> str:
        record = self.record
        others = (*record.incidents, *record.entered, *record.moves)
        # The row's id tells this round from one that has taken its number.
        return (
            f"RoundRecord(seats={record.seats}, dealer_id={record.dealer_id}, wins={record.wins}, "
            f"voided={record.voided}, pk={record.pk}){others or ''}"
        )

    def corrected(self) -> RoundRecord:
        raise NotImplementedError

    def moved_to(self, record: RoundRecord) -> "RoundForm":
        """The form for `record` instead, with what was changed in this one."""
        form_for = partial(type(self), record=record, players=self.players, currency=self.currency)
        changed = {form.add_prefix(name) for form in self._forms() for name in form.changed_data}
        data: Any = copy(self.data)
        for field in (field for form in form_for()._forms() for field in form):
            if field.html_name not in changed:
                data.setlist(field.html_name, [] if field.initial is None else [str(field.initial)])
        return form_for(data)

    def _forms(self) -> list[Form]:
        return [self, *(form for part in self.parts() for form in getattr(part, "forms", [part]))]


def player_field(label: Any, players: Sequence[Player], *, required: bool) -> ChoiceField:
    """Its value is an id."""
    choices = [("", "—"), *player_choices(players)]
    return ChoiceField(
        label=label, choices=choices, coerce=int, empty_value=None, required=required
    )


class RowForm(Form):
    """One row of a `RowFormSet`. Its fields are named like "winner-0"."""

    def __init__(self, *args: Any, index: int, players: Sequence[Player], **options: Any) -> None:
        super().__init__(*args, **options)
        self.index, self.players = index, players
        #: Whether the row shows a fact that is on record, rather than room for another.
        self.is_stored = bool(self.initial)

    def is_filled_in(self) -> bool:
        """Whether it holds anything, right or wrong, so that it must not be folded away."""
        return self.is_stored or (self.is_bound and self.has_changed())

    def add_prefix(self, field_name: str) -> str:
        return f"{field_name}-{self.index}"


class RowFormSet(forms.BaseFormSet):  # type: ignore[type-arg]
    """A row for each of `initial`, and the spare ones.

    The round decides how many there are, so no management form is posted.
    """

    def initial_form_count(self) -> int:
        return len(self.initial or ())

    def total_form_count(self) -> int:
        return self.initial_form_count() + self.extra

    @property
    def management_form(self) -> forms.formsets.ManagementForm:
        counts = {
            "TOTAL_FORMS": self.total_form_count(),
            "INITIAL_FORMS": self.initial_form_count(),
        }
        form = forms.formsets.ManagementForm(counts)
        form.full_clean()
        return form

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return super().get_form_kwargs(index) | {"index": index}


def rows_of(
    row: type[RowForm], form: RoundForm, initial: list[dict[str, Any]], *, spare: int
) -> Any:
    """The formset of one kind of row inside a round's form."""
    formset = forms.formset_factory(row, RowFormSet, extra=spare)
    data = form.data if form.is_bound else None
    return formset(data, initial=initial, form_kwargs={"players": form.players})
