"""Commands that were dealt with, but did not run as they came. Each is logged under its key.

So none comes back, and the commands that followed one on its device can still be played out.
"""

from typing import Any

from pydantic import TypeAdapter, ValidationError

from scoring.models import Change, Session

from .commands import AnyCommand, Command, MoneyCommand

KINDS = (Change.Kind.COUNTED_ONCE, Change.Kind.DISCARDED, Change.Kind.MERGED_TAP)
_COMMAND: TypeAdapter[AnyCommand] = TypeAdapter(AnyCommand)


def change_for(
    command: Command, kind: Change.Kind, session: Session | None, device: str, **details: Any
) -> Change:
    """Not saved yet. With its tab, the log does not take it for a change to the play."""
    write, details["what"] = command.write(device), command.in_words()
    if not isinstance(command, MoneyCommand):
        details["command"] = command.model_dump(mode="json", exclude_defaults=True)
    tab = session.tab if session else None
    return Change(key=write.key, device=device, at=write.at, kind=kind, tab=tab, details=details)


def leading_to(key: str | None, session: Session) -> tuple[str | None, list[Command]]:
    """Follows a device's commands back from `key`. Gives the change before them, and them."""
    rows = Change.objects.filter(tab=session.tab_id, kind__in=KINDS)
    if not rows.filter(key=key).exists():
        return key, []
    logged: dict[str | None, Any] = dict(rows.values_list("key", "details"))
    commands: list[Command] = []
    while details := logged.pop(key, None):
        try:
            commands.append(_COMMAND.validate_python(details.get("command")))
        except ValidationError:
            # A released version kept only where the ledger's play then stood.
            key = details.get("stands_at")
            break
        key = commands[-1].follows
    return key, commands[::-1]
