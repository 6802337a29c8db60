"""Who sits and who deals in a round that has not begun. `earlier` rounds come newest first."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from scoring.models.records import RoundRecord, TermsRecord

from .registry import game_of


def new_round(
    terms: TermsRecord,
    table: RoundRecord,
    earlier: Iterable[RoundRecord],
    *,
    seats: Sequence[int] = (),
    dealer_id: int | None = None,
) -> RoundRecord:
    """`table` is the round in whose seats everyone is sitting now.

    The deal goes on from the game's own last round, whatever was played in between. A change of
    game names its `seats`. A released page's does not, and gets those that its screen showed.
    """
    game = game_of(terms)
    if not game.has_dealer:
        return RoundRecord(terms, tuple(seats or table.seats)[: game.max_seats])
    is_same_game = table.terms.game == terms.game
    previous = _last_round_of(terms, earlier) or (table.blank() if is_same_game else None)
    usual_seats = previous.seats if previous and not is_same_game else table.seats
    seats = tuple(seats or usual_seats)[: game.max_seats]
    if dealer_id not in seats:
        dealer_id = game.next_dealer(terms, previous, seats) if previous else seats[0]
    return RoundRecord(terms, seats, dealer_id)


def with_due_dealer(
    was: RoundRecord,
    now: RoundRecord,
    earlier_before: Iterable[RoundRecord],
    earlier_now: Iterable[RoundRecord],
) -> RoundRecord:
    """The open round after a change to its terms or to the rounds before it.

    The deal follows the change, unless the cards are out or the table had named its dealer.
    """
    if now.has_begun or (now.seats, now.dealer_id) != (was.seats, was.dealer_id):
        return now
    if was.dealer_id != new_round(was.terms, was, earlier_before).dealer_id:
        return now
    return replace(now, dealer_id=new_round(now.terms, now, earlier_now).dealer_id)


def _last_round_of(terms: TermsRecord, earlier: Iterable[RoundRecord]) -> RoundRecord | None:
    """If all were voided, the first of them as it was dealt."""
    voided = None
    for record in earlier:
        if record.terms.game == terms.game:
            if not record.voided:
                return record
            voided = record.blank()
    return voided
