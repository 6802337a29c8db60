"""Reading the rounds of a session file. Each game reads its own facts."""

from dataclasses import replace
from typing import Any

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.games.registry import GAMES, game_of
from scoring.games.rounds import check_round, check_terms
from scoring.models.records import RoundRecord
from scoring.parsing.json_fields import Fields
from scoring.rules import NotSeated

from .file import unsaved_players
from .roster import Roster
from .terms import TERMS_KEYS, TermsInForce

ONLY_LAST_IS_UNFINISHED = _(
    "Only the last round can be unfinished, and not once it is over or voided."
)

_FACT_KEYS = tuple(dict.fromkeys(key for game in GAMES.values() for key in game.round_keys))
_ROUND_KEYS = (*_FACT_KEYS, "voided", "unfinished", *TERMS_KEYS)


def read_rounds(
    values: list[object], in_force: TermsInForce, roster: Roster
) -> tuple[tuple[RoundRecord, ...], bool]:
    """The rounds, and whether the last is unfinished."""
    players, rounds, is_open = unsaved_players(roster.names), [], False
    last_of_game: dict[str, RoundRecord] = {}
    for number, value in enumerate(values, 1):
        try:
            found = Fields(value, _ROUND_KEYS)
            record = _read_round(found, in_force, roster, last_of_game)
            is_open = found.is_on("unfinished")
            if is_open and number < len(values):
                raise Refusal(ONLY_LAST_IS_UNFINISHED)
            # Now, since the next dealer can be worked out only from a round that is possible.
            check_round(record, players, {}, is_open=is_open)
        except Refusal as refusal:
            raise refusal.in_round(number) from None
        rounds.append(record)
        if not record.voided:
            last_of_game[record.terms.game] = record
    return tuple(rounds), is_open


def _read_round(
    found: Fields, in_force: TermsInForce, roster: Roster, last_of_game: dict[str, RoundRecord]
) -> RoundRecord:
    terms = in_force.read(found)
    game = game_of(terms)
    if terms.game not in last_of_game or terms != last_of_game[terms.game].terms:
        check_terms(terms, in_force.currency)
    for key in _FACT_KEYS:
        if key in found and key not in game.round_keys:
            raise Refusal(
                _("A round of %(game)s has no “%(key)s”.", game=game.name(terms), key=key)
            )
    record = game.read_facts(found, terms, roster.find_id, in_force.currency)
    previous = last_of_game.get(terms.game)
    everyone = tuple(range(1, len(roster.names) + 1))
    seats = record.seats or (previous.seats if previous else everyone)
    dealer_id = record.dealer_id
    if game.has_dealer and dealer_id is None:
        dealer_id = game.next_dealer(terms, previous, seats) if previous else seats[0]
    return replace(record, seats=seats, dealer_id=dealer_id, voided=found.is_on("voided"))


def read_next_round(in_force: TermsInForce, roster: Roster, value: object) -> dict[str, Any]:
    """The fields of a `SessionFile` for what waits until the unfinished round is over."""
    found = Fields(value, ("seats", "dealer", *TERMS_KEYS))
    current, terms = in_force.terms, in_force.read(found)
    check_terms(terms, in_force.currency)
    waiting: dict[str, Any] = {"next_terms": None if terms == current else terms}
    if "seats" in found or "dealer" in found or terms == current:
        seats, dealer = found.need("seats", roster.find_each), found.get("dealer", roster.find)
        game_of(terms).check_seats(seats)
        if dealer and dealer not in seats:
            raise NotSeated(_("%(player)s is not seated, and cannot deal.", player=dealer))
        waiting |= {"next_seats": seats, "next_dealer": dealer or ""}
    return waiting
