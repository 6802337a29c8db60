"""The ledger's own settings."""

from functools import cache
from zoneinfo import available_timezones

from django.db import transaction

from scoring.models import Change, Ledger
from scoring.rules import Refusal
from scoring.rules.words import _

from .taps import Stale, Tap, last_of, log, once


@cache
def time_zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def adopt_time_zone(*, time_zone: str) -> None:
    """Take a browser's time zone, unless the ledger has one or does not know this one."""
    if time_zone not in time_zones():  # Slow the first time, so asked before taking the lock.
        return
    with transaction.atomic():
        if not (ledger := _locked()).time_zone:
            ledger.time_zone = time_zone
            ledger.save()


@once
def set_time_zone(*, tap: Tap, time_zone: str) -> Change:
    if time_zone not in time_zones():
        raise Refusal(_("That is not a known time zone."))
    ledger = _locked()
    details = {"was": ledger.time_zone, "now": time_zone}
    ledger.time_zone = time_zone
    ledger.save()
    return log(tap, Change.Kind.TIME_ZONE, details=details)


@once
def set_rate(*, tap: Tap, riel_per_dollar: int) -> Change:
    """The tap's version is the rate that its screen showed."""
    ledger = _locked()
    if tap.version not in (None, ledger.riel_per_dollar):
        raise Stale(last_of(Change.Kind.RATE))
    details = {"was": ledger.riel_per_dollar, "now": riel_per_dollar}
    ledger.riel_per_dollar = riel_per_dollar
    ledger.save()
    return log(tap, Change.Kind.RATE, details=details)


def _locked() -> Ledger:
    return Ledger.objects.select_for_update().get_or_create(pk=1)[0]
