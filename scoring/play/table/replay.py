"""What a device's screen showed: its commands, played on the session as it last saw it."""

from collections.abc import Iterable
from dataclasses import replace

from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.games.rounds import check_round
from scoring.models import Player
from scoring.models.records import RoundRecord
from scoring.play.services.edits import Edit, check_part, with_newcomers
from scoring.play.services.open_round import NOTHING_WAITING
from scoring.play.services.sessions import first_round
from scoring.play.services.undo import with_wins_as_they_are

from .cast import Cast
from .commands import Amendment, Command, RoundCommand, Scores, Start, TableCommand, UndoOrRedo
from .fork import Fork
from .lineage import Swap
from .session_state import SessionState


class Replay:
    """Where the session that a command was made on is not known, the replay is *adrift*.

    Each round is then laid as its commands say that the table was.
    """

    def __init__(self, fork: Fork, cast: Cast) -> None:
        self.state = fork.state
        #: Why each command that cannot be was refused, by its key.
        self.refused: dict[str, Message] = {}
        #: The round in which each command that still stands did something, by its key.
        self.numbers: dict[str, int] = {}
        #: The rounds in which more may have happened than the ledger or any command says.
        self.incomplete: set[int] = set()
        self._swaps: list[Swap] = []
        self._fork, self._cast = fork, cast
        self._is_adrift = cast.is_recast or not fork.is_known
        #: What there is to undo and redo, by key.
        self.edits = dict(fork.edits)
        #: The number here of each of the device's rounds that had to be laid.
        self._laid: dict[int | None, int] = {}
        self._players: dict[int, Player] = {}

    def play(self, commands: Iterable[Command]) -> list[Swap]:
        """Gives what they did to the rounds, in order."""
        self._swaps = []
        for command in commands:
            before, done = self.state, len(self._swaps)
            try:
                self._play(command)
            except Refusal as refusal:
                self.state, self._is_adrift = before, True
                del self._swaps[done:]
                self.refused[command.key] = refusal.message
        return self._swaps

    def players(self, player_ids: set[int]) -> dict[int, Player]:
        """With the newcomers, who are not stored yet."""
        self._players |= self._cast.players
        if missing := player_ids - self._players.keys():
            self._players |= Player.objects.in_bulk(missing)
        return self._players

    def _play(self, command: Command) -> None:
        who = self._cast.who(command)
        if isinstance(command, Start):
            seating, terms = command.seating(who), command.terms.record
            first, roster = first_round(seating, terms), [one.pk for one in seating.present]
            self.state = SessionState.new(opening_terms=terms, **command.settings())
            self._apply(Edit.of(self.state.session, 1, [], [first], roster=roster))
        elif isinstance(command, UndoOrRedo):
            self._undo_or_redo(command)
        elif isinstance(command, TableCommand):
            if self._needs_laying(command):
                self._lay(command.table.round(who), command)
            if isinstance(command, Amendment) and command.round in self._laid:
                command = command.model_copy(update={"round": self._laid[command.round]})
            current = self.state.open_round(self.players(set(self.state.settings["roster"])))
            edit = self.edits[command.key] = command.step(current, who).edit
            self._apply(edit, command.key)
            if isinstance(command, RoundCommand | Amendment):
                self.numbers[command.key] = edit.before.first

    def _undo_or_redo(self, command: UndoOrRedo) -> None:
        if (edit := self.edits.get(command.target)) is None:
            raise Refusal(_("The ledger does not have that step."))
        is_undo = command.kind == "undo"
        made_on, wanted = (edit.after, edit.before) if is_undo else (edit.before, edit.after)
        start = wanted.first - 1
        now = self.state.rounds[start : start + len(made_on.rounds)]
        if len(now) != len(made_on.rounds) or (is_undo and now != made_on.rounds):
            raise Refusal(_("Something else has been entered since that step."))
        edit = Edit.of(self.state.session, wanted.first, now, wanted.rounds, **wanted.settings)
        if is_undo:
            self.numbers.pop(command.target, None)
        else:
            # A step that is redone on an amended win goes by the key of its redo.
            edit = self.edits[command.key] = with_wins_as_they_are(edit, made_on)
        moves = self._fork.moves.get(command.target)
        self._apply(edit, command.target, moves.backwards() if moves and is_undo else moves)

    def _needs_laying(self, command: TableCommand) -> bool:
        if not self._fork.is_known and command.open_number is not None:
            return True
        return self._is_adrift and (isinstance(command, RoundCommand) or self.state.has_ended)

    def _lay(self, shown: RoundRecord, command: Command) -> None:
        """Makes `shown` the open round. Another that has begun stays, as a round of its own."""
        state, number, theirs = self.state, len(self.state.rounds), command.open_number
        old = [] if state.has_ended else [state.rounds[-1]]
        is_that_round = bool(old) and number == self._laid.get(theirs, theirs)
        if is_that_round and command.table.wins is not None:
            new = [shown]
        elif is_that_round and _fits(old[0], shown):
            new = [replace(shown, wins=old[0].wins, incidents=old[0].incidents)]
        else:
            new = [*(one for one in old if one.has_begun), shown]
        roster = with_newcomers(state.session, shown.player_ids)
        # What the device's own commands have left waiting for the next round still does.
        waiting = {} if is_that_round and theirs in self._laid else NOTHING_WAITING
        settings = {"roster": roster, "ended_at": None, "voided": False, **waiting}
        self._apply(Edit.of(state.session, number + 1 - len(old), old, new, **settings))
        if not self._fork.is_known:
            if len(new) > 1:
                self.incomplete.add(number)
            if not self._has_seen_the_start(command):
                self.incomplete.add(len(self.state.rounds))
        self._laid[theirs] = len(self.state.rounds)

    def _has_seen_the_start(self, command: Command) -> bool:
        """Of its round. A released page shows that only by the taps that ended the one before."""
        if command.table.wins is not None or isinstance(command, Scores):
            return True
        number = command.open_number
        return number is not None and not self._laid.keys().isdisjoint({number, number - 1})

    def _apply(self, edit: Edit, name: str = "", moves: Swap | None = None) -> None:
        """Refuses what storing it would. `name` and `moves` are for its swap."""
        state, players = self.state.after(edit), self.players(edit.after.player_ids)
        check_part(edit.after, state.currency)
        for number, record in enumerate(edit.after.rounds, edit.after.first):
            check_round(record, players, {}, is_open=number == state.open_number)
        if not (state.has_ended or state.rounds):
            raise Refusal(_("Something else has been entered since that step."))
        self._swaps.append(replace(moves or Swap.in_place(edit, self.state, state), name=name))
        self.state = state


def _fits(record: RoundRecord, deal: RoundRecord) -> bool:
    """Whether what happened in `record` could have happened in `deal`."""
    named = {one.player_id for facts in (record.wins, record.incidents) for one in facts}
    return record.terms.game == deal.terms.game and named <= set(deal.seats)
