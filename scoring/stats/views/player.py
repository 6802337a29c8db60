"""A player's page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from scoring.formatting.chart import Series, line_chart
from scoring.formatting.dates import day
from scoring.formatting.looks import own_colour
from scoring.models import Ledger
from scoring.stats.career import career_of
from scoring.stats.measures import MATCHES, Measure
from scoring.stats.unpaid import unpaid_of
from scoring.web.access import for_players
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.lookups import player_or_404


@for_players
@live(ledger_etag)
def page(request: HttpRequest, player_id: int) -> HttpResponse:
    player, ledger = player_or_404(player_id), Ledger.load()
    game = request.GET.get("game", "")
    career = career_of(player, game=game, ledger=ledger)
    won = career.money if career else {}
    unpaid = unpaid_of(player)
    owed = {currency: one.balance for currency, one in unpaid.items()}
    context: dict[str, Any] = {
        "player": player,
        "ledger": ledger,
        "career": career,
        "season_url": _season_url(request),
        "unpaid": unpaid,
        "money": [(code, won.get(code, 0), owed.get(code, 0)) for code in won | owed],
        "qrs": player.payment_qrs.defer("png").order_by("currency"),
    }
    if career:
        written, totals = career.measure.written, [total for _at, total in career.over_time]
        series = Series(player.name, own_colour(player), [0, *totals])
        ends = (_("Start"), day(career.over_time[-1][0], ledger.zone))
        context |= {
            "chart": line_chart([series], ends, write=career.measure.on_an_axis),
            "chart_title": _chart_title(career.measure),
            "chart_figures": [(at, written(total)) for at, total in career.over_time],
            "total": written(career.total),
        }
    return TemplateResponse(request, "stats/player.html", context)


def _season_url(request: HttpRequest) -> str:
    """Season's links bring its choices along, so that Back finds it as it was left."""
    choices = request.GET.get("season")
    return "" if choices is None else f"{reverse('leaderboard')}?{choices}"


def _chart_title(measure: Measure) -> str:
    if measure.key == MATCHES:
        return measure.label
    return _("Money over time") if measure.worth else _("Points over time")
