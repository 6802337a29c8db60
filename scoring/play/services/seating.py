"""Changing the seats or the terms, for the open round or from the next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.players import players_named
from scoring.core.writes import Write, idempotent
from scoring.games.registry import game_of
from scoring.games.seating import new_round, with_due_dealer
from scoring.games.waiting import carried_seats, carried_terms
from scoring.models import Change, Player
from scoring.models.records import RoundRecord, TermsRecord
from scoring.money.services.entries import lock_onward_tabs
from scoring.rules import NotSeated

from .edits import Edit, Step, with_newcomers
from .open_round import OpenRound

#: None is this round until something has happened in it, and then the next.
When = Literal["this", "next"] | None


@dataclass(frozen=True)
class Seating:
    seats: Sequence[Player]
    #: Those who have come, and have no seat.
    bench: Sequence[Player] = ()
    #: With none, the deal passes by the rules.
    dealer: Player | None = None

    @property
    def present(self) -> list[Player]:
        return list(dict.fromkeys([*self.seats, *self.bench]))

    def dealt(self, terms: TermsRecord) -> RoundRecord:
        """A round under these terms. It has a dealer only if the game has one and one is named."""
        game = game_of(terms)
        game.check_seats(self.seats)
        dealer = self.dealer if game.has_dealer else None
        if dealer and dealer not in self.seats:
            raise NotSeated(_("%(player)s is not seated, and cannot deal.", player=dealer))
        return RoundRecord(
            terms, tuple(one.pk for one in self.seats), dealer.pk if dealer else None
        )

    def details(self, dealt: RoundRecord) -> dict[str, Any]:
        names = {player.pk: player.name for player in self.seats}
        return {"seats": list(names.values()), "dealer": names.get(dealt.dealer_id or 0, "")}


def seats_step(
    current: OpenRound, seating: Seating, when: When, *, keeps_rest: bool = True
) -> Step:
    """Without `keeps_rest`, as on a released page, a change for this round drops waiting seats."""
    session, record, waits = current.session, current.record, _waits(current, when)
    chosen = seating.dealt(_terms_for_seats(current, when))
    present = {player.pk: player for player in seating.present}
    roster, details = with_newcomers(session, list(present)), seating.details(chosen)
    if waits:
        seats, dealer_id = list(chosen.seats), chosen.dealer_id
        edit = Edit.of(session, roster=roster, next_seats=seats, next_dealer_id=dealer_id)
        return Step(Change.Kind.SEATS, edit, {"round": current.number + 1, **details})

    dealer_id = chosen.dealer_id or (record.dealer_id if record.has_begun else None)
    earlier = current.earlier()
    dealt = new_round(chosen.terms, record, earlier, seats=chosen.seats, dealer_id=dealer_id)
    reseated = replace(record, seats=dealt.seats, dealer_id=dealt.dealer_id)
    ends = replace(current, players={**current.players, **present}).score(reseated).is_over
    settings = {"roster": roster, "next_seats": [], "next_dealer_id": None}
    if keeps_rest:
        settings |= _still_waiting(current, reseated)
    return current.replaced_by(reseated, Change.Kind.SEATS, details, ends=ends, **settings)


def terms_step(
    current: OpenRound, terms: TermsRecord, when: When, seats: Sequence[int] = ()
) -> Step:
    """Another game, other house rules or another stake, from here on.

    Whoever is sitting stays. If they are too many for the game, `seats` must say who plays.
    """
    session, record = current.session, current.record
    if not set(seats) <= set(session.roster):
        raise NotSeated(_("That player is not at this table."))
    if _waits(current, when):
        seats = seats or session.next_seats or record.seats
        game_of(terms).check_seats([current.players[seat] for seat in seats])
        return _terms_for_next(current, terms, _waiting(current, record, terms, seats))
    changed = _under_terms(current, terms, seats or record.seats)
    return _terms_for_this(current, changed, _still_waiting(current, changed))


def released_terms_step(current: OpenRound, terms: TermsRecord, when: When) -> Step:
    """As a released page showed it, since the taps that follow were made on that screen."""
    waiting: dict[str, Any] = {"next_terms": None}
    if len(current.session.next_seats) > game_of(terms).max_seats:
        waiting |= {"next_seats": [], "next_dealer_id": None}
    if not _waits(current, when):
        return _terms_for_this(current, _under_terms(current, terms, ()), waiting)
    waiting["next_terms"] = None if terms == current.record.terms else terms
    return _terms_for_next(current, terms, waiting)


@idempotent
def change_seats(
    *,
    write: Write,
    session_id: int,
    names: Sequence[str],
    dealer: str = "",
    bench: Sequence[str] = (),
    when: When = None,
) -> Change:
    current = OpenRound.lock(session_id, write)
    lock_onward_tabs(current.session.tab)
    seating = seating_by_name(_terms_for_seats(current, when), names, dealer, bench)
    return current.save(write, seats_step(current, seating, when))


@idempotent
def change_terms(*, write: Write, session_id: int, terms: TermsRecord, when: When = None) -> Change:
    current = OpenRound.lock(session_id, write)
    return current.save(write, terms_step(current, terms, when))


def seating_by_name(
    terms: TermsRecord, names: Sequence[str], dealer: str, bench: Sequence[str]
) -> Seating:
    """New players are created, and archived ones come back."""
    game = game_of(terms)
    game.check_seats(names)  # Before anyone is created.
    present = players_named([*names, *bench])
    bring_back(present)
    chosen = players_named([dealer])[0] if dealer and game.has_dealer else None
    return Seating(present[: len(names)], present[len(names) :], chosen)


def bring_back(players: Iterable[Player]) -> None:
    if archived := [player.pk for player in players if player.archived]:
        Player.objects.filter(pk__in=archived).update(archived=False)


def _under_terms(current: OpenRound, terms: TermsRecord, seats: Sequence[int]) -> RoundRecord:
    record = current.record
    if terms.game == record.terms.game:
        changed = replace(record, terms=terms)
        return with_due_dealer(record, changed, current.earlier(), current.earlier())
    if record.has_begun:
        raise Refusal(_("This round has begun, so another game starts with the next."))
    if seats:
        game_of(terms).check_seats([current.players[seat] for seat in seats])
    return new_round(terms, record, current.earlier(), seats=seats)


def _terms_for_this(current: OpenRound, changed: RoundRecord, waiting: dict[str, Any]) -> Step:
    details = {"terms": changed.terms.to_json(), "currency": current.session.currency}
    ends = current.score(changed).is_over
    return current.replaced_by(changed, Change.Kind.TERMS, details, ends=ends, **waiting)


def _terms_for_next(current: OpenRound, terms: TermsRecord, waiting: dict[str, Any]) -> Step:
    session = current.session
    details = {"round": current.number + 1, "terms": terms.to_json(), "currency": session.currency}
    return Step(Change.Kind.TERMS, Edit.of(session, **waiting), details)


def _still_waiting(current: OpenRound, changed: RoundRecord) -> dict[str, Any]:
    """The settings for the next round, once the open one is `changed`."""
    session, was, terms = current.session, current.record, changed.terms
    if session.next_terms:
        terms = carried_terms(was.terms, terms, session.next_terms.record)
    seats = carried_seats(was.seats, changed.seats, session.next_seats or was.seats)
    if not 2 <= len(seats) <= game_of(terms).max_seats:
        raise Refusal(
            _("The next round would then seat %(count)s. Change its seats first.", count=len(seats))
        )
    return _waiting(current, changed, terms, seats)


def _waiting(
    current: OpenRound, record: RoundRecord, terms: TermsRecord, seats: Sequence[int]
) -> dict[str, Any]:
    """The settings that have `terms` and `seats` follow `record`."""
    game, dealer_id = game_of(terms), current.session.next_dealer_id
    dealer_id = dealer_id if game.has_dealer and dealer_id in seats else None
    # With no seats named, a game with a dealer would go back to those of its own last round.
    goes_back = game.has_dealer and terms.game != record.terms.game
    return {
        "next_terms": None if terms == record.terms else terms,
        "next_seats": list(seats) if goes_back or dealer_id or tuple(seats) != record.seats else [],
        "next_dealer_id": dealer_id,
    }


def _terms_for_seats(current: OpenRound, when: When) -> TermsRecord:
    waiting = current.session.next_terms
    return waiting.record if waiting and _waits(current, when) else current.record.terms


def _waits(current: OpenRound, when: When) -> bool:
    return current.record.has_begun if when is None else when == "next"
