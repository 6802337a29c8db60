"""Scoring a stored session from its first round, and comparing what is stored with the result."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.core.rounds import read_rounds
from scoring.core.standings import players_of
from scoring.games.registry import game_of
from scoring.games.rounds import ScoredRound, check_terms, score_rounds
from scoring.models import Player, Score, Session, Tab
from scoring.models.records import SessionPart, TermsRecord
from scoring.models.totals import Tally
from scoring.money.services.balances import session_balances
from scoring.parsing.amounts import write_amount
from scoring.play.services.storage import scores_of


@dataclass(frozen=True)
class Replay:
    rounds: list[ScoredRound]
    tally: Tally
    balances: dict[int, int]


def replay(session: Session) -> Replay:
    """Refuses facts that no write could have left."""
    numbers = list(session.rounds.order_by("number").values_list("number", flat=True))
    if numbers != list(range(1, len(numbers) + 1)):
        raise Refusal(_("A round is missing."))
    tally = Tally()
    try:
        rounds = _score(session, tally)
    except Refusal:
        raise
    except (LookupError, TypeError, ValueError, OverflowError, AttributeError):
        # These are JSON columns, whose shape and players the database cannot vouch for.
        raise Refusal(_("Its players, seats or house rules are damaged.")) from None
    last = rounds[-1].score if rounds else None
    if session.ended_at is None and (last is None or last.is_over):
        raise Refusal(_("It has not ended, but has no open round."))
    return Replay(rounds, tally, session_balances(session, tally))


def _score(session: Session, tally: Tally) -> list[ScoredRound]:
    records, players = read_rounds(session), players_of(session)
    waiting = {"next_seats": session.next_seats, "next_dealer_id": session.next_dealer_id}
    named = SessionPart(waiting, 1, tuple(records)).player_ids
    if not named <= players.keys() or len(players) != len(session.roster):
        raise LookupError

    used = {record.terms for record in records}
    used |= {terms.record for terms in (session.opening_terms, session.next_terms) if terms}
    entries = session.tab.entries.filter(voided_at=None)
    if (
        not session.tab.is_session
        or (session.currency and session.currency != session.settling_tab.currency)
        or any(_is_for_money(terms) != bool(session.currency) for terms in used)
        or entries.exclude(currency=session.currency).exists()
    ):
        raise Refusal(_("Its stake, its currency and its payments do not agree."))
    for terms in used:
        check_terms(terms, session.currency)
    # Not by `last_round`, which is derived: a backup lacks it, and it may be what is wrong.
    open_number = None if session.ended_at else len(records)
    return list(score_rounds(records, players, tally, open_number=open_number))


def _is_for_money(terms: TermsRecord) -> bool:
    return bool(terms.stake) or not game_of(terms).takes_stake(terms)


def session_differences(session: Session, replayed: Replay) -> Iterator[Message]:
    yield from _standing_differences(session, replayed.tally)
    yield from balance_differences(session.tab, replayed.balances)
    yield from _compare("last_round", session.last_round, len(replayed.rounds))
    yield from _compare("rounds_played", session.rounds_played, replayed.tally.rounds_played)
    yield from _score_differences(session, replayed.rounds)
    for round in replayed.rounds:
        if round.record.brought_forward != round.brought_forward:
            # The later rounds usually differ too, and would say nothing new.
            yield _("The running totals are wrong before round %(number)s.", number=round.number)
            return


def _standing_differences(session: Session, tally: Tally) -> Iterator[Message]:
    stored = {(row.game, row.player_id): row for row in session.standings.all()}
    for _game, player_id in stored.keys() - tally.totals.keys():
        yield _("%(player)s has totals, but did not take part.", player=_name(player_id))
    for key, total in tally.totals.items():
        if key not in stored:
            yield _("%(player)s has no totals.", player=_name(key[1]))
            continue
        for figure, right in vars(total).items():
            if (found := getattr(stored[key], figure)) != right:
                yield from _compare(f"{_name(key[1])}, {figure}", found, right)


def _score_differences(session: Session, rounds: list[ScoredRound]) -> Iterator[Message]:
    scores = Score.objects.filter(round__session=session)
    stored = set(scores.values_list("round__number", "player", "points", "money", "won"))
    right = {(round.number, *one) for round in rounds for one in scores_of(round)}
    if wrong := stored ^ right:
        yield _("The stored scores are wrong in round %(number)s.", number=min(wrong)[0])


def balance_differences(tab: Tab, balances: Mapping[int, int]) -> Iterator[Message]:
    stored = dict(tab.balances.values_list("player", "amount"))
    for player_id in sorted(stored.keys() | balances.keys()):
        found, right = stored.get(player_id), balances.get(player_id, 0)
        if found is None:
            # Even at zero: it is how a merge finds the session.
            yield _("%(player)s has no balance.", player=_name(player_id))
        elif found != right:
            amounts = (
                f"{write_amount(one, tab.currency)} {tab.currency}" for one in (found, right)
            )
            yield from _compare(f"{_name(player_id)}, balance", *amounts)


def _compare(figure: str, found: object, right: object) -> Iterator[Message]:
    if found != right:
        yield _(
            "%(figure)s is stored as %(found)s, but the facts give %(right)s.",
            figure=figure,
            found=found,
            right=right,
        )


def _name(player_id: int) -> str:
    return str(Player.objects.filter(pk=player_id).first() or f"#{player_id}")
