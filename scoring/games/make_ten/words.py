"""A round's facts in words, for the change log."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from scoring.formatting.language import translated
from scoring.formatting.names import listed, marked_voided
from scoring.models.records import IncidentRecord, RoundRecord, WinRecord
from scoring.rules import IncidentKind, Opening, read_cards
from scoring.rules.value import OPENING_NAMES, hand_name

from .cards import card_text


def facts_in_words(record: RoundRecord, names: Mapping[int, str]) -> list[str]:
    assert record.dealer_id is not None
    seating = _("%(dealer)s deals to %(seats)s") % {
        "dealer": names[record.dealer_id],
        "seats": listed(names[seat] for seat in record.seats),
    }
    steps = [
        marked_voided(f"{names[win.player_id]}: {hand_in_words(win)}", voided=win.voided)
        for win in record.wins
    ] or [_("No winner")]
    for earlier, one in enumerate(record.incidents):
        text = marked_voided(f"{names[one.player_id]}: {_incident(one)}", voided=one.voided)
        steps.insert(one.after + earlier, text)
    return [seating, *steps]


def tap_in_words(tap: Mapping[str, Any]) -> str:
    match tap:
        case {"kind": "win", "player": player}:
            win = WinRecord(0, tap["red"], tap["self_drawn"], tap["opening"])
            return _("%(player)s, %(hand)s") % {"player": player, "hand": hand_in_words(win)}
        case {"kind": "self_drawn", "on": True}:
            return _("%(player)s’s win marked self-drawn") % tap
        case {"kind": "self_drawn"}:
            return _("%(player)s’s win marked not self-drawn") % tap
        case {"kind": "penalty"}:
            return _("%(player)s · penalty, %(points)s to each") % tap
        case {"kind": "left", "player": player}:
            return f"{player} · {_('Left the round')}"
        case {"kind": "ran_out"}:
            return _("Cards ran out")
    return ""


def hand_in_words(win: WinRecord) -> str:
    hand = OPENING_NAMES[Opening(win.opening)] if win.opening else hand_name(win.red or 0)
    cards = " ".join(map(card_text, read_cards(win.cards)))
    return " · ".join(filter(None, [translated(hand), _("Self-drawn") * win.self_drawn, cards]))


def _incident(incident: IncidentRecord) -> str:
    if incident.kind == IncidentKind.LEFT:
        return _("Left the round")
    return _("Penalty of %(points)s") % {"points": incident.points}
