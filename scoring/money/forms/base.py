"""What the forms of a tab share."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.models import Player, Tab
from scoring.money.cash import checksum
from scoring.money.selectors.effects import effect_of
from scoring.money.selectors.tabs import players_on, players_to_offer
from scoring.parsing.amounts import read_amount, read_optional_amount
from scoring.web.forms import (
    Form,
    WholeNumberField,
)

NOBODY = Player.objects.none()


class TabForm(Form):
    """Its players are those on the tab, and its amounts are in the tab's currency."""

    def __init__(self, *args: Any, tab: Tab, **options: Any) -> None:
        super().__init__(*args, **options)
        self.tab = tab
        fields = [one for one in self.fields.values() if isinstance(one, forms.ModelChoiceField)]
        offered = [(player.pk, player.name) for player in players_to_offer(tab)] if fields else []
        for field in fields:
            field.queryset = players_on(tab)
            field.widget.choices = [("", field.empty_label)] * bool(field.empty_label) + offered

    def read_amount(self, name: str, currency: str = "", *, optional: bool = False) -> int:
        """The field's amount, or 0 with an error on the field."""
        read = read_optional_amount if optional else read_amount
        try:
            return read(self.cleaned_data.get(name, ""), currency or self.tab.currency)
        except Refusal as refusal:
            self.add_error(name, translated(refusal.message))
            return 0


class BalancesForm(TabForm):
    """Changes balances with no money moving, and shows its effect while it is filled in."""

    CHANGED = _("The balances have changed. Look at them, and save again.")

    #: The `checksum` of what the preview showed. A win can change that.
    shown = WholeNumberField(required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        #: Set by `clean` as soon as it can be told, even while the reason is missing.
        self.changes: dict[Player, int] = {}

    def checksum(self) -> int:
        """Of the balances that it leaves."""
        return checksum({one.player: one.after for one in effect_of(self.tab, self.changes).shifts})

    def set_changes(self, changes: dict[Player, int]) -> None:
        self.changes = changes
        if self.cleaned_data.get("shown") not in (None, self.checksum()):
            raise forms.ValidationError(self.CHANGED)

    def adjustment(self) -> dict[str, Any]:
        """The arguments of `adjust`."""
        return {"tab_id": self.tab.pk, "changes": self.changes, "note": self.cleaned_data["note"]}
