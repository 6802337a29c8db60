"""What a running server does for its circles by itself."""

import logging
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from threading import Thread

from django.db import connections
from django.db.models import Q
from django.utils import timezone

from bitledger.database import copies, upgrades
from bitledger.models import Circle, Invitation
from scoring.exchange.sheets import uploads
from scoring.models import Change, Player

from . import services, upgrading
from .entering import entered

ROUND_EVERY_SECONDS = 60 * 60

logger = logging.getLogger(__name__)


def start() -> None:
    Thread(target=_work, daemon=True).start()


def _work() -> None:
    _safely(upgrade_all)
    while True:
        _safely(tidy)
        time.sleep(ROUND_EVERY_SECONDS)


def _safely(job: Callable[[], None]) -> None:
    try:
        job()
    except Exception as error:
        logger.warning("The list of circles could not be used: %s", error)
    finally:
        connections.close_all()


def upgrade_all() -> None:
    """A circle that is visited meanwhile does not wait for its turn."""
    _for_each(Circle.objects.open(), _upgrade)


def tidy() -> None:
    now = timezone.now()
    long_ago, yesterday = now - services.GRACE, now - timedelta(days=1)
    never_finished = Q(is_ready=False, started_at__lt=yesterday)
    _for_each(Circle.objects.filter(Q(deleted_at__lt=long_ago) | never_finished), services.erase)
    _for_each(Circle.objects.open().filter(never_lapses=False, started_at__lt=long_ago), _lapse)
    Invitation.objects.filter(expires_at__lt=now).delete()
    traceable = Circle.objects.exclude(started_by="").filter(started_at__lt=yesterday)
    traceable.update(started_by="", started_from="")
    uploads.forget_expired()
    if Circle.objects.exists():
        copies.keep_daily_copy_of_directory()


def _for_each(circles: Iterable[Circle], job: Callable[[Circle], None]) -> None:
    for circle in circles:
        try:
            job(circle)
        except Exception as error:  # One damaged circle must not hold up the rest.
            logger.warning("Circle %s cannot be used: %s", circle.slug, error)


def _upgrade(circle: Circle) -> None:
    with entered(circle.slug), suppress(upgrades.UnderWay, upgrading.Failed):
        upgrading.make_current()


def _lapse(circle: Circle) -> None:
    """It is deleted like any other, so a first night that waits on a phone can still land."""
    with entered(circle.slug):
        upgrading.make_current()
        is_used = Player.objects.exists() or Change.objects.exists()
    if is_used:
        Circle.objects.filter(slug=circle.slug).update(never_lapses=True)
    else:
        services.delete(circle.slug)
