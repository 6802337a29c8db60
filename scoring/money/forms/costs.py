"""Something that one person paid for, or got money back for, and others share."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from scoring.base import limits
from scoring.core.standings import totals_over
from scoring.formatting.numbers import money
from scoring.models import Entry, Player, Session
from scoring.money.cash import Split, checksum, split
from scoring.money.selectors.cash import cash_step
from scoring.money.selectors.presence import company_on, tables_on
from scoring.money.selectors.tabs import explaining
from scoring.web.forms import (
    AmountField,
    ChoiceField,
    PlayerField,
    PlayersField,
    TextField,
)

from .base import NOBODY, BalancesForm


class SharedCostForm(BalancesForm):
    CHANGED = _("The shares have changed. Look at them, and save again.")

    payer = PlayerField(NOBODY, label=_("Who paid"), empty_label="—")
    amount = AmountField(label=_("How much"))
    note = TextField(label=_("What for"))
    is_refund = forms.BooleanField(
        label=_("It is a refund"),
        help_text=_("They got this money back, and it is shared out."),
        required=False,
    )
    sharing = ChoiceField(
        label=_("Who shares it"),
        choices=[
            ("everyone", _("Everyone present")),
            ("some", _("Only those ticked")),
            ("amounts", _("An amount for each")),
            ("winners", _("The winners, by their winnings")),
        ],
        initial="everyone",
        widget=forms.RadioSelect,
    )
    sharers = PlayersField(NOBODY, label=_("Players"), required=False)
    guest = TextField(label=_("Someone who did not play"), limit=limits.NAME_LENGTH, required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.step = cash_step(self.tab.currency)
        self.company = company_on(self.tab)
        self.everyone = [*self.company.here, *self.company.gone]
        self.split: Split | None = None
        for player in self.everyone:
            self.fields[f"share-{player.pk}"] = AmountField(label=player.name)

    def share_fields(self) -> list[forms.BoundField]:
        return [self[f"share-{player.pk}"] for player in self.everyone]

    def clean_guest(self) -> str:
        if self.cleaned_data["guest"]:
            raise forms.ValidationError(_("Tap Add for this name, or clear it."))
        return ""

    def clean(self) -> None:
        data, self.total = self.cleaned_data, self.read_amount("amount")
        typed = self._typed_shares() if data.get("sharing") == "amounts" else None
        if self.errors.keys() - {"note", "guest"}:
            return
        payer = data["payer"]
        if typed is None:
            self.split = split(self.total, self._weights(payer), self.step)
        else:
            self.split = self._split_as(typed)
        changes = {player: -share for player, share in self.split.shares.items()}
        changes[payer] = changes.get(payer, 0) + self.total
        if not any(changes.values()):
            raise forms.ValidationError(_("That leaves nobody else with a share."))
        sign = -1 if data["is_refund"] else 1
        self.set_changes({player: sign * change for player, change in changes.items()})

    def left_out(self) -> list[Player]:
        return self.company.gone if self.cleaned_data.get("sharing") == "everyone" else []

    def earlier_costs(self) -> list[Entry]:
        """The latest few, since the table does not show them."""
        costs = Entry.objects.filter(explaining(self.tab), total__isnull=False, voided_at=None)
        return list(costs.order_by("-pk")[:3])

    def checksum(self) -> int:
        """Of the shares alone, so that it can be saved while play goes on."""
        return checksum(self.changes)

    def adjustment(self) -> dict[str, Any]:
        purpose = Entry.Purpose.REFUND if self.cleaned_data["is_refund"] else Entry.Purpose.COST
        return super().adjustment() | {"purpose": purpose, "total": self.total}

    def _typed_shares(self) -> dict[Player, int]:
        typed = {one: self.read_amount(f"share-{one.pk}", optional=True) for one in self.everyone}
        return {player: share for player, share in typed.items() if share}

    def _split_as(self, shares: dict[Player, int]) -> Split:
        if (shared := sum(shares.values())) != self.total:
            amounts = {"sum": shared, "total": self.total, "gap": abs(self.total - shared)}
            raise forms.ValidationError(
                gettext("The shares come to %(sum)s, which is %(gap)s away from %(total)s.")
                % {name: money(amount, self.tab.currency) for name, amount in amounts.items()}
            )
        return Split(shares, [])

    def _weights(self, payer: Player) -> dict[Player, int]:
        """The payer comes first to take what is odd, and then whoever has won most."""
        tables = Session.objects.filter(
            pk__in=[one.pk for one in tables_on(self.tab)], voided=False
        )
        won = {one.player: one.money for one in totals_over(tables).players.values()}
        match self.cleaned_data["sharing"]:
            case "everyone":
                weights = dict.fromkeys(self.company.here, 1)
            case "some":
                weights = dict.fromkeys(self.cleaned_data["sharers"], 1)
            case _winners:
                weights = {player: amount for player, amount in won.items() if amount > 0}
                if not weights:
                    raise forms.ValidationError(_("Nobody is ahead on this night."))
        if not weights:
            raise forms.ValidationError(_("Choose at least one player."))
        arrival = {player: place for place, player in enumerate(won)}
        order = sorted(
            weights, key=lambda one: (one != payer, -won.get(one, 0), arrival.get(one, len(won)))
        )
        return {player: weights[player] for player in order}
