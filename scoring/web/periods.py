from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from scoring.parsing.dates import horizon

from .forms import DayField, Form


@dataclass(frozen=True)
class Period:
    """Local days from `first` to `last`, both included. A missing end is open."""

    zone: ZoneInfo
    first: date | None = None
    last: date | None = None

    def covers(self, field: str) -> Q:
        bounds = {"gte": self.first, "lt": self.last and self.last + timedelta(days=1)}
        within = Q(
            **{
                f"{field}__{lookup}": datetime.combine(day, time.min, self.zone)
                for lookup, day in bounds.items()
                if day
            }
        )
        # "From 1 January" means until now, so a night that was dated 2569 is not in it.
        return within & Q(**{f"{field}__lt": horizon()}) if self.first and not self.last else within


class PeriodForm(Form):
    first = DayField(label=_("First day"), required=False)
    last = DayField(label=_("Last day"), required=False)

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and last < first:
            self.add_error("last", _("The last day is before the first."))

    def period(self, zone: ZoneInfo) -> Period:
        """Validates the form. A field that is wrong shows its error, and narrows nothing."""
        self.is_valid()
        return Period(zone, self.cleaned_data.get("first"), self.cleaned_data.get("last"))
