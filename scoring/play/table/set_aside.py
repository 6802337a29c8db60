"""Commands that were dealt with, but did not run as they came. Each is logged under its key.

So none comes back, and the commands that followed one on its device can still be played out.
"""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError

from scoring.models import Change, Session

from .commands import AnyCommand, Command, MoneyCommand
from .lineage import Swap

KINDS = (Change.Kind.COUNTED_ONCE, Change.Kind.DISCARDED, Change.Kind.MERGED_TAP)
_COMMAND: TypeAdapter[AnyCommand] = TypeAdapter(AnyCommand)


@dataclass(frozen=True)
class Meeting:
    """A comparison that was stored. It is logged with the last of its commands, as `met`."""

    #: The ledger's last change before it.
    head: str | None
    #: From the device's rounds to those that it left in the ledger.
    swap: Swap
    #: How many of the device's commands led up to it, and the id of its line in the log.
    after: int = 0
    change_id: int = 0

    def to_json(self) -> dict[str, Any]:
        return {"head": self.head, "step": self.swap.to_json()}


def change_for(
    command: Command, kind: Change.Kind, session: Session | None, device: str, **details: Any
) -> Change:
    """Not saved yet. With its tab, the log does not take it for a change to the play."""
    write, details["what"] = command.write(device), command.in_words()
    if not isinstance(command, MoneyCommand):
        details["command"] = command.model_dump(mode="json", exclude_defaults=True)
    tab = session.tab if session else None
    return Change(key=write.key, device=device, at=write.at, kind=kind, tab=tab, details=details)


def leading_to(
    key: str | None, session: Session
) -> tuple[str | None, list[Command], list[Meeting]]:
    """Follows a device's commands back from `key`.

    Gives the change before them and, oldest first, them and the comparisons that they were in.
    """
    rows = Change.objects.filter(tab=session.tab_id, kind__in=KINDS)
    if not rows.filter(key=key).exists():
        return key, [], []
    logged: dict[str | None, Change] = {row.key: row for row in rows.only("key", "details")}
    trail: list[tuple[Command, Change]] = []
    while row := logged.pop(key, None):
        try:
            command = _COMMAND.validate_python(row.details.get("command"))
        except ValidationError:
            # A released version kept only where the ledger's play then stood.
            key = row.details.get("stands_at")
            break
        trail.append((command, row))
        key = command.follows
    trail.reverse()
    meetings = [
        Meeting(met["head"], Swap(**met["step"]), after, row.pk)
        for after, (_command, row) in enumerate(trail, 1)
        if (met := row.details.get("met"))
    ]
    return key, [command for command, _row in trail], meetings
