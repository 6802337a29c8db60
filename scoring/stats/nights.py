"""What the season counts as one night."""

from datetime import date
from zoneinfo import ZoneInfo

from scoring.models import Session


def first_tables(zone: ZoneInfo) -> dict[int, int]:
    """A gathering is one night for each date. By each of its tables' ids, that of the first."""
    firsts: dict[tuple[int, date], int] = {}
    tables = Session.objects.filter(gathering__isnull=False, voided=False).order_by(
        "started_at", "pk"
    )
    return {
        pk: firsts.setdefault((gathering, started_at.astimezone(zone).date()), pk)
        for pk, gathering, started_at in tables.values_list("pk", "gathering", "started_at")
    }
