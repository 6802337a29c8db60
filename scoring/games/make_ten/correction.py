"""The form that corrects a round of make ten."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_lazy as _

from scoring.formatting.language import translated
from scoring.games.forms import RoundForm, RowForm, player_field, rows_of
from scoring.models.records import IncidentRecord, RoundRecord, WinRecord
from scoring.rules import IncidentKind
from scoring.rules.facts import MAX_PENALTY
from scoring.rules.seating import MAX_SEATS
from scoring.rules.value import OPENING_NAMES, hand_name
from scoring.web.forms import ChoiceField, WholeNumberField

MOST_WINS = MAX_SEATS - 1


def _hand_choices() -> list[tuple[object, str]]:
    hands = [(red, translated(hand_name(red))) for red in (*range(1, 9), 0)]
    return [("", "—"), *hands, *((kind, translated(name)) for kind, name in OPENING_NAMES.items())]


def _hand_of(win: WinRecord) -> str:
    return win.opening or str(win.red)


class WinRow(RowForm):
    hand = ChoiceField(label=_("Hand"), choices=_hand_choices, required=False)
    drawn = forms.BooleanField(label=_("Self-drawn"), required=False)
    void = forms.BooleanField(label=_("Void"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["winner"] = player_field(_("Winner"), self.players, required=self.is_stored)

    def clean(self) -> None:
        winner, hand = self.cleaned_data.get("winner"), self.cleaned_data.get("hand")
        if winner and not hand:
            self.add_error("hand", _("Choose the hand that won."))
        elif hand and not winner:
            self.add_error("winner", _("Choose who won with this hand."))

    def win(self) -> WinRecord:
        data, hand = self.cleaned_data, self.cleaned_data["hand"]
        return WinRecord(
            player_id=data["winner"],
            red=int(hand) if hand.isdigit() else None,
            self_drawn=data["drawn"],
            opening="" if hand.isdigit() else hand,
            # Cards that were entered would contradict another hand.
            cards=self.initial["cards"] if self.initial.get("hand") == hand else "",
            voided=data["void"],
        )


def _when_choices() -> list[tuple[int, str]]:
    later = [
        (wins, ngettext("After %(count)s win", "After %(count)s wins", wins) % {"count": wins})
        for wins in range(1, MOST_WINS)
    ]
    return [(0, gettext("Before any win")), *later]


class IncidentRow(RowForm):
    incident = ChoiceField(
        label=_("What happened"),
        choices=[(IncidentKind.PENALTY, _("Penalty")), (IncidentKind.LEFT, _("Left the round"))],
        initial=IncidentKind.PENALTY,
        required=False,
    )
    penalty = WholeNumberField(
        label=_("Points to each"), min_value=1, max_value=MAX_PENALTY, required=False
    )
    #: Counted without voided wins, as a player would count.
    when = ChoiceField(
        label=_("When"), choices=_when_choices, coerce=int, initial=0, required=False
    )
    cancel = forms.BooleanField(label=_("Void"), required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        label = _("Player") if self.is_stored else _("Add a penalty, or someone who left")
        self.fields["who"] = player_field(label, self.players, required=self.is_stored)

    def clean(self) -> None:
        data = self.cleaned_data
        is_penalty = data.get("incident") != IncidentKind.LEFT
        if data.get("who") and is_penalty and not data.get("penalty") and not self.errors:
            self.add_error("penalty", _("Enter the penalty’s points."))

    def record(self, wins: Sequence[WinRecord]) -> IncidentRecord:
        data = self.cleaned_data
        # Where each count of wins is reached, among all of them.
        places = [0, *(place for place, win in enumerate(wins, 1) if not win.voided)]
        after = places[min(data["when"] or 0, len(places) - 1)]
        if self.is_stored and "when" not in self.changed_data:
            after = self.initial["after"]  # Even if an earlier win is being voided.
        if data["incident"] == IncidentKind.LEFT:
            return IncidentRecord("left", data["who"], 0, after, data["cancel"])
        return IncidentRecord("penalty", data["who"], data["penalty"], after, data["cancel"])


class MakeTenRoundForm(RoundForm):
    """The wins can be moved on the page. Each posts its index as `order`, which gives the order."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        record = self.record
        self.fields["dealer"] = player_field(_("Dealer"), self.players, required=True)
        self.initial["dealer"] = record.dealer_id
        for place in range(MAX_SEATS):
            label = gettext("Seat %(number)s") % {"number": place + 1}
            self.fields[f"seat-{place}"] = player_field(label, self.players, required=False)
        for place, seat in enumerate(record.seats):
            self.initial[f"seat-{place}"] = seat

        wins = [
            {
                "winner": win.player_id,
                "hand": _hand_of(win),
                "drawn": win.self_drawn,
                "void": win.voided,
                "cards": win.cards,
            }
            for win in record.wins
        ]
        incidents = [
            {
                "who": one.player_id,
                "incident": one.kind,
                "penalty": one.points or None,
                "when": sum(not win.voided for win in record.wins[: one.after]),
                "after": one.after,
                "cancel": one.voided,
            }
            for one in record.incidents
        ]
        spare_wins = max(MOST_WINS - len(record.counted_wins), 1)
        self.wins = rows_of(WinRow, self, wins, spare=spare_wins)
        self.incidents = rows_of(IncidentRow, self, incidents, spare=1)

    def parts(self) -> list[Any]:
        return [self.wins, self.incidents]

    def seating(self) -> list[forms.BoundField]:
        return [self["dealer"], *(self[f"seat-{place}"] for place in range(MAX_SEATS))]

    def shows_seats(self) -> bool:
        """A forgotten round's are only a guess. Any other's show once they are changed."""
        is_changed = self.is_bound and any(one.name in self.changed_data for one in self.seating())
        return self.record.pk is None or is_changed

    def shows_incidents(self) -> bool:
        return any(row.is_filled_in() for row in self.incidents)

    def wins_in_order(self) -> list[WinRow]:
        posted = self.data.getlist("order") if hasattr(self.data, "getlist") else []
        place = {index: place for place, index in enumerate(posted)}
        return sorted(self.wins, key=lambda row: place.get(str(row.index), len(posted)))

    def corrected(self) -> RoundRecord:
        data = self.cleaned_data
        wins = tuple(row.win() for row in self.wins_in_order() if row.cleaned_data.get("winner"))
        incidents = [row.record(wins) for row in self.incidents if row.cleaned_data.get("who")]
        return replace(
            self.record,
            seats=tuple(filter(None, (data[f"seat-{place}"] for place in range(MAX_SEATS)))),
            dealer_id=data["dealer"],
            wins=wins,
            incidents=tuple(sorted(incidents, key=lambda incident: incident.after)),
            voided=data["voided"],
        )
