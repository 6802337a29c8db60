"""A sensible player: wins when it can, and keeps the cards most likely to pair, red ones first."""

from collections.abc import Container, Sequence
from typing import Any

from .cards import DECK, Card
from .deal import Action, Deal, Move, View
from .facts import P
from .hands import PARTNER_RANK, count_red, pair_up


def choose(view: View[Any]) -> Move:
    """It takes a discard only to gain a pair, so a deal among such players always ends."""
    if view.payouts:
        return max(view.payouts, key=lambda move: view.payouts[move].points)
    if Move(Action.DRAW) not in view.moves:
        return Move(Action.DISCARD, _least_useful(view))
    if Move(Action.TAKE) in view.moves and partner_in(view.hand, view.discards[-1]):
        return Move(Action.TAKE)
    return Move(Action.DRAW)


def play_on(deal: Deal[P], *, people: Container[P] = ()) -> None:
    """Move for everyone else, until the deal ends or waits for one of `people`."""
    while (player := deal.to_move) is not None and player not in people:
        deal.play(choose(deal.view(player)))


def partner_in(hand: Sequence[Card], card: Card) -> Card | None:
    """An unpaired card of the hand that would pair with `card`."""
    unpaired = pair_up(hand).unpaired
    return next((held for held in unpaired if held.rank == PARTNER_RANK[card.rank]), None)


def _least_useful(view: View[Any]) -> Card:
    seen = view.seen
    unseen_ranks = [card.rank for card in DECK if card not in seen]

    def promise_without(discard: Card) -> tuple[int, int, int]:
        kept = [card for card in view.hand if card != discard]
        pairing = pair_up(kept)
        wanted = {PARTNER_RANK[card.rank] for card in pairing.unpaired}
        return len(pairing.pairs), sum(rank in wanted for rank in unseen_ranks), count_red(kept)

    return max(view.hand, key=promise_without)
