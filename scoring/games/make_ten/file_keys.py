"""Make ten's keys in a session file. See `docs/formats.md`."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.models.records import IncidentRecord, RoundRecord, TermsRecord, WinRecord
from scoring.parsing.json_fields import (
    Fields,
    boolean,
    items,
    one_of,
    read_object,
    text,
    whole_number,
    without_empty,
)
from scoring.rules import (
    Card,
    HouseRules,
    Incident,
    IncidentKind,
    Opening,
    Win,
    read_card,
    read_cards,
)
from scoring.rules.facts import MAX_PENALTY
from scoring.rules.hands import HAND_SIZE, check_eight_different
from scoring.rules.house import CHOICES
from scoring.rules.seating import MAX_SEATS, check_seats

from .facts import win_record

FindPlayer = Callable[[object], int]

_MOST_IN_ROUND = 1_000
_RULES = {key: partial(one_of, choices=choices) for key, choices in CHOICES.items()}


def read_rules(value: object) -> HouseRules:
    return HouseRules.preset(**read_object(value, _RULES))


def read_round(found: Fields, terms: TermsRecord, find_player: FindPlayer) -> RoundRecord:
    seats = found.get("seats", lambda value: tuple(map(find_player, items(value))))
    if seats is not None and not 0 < len(seats) <= MAX_SEATS:
        check_seats(seats)
    wins = _within_limit(
        found.need("wins", items), _("A round has at most 1,000 wins, voided ones included.")
    )
    incidents = _within_limit(
        found.get("incidents", items) or [], _("A round has at most 1,000 incidents.")
    )
    return RoundRecord(
        terms,
        seats or (),
        found.get("dealer", find_player),
        tuple(_read_win(value, find_player) for value in wins),
        tuple(_read_incident(value, find_player, len(wins)) for value in incidents),
    )


def _within_limit(values: list[object], too_many: Message) -> list[object]:
    if len(values) > _MOST_IN_ROUND:
        raise Refusal(too_many)
    return values


def _read_win(value: object, find_player: FindPlayer) -> WinRecord:
    schema = {
        "player": find_player,
        "red": partial(whole_number, least=0, most=HAND_SIZE),
        "cards": _read_cards,
        "opening": partial(one_of, choices=tuple(Opening)),
        "self_drawn": boolean,
        "voided": boolean,
    }
    given = read_object(value, schema, required=["player"])  # type: ignore[arg-type]
    voided = given.pop("voided", False)
    return win_record(Win(**given), voided=voided)


def _read_cards(value: object) -> tuple[Card, ...]:
    if isinstance(value, str):
        cards = read_cards(value)
    else:
        cards = tuple(read_card(text(card)) for card in items(value))
    check_eight_different(cards)
    return cards


def _read_incident(value: object, find_player: FindPlayer, wins: int) -> IncidentRecord:
    schema = {
        "kind": partial(one_of, choices=tuple(IncidentKind)),
        "player": find_player,
        "points": partial(whole_number, least=1, most=MAX_PENALTY),
        "after": partial(whole_number, least=0, most=wins),
        "voided": boolean,
    }
    given = read_object(value, schema, required=["kind", "player"])  # type: ignore[arg-type]
    if given["kind"] == IncidentKind.PENALTY and "points" not in given:
        raise Refusal(_("The key “%(key)s” is missing.", key="points"))
    voided = given.pop("voided", False)
    incident = Incident(**given)
    return IncidentRecord(
        str(incident.kind), incident.player, incident.points, incident.after, voided
    )


def write_round(record: RoundRecord, names: Mapping[int, str]) -> dict[str, Any]:
    assert record.dealer_id is not None
    incidents = [
        {"kind": one.kind, "player": names[one.player_id]}
        | without_empty(points=one.points, after=one.after, voided=one.voided)
        for one in record.incidents
    ]
    return {
        "seats": [names[seat] for seat in record.seats],
        "dealer": names[record.dealer_id],
        "wins": [_write_win(win, names) for win in record.wins],
        **without_empty(incidents=incidents),
    }


def _write_win(win: WinRecord, names: Mapping[int, str]) -> dict[str, Any]:
    return {
        "player": names[win.player_id],
        **({"opening": win.opening} if win.opening else {"red": win.red}),
        **without_empty(self_drawn=win.self_drawn, cards=win.cards.split(), voided=win.voided),
    }


def fingerprint(record: RoundRecord, names: Mapping[int, str]) -> list[Any]:
    written = write_round(record, names)
    wins = [
        [
            names[win.player_id],
            win.red,
            win.self_drawn,
            win.opening or None,
            sorted(win.cards.split()),
            win.voided,
        ]
        for win in record.wins
    ]
    return [written["seats"], written["dealer"], wins + written.get("incidents", [])]
