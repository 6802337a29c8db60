"""The one way in which play changes: a part of a session is swapped for another, and logged."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from django.db.models import QuerySet

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer
from scoring.core.expectations import SessionVersion
from scoring.core.writes import Write, check_expected, log_change
from scoring.games.registry import game_of
from scoring.games.rounds import check_terms
from scoring.models import Change, Session, Terms
from scoring.models.players import Players
from scoring.models.records import TERMS_SETTINGS, RoundRecord, SessionPart
from scoring.money.services.play import post_cash, post_play
from scoring.money.services.presence import note_seats

from .storage import replace_rounds


@dataclass(frozen=True)
class Edit:
    #: Its rounds are as they were read from their rows.
    before: SessionPart
    after: SessionPart
    #: The stored rounds that follow, where they have been read already.
    later: Sequence[RoundRecord] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(
        cls,
        session: Session,
        first: int = 1,
        old: Sequence[RoundRecord] = (),
        new: Sequence[RoundRecord] = (),
        **settings: Any,
    ) -> "Edit":
        """Replace the `old` rounds, from number `first` on, and change the given settings."""
        if first == 1 and new and not (old and old[0].terms == new[0].terms):
            settings.setdefault("opening_terms", new[0].terms)
        was = {name: setting_of(session, name) for name in settings}
        changed = [name for name in settings if settings[name] != was[name]]
        return cls(
            SessionPart({name: was[name] for name in changed}, first, tuple(old)),
            SessionPart({name: settings[name] for name in changed}, first, tuple(new)),
        )

    @classmethod
    def between(
        cls,
        session: Session,
        stored: Sequence[RoundRecord],
        wanted: Sequence[RoundRecord],
        **settings: Any,
    ) -> "Edit":
        """From all the session's rounds as they are, and as they should be."""
        start = alike_at_start(stored, wanted)
        end = alike_at_start(stored[start:][::-1], wanted[start:][::-1])
        old, new = stored[start : len(stored) - end], wanted[start : len(wanted) - end]
        edit = cls.of(session, start + 1, old, new, **settings)
        return replace(edit, later=stored[len(stored) - end :])


@dataclass(frozen=True)
class Step:
    """Something done at the table, worked out but not stored."""

    kind: Change.Kind
    edit: Edit
    #: For the log's sentence.
    details: Mapping[str, Any] = field(default_factory=dict)


def locked_sessions() -> QuerySet[Session]:
    """Each is locked with its tab as it is read."""
    return Session.objects.select_for_update().select_related("tab")


def lock_session(session_id: int, write: Write | None = None) -> Session:
    """Lock a session and its tab, so that two writers cannot both pass the version check."""
    session = locked_sessions().get(pk=session_id)
    if write is not None:
        check_expected(
            write, SessionVersion(session.version), lambda: session.changes.filter(tab=None)
        )
    return session


def save_edit(
    write: Write,
    session: Session,
    edit: Edit,
    kind: Change.Kind,
    details: Mapping[str, Any] | None = None,
    *,
    players: Players | None = None,
    redo_top_id: int | None = None,
) -> Change:
    """Apply an edit, log it, and put it on top of the undo stack."""
    if edit.before == edit.after:
        raise Refusal(_("That changes nothing."))
    apply_edit(write, session, edit, is_in_round=kind in Change.IN_ROUND, players=players)
    change = log_edit(write, session, edit, kind, details or {}, previous_id=session.undo_top_id)
    session.undo_top, session.redo_top_id = change, redo_top_id
    save_session(session, edit)
    return change


def apply_edit(
    write: Write,
    session: Session,
    edit: Edit,
    *,
    is_in_round: bool = False,
    players: Players | None = None,
) -> None:
    """Store an edit and all that follows from it. `players` spares reading the roster again."""
    settings, old, new = edit.after.settings, edit.before.rounds, edit.after.rounds
    _change_settings(session, settings)
    check_part(edit.after, session.currency)
    first = edit.before.first if old or new else session.last_round + 1
    players = None if "roster" in settings else players
    tally = replace_rounds(session, first, old, new, later=edit.later, players=players)
    post_cash(write, session.tab, _cash_in(old), _cash_in(new), _unseated(old, new))
    post_play(write, session, tally, settings.keys(), is_in_round=is_in_round)
    changes_seats = "next_seats" in settings or (old and new and old[-1].seats != new[-1].seats)
    if changes_seats and session.is_open and not is_in_round:
        note_seats(session)


def _unseated(old: Sequence[RoundRecord], new: Sequence[RoundRecord]) -> set[int]:
    return {
        was
        for before, after in zip(old, new, strict=False)
        for was, now in zip(before.seats, after.seats, strict=False)
        if was != now
    }


def _cash_in(records: Sequence[RoundRecord]) -> Counter[Transfer[int]]:
    return Counter(cash for one in records for cash in game_of(one.terms).cash(one))


def check_part(part: SessionPart, currency: str) -> None:
    """Its terms and its roster. Its facts are checked as they are scored."""
    chosen = map(part.settings.get, TERMS_SETTINGS)
    for terms in {record.terms for record in part.rounds}.union(filter(None, chosen)):
        check_terms(terms, currency)
    check_roster(part.settings.get("roster", ()))


def check_roster(roster: Sequence[object]) -> None:
    if len(roster) > limits.PLAYERS_IN_SESSION:
        raise Refusal(_("A night has at most 20 players."))


def log_edit(
    write: Write,
    session: Session,
    edit: Edit,
    kind: Change.Kind,
    details: Mapping[str, Any],
    **links: Any,
) -> Change:
    before, after = edit.before.to_json(), edit.after.to_json()
    return log_change(
        write, kind, session=session, details=details, before=before, after=after, **links
    )


def save_session(session: Session, edit: Edit) -> None:
    session.version += 1
    always = ["version", "undo_top", "redo_top", "last_round", "rounds_played"]
    session.save(update_fields=[*always, *(edit.after.settings.keys() - {"currency"})])


def check_round_limit(count: int) -> None:
    if count > limits.ROUNDS_IN_SESSION:
        raise Refusal(_("A night has at most 5,000 rounds. End it and start another."))


def with_newcomers(session: Session, player_ids: Sequence[int]) -> list[int]:
    return list(dict.fromkeys([*session.roster, *player_ids]))


def setting_of(session: Session, name: str) -> Any:
    value = getattr(session, name)
    return value.record if isinstance(value, Terms) else value


def _change_settings(session: Session, settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        if name == "currency":
            _change_currency(session, value)
        elif name in TERMS_SETTINGS and value is not None:
            Terms.store([value])
            setattr(session, f"{name}_id", value.digest)
        else:
            setattr(session, name, value)


def _change_currency(session: Session, currency: str) -> None:
    if session.gathering_id:
        raise Refusal(_("A gathering has one currency. Part this table from it first."))
    if session.tab.entries.filter(voided_at=None).exists():
        raise Refusal(_("The currency is fixed while a payment, adjustment or netting stands."))
    session.tab.currency = currency
    session.tab.save(update_fields=["currency"])
    session.tab.plans.update(retired=True)


def alike_at_start(one: Sequence[object], other: Sequence[object]) -> int:
    pairs = zip(one, other, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
