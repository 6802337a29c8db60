"""A file may hold a night that is dated ahead, as 2569 is. It opens all the same, with a note."""

from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import timezone

from scoring.base.messages import Message, _
from scoring.models import Ledger, Session
from scoring.parsing.dates import why_too_late


def note_if_ahead(started: datetime, zone: ZoneInfo) -> Message | None:
    cause = why_too_late(started.astimezone(zone).date(), timezone.localdate(timezone=zone))
    return cause and _(
        "%(cause)s The night is kept. Correct its date under Past nights.", cause=cause
    )


def notes_on_sessions_ahead() -> list[Message]:
    zone = Ledger.load().zone
    ahead = Session.objects.filter(started_at__gt=timezone.now(), voided=False).order_by("pk")
    return [
        _("Session %(number)s: %(cause)s", number=pk, cause=note)
        for pk, started in ahead.values_list("pk", "started_at")
        if (note := note_if_ahead(started, zone))
    ]
