"""Something that one player paid for, and others share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.core.forms import (
    AmountField,
    ChoiceField,
    PlayerField,
    PlayersField,
    TextField,
)
from scoring.core.standings import totals_of
from scoring.models import Entry, Player
from scoring.money.cash import Split, checksum, split
from scoring.money.selectors.cash import cash_step

from .base import NOBODY, BalancesForm


class SharedCostForm(BalancesForm):
    CHANGED = _("The shares have changed. Look at them, and save again.")

    payer = PlayerField(NOBODY, label=_("Who paid"), empty_label="—")
    amount = AmountField(label=_("How much"))
    note = TextField(label=_("What for"))
    sharing = ChoiceField(
        label=_("Who shares it"),
        choices=[
            ("everyone", _("Everyone present")),
            ("some", _("Only those ticked")),
            ("winners", _("The winners, by their winnings")),
        ],
        initial="everyone",
        widget=forms.RadioSelect,
    )
    sharers = PlayersField(NOBODY, label=_("Players"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.step = cash_step(self.tab.currency)
        self.split: Split | None = None

    def clean(self) -> None:
        self.total = self.read_amount("amount")
        if self.errors.keys() - {"note"}:
            return
        payer = self.cleaned_data["payer"]
        self.split = split(self.total, self._weights(payer), self.step)
        changes = {player: -share for player, share in self.split.shares.items()}
        changes[payer] = changes.get(payer, 0) + self.total
        if not any(changes.values()):
            raise forms.ValidationError(_("That leaves nobody else with a share."))
        self.set_changes(changes)

    def earlier_costs(self) -> list[Entry]:
        """The latest few, since the table does not show them."""
        costs = self.tab.entries.filter(purpose=Entry.Purpose.COST, voided_at=None)
        return list(costs.order_by("-pk")[:3])

    def checksum(self) -> int:
        """Of the shares alone, so that it can be saved while play goes on."""
        return checksum(self.changes)

    def adjustment(self) -> dict[str, Any]:
        return super().adjustment() | {"purpose": Entry.Purpose.COST, "total": self.total}

    def _weights(self, payer: Player) -> dict[Player, int]:
        """The payer comes first to take what is odd, and then whoever has won most."""
        won = {one.player: one.money for one in totals_of(self.tab.session).players.values()}
        match self.cleaned_data["sharing"]:
            case "everyone":
                weights = dict.fromkeys(won, 1)
            case "some":
                weights = dict.fromkeys(self.cleaned_data["sharers"], 1)
                if not weights:
                    raise forms.ValidationError(_("Choose at least one player."))
            case _winners:
                weights = {player: amount for player, amount in won.items() if amount > 0}
                if not weights or self.tab.session.voided:
                    raise forms.ValidationError(_("Nobody is ahead in this session."))
        order = sorted(weights, key=lambda player: (player != payer, -won.get(player, 0)))
        return {player: weights[player] for player in order}
