"""Bringing circles up to this release, each by itself, while the server answers the others."""

import logging
import time
from threading import BoundedSemaphore

from bitledger.database import file, upgrades
from bitledger.models import Device

from .addresses import current_slug

_AT_ONCE = BoundedSemaphore(2)
#: Each try makes a copy.
RETRY_AFTER_SECONDS = 60 * 60

logger = logging.getLogger(__name__)
_known_current: set[str] = set()
_failed_at: dict[str, float] = {}


class Failed(Exception):
    """The log has the cause."""


def make_current() -> None:
    """For the circle that has been entered. Raises `upgrades.UnderWay` instead of waiting."""
    slug = current_slug()
    if slug in _known_current:
        return
    file.follow()
    if not upgrades.is_current():
        Device.objects.exists()  # A ledger that was emptied is damaged, and not to be made anew.
        _upgrade(slug)
    _known_current.add(slug)


def doubt(slug: str) -> None:
    """After a failure, as its ledger may be put back to a copy from an earlier release."""
    _known_current.discard(slug)


def _upgrade(slug: str) -> None:
    if slug in _failed_at and time.monotonic() - _failed_at[slug] < RETRY_AFTER_SECONDS:
        raise Failed
    if not _AT_ONCE.acquire(blocking=False):
        raise upgrades.UnderWay
    try:
        upgrades.upgrade(wait=False)
    except upgrades.UnderWay:
        raise
    except Exception as error:  # A migration can meet anything in a damaged ledger.
        _failed_at[slug] = time.monotonic()
        logger.warning("Circle %s was not upgraded: %s", slug, error)
        raise Failed from error
    finally:
        _AT_ONCE.release()
