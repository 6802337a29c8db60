"""How large a circle may grow. The host's own has no limit.

At the limit nothing new is begun, but a night under way is finished, and every debt can be settled.
Only a circle that goes on to twice the limit takes no write at all.
"""

import time
from typing import Any

from django.conf import settings

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.models import Change

from .addresses import current_slug
from .stores import store

MB = 1_000_000
_BEGINNINGS = (
    Change.Kind.START,
    Change.Kind.IMPORT,
    Change.Kind.SHEET_IMPORT,
    Change.Kind.ADD_PLAYER,
    Change.Kind.PAYMENT_QR,
)
#: Measuring costs about as much as a win does.
_MEASURE_EVERY_CHANGES = 50
_MEASURE_EVERY_SECONDS = 0.2

_seen_full: set[str] = set()
_restore_measured_at: dict[str, float] = {}


class Full(Refusal):
    def __init__(self) -> None:
        super().__init__(
            _(
                "This would take the group past its limit of %(size)s MB on this server. "
                "It can still be read, settled and exported. Ask whoever runs the server for room.",
                size=settings.CIRCLE_BYTES // MB,
            )
        )


def is_full() -> bool:
    return bool(current_slug()) and store().size() >= settings.CIRCLE_BYTES


def check_change(instance: Change, **signal: Any) -> None:
    """Receives `post_save`. Every write logs a change, so refusing that undoes the whole write."""
    slug = current_slug()
    begins = instance.kind in _BEGINNINGS and instance.details.get("on", True)
    if slug and (begins or slug in _seen_full or instance.pk % _MEASURE_EVERY_CHANGES == 0):
        size = store().size()
        (_seen_full.add if size >= settings.CIRCLE_BYTES else _seen_full.discard)(slug)
        if size >= settings.CIRCLE_BYTES * (1 if begins else 2):
            raise Full


def check_restore(done: int, **signal: Any) -> None:
    """Receives `restore_progressed`, since a small backup can unpack to any size."""
    slug, now = current_slug(), time.monotonic()
    if done == 0 or now - _restore_measured_at[slug] > _MEASURE_EVERY_SECONDS:
        _restore_measured_at[slug] = now
        if is_full():
            raise Full
