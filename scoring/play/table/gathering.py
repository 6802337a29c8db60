"""What a device's taps at one table mean for the others of its gathering.

It follows once they have landed, since it locks other tables, and no tap may wait on that.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256

from scoring.base.messages import Message, _
from scoring.base.refusals import Refusal
from scoring.models import Session
from scoring.play.services.gatherings import gather
from scoring.play.services.moving import free_other_seats

from .cast import Cast
from .commands import Command, Seated, Start


def join_as_started(start: Start, device: str) -> tuple[list[int], Message | None]:
    """Gives the ids of the sessions that changed, or why the table stays by itself."""
    ids = list(
        Session.objects.filter(uid__in=[start.night, start.beside]).values_list("pk", flat=True)
    )
    # It has a key of its own, so that it happens once however often the start is sent.
    key = sha256(f"join {start.key}".encode()).hexdigest()[:32]
    if not Session.objects.filter(uid=start.night).exists():
        return [], None  # It was discarded.
    if len(ids) < 2:
        return [], _("The new table could not join the other, which is not in the ledger.")
    try:
        gather(write=replace(start.write(device), key=key), session_ids=ids)
    except Refusal as refusal:
        cause = refusal.message
        return [], _("The new table settles by itself. %(cause)s", cause=cause)
    return ids, None


def follow_seats(commands: Sequence[Command], device: str) -> list[int]:
    """Whoever has sat down gets up elsewhere. Gives the ids of the sessions that changed."""
    changed = []
    for command in commands:
        if not isinstance(command, Seated):
            continue
        if not (
            session := Session.objects.filter(uid=command.night).exclude(gathering=None).first()
        ):
            continue
        before = () if isinstance(command, Start) else command.table.seats
        who = Cast([command], session).who(command)
        with suppress(Refusal):  # A tap that was discarded can name someone impossible.
            newcomers = [who(one) for one in command.seats if one not in before]
            changed += free_other_seats(command.write(device), session, newcomers)
    return changed
