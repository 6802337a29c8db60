"""Correcting a sitting."""

from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.games.forms import RoundForm, RowForm, player_field, rows_of
from scoring.games.player_choices import player_choices
from scoring.models.records import Move, RoundRecord
from scoring.parsing.amounts import read_score, write_amount
from scoring.web.forms import CHOICE_ERRORS, ChoiceField, TextField, refusals_as_errors

from .moves import Banker, BuyIn, Cash, CashOut, Net, SharedBy, counted
from .sitting import Count, Sitting

_SPARE_ROWS = 4
_KINDS = {BuyIn.kind: _("Buy-in"), CashOut.kind: _("Cash-out"), Net.kind: _("Result")}
_BEARERS = {
    "": _("Nobody: the chips add up"),
    "winners": _("The winners"),
    "everyone": _("Everyone"),
    "chosen": _("Those ticked below"),
}


class MoveRow(RowForm):
    move = ChoiceField(label=_("What"), choices=_KINDS.items(), required=False)
    # Plain text, since a phone's number keys have no minus sign.
    amount = TextField(label=_("Amount"), required=False)
    currency = ""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["player"] = player_field(_("Player"), self.players, required=False)

    def has_changed(self) -> bool:
        """A spare row's kind always has a value, which alone says nothing."""
        return bool({*self.changed_data} - (set() if self.is_stored else {"move"}))

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors or not data["amount"]:
            return
        if not (data["player"] and data["move"]):
            raise forms.ValidationError(_("Choose whose amount this is, or clear it."))
        with refusals_as_errors():
            amount = int(read_score(data["amount"], self.currency))
            data["counted"] = counted(data["move"], data["player"], amount)


class SittingForm(RoundForm):
    """A row for each buy-in and cash-out. One whose amount is cleared is taken out."""

    shared_by = ChoiceField(
        label=_("Who bears a difference"), choices=_BEARERS.items(), required=False
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.names = {player.pk: player.name for player in self.players}
        self.stored = Sitting(self.record, self.names)
        counts, shared_by = self.stored.counts, self.stored.shared_by
        rows = [self._row(one) for one in counts] or [
            {"player": seat, "move": Net.kind} for seat in self.record.seats
        ]
        self.moves = rows_of(MoveRow, self, rows, spare=_SPARE_ROWS)
        for row in self.moves:
            row.currency = self.currency
        self.fields["bearers"] = forms.TypedMultipleChoiceField(
            label=_("Players"),
            choices=player_choices([one for one in self.players if one.pk in self.record.seats]),
            coerce=int,
            required=False,
            widget=forms.CheckboxSelectMultiple,
            error_messages=CHOICE_ERRORS,
        )
        if shared_by:
            self.initial = {
                **self.initial,
                "shared_by": shared_by.who,
                "bearers": shared_by.players,
            }

    def _row(self, count: Count) -> dict[str, Any]:
        amount = write_amount(count.amount, self.currency)
        return {"player": count.player_id, "move": count.kind, "amount": amount}

    def parts(self) -> list[Any]:
        return [self.moves]

    def shows_spare_rows(self) -> bool:
        return any(row.is_filled_in() for row in self.moves.extra_forms)

    def has_cash(self) -> bool:
        return any(move.kind == Cash.kind for move in self.record.moves)

    def clean(self) -> None:
        if self.moves.is_valid() and not self.errors and not self.cleaned_data["voided"]:
            with refusals_as_errors():
                Sitting(self.corrected(), self.names).check_chips(self.currency)

    def corrected(self) -> RoundRecord:
        record = replace(self.record, voided=self.cleaned_data["voided"])
        if not ({*self.changed_data} - {"voided"} or self.moves.has_changed()):
            return record
        cash = [move for move in record.moves if move.kind in (Banker.kind, Cash.kind)]
        moves = (*self._counts(), *cash, *self._shared_by())
        named = (player_id for move in moves for player_id in move.player_ids)
        return replace(record, seats=tuple(dict.fromkeys([*record.seats, *named])), moves=moves)

    def _counts(self) -> list[Move]:
        """A forgotten buy-in goes first, since it was made while its player had chips."""
        stored, added = (
            [row.cleaned_data["counted"] for row in rows if "counted" in row.cleaned_data]
            for rows in (self.moves.initial_forms, self.moves.extra_forms)
        )
        bought = [move for move in added if move.kind == BuyIn.kind]
        return [*bought, *stored, *(move for move in added if move.kind != BuyIn.kind)]

    def _shared_by(self) -> list[Move]:
        who = self.cleaned_data["shared_by"]
        players = self.cleaned_data["bearers"] if who == "chosen" else ()
        return [SharedBy(who=who, players=players).move] if who else []
