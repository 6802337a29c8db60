"""The questions beside a preview."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.base.names import name_key, read_name
from scoring.base.refusals import Refusal
from scoring.models import ImportedPart
from scoring.parsing.amounts import POINTS
from scoring.parsing.currencies import DOLLAR
from scoring.parsing.dates import Order, read_year
from scoring.web.forms import (
    AmountField,
    ChoiceField,
    CurrencyField,
    Form,
    TextField,
    refusals_as_errors,
)

from .content import Options
from .headings import Role
from .naming import MOST_NAMES, Match, Naming
from .tables import Shape, SheetTable

_POINTS_ONLY = "points"
_ANSWERS = {"yes": True, "no": False}


@dataclass(frozen=True)
class NameRow:
    field: forms.BoundField
    match: Match
    alike: list[str]


class _CurrencyOrPoints(CurrencyField):
    """Here an empty choice is no answer yet."""

    def _currencies(self) -> list[tuple[str, Any]]:
        (_empty, points_only), *currencies = super()._currencies()
        return [("", "—"), (_POINTS_ONLY, points_only), *currencies]


def _either(label: Any, yes: Any, no: Any) -> ChoiceField:
    choices = [("yes", yes), ("no", no)]
    return ChoiceField(label=label, choices=choices, required=False, widget=forms.RadioSelect)


class SheetForm(Form):
    """It keeps only the questions that its tables leave open."""

    currency = _CurrencyOrPoints(required=False)
    per_point = AmountField(
        label=_("Stake for each point"),
        help_text=_("Only if the cells are points or chips. Leave it empty if they are money."),
    )
    game = TextField(
        label=_("Game"),
        limit=limits.NAME_LENGTH,
        required=False,
        widget=forms.TextInput({"autocomplete": "off", "list": "known-games"}),
    )
    order = ChoiceField(
        label=_("Dates"),
        choices=[(Order.DAY_FIRST, _("Day first")), (Order.MONTH_FIRST, _("Month first"))],
        coerce=Order,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    year = AmountField(label=_("The first date’s year"))
    zeros = _either(_("A player whose figures are all 0"), _("Played"), _("Was not there"))
    sums = _either(_("Rows that could be either"), _("Are totals"), _("Are rounds"))
    owed = ChoiceField(
        label=_("Are these nights settled?"),
        choices=[("no", _("Settled")), ("yes", _("Still owed"))],
        initial="no",
        required=False,
        widget=forms.RadioSelect,
    )
    difference = ChoiceField(
        label=_("What does not add up to zero"),
        choices=[
            ("skip", _("Leave it out")),
            ("winners", _("The winners bear it")),
            ("everyone", _("Everyone bears it")),
        ],
        required=False,
        widget=forms.RadioSelect,
    )

    def __init__(self, data: Any = None, *, tables: Sequence[SheetTable]) -> None:
        super().__init__(data)
        self._ask_only_what_is_open(tables)
        self._naming = Naming({})
        self._matches = self._names_to_ask_about(tables)
        for key, match in self._matches.items():
            self.fields[f"name-{key}"] = TextField(
                label=match.written,
                initial=match.name,
                limit=limits.NAME_LENGTH,
                required=False,
                widget=forms.TextInput({"autocomplete": "off", "list": "known-players"}),
            )
        if self.is_bound:
            # A change of columns can bring fields that the page did not have.
            first = {name: self[name].initial for name in self.fields}
            self.data = {name: one for name, one in first.items() if one} | dict(data.items())

    def clean_year(self) -> int | None:
        with refusals_as_errors():
            return read_year(self.cleaned_data["year"])

    def questions(self) -> list[forms.BoundField]:
        asked = ("currency", "order", "year", "zeros", "game", "owed", "per_point")
        return [self[name] for name in asked if name in self.fields]

    def name_rows(self) -> list[NameRow]:
        alike = self._naming.alike(self._matches.values())
        return [
            NameRow(self[f"name-{key}"], match, alike.get(match.name, []))
            for key, match in self._matches.items()
        ]

    def known_names(self) -> list[str]:
        return [player.name for player in self._naming.current.values()]

    def options(self) -> Options:
        """Of a valid form, or the first answers of one that is not bound."""
        answers = self.cleaned_data if self.is_bound else self.initial
        currency, difference = answers.get("currency") or None, answers.get("difference", "")
        return Options(
            currency=POINTS if currency == _POINTS_ONLY else currency,
            per_point=answers.get("per_point", ""),
            game=answers.get("game", ""),
            order=answers.get("order"),
            year=answers.get("year"),
            zeros_played=_ANSWERS.get(answers.get("zeros", "")),
            sums_are_totals=_ANSWERS.get(answers.get("sums", "")),
            shared_by=difference if difference != "skip" else "",
            owed=answers.get("owed") == "yes",
            skip_unbalanced=difference == "skip",
            names={key: answers.get(f"name-{key}", "") for key in self._matches},
        )

    def _ask_only_what_is_open(self, tables: Sequence[SheetTable]) -> None:
        of_nights = [table for table in tables if table.shape != Shape.SPLITWISE]
        is_open = {
            "currency": any(Role.CURRENCY not in table.column for table in tables),
            "per_point": bool(of_nights),
            "game": bool(of_nights),
            "order": any(table.doubtful_date for table in tables),
            "year": any(table.needs_year for table in tables),
            "zeros": any(table.zeros_may_be_absences for table in tables),
            "owed": bool(of_nights),
        }
        for name, asked in is_open.items():
            if not asked:
                del self.fields[name]
        signed = {table.currency or ("$" in table.signs and DOLLAR) for table in of_nights}
        if len(signed) == 1 and is_open["currency"]:
            self.initial["currency"] = signed.pop() or ""
        if all(table.shape != Shape.POKERNOW for table in tables):
            self.initial["game"] = _game_last_imported() or gettext("Cards")

    def _names_to_ask_about(self, tables: Sequence[SheetTable]) -> dict[str, Match]:
        """By key, the new ones first. The preview names the place of one that cannot be read."""
        matches: dict[str, Match] = {}
        for written in (name for table in tables for name in table.names):
            with suppress(Refusal):
                matches.setdefault(name_key(written), self._naming.match(read_name(written)))
        return dict(sorted(matches.items(), key=lambda item: not item[1].is_new)[:MOST_NAMES])


def _game_last_imported() -> str | None:
    """Most likely the same sheet has come back with more rows."""
    parts = ImportedPart.objects.filter(sheet_import__taken_back_at=None, session__isnull=False)
    return parts.order_by("pk").values_list("session__opening_terms__name", flat=True).last()
