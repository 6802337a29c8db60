"""Mending a session after the fact.

Each function only describes a `Correction`, so that the same one can be previewed and then saved.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.players import check_not_merged
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write, idempotent
from scoring.games.registry import game_of
from scoring.games.rounds import check_terms
from scoring.games.seating import new_round, with_due_dealer
from scoring.games.terms import essential_terms
from scoring.models import Change, Player, Session
from scoring.models.records import RoundRecord, TermsRecord

from .edits import Edit, check_round_limit, lock_session, save_edit, with_newcomers
from .open_round import NOTHING_WAITING, following_round

Kind = Change.Kind
TermsChange = Callable[[TermsRecord], TermsRecord]


@dataclass(frozen=True)
class Correction:
    kind: Change.Kind
    edit: Edit
    details: dict[str, Any]


@idempotent
def correct(*, write: Write, session_id: int, describe: Callable[[Session], Correction]) -> Change:
    session = lock_session(session_id, write)
    correction = describe(session)
    edit = correction.edit
    named = Player.objects.filter(pk__in=edit.before.player_ids | edit.after.player_ids)
    details = correction.details | {
        # The log shows what stood before and after as it was written at the time.
        "names": {str(player.pk): player.name for player in named},
        "currency": session.currency,
    }
    return save_edit(write, session, edit, correction.kind, details)


def corrected_round(session: Session, number: int, corrected: RoundRecord) -> Correction:
    """Replace a round's facts, and whether it is voided."""
    stored = read_rounds(session)
    _check_run(session, number, number)
    details: dict[str, Any] = {"round": number}
    if corrected.voided != stored[number - 1].voided:
        details["voided"] = corrected.voided
    rounds = [*stored[: number - 1], corrected, *stored[number:]]
    return Correction(Kind.CORRECT_ROUND, _edit(session, stored, rounds), details)


def round_to_add(session: Session, number: int, terms: TermsRecord) -> RoundRecord:
    """A blank round of the game of `terms`, as it would have been dealt as round `number`."""
    stored = read_rounds(session)
    earlier, later = stored[: number - 1], stored[number - 1 :]
    terms = _terms_between(earlier, later, terms)
    beside = sorted(
        [*earlier[-1:], *later[:1]], key=lambda one: one.terms.game_key != terms.game_key
    )
    most = game_of(terms).max_seats
    fitting = (one.seats for one in [*beside, *reversed(earlier), *later] if len(one.seats) <= most)
    seats = next(fitting, tuple(session.roster[:most]))
    return new_round(terms, RoundRecord(terms, seats, seats[0]), reversed(earlier))


def added_round(session: Session, number: int, added: RoundRecord) -> Correction:
    """Put in a forgotten round as round `number`, under the terms that its game had by then.

    An open round stays the last.
    """
    finished = session.last_round - (session.ended_at is None)
    if not 1 <= number <= finished + 1:
        raise Refusal(_("A round can be added as round 1 to %(last)s.", last=finished + 1))
    check_round_limit(finished + 1)
    stored = read_rounds(session)
    earlier, later = stored[: number - 1], stored[number - 1 :]
    terms = _terms_between(earlier, later, added.terms)
    if game_of(terms).scores_are_money(terms) != game_of(terms).scores_are_money(added.terms):
        terms = added.terms  # Its scores were typed in the other unit.
    rounds = [*earlier, replace(added, terms=terms), *later]
    return Correction(Kind.ADD_ROUND, _edit(session, stored, rounds), {"round": number})


def corrected_terms(
    session: Session, first: int, last: int, terms: TermsRecord, game_key: str
) -> Correction:
    """Give `terms` to those of rounds `first` to `last` that are of one game."""
    _check_run(session, first, last)
    stored = read_rounds(session)
    rounds = [
        _with_terms(record, terms)
        if first <= number <= last and _is_same_game(record.terms, terms, game_key)
        else record
        for number, record in enumerate(stored, 1)
    ]
    details = {"first": first, "last": last}
    return Correction(Kind.CORRECT_TERMS, _edit(session, stored, rounds), details)


def replaced_player(
    session: Session, first: int, last: int, old: Player, new: Player
) -> Correction:
    """Put `new` in the place of `old` in rounds `first` to `last`. Where both sat, they swap."""
    _check_run(session, first, last)
    if old == new:
        raise Refusal(_("Choose two different players."))
    stored = read_rounds(session)
    rounds = [
        record.with_players({old.pk: new.pk, new.pk: old.pk})
        if first <= number <= last and old.pk in record.player_ids
        else record
        for number, record in enumerate(stored, 1)
    ]
    if rounds == stored:
        raise Refusal(_("%(player)s sat in none of those rounds.", player=old))
    details = {"first": first, "last": last, "was": old.name, "now": new.name}
    return Correction(Kind.REPLACE_PLAYER, _edit(session, stored, rounds), details)


def corrected_session(
    session: Session, change_terms: TermsChange = lambda terms: terms, **settings: Any
) -> Correction:
    """Change any of `name`, `started_at`, `currency` and `voided`, and every round's terms."""
    if session.ended_at and "started_at" in settings:
        settings["ended_at"] = session.ended_at + (settings["started_at"] - session.started_at)
    settings["opening_terms"] = change_terms(session.opening_terms.record)
    if session.next_terms:
        settings["next_terms"] = change_terms(session.next_terms.record)
    stored = read_rounds(session)
    rounds = [replace(record, terms=change_terms(record.terms)) for record in stored]
    # A game in money keeps its terms whatever the currency, so the edit may not hold them.
    for terms in {settings["opening_terms"], *(record.terms for record in rounds)}:
        check_terms(terms, settings.get("currency", session.currency))
    edit = _edit(session, stored, rounds, **settings)
    return Correction(Kind.CORRECT_SESSION, edit, {"voided": edit.after.settings.get("voided")})


def _terms_between(
    earlier: Sequence[RoundRecord], later: Sequence[RoundRecord], terms: TermsRecord
) -> TermsRecord:
    """Those that the game of `terms` had by then, or else its first."""
    nearest = (one.terms for one in [*reversed(earlier), *later])
    return next((one for one in nearest if one.game_key == terms.game_key), terms)


def _is_same_game(played: TermsRecord, terms: TermsRecord, game_key: str) -> bool:
    """And in the same unit, since amounts must not turn into points."""
    game = game_of(played)
    return played.game_key == game_key and game.takes_stake(played) == game.takes_stake(terms)


def _with_terms(record: RoundRecord, terms: TermsRecord) -> RoundRecord:
    """It keeps what only tells how it was entered, such as its payouts."""
    kept = replace(terms, rules=record.terms.rules)
    return replace(record, terms=kept if essential_terms(kept) == essential_terms(terms) else terms)


def _check_run(session: Session, first: int, last: int) -> None:
    for number in (first, last):
        if not 1 <= number <= session.last_round:
            raise Refusal(_("There is no round %(number)s.", number=number))
    if last < first:
        raise Refusal(_("The last round is before the first."))


def _edit(
    session: Session, stored: Sequence[RoundRecord], rounds: list[RoundRecord], **settings: Any
) -> Edit:
    """An open session keeps a round open, which the right player deals."""
    named = list(dict.fromkeys(pk for record in rounds for pk in record.player_ids))
    players = Player.objects.in_bulk(named)
    if players.keys() != set(named):
        raise Refusal(_("That player is not at this table."))
    check_not_merged(players.values())
    settings["roster"] = with_newcomers(session, named)
    if session.ended_at is None:
        *earlier, current = rounds
        _check_each(stored, rounds, players)
        if current.voided or _is_over(current, players, len(rounds)):
            check_round_limit(len(rounds))
            rounds.append(following_round(session, current, reversed(earlier), **settings))
            settings |= NOTHING_WAITING
        else:
            rounds[-1] = with_due_dealer(stored[-1], current, stored[-2::-1], earlier[::-1])
    return Edit.between(session, stored, rounds, **settings)


def _is_over(record: RoundRecord, players: dict[int, Player], number: int) -> bool:
    try:
        return game_of(record.terms).score(record, players, {}).is_over
    except Refusal as refusal:
        raise refusal.in_round(number) from None


def _check_each(
    stored: Sequence[RoundRecord], rounds: Sequence[RoundRecord], players: dict[int, Player]
) -> None:
    """The next dealer can be worked out only from rounds that are possible."""
    unchanged = set(stored)
    for number, record in enumerate(rounds, 1):
        if record not in unchanged:
            _is_over(record.blank() if record.voided else record, players, number)
