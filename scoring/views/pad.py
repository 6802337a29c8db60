"""The declare pad. It travels with the table, so that opening it needs no request."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from django.template.loader import render_to_string
from django.utils.translation import get_language

from scoring.display.names import shorten
from scoring.models import Player
from scoring.queries.table import OpenRound
from scoring.rules import HouseRules, Opening, OpeningNotAllowed, Payout, Round, Win, score_round

RED_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@dataclass(frozen=True)
class Pad:
    player: Player
    payer_names: list[str]
    doubles_streak: bool
    keys: str
    openings: list[Payout[Player]]


def pad_for(current: OpenRound, player: Player) -> Pad:
    any_win = current.with_win(Win(player, red=1)).payouts[-1]
    openings = []
    for kind in Opening:
        with suppress(OpeningNotAllowed):
            openings.append(current.with_win(Win(player, opening=kind)).payouts[-1])
    keys = _keys(current.rules, len(any_win.payers), any_win.in_a_row, get_language())
    payer_names = [shorten(payer.name, 14) for payer in any_win.payers]
    return Pad(player, payer_names, bool(any_win.value.doublings), keys, openings)


@lru_cache(maxsize=128)
def _keys(rules: HouseRules, payers: int, in_a_row: bool, language: str) -> str:
    """The nine keys depend on no name, so they are scored on a stand-in round and drawn once."""

    def payout(red: int, self_drawn: bool) -> Payout[int]:
        round = Round(tuple(range(payers + 1)), 0, (Win(0, red, self_drawn),))
        return score_round(rules, round, previous_winner=0 if in_a_row else None).payouts[0]

    keys = [(red, payout(red, False), payout(red, True)) for red in RED_COUNTS]
    return render_to_string("table/pad_keys.html", {"keys": keys})
