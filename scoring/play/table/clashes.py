"""A session has moved on under a device's commands: both versions, and storing their merge.

Only reading and storing hold the database. Playing out and comparing are done in memory.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from django.db import transaction

from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.core.locks import lock_players
from scoring.core.rounds import read_rounds
from scoring.core.writes import Write, log_change
from scoring.formatting.language import translated
from scoring.formatting.numbers import signed_money
from scoring.games.registry import game_of
from scoring.models import Change, Player, Session
from scoring.models.records import TermsRecord
from scoring.play.services import corrections
from scoring.play.services.corrections import Correction
from scoring.play.services.edits import Edit, alike_at_start, check_round_limit, locked_sessions
from scoring.play.services.sessions import create_session

from . import set_aside
from .cast import Cast
from .commands import Command, Start, TableCommand
from .fork import fork_of
from .lineage import Swap, follow
from .merging import NEXT, Choice, Merge, Pair
from .questions import Clash, Decision, Question
from .replay import Replay
from .session_state import SessionState
from .set_aside import Meeting
from .sides import Side
from .snapshot import head_of
from .wording import Wording, about_refusal, totals_in_words

Kind = Change.Kind
Answers = Mapping[str, Choice]
_WHOLE_SESSION = "whole"


class Overtaken(Exception):
    """The session changed again while it was being compared."""


class Comparison:
    """The ledger's session beside that of a `chain` of commands, each following the one before."""

    def __init__(self, chain: Sequence[Command]) -> None:
        self.chain, self.uid = chain, chain[0].night
        with transaction.atomic():
            self.session = locked_sessions().filter(uid=self.uid).first()
            self.head = head_of(self.session) if self.session else None
            ledger = SessionState.read(self.session) if self.session else None
            self.fork = fork = fork_of(self.session, ledger, chain)
            self.cast = Cast([*fork.dealt_with, *chain], self.session)
            self.cast.doubtful_chairs()  # Looks everyone up, while nobody can be merged.

        self.replay = Replay(fork, self.cast)
        # A second device's start of the same table is something that both have.
        starts = chain[:1] if ledger and isinstance(chain[0], Start) else []
        self.replay.play(fork.dealt_with[: fork.met_after])
        # The way to the ledger's rounds leads back through what was never compared with them.
        unmet = self.replay.play([*fork.dealt_with[fork.met_after :], *starts])
        ledgers_swaps = [*(swap.backwards() for swap in reversed(unmet)), *fork.swaps]
        base = self.replay.state
        my_swaps = self.replay.play(chain[len(starts) :])
        mine = self.replay.state
        # A session that the ledger lacks is compared with one in which nothing happened.
        ledger = ledger or fork.state.with_settings(currency=mine.currency)
        self.players = self.replay.players(ledger.player_ids | mine.player_ids)
        self.is_converted = mine.currency != ledger.currency
        self._device_state = mine
        shared = Side(_in_currency_of(ledger, base))
        device = Side(
            _in_currency_of(ledger, mine), has_undone=any(c.kind == "undo" for c in chain)
        )
        self.merge = Merge(
            shared,
            Side(ledger, has_undone=fork.has_undone).descended_from(shared, ledgers_swaps),
            device.descended_from(shared, my_swaps),
        )

    def plain_answers(self) -> Answers | None:
        """None if there is anything to ask."""
        plain = self.merge.plain_answers
        if self.session is None:
            plain = dict.fromkeys(plain, "mine")
        answers = {subject: choice for subject, choice in plain.items() if choice}
        is_news = any(choice != "ledger" for choice in answers.values())
        is_unsure = is_news and (self.is_converted or not self.fork.is_known)
        return None if is_unsure or self._refused() or len(answers) < len(plain) else answers

    def questions(self) -> list[Question]:
        wording = Wording(self.merge, self.players)
        refusals = [about_refusal(one, self.replay.refused[one.key]) for one in self._refused()]
        if self.session:
            return [*wording.questions(), *refusals]
        if self.merge.mine.state.settings["roster"]:
            return [wording.about_whole_session(_WHOLE_SESSION), *refusals]
        return refusals

    def answers_from(self, decision: Decision, questions: Sequence[Question]) -> Answers | None:
        if (given := decision.answers_to(questions)) is None:
            return None
        plain = self.merge.plain_answers
        if self.session is None:
            return dict.fromkeys(plain, given.get(_WHOLE_SESSION, "ledger"))
        return {
            subject: given.get(subject) or choice or "ledger" for subject, choice in plain.items()
        }

    def clash(self, questions: Sequence[Question], answers: Answers | None, problem: str) -> Clash:
        """With the totals of each side, and of the `answers`."""
        columns = {
            "ledger": totals_in_words(self.merge.ledger.state, self.players),
            "mine": totals_in_words(self._device_state, self.players),
        }
        add = Decision(night=self.uid, head=None, through="-", choice="add")
        if both := self.answers_from(add, questions):
            with suppress(Refusal):
                columns["both"] = totals_in_words(self._result(both), self.players)
        try:
            if answers:
                columns["result"] = totals_in_words(self._result(answers), self.players)
        except Refusal as refusal:
            problem = translated(refusal.message)
        currency = self.merge.ledger.state.currency
        nothing = signed_money(0, currency) if currency else "0"
        totals = [
            {"player": self.players[pk].name}
            | {name: column.get(pk, nothing) for name, column in columns.items()}
            for pk in dict.fromkeys(pk for column in columns.values() for pk in column)
        ]
        return Clash(self.uid, questions, note=self._note(), problem=problem, totals=totals)

    @transaction.atomic
    def store(self, answers: Answers, device: str) -> list[Change]:
        """Gives the changes under which the commands are logged."""
        result, session = self._result(answers), self._lock()
        ledger = self.merge.ledger.state
        real_ids = self.cast.bring_in(result.player_ids, already_there=ledger.player_ids)
        if result != ledger:
            result, write = result.with_players(real_ids), Write(device=device)
            if session:
                _edit(write, session, result, self.merge.swap_from("ledger", answers))
            else:
                session = _create(write, self.uid, result)
        fates = self._fates(answers)
        changes = [set_aside.change_for(one, fates[one.key], session, device) for one in self.chain]
        met = Meeting(self.head, self.merge.swap_from("mine", answers))
        changes[-1].details["met"] = met.to_json()
        return Change.objects.bulk_create(changes)

    def warnings(self, answers: Answers) -> list[Message]:
        """About what these answers have stored, by the numbers that it has now."""
        kept = [one for pair, one in self._incomplete() if answers[pair.key] != "ledger"]
        moved = follow(len(self.merge.mine.rounds), [self.merge.swap_from("mine", answers)])
        numbers = {old + 1: new + 1 for new, old in moved.origins.items()}
        return [_missing_wins(numbers[one]) for one in kept]

    def _incomplete(self) -> list[tuple[Pair, int]]:
        """Where the device's version is news and may lack wins, with its number there."""
        return [
            (pair, pair.mine.number)
            for pair in self.merge.pairs
            if pair.mine and pair.mine.number in self.replay.incomplete
            if pair.mine not in (pair.ledger, pair.origin)
        ]

    def _result(self, answers: Answers) -> SessionState:
        if self.session is None:
            return self._device_state if answers[NEXT] == "mine" else self.merge.ledger.state
        result = self.merge.result(answers)
        check_round_limit(len(result.rounds) - (not result.has_ended))
        if self.is_converted:
            kept = (one.mine for one in self.merge.pairs if answers[one.key] != "ledger")
            played = (self._device_state.rounds[one.number - 1] for one in kept if one)
            if any(game_of(one.terms).scores_are_money(one.terms) for one in played):
                raise Refusal(
                    _(
                        "These scores are money in another currency. "
                        "Change the night’s currency back, or leave them out."
                    )
                )
        return result

    def _lock(self) -> Session | None:
        session = locked_sessions().filter(uid=self.uid).first()
        if session is None:
            lock_players()
        was, now = (one and one.version for one in (self.session, session))
        if (
            was != now
            or (session is None and Session.objects.filter(uid=self.uid).exists())
            or Change.objects.filter(key__in=[command.key for command in self.chain]).exists()
            or Player.objects.filter(pk__in=self.cast.players).exclude(merged_into=None).exists()
        ):
            raise Overtaken
        return session

    def _refused(self) -> list[Command]:
        return [command for command in self.chain if command.key in self.replay.refused]

    def _note(self) -> str:
        notes = []
        if self.is_converted:
            notes.append(_("The night’s currency has changed, so these take the ledger’s stake."))
        if not self.fork.is_known:
            notes.append(
                _("The ledger lacks the play that these taps follow. It may be an older copy.")
            )
        notes += (_missing_wins(number) for _pair, number in self._incomplete())
        return " ".join(map(translated, notes))

    def _fates(self, answers: Answers) -> dict[str, Change.Kind]:
        """What became of each command, for the log, by its key."""
        merge = self.merge
        of_rounds = {one.mine.number: _fate(one, answers) for one in merge.pairs if one.mine}
        is_turned_down = answers[NEXT] == "ledger" and merge.plain_next != "ledger"
        is_all_turned_down = set(answers.values()) == {"ledger"} and not self.plain_answers()

        def fate(command: Command) -> Change.Kind:
            if number := self.replay.numbers.get(command.key):
                return of_rounds.get(number, Kind.COUNTED_ONCE)
            is_plan = isinstance(command, TableCommand) and is_turned_down
            if command.key in self.replay.refused or is_all_turned_down or is_plan:
                return Kind.DISCARDED
            return Kind.MERGED_TAP

        return {command.key: fate(command) for command in self.chain}


def _missing_wins(number: int) -> Message:
    return _(
        "Wins may be missing from round %(number)s. "
        "Once it is saved, check it under Rounds and correct it.",
        number=number,
    )


def _fate(pair: Pair, answers: Answers) -> Change.Kind:
    """Of the taps that made the device's round."""
    if answers[pair.key] != "ledger":
        return Kind.MERGED_TAP
    is_in_ledger = pair.ledger and pair.mine and {*pair.mine.facts} <= {*pair.ledger.facts}
    return Kind.COUNTED_ONCE if is_in_ledger else Kind.DISCARDED


def _in_currency_of(ledger: SessionState, state: SessionState) -> SessionState:
    """A stake means nothing in another currency, so the ledger's latest is taken."""
    if state.currency == ledger.currency:
        return state
    used = [ledger.settings["opening_terms"], *(record.terms for record in ledger.rounds)]

    def restaked(terms: TermsRecord) -> TermsRecord:
        staked = [one for one in used if one.stake] or used
        game = game_of(terms)
        alike = [one for one in staked if game_of(one).stake_label(one) == game.stake_label(terms)]
        of_game = [one for one in alike if one.game_key == terms.game_key]
        return game.at_stake(terms, (of_game or alike or staked)[-1].stake)

    return state.with_terms(restaked).with_settings(currency=ledger.currency)


def _edit(write: Write, session: Session, state: SessionState, moves: Swap) -> None:
    """As one step, which Undo takes back whole."""
    stored = read_rounds(session)
    # Each side's last round is in the edit, since it counts otherwise once it is over.
    start = alike_at_start(stored[:-1], state.rounds[:-1])
    edit = Edit.of(session, start + 1, stored[start:], state.rounds[start:], **state.settings)
    merge = Correction(Kind.MERGE_ROUNDS, edit, {"moves": moves.to_json()})
    corrections.correct(write=write, session_id=session.pk, describe=lambda _locked: merge)


def _create(write: Write, uid: str, state: SessionState) -> Session:
    settings = dict(state.settings)
    roster = Player.objects.in_bulk(order := settings.pop("roster"))
    session = create_session([roster[pk] for pk in order], state.rounds, uid=uid, **settings)
    log_change(write, Kind.START, session=session, details={"dealer": ""})
    return session
