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
from scoring.models import Change, Player
from scoring.models.records import RoundRecord, TermsRecord
from scoring.money.services.entries import lock_running_tab_of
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


def seats_step(current: OpenRound, seating: Seating, when: When) -> Step:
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
    return current.replaced_by(reseated, Change.Kind.SEATS, details, ends=ends, **settings)


def terms_step(current: OpenRound, terms: TermsRecord, when: When) -> Step:
    """Another game, other house rules or another stake, from here on."""
    session, record = current.session, current.record
    details = {"terms": terms.to_json(), "currency": session.currency}
    waiting: dict[str, Any] = {"next_terms": None}
    if len(session.next_seats) > game_of(terms).max_seats:
        waiting |= {"next_seats": [], "next_dealer_id": None}
    if _waits(current, when):
        waiting["next_terms"] = None if terms == record.terms else terms
        edit = Edit.of(session, **waiting)
        return Step(Change.Kind.TERMS, edit, {"round": current.number + 1, **details})

    if terms.game == record.terms.game:
        changed = replace(record, terms=terms)
        changed = with_due_dealer(record, changed, current.earlier(), current.earlier())
    elif record.has_begun:
        raise Refusal(_("This round has begun, so another game starts with the next."))
    else:
        changed = new_round(terms, record, current.earlier())
    ends = current.score(changed).is_over
    return current.replaced_by(changed, Change.Kind.TERMS, details, ends=ends, **waiting)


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
    lock_running_tab_of(current.session.tab)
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


def _terms_for_seats(current: OpenRound, when: When) -> TermsRecord:
    waiting = current.session.next_terms
    return waiting.record if waiting and _waits(current, when) else current.record.terms


def _waits(current: OpenRound, when: When) -> bool:
    return current.record.has_begun if when is None else when == "next"
