"""What a correction would do. It is really made, looked at, and rolled back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from itertools import chain, repeat

from django.db import transaction

from scoring.base.messages import Message
from scoring.core.standings import PlayerTotal, totals_of
from scoring.core.writes import Write
from scoring.games.rounds import ScoredRound, stored_rounds
from scoring.games.terms import known_games, points_by_game
from scoring.models import Change, Player, Session
from scoring.money.selectors.effects import TabEffect, onward_balances, passed_on

from .corrections import Correction
from .edits import apply_edit, lock_session


@dataclass(frozen=True)
class Figures:
    points: float
    money: int
    balance: int
    #: In words, for a night of several games and no money.
    points_by_game: str = ""


@dataclass(frozen=True)
class PlayerEffect:
    player: Player
    before: Figures
    after: Figures
    #: They had settled, and now have not.
    was_square: bool


@dataclass(frozen=True)
class State:
    """A session on one side of a correction."""

    currency: str
    started_at: datetime
    #: As in `SessionTotals`.
    in_points: bool
    best: str
    sides: dict[Player, Figures]
    rounds: list[ScoredRound]


@dataclass(frozen=True)
class Preview:
    before: State
    after: State
    effects: list[PlayerEffect]
    notes: list[Message]
    #: Who deals the open round, if that changes.
    new_dealer: Player | None
    #: What it does to the gathering's tab or the running tab, if its debts go there.
    carried: TabEffect
    #: Saving must come to the same `mark_of`.
    mark: str


def mark_of(correction: Correction) -> str:
    return sha256(repr(correction.edit.after.to_json()).encode()).hexdigest()[:16]


@transaction.atomic
def preview(session_id: int, describe: Callable[[Session], Correction]) -> Preview:
    session = lock_session(session_id)
    correction = describe(session)
    edit, has_ended = correction.edit, session.ended_at is not None
    before = _state(session, edit.before.first)
    onward = onward_balances(session.tab)
    apply_edit(Write(), session, edit)
    carried = passed_on(onward, onward_balances(session.tab))
    after = _state(session, edit.before.first)
    transaction.set_rollback(True)

    effects = []
    for player in before.sides | after.sides:
        was, now = (state.sides.get(player, Figures(0, 0, 0)) for state in (before, after))
        had_settled = not was.balance and (was.money != 0 or has_ended)
        effects.append(
            PlayerEffect(player, was, now, bool(before.currency and had_settled and now.balance))
        )
    new_dealer = None
    if not has_ended and before.rounds and after.rounds:
        was_dealer_id, dealer_id = (one.rounds[-1].record.dealer_id for one in (before, after))
        if dealer_id != was_dealer_id:
            new_dealer = next((player for player in after.sides if player.pk == dealer_id), None)
    notes = _notes(correction, before, after)
    return Preview(before, after, effects, notes, new_dealer, carried, mark_of(correction))


def _state(session: Session, first: int) -> State:
    totals = totals_of(session)
    balances = dict(session.tab.balances.values_list("player", "amount"))

    games = {} if totals.in_points or session.currency else known_games()

    def side(total: PlayerTotal) -> Figures:
        balance = balances.get(total.player_id, 0)
        if session.voided:
            return Figures(0, 0, balance)
        by_game = points_by_game(total, games) if games else ""
        return Figures(total.points, total.money, balance, by_game)

    return State(
        session.currency,
        session.started_at,
        totals.in_points,
        totals.best,
        {total.player: side(total) for total in totals.players.values()},
        stored_rounds(session, first),
    )


def _notes(correction: Correction, before: State, after: State) -> list[Message]:
    """Both sides start at the same round, and an added one moves those after it along."""
    scores = [round.score for round in before.rounds]
    if correction.kind == Change.Kind.ADD_ROUND:
        # Where it repeats the rounds that follow it, the edit starts after them.
        scores.insert(max(correction.details["round"] - correction.edit.before.first, 0), None)
    return [
        note
        for was, round in zip(chain(scores, repeat(None)), after.rounds, strict=False)
        for note in round.game.side_effects(round.number, was, round.score)
    ]
