from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q


@dataclass(frozen=True)
class Period:
    """Local days from `first` to `last`, both included. A missing end is open."""

    zone: ZoneInfo
    first: date | None = None
    last: date | None = None

    def covers(self, field: str) -> Q:
        bounds = {"gte": self.first, "lt": self.last and self.last + timedelta(days=1)}
        return Q(
            **{
                f"{field}__{lookup}": datetime.combine(day, time.min, self.zone)
                for lookup, day in bounds.items()
                if day
            }
        )
