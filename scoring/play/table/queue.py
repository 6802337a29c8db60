"""Taking a device's queue: in order, exactly once, and through the same steps as any write."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from django.db import transaction

from scoring.base.messages import Message
from scoring.base.refusals import Refusal
from scoring.core.locks import lock_players
from scoring.core.rounds import read_round
from scoring.formatting.language import translated
from scoring.models import Change, Session
from scoring.play.services import undo
from scoring.play.services.edits import locked_sessions
from scoring.play.services.open_round import OpenRound
from scoring.play.services.sessions import open_table

from . import set_aside
from .cast import Cast
from .clashes import Comparison, Overtaken
from .commands import (
    Command,
    MoneyCommand,
    Pay,
    Seated,
    Start,
    TableCommand,
    UndoOrRedo,
    Unpay,
    chain_from,
)
from .gathering import follow_seats, join_as_started
from .merging import Choice
from .pacing import Pace
from .payments import MayBeMarked, take_back_payment, take_payment
from .questions import Clash, Decision, Question
from .snapshot import head_of
from .wording import about_chair, about_refusal

#: What a device sends at once. A longer hand-over is taken in parts of that size too.
MOST_COMMANDS = 1000


@dataclass
class Receipt:
    #: The keys of the commands that the device can forget.
    landed: list[str] = field(default_factory=list)
    #: How many of those the ledger had dealt with before.
    known: int = 0
    #: In words.
    counted_once: list[str] = field(default_factory=list)
    discarded: list[str] = field(default_factory=list)
    #: About what was stored, for someone who decided without seeing the clash.
    warnings: list[Message] = field(default_factory=list)
    #: For the scorekeeper, about what was stored otherwise than they meant.
    notices: list[Message] = field(default_factory=list)
    clashes: list[Clash] = field(default_factory=list)
    #: Of the sessions that the commands were for.
    session_ids: set[int] = field(default_factory=set)
    #: Whether every command ran just as it came.
    is_plain: bool = True


def receive(
    commands: Sequence[Command], device: str, decisions: Sequence[Decision] = ()
) -> Receipt:
    """A session that has a clash holds up no other."""
    by_session: dict[str, list[Command]] = {}
    for command in {command.key: command for command in commands}.values():
        by_session.setdefault(command.night, []).append(command)
    receipt, decided = Receipt(), {decision.night: decision for decision in decisions}
    pace = Pace()
    for uid, waiting in by_session.items():
        _Arrival(waiting, device, decided.get(uid), receipt, pace).take()
    _tell_other_tables(commands, device, receipt)
    return receipt


def _tell_other_tables(commands: Sequence[Command], device: str, receipt: Receipt) -> None:
    keys = set(receipt.landed)
    landed = [command for command in commands if command.key in keys]
    for start in landed:
        if isinstance(start, Start) and start.beside:
            joined, problem = join_as_started(start, device)
            receipt.session_ids.update(joined)
            receipt.notices += filter(None, [problem])
    receipt.session_ids.update(follow_seats(landed, device))


class _Arrival:
    """One session's commands."""

    def __init__(
        self,
        commands: Sequence[Command],
        device: str,
        decision: Decision | None,
        receipt: Receipt,
        pace: Pace,
    ) -> None:
        self.uid, self.device, self.decision = commands[0].night, device, decision
        self.receipt, self.pace = receipt, pace
        #: By key, in order.
        self.waiting = {command.key: command for command in commands}
        #: The payments that wait for an answer, by key.
        self.doubts: dict[str, Question] = {}
        #: All that they hold up: the same payer's later marks, which could match the same money.
        self.held: set[str] = set()
        self.answers: Mapping[str, Choice] = {}
        self.session: Session | None = None
        self.head: str | None = None
        #: Whether anything has been stored.
        self.has_acted = False

    def take(self) -> None:
        clash = None
        while self.waiting and not clash:
            with self.pace.turn():
                stuck = self._run_what_follows()
            if isinstance(stuck, Cast):
                clash = self._ask_about_chairs(stuck)
            elif stuck:
                clash = self._merge(stuck)
            elif self.doubts and not self._to_run():
                clash = self._ask_about_payments()
        if clash:
            self.receipt.clashes.append(
                replace(clash, head=self.head, through=self._through(), is_next=self.has_acted)
            )

    def _to_run(self) -> list[Command]:
        stopped = self.held.union(self.doubts)
        free = (command for key, command in self.waiting.items() if key not in stopped)
        return list(islice(free, MOST_COMMANDS))

    def _through(self) -> str:
        return next(reversed(self.waiting))

    def _run_what_follows(self) -> Command | Cast | None:
        """For as long as the pace allows.

        Gives what stopped it: a command that cannot run as it is, or a cast with a doubtful chair.
        """
        if not self._lock():
            return None
        self._pass_over_what_has_landed()
        if not (commands := self._to_run()):
            return None
        cast = Cast(commands, self.session)
        if cast.doubtful_chairs():
            return cast
        for place, command in enumerate(commands):
            if place and not (self.pace.has_time() and self._lock(is_again=True)):
                break
            if isinstance(command, MoneyCommand):
                if not self._take_money(command, cast):
                    break  # The cast, or what is free to run, is out of date.
            elif not self._run(command, cast):
                return command
        return None

    def _lock(self, *, is_again: bool = False) -> bool:
        """False if another device has just started this session, which is then locked afresh."""
        self.session = locked_sessions().filter(uid=self.uid).first()
        if self.session is None:
            self.head = None
            lock_players()
            return not Session.objects.filter(uid=self.uid).exists()
        self.receipt.session_ids.add(self.session.pk)
        if not is_again:
            self.head = head_of(self.session)
        return True

    def _pass_over_what_has_landed(self) -> None:
        for key in Change.objects.filter(key__in=self.waiting).values_list("key", flat=True):
            del self.waiting[key]
            self._stop_doubting(key)
            self.receipt.landed.append(key)
            self.receipt.known += 1

    def _run(self, command: Command, cast: Cast) -> bool:
        """False also if it is refused, which the comparison then explains."""
        if command.follows != self.head or isinstance(command, Start) == bool(self.session):
            return False
        try:
            if cast.is_recast and not self._has_its_seats(command, cast):
                return False
            with transaction.atomic():
                change = self._change_by(command, cast)
        except Refusal:
            return False
        self.head = command.key
        self._note([change])
        return True

    def _has_its_seats(self, command: Command, cast: Cast) -> bool:
        """Where someone was put in another's chair, the ledger may still seat the other."""
        if not (self.session and self.session.is_open):
            return True
        seated = read_round(self.session, self.session.last_round).seats
        return seated == tuple(player.pk for player in map(cast.who(command), command.table.seats))

    def _change_by(self, command: Command, cast: Cast) -> Change:
        write, who = command.write(self.device), cast.who(command)
        if isinstance(command, Seated):
            cast.admit(command)
        if isinstance(command, Start):
            seating, terms = command.seating(who), command.terms.record
            return open_table(write, seating, terms, uid=self.uid, **command.settings())
        assert self.session
        if isinstance(command, UndoOrRedo):
            service = undo.undo if command.kind == "undo" else undo.redo
            return service(write=write, session_id=self.session.pk, target_key=command.target)
        assert isinstance(command, TableCommand)
        current = OpenRound.read(self.session)
        return current.save(write, command.step(current, who))

    def _take_money(self, command: MoneyCommand, cast: Cast) -> bool:
        """False if it was rolled back, or has freed marks that come before the next command."""
        if isinstance(command, Pay) and self._is_behind_a_doubt(command):
            self.held.add(command.key)
            return True
        if isinstance(command, Unpay) and self._stop_doubting(command.target):
            self._discard([self.waiting[command.target]])
            self._note([take_back_payment(command, self.session, self.device)])
            return False
        answer = self.answers.get(command.key)
        try:
            with transaction.atomic():
                if isinstance(command, Pay):
                    change = take_payment(command, self.session, cast, self.device, answer)
                else:
                    assert isinstance(command, Unpay)
                    change = take_back_payment(command, self.session, self.device)
        except MayBeMarked as doubt:
            self.doubts[command.key] = doubt.question
        except Refusal as refusal:
            if answer == "ledger":
                self._discard([command])
            else:
                self.doubts[command.key] = about_refusal(command, refusal.message)
        else:
            self._note([change])
            return True
        return False

    def _is_behind_a_doubt(self, mark: Pay) -> bool:
        asked = (self.waiting[key] for key, one in self.doubts.items() if one.kind == "payment")
        return any(
            isinstance(one, Pay) and (one.device_mark, one.payer) == (mark.device_mark, mark.payer)
            for one in asked
        )

    def _stop_doubting(self, key: str) -> bool:
        """Whether that payment was waiting. Those that were held are then tried again."""
        if was_waiting := bool(self.doubts.pop(key, None)) or key in self.held:
            self.held.clear()
        return was_waiting

    def _ask_about_payments(self) -> Clash | None:
        questions, decision = list(self.doubts.values()), self._take_decision()
        answers = decision and not decision.is_preview and decision.answers_to(questions)
        if not answers:
            return Clash(self.uid, questions)
        self.answers, self.doubts, self.held = answers, {}, set()
        return None

    def _ask_about_chairs(self, cast: Cast) -> Clash | None:
        chairs = cast.doubtful_chairs()
        questions, decision = list(map(about_chair, chairs)), self._take_decision()
        if decision and decision.choice == "discard":
            self._discard(list(self.waiting.values()))
            return None
        names = [decision.answers.get(one.id, "") if decision else "" for one in questions]
        if not all(names):
            return Clash(self.uid, questions)
        try:
            with transaction.atomic():
                for chair, name in zip(chairs, names, strict=True):
                    cast.put_in_chair(chair, name, self.device)
        except Refusal as refusal:
            return Clash(self.uid, questions, problem=translated(refusal.message))
        self.has_acted = True
        return None

    def _merge(self, stuck: Command) -> Clash | None:
        self.receipt.is_plain = False
        commands = self._to_run()
        comparison = Comparison(chain_from(commands[commands.index(stuck) :]))
        self.head, problem = comparison.head, ""
        if plain := comparison.plain_answers():
            problem = self._store(comparison, plain)
            if not problem:
                return None
        questions, decision = comparison.questions(), self._take_decision()
        answers = comparison.answers_from(decision, questions) if decision else None
        if decision and answers and not decision.is_preview:
            problem = self._store(comparison, answers)
            if not problem:
                return None
        return comparison.clash(questions, answers, problem)

    def _store(self, comparison: Comparison, answers: Mapping[str, Choice]) -> str:
        """Gives the cause if it is refused."""
        try:
            self._note(comparison.store(answers, self.device))
        except Refusal as refusal:
            return translated(refusal.message)
        except Overtaken:
            return ""  # Its commands still wait, and are compared again.
        self.receipt.warnings += comparison.warnings(answers)
        night = Session.objects.filter(uid=self.uid)
        self.receipt.session_ids.update(night.values_list("pk", flat=True))
        return ""

    def _take_decision(self) -> Decision | None:
        """It holds once, and only for the session and the queue that it was made on."""
        decision, self.decision = self.decision, None
        is_current = decision and (decision.head, decision.through) == (self.head, self._through())
        return decision if is_current else None

    def _discard(self, commands: Iterable[Command]) -> None:
        kind = Change.Kind.DISCARDED
        changes = [set_aside.change_for(one, kind, self.session, self.device) for one in commands]
        self._note(Change.objects.bulk_create(changes))

    def _note(self, changes: Iterable[Change]) -> None:
        for change in changes:
            del self.waiting[change.key]
            self.has_acted = True
            self.receipt.landed.append(change.key)
            if change.session_id:
                self.receipt.session_ids.add(change.session_id)
            if change.kind == Change.Kind.COUNTED_ONCE:
                self.receipt.counted_once.append(change.details["what"])
            elif change.kind == Change.Kind.DISCARDED:
                self.receipt.discarded.append(change.details["what"])
