from datetime import date, datetime
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_skeleton
from django.utils import timezone

from .language import current_locale


def day(moment: date, zone: ZoneInfo) -> str:
    local = moment.astimezone(zone).date() if isinstance(moment, datetime) else moment
    return format_date(local, "medium", locale=current_locale())


def short_day(moment: datetime, zone: ZoneInfo) -> str:
    """Such as "Sun, Dec 20". A day of another year has its year, and no weekday."""
    local = moment.astimezone(zone)
    if local.year != timezone.localdate(timezone=zone).year:
        return day(moment, zone)
    return format_skeleton("MMMEd", local, tzinfo=zone, locale=current_locale())


def clock(moment: datetime, zone: ZoneInfo) -> str:
    return f"{moment.astimezone(zone):%H:%M}"


def day_and_clock(moment: datetime, zone: ZoneInfo) -> str:
    return f"{day(moment, zone)} {clock(moment, zone)}"
