"""Where a device and the ledger parted: the session as it was at the last change that both know."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from scoring.base.names import harmless
from scoring.core.players import merged_players
from scoring.models import Change, Session
from scoring.play.services.edits import Edit

from . import set_aside
from .commands import Command, Start, TableCommand, UndoOrRedo
from .lineage import Swap
from .session_state import SessionState
from .set_aside import Meeting
from .snapshot import head_of, play_changes
from .taps import edit_of

Kind = Change.Kind


@dataclass(frozen=True)
class Fork:
    state: SessionState
    #: The device's commands from there on that the ledger has merged already.
    dealt_with: Sequence[Command] = ()
    #: The swaps of the logged changes that the device has undone or redone, by key.
    edits: dict[str, Edit] = field(default_factory=dict)
    #: How each of those renumbered the rounds, if it did.
    moves: dict[str, Swap] = field(default_factory=dict)
    #: Whether the ledger has undone anything since.
    has_undone: bool = False
    #: False where the ledger lacks that change, and `night` is only the nearest that it has.
    is_known: bool = True
    #: How many of `dealt_with` had been tapped when the two sides were last compared.
    met_after: int = 0
    #: From the device's rounds at that point to the ledger's as they are now.
    swaps: Sequence[Swap] = ()


def fork_of(session: Session | None, ledger: SessionState | None, chain: Sequence[Command]) -> Fork:
    if session is None or ledger is None:
        return Fork(_nothing_yet(chain[0]), is_known=isinstance(chain[0], Start))
    key, dealt_with, meetings = set_aside.leading_to(chain[0].follows, session)
    commands, changes = [*dealt_with, *chain], play_changes(session)
    is_known = isinstance(commands[0], Start) or changes.filter(key=key).exists()
    if not is_known:
        # What was merged before is played on the same session as then, or it would be there twice.
        key = meetings[0].head if meetings else head_of(session)
    parted_at = changes.filter(key=key).values_list("pk", flat=True).first()
    since = list(changes.filter(pk__gt=parted_at or 0).order_by("-pk"))
    state, swaps = _wound_back(ledger, since)
    if not is_known:
        first = next((one for one in commands if one.open_number), commands[0])
        state = _nothing_yet(first) if meetings and key is None else _before(first, state)
    met = meetings[-1] if meetings else Meeting(key, Swap(0, 0, ()))
    targets = changes.filter(key__in=[c.target for c in commands if isinstance(c, UndoOrRedo)])
    edits = _edits_of(targets)
    return Fork(
        state,
        dealt_with,
        edits,
        {one.key: moves for one in targets if (moves := _moves_of(one, edits.get(one.key)))},
        has_undone=any(change.kind == Kind.UNDO for change in since),
        is_known=is_known,
        met_after=met.after,
        swaps=[met.swap, *(swaps[pk] for pk in sorted(swaps) if pk > met.change_id)],
    )


def _wound_back(
    state: SessionState, changes: Sequence[Change]
) -> tuple[SessionState, dict[int, Swap]]:
    """Before the `changes`, which come newest first. Also gives the swap of each, by id."""
    edits, swaps = _edits_of(changes), {}
    targets = Change.objects.filter(pk__in={change.target_id for change in changes})
    keys = dict(targets.values_list("pk", "key"))
    for change in changes:
        if edit := edits.get(change.key):
            state, after = state.after(Edit(edit.after, edit.before)), state
            swap = _moves_of(change, edit) or Swap.in_place(edit, state, after)
            swaps[change.pk] = replace(swap, name=keys.get(change.target_id or 0, change.key))
    return state, swaps


def _moves_of(change: Change, edit: Edit | None) -> Swap | None:
    """None unless it renumbers rounds. Its edit cannot show that, as it only rewrites them."""
    kind, details = change.kind, change.details
    if kind in (Kind.UNDO, Kind.REDO):
        kind, details = details["kind"], details["details"]
    if kind == Kind.ADD_ROUND and edit:
        count = abs(len(edit.after.rounds) - len(edit.before.rounds))
        swap = Swap(details["round"] - 1, 0, [None] * count)
    elif kind == Kind.MERGE_ROUNDS and "moves" in details:
        swap = Swap(**details["moves"])
    else:
        return None
    return swap.backwards() if change.kind == Kind.UNDO else swap


def _edits_of(changes: Iterable[Change]) -> dict[str, Edit]:
    """With today's players."""
    edits = {change.key: edit for change in changes if (edit := edit_of(change))}
    parts = (part for edit in edits.values() for part in (edit.before, edit.after))
    kept = merged_players(set().union(*(part.player_ids for part in parts)))
    return {
        key: Edit(edit.before.with_players(kept), edit.after.with_players(kept))
        for key, edit in edits.items()
    }


def _nothing_yet(command: Command) -> SessionState:
    table, at = command.table, command.write("").at
    settings = {"currency": table.currency, "opening_terms": table.terms.record}
    return SessionState.new(name=harmless(table.name), started_at=at, ended_at=at, **settings)


def _before(command: Command, ledger: SessionState) -> SessionState:
    """The ledger's session up to the command's round.

    If that is the open one it stays, unless it has begun and the command shows its own version.
    """
    ledger, number = ledger.with_settings(currency=command.table.currency), command.open_number
    shows_its_own = isinstance(command, TableCommand) and command.table.wins is not None
    goes_on = number == ledger.open_number and not shows_its_own
    if number is None or number > ledger.rounds_begun or goes_on:
        return ledger
    earlier = ledger.rounds[: max(number - 1, 0)]
    return SessionState(ledger.settings, earlier).with_settings(ended_at=command.write("").at)
