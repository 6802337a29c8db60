"""What every change to the open round needs."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.rounds import read_round, rounds_before
from scoring.core.standings import players_of
from scoring.core.writes import Write
from scoring.games.interface import RoundScore
from scoring.games.rounds import score_alone
from scoring.games.seating import new_round
from scoring.models import Change, Session
from scoring.models.players import Players
from scoring.models.records import RoundRecord
from scoring.rules import NotSeated

from .edits import Edit, Step, check_round_limit, lock_session, save_edit

#: The settings once what waited for the next round has been used.
NOTHING_WAITING: dict[str, Any] = {"next_seats": [], "next_dealer_id": None, "next_terms": None}


@dataclass(frozen=True)
class OpenRound:
    """The open round of a session that is locked, or of one that is only in memory."""

    session: Session
    players: Players
    record: RoundRecord
    #: Gives the rounds before a number, newest first.
    before: Callable[[int], Iterator[RoundRecord]]

    @classmethod
    def lock(cls, session_id: int, write: Write) -> "OpenRound":
        return cls.read(lock_session(session_id, write))

    @classmethod
    def read(cls, session: Session) -> "OpenRound":
        check_open(session)
        record = read_round(session, session.last_round)
        return cls(session, players_of(session), record, partial(rounds_before, session))

    @property
    def number(self) -> int:
        return self.session.last_round

    def earlier(self) -> Iterable[RoundRecord]:
        return self.before(self.number)

    def score(self, changed: RoundRecord) -> RoundScore:
        if not self.players.keys() >= set(changed.player_ids):
            raise NotSeated(_("That player is not at this table."))
        return score_alone(changed, self.players)

    def replaced_by(
        self,
        changed: RoundRecord,
        kind: Change.Kind,
        details: dict[str, Any],
        *,
        ends: bool,
        **settings: Any,
    ) -> Step:
        """Puts `changed` in its place. If that `ends` it, the next round opens."""
        if ends or kind in Change.IN_ROUND:
            check_round_limit(self.number)
        rounds = [changed]
        if ends:
            rounds.append(following_round(self.session, changed, self.earlier(), **settings))
            settings |= NOTHING_WAITING
        edit = Edit.of(self.session, self.number, [self.record], rounds, **settings)
        return Step(kind, edit, {"round": self.number, **details})

    def save(self, write: Write, step: Step) -> Change:
        # What was undone after an amended win can still be redone.
        redo_top_id = self.session.redo_top_id if step.kind == Change.Kind.SELF_DRAWN else None
        return save_edit(
            write,
            self.session,
            step.edit,
            step.kind,
            step.details,
            players=self.players,
            redo_top_id=redo_top_id,
        )


def following_round(
    session: Session, finished: RoundRecord, earlier: Iterable[RoundRecord], **settings: Any
) -> RoundRecord:
    """With the seats, dealer and terms that wait for it, in `settings` or else on the session."""
    waiting = {
        "next_seats": session.next_seats,
        "next_dealer_id": session.next_dealer_id,
        "next_terms": session.next_terms.record if session.next_terms else None,
    } | settings
    # A misdeal is dealt again as it was.
    finished = finished.blank() if finished.voided else finished
    return new_round(
        waiting["next_terms"] or finished.terms,
        finished,
        chain([finished], earlier),
        seats=waiting["next_seats"],
        dealer_id=waiting["next_dealer_id"],
    )


def check_unvoided(session: Session) -> None:
    if session.voided:
        raise Refusal(_("This night is voided. Bring it back first."))


def check_open(session: Session) -> None:
    check_unvoided(session)
    if session.ended_at:
        raise Refusal(_("This night has ended. Tap “Play on” to reopen it."))
