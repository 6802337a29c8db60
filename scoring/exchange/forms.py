from django.utils.translation import gettext_lazy as _

from scoring.core.ledger import time_zones
from scoring.web.forms import ChoiceField, Form


def _zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


class TimeZoneForm(Form):
    time_zone = ChoiceField(
        label=_("The ledger’s time zone"),
        help_text=_("A night belongs to the day on which it started, in this time zone."),
        choices=_zone_choices,
    )
