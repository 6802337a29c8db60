"""A sitting in a session file. Its cash is not here, but among the session's payments."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.games.interface import FindPlayer
from scoring.models.records import Move, RoundRecord, TermsRecord
from scoring.parsing import json_fields
from scoring.parsing.amounts import write_amount
from scoring.parsing.json_fields import Fields, items, refusals_in, without_empty

from .moves import BuyIn, CashOut, Net, SharedBy, counted
from .sitting import Sitting

_KINDS = (BuyIn.kind, CashOut.kind, Net.kind)


def read_round(
    found: Fields, terms: TermsRecord, find_player: FindPlayer, currency: str
) -> RoundRecord:
    is_whole = not (found.is_on("unfinished") or found.is_on("voided"))
    values = found.need("moves", items) if is_whole else found.get("moves", items) or []
    moves, names = [], {}
    for number, value in enumerate(values[: limits.MOVES_IN_ROUND + 1], 1):
        with refusals_in(_("Move %(number)s", number=number)):
            given = Fields(value, ("player", *_KINDS))
            player_id = given.need("player", find_player)
            names[player_id] = given.need("player", json_fields.text)
            moves.append(_read_move(given, player_id, currency))
    if shared_by := found.get("shared_by", partial(_read_bearers, find_player, names)):
        moves.append(shared_by.move)
    seats = found.get("seats", lambda value: tuple(map(find_player, items(value))))
    record = RoundRecord(terms, seats or tuple(names), moves=tuple(moves))
    if is_whole:
        Sitting(record, names).check_chips(currency)
    return record


def _read_move(given: Fields, player_id: int, currency: str) -> Move:
    if len(kinds := [kind for kind in _KINDS if kind in given]) != 1:
        raise Refusal(_("A move has one of “buy_in”, “cash_out” and “net”."))
    amount = given.need(kinds[0], partial(json_fields.score, currency=currency))
    return counted(kinds[0], player_id, int(amount))


def _read_bearers(find_player: FindPlayer, played: Mapping[int, str], value: object) -> SharedBy:
    if not isinstance(value, list):
        who: Any = json_fields.one_of(value, ("winners", "everyone"))
        return SharedBy(who=who)
    bearers = tuple(map(find_player, value))
    if not {*bearers} <= played.keys():
        raise Refusal(_("Only someone who played can bear the difference."))
    return SharedBy(who="chosen", players=bearers)


def write_round(record: RoundRecord, names: Mapping[int, str], currency: str) -> dict[str, Any]:
    sitting = Sitting(record, names)
    shared_by = sitting.shared_by
    return without_empty(
        seats=record.seats != tuple(sitting.nets) and [names[seat] for seat in record.seats],
        moves=[
            {"player": names[one.player_id], one.kind: write_amount(one.amount, currency)}
            for one in sitting.counts
        ],
        shared_by=shared_by and ([names[one] for one in shared_by.players] or shared_by.who),
    )
