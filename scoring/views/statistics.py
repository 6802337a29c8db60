"""The leaderboard."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from scoring.forms.filters import PeriodForm
from scoring.models import Ledger
from scoring.queries import statistics
from scoring.queries.stamps import ledger_stamp

from .live import live


@live(ledger_stamp)
def leaderboard(request: HttpRequest) -> HttpResponse:
    form, ledger = PeriodForm(request.GET), Ledger.load()
    period = form.period(ledger.zone)
    today = timezone.localdate(timezone=ledger.zone)
    shortcuts = {
        _("All time"): None,
        _("This year"): today.replace(month=1, day=1),
        _("This month"): today.replace(day=1),
        _("Last 7 days"): today - timedelta(days=6),
    }
    context = {
        "form": form,
        "ledger": ledger,
        "period": period,
        "shortcuts": shortcuts,
        "records": statistics.leaderboard(period),
    }
    return TemplateResponse(request, "players/leaderboard.html", context)
