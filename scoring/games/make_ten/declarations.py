"""Make ten's own spreadsheet: a row for each declaration."""

from collections.abc import Iterator

from scoring.games.interface import RoundScore
from scoring.rules.cards import write_cards

COLUMNS = (
    *("dealer", "winner", "red", "self_drawn", "opening", "cards", "doublings"),
    *("points", "payers", "points_won"),
)


def rows(score: RoundScore) -> Iterator[tuple[tuple[object, ...], int]]:
    result = score.detail
    for payout in result.payouts:
        win = payout.win
        cells = (
            *(result.round.dealer.name, win.player.name, win.red, int(win.self_drawn)),
            *(win.opening, write_cards(win.cards), " ".join(payout.value.doublings)),
            *(payout.points, len(payout.payers), payout.total),
        )
        yield cells, payout.total
