"""Between the ledger's records and the engine's values."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, TypeVar

from scoring import rules
from scoring.models import Player
from scoring.models.records import IncidentRecord, RoundRecord, TermsRecord, WinRecord
from scoring.rules.cards import write_cards

KEY = "make-ten"
P = TypeVar("P", Player, int)

_DEFAULTS = asdict(rules.HouseRules())


def make_ten_terms(house: rules.HouseRules, stake: int = 0) -> TermsRecord:
    return TermsRecord(KEY, rules=changed_rules(house), stake=stake)


def changed_rules(house: rules.HouseRules) -> dict[str, Any]:
    return {key: value for key, value in asdict(house).items() if value != _DEFAULTS[key]}


def house_rules(terms: TermsRecord) -> rules.HouseRules:
    return rules.HouseRules(**terms.rules)


def win_record(win: rules.Win[int], *, voided: bool = False) -> WinRecord:
    """From a win whose player is an id."""
    opening, cards = str(win.opening or ""), write_cards(win.cards)
    return WinRecord(win.player, win.red, win.self_drawn, opening, cards, voided)


def engine_win(win: WinRecord, player: P) -> rules.Win[P]:
    opening = rules.Opening(win.opening) if win.opening else None
    cards = rules.read_cards(win.cards) if win.cards else ()
    return rules.Win(player, win.red, win.self_drawn, opening, cards)


def engine_round(record: RoundRecord, players: Mapping[int, P]) -> rules.Round[P]:
    """Without what is voided."""
    assert record.dealer_id is not None

    def incident(one: IncidentRecord) -> rules.Incident[P]:
        after = one.after - sum(win.voided for win in record.wins[: one.after])
        kind = rules.IncidentKind(one.kind)
        return rules.Incident(kind, players[one.player_id], one.points, after)

    return rules.Round(
        tuple(players[seat] for seat in record.seats),
        players[record.dealer_id],
        tuple(engine_win(win, players[win.player_id]) for win in record.counted_wins),
        tuple(map(incident, record.counted_incidents)),
    )
