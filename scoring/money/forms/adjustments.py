"""Adjustments and opening balances."""

import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.db.models.functions import Length
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base.names import harmless, name_key
from scoring.formatting.numbers import money, signed_money
from scoring.models import Entry, Player
from scoring.money.selectors.effects import home_of
from scoring.money.selectors.tabs import balances_of, opening_balances, players_on, players_to_offer
from scoring.money.services.adjustments import each_gives
from scoring.web.forms import (
    AmountField,
    ChoiceField,
    PlayerField,
    PlayersField,
    TextField,
)

from .base import NOBODY, BalancesForm

_OPENING_BOX = re.compile(r"owe[sd]-([0-9]{1,18})")
_MOST_FOUND = 10


class AdjustmentForm(BalancesForm):
    PURPOSES = {
        Entry.Purpose.FORGIVE: _("Each of the others lets the player off this amount."),
        Entry.Purpose.SHARE: _("The player and the others bear this amount equally."),
        Entry.Purpose.FINE: _("The player owes this amount to each of the others."),
    }

    purpose = ChoiceField(choices=[(one.value, one.label) for one in PURPOSES], initial="forgive")
    player = PlayerField(NOBODY, label=_("Player"), empty_label="—")
    others = PlayersField(NOBODY, label=_("The others"))
    amount = AmountField(label=_("Amount"))
    note = TextField(label=_("Reason"))

    def clean(self) -> None:
        data, amount = self.cleaned_data, self.read_amount("amount")
        if self.errors.keys() - {"note"}:
            return
        player, others = data["player"], list(data["others"])
        if player in others:
            raise forms.ValidationError(_("The player cannot also be one of the others."))
        debt = max(-balances_of(home_of(self.tab)).get(player, 0), 0)
        if data["purpose"] == Entry.Purpose.FORGIVE and amount * len(others) > debt:
            raise forms.ValidationError(
                gettext("That forgives more than %(player)s owes here, which is %(debt)s.")
                % {"player": player, "debt": money(debt, self.tab.currency)}
            )
        # What does not divide evenly stays with the player whose loss it was.
        each = {"forgive": amount, "share": amount // (len(others) + 1), "fine": -amount}
        self.set_changes(each_gives(player, others, each[data["purpose"]]))

    def adjustment(self) -> dict[str, Any]:
        return super().adjustment() | {"purpose": self.cleaned_data["purpose"]}


class OpeningBalancesForm(BalancesForm):
    """A paper book's balances: for each player, what they owe or what they are owed.

    It starts with rows for a few players, and gains one for each name that holds `find`.
    """

    note = TextField(label=_("Reason"), initial=_("Opening balances"))
    again = forms.BooleanField(
        label=_("Add these to the earlier ones"),
        error_messages={"required": _("Tick this, or cancel and void the earlier ones.")},
    )

    def __init__(self, *args: Any, find: str = "", **options: Any) -> None:
        super().__init__(*args, **options)
        self.earlier = opening_balances(self.tab).last()
        if self.earlier is None:
            del self.fields["again"]
        elif "asked" not in self.data:
            # Sent by a page that had no such question, as the first release's had not.
            self.fields["again"].required = False
        boxes = filter(None, map(_OPENING_BOX.fullmatch, self.data or self.initial))
        shown = players_on(self.tab).filter(pk__in={int(box[1]) for box in boxes})
        self.found = list(self._named(find)[:_MOST_FOUND]) if find else []
        self.players = list(dict.fromkeys([*(shown or players_to_offer(self.tab)), *self.found]))
        for player in self.players:
            self.fields[f"owes-{player.pk}"] = AmountField(label=_("Owes"))
            self.fields[f"owed-{player.pk}"] = AmountField(label=_("Is owed"))

    def rows(self) -> list[tuple[Player, forms.BoundField, forms.BoundField]]:
        return [(one, self[f"owes-{one.pk}"], self[f"owed-{one.pk}"]) for one in self.players]

    def has_other_players(self) -> bool:
        return players_on(self.tab).count() > len(self.players)

    def clean(self) -> None:
        changes = {
            player: self.read_amount(f"owed-{player.pk}", optional=True)
            - self.read_amount(f"owes-{player.pk}", optional=True)
            for player in self.players
        }
        if self.errors.keys() - {"note", "again"}:
            return
        if difference := sum(changes.values()):
            raise forms.ValidationError(
                gettext("Balances must add up to zero, but these come to %(sum)s.")
                % {"sum": signed_money(difference, self.tab.currency)}
            )
        self.set_changes(changes)

    def adjustment(self) -> dict[str, Any]:
        return super().adjustment() | {"purpose": Entry.Purpose.OPENING}

    def _named(self, text: str) -> QuerySet[Player]:
        matches = players_on(self.tab).filter(key__contains=name_key(harmless(text)))
        return matches.order_by(Length("key"), "key")
