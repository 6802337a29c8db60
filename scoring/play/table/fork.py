"""Where a device and the ledger parted: the night as it was at the last change that both know."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from scoring.base.names import harmless
from scoring.core.players import merged_players
from scoring.models import Change, Session
from scoring.play.services.edits import Edit

from . import set_aside
from .commands import Command, Start, UndoOrRedo
from .entries import edit_of
from .lineage import History, Step
from .night import Night
from .snapshot import play_changes


@dataclass(frozen=True)
class Fork:
    night: Night
    #: The device's commands from there on that the ledger has merged already.
    dealt_with: Sequence[Command] = ()
    #: The logged steps that the device has undone or redone, by key.
    edits: dict[str, Edit] = field(default_factory=dict)
    #: Whether the ledger has undone anything since.
    has_undone: bool = False
    #: False where the ledger lacks that change, and `night` is only the nearest that it has.
    is_known: bool = True
    #: The ledger's, from when it dealt with the last of those commands.
    history: History = field(default_factory=History)


def fork_of(session: Session | None, ledger: Night | None, chain: Sequence[Command]) -> Fork:
    if session is None or ledger is None:
        return Fork(_nothing_yet(chain[0]), is_known=isinstance(chain[0], Start))
    key, dealt_with = set_aside.leading_to(chain[0].follows, session)
    first = [*dealt_with, *chain][0]
    changes = play_changes(session)
    parted_at = changes.filter(key=key).values_list("pk", flat=True).first()
    if parted_at is None and not isinstance(first, Start):
        return Fork(
            _before(first, ledger), dealt_with, is_known=False, history=History(ledger.rounds)
        )

    since = list(changes.filter(pk__gt=parted_at or 0).order_by("-pk"))
    met_at = Change.objects.get(key=dealt_with[-1].key).pk if dealt_with else 0
    edits, met_on, steps = _edits_of(since), ledger, []
    for change in since:
        if edit := edits.get(change.key):
            ledger = ledger.after(Edit(edit.after, edit.before))
            if change.pk > met_at:
                met_on = ledger
                steps.append(_step_of(change, edit))
    targets = [one.target for one in (*dealt_with, *chain) if isinstance(one, UndoOrRedo)]
    has_undone = any(change.kind == Change.Kind.UNDO for change in since)
    undone, history = (
        _edits_of(changes.filter(key__in=targets)),
        History(met_on.rounds, steps[::-1]),
    )
    return Fork(ledger, dealt_with, undone, has_undone, history=history)


def _step_of(change: Change, edit: Edit) -> Step:
    step = Step.of(edit)
    if change.kind != Change.Kind.ADD_ROUND:
        return step
    # Its edit rewrites the later rounds too, and the added one may look like the next, gone on.
    place = max(change.details["round"] - 1, step.start)
    return Step(place, (), [step.after[place - step.start]])


def _edits_of(changes: Iterable[Change]) -> dict[str, Edit]:
    """With today's players."""
    edits = {change.key: edit for change in changes if (edit := edit_of(change))}
    parts = (part for edit in edits.values() for part in (edit.before, edit.after))
    kept = merged_players(set().union(*(part.player_ids for part in parts)))
    return {
        key: Edit(edit.before.with_players(kept), edit.after.with_players(kept))
        for key, edit in edits.items()
    }


def _nothing_yet(command: Command) -> Night:
    table, at = command.table, command.write("").at
    settings = {"currency": table.currency, "opening_terms": table.terms.record}
    return Night.new(name=harmless(table.name), started_at=at, ended_at=at, **settings)


def _before(command: Command, ledger: Night) -> Night:
    """The ledger's night up to the command's round, which stays if it is the open one."""
    ledger = ledger.with_settings(currency=command.table.currency)
    if command.round is None or command.round >= len(ledger.rounds) + ledger.has_ended:
        return ledger
    earlier = ledger.rounds[: max(command.round - 1, 0)]
    return Night(ledger.settings, earlier).with_settings(ended_at=command.write("").at)
