"""The leaderboard, and its picture for a chat."""

from datetime import date, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from scoring.formatting import numbers
from scoring.formatting.chart import line_chart
from scoring.formatting.dates import day
from scoring.formatting.looks import colour_of, initial
from scoring.formatting.names import listed
from scoring.formatting.picture import Card, Picture, Row, as_of_now
from scoring.games.sameness import Games
from scoring.models import Ledger
from scoring.stats.measures import POINTS
from scoring.stats.season import Season, season_of
from scoring.web.access import for_players
from scoring.web.etags import ledger_etag
from scoring.web.live import live
from scoring.web.periods import Period, PeriodForm

#: A choice's name, its address, and whether it is the one shown.
Chip = tuple[str, str, bool]
_PLACES_IN_PICTURE = 20


@for_players
@live(ledger_etag)
def page(request: HttpRequest) -> HttpResponse:
    form, ledger = PeriodForm(request.GET), Ledger.load()
    period = form.period(ledger.zone)
    season, periods = _season(request, period, ledger), _period_chips(request, period)
    context: dict[str, Any] = {
        "form": form,
        "ledger": ledger,
        "season": season,
        "periods": periods,
        "period_name": next((name for name, _link, is_shown in periods if is_shown), ""),
    }
    if season:
        ends = (_("Start"), day(season.last_night, ledger.zone))
        context |= {
            "summary": _summary(season, ledger),
            "way_back": urlencode({"season": request.GET.urlencode(), "game": season.game}),
            "game_names": _game_names(season),
            "games": _game_chips(request, season),
            "measures": _measure_chips(request, season),
            "shows_money": len(season.measure.worth) != 1
            and any(place.totals.money for place in season.places),
            "chart": line_chart(
                season.race,
                ends,
                width=350,
                height=225,
                write=season.measure.on_an_axis,
                others=[place.player.name for place in season.places],
            ),
        }
    elif (key := (known := Games(ledger)).counts_as(request.GET.get("game", ""))) in known.terms:
        name = known.names({key: known.terms[key]})[key]
        chips = [(_("All games"), _link(request, game=""), False), (name, _link(request), True)]
        context |= {"game_names": name, "games": chips}
    return TemplateResponse(request, "stats/leaderboard.html", context)


@require_safe
def picture(request: HttpRequest) -> HttpResponse:
    ledger = Ledger.load()
    season = _season(request, PeriodForm(request.GET).period(ledger.zone), ledger)
    return render(request, "stats/picture.html", {"picture": season and _picture(season, ledger)})


def _season(request: HttpRequest, period: Period, ledger: Ledger) -> Season | None:
    game, by = request.GET.get("game", ""), request.GET.get("by", "")
    return season_of(period, game=game, by=by, ledger=ledger)


def _summary(season: Season, ledger: Ledger) -> str:
    days = dict.fromkeys(day(one, ledger.zone) for one in (season.first_night, season.last_night))
    return f"{numbers.nights(season.nights)} · {' – '.join(days)}"


def _game_names(season: Season) -> str:
    return season.games[season.game] if season.game else listed(season.games.values())


def _picture(season: Season, ledger: Ledger) -> Picture:
    shown, notes = season.places[:_PLACES_IN_PICTURE], [season.measure.note]
    if more := len(season.places) - len(shown):
        notes.insert(0, _("And %(count)s more.") % {"count": more})
    records = [
        (" · ".join(filter(None, (one.title, one.game, listed(one.holders)))), one.figure)
        for one in season.records
    ]
    return Picture(
        title=_("Season"),
        subtitle=f"{_summary(season, ledger)} · {_game_names(season)}",
        headings=[_("Nights"), season.measure.label],
        rows=[
            Row(
                f"{place.rank}. {place.player.name}",
                [str(place.nights), place.written],
                place.figure,
                colour_of(place.player, season.regulars),
                initial(place.player.name),
            )
            for place in shown
        ],
        lines=season.race,
        notes=list(filter(None, notes)),
        cards=[Card(_("Records"), records)],
        footer=as_of_now(ledger.zone),
    )


def _period_chips(request: HttpRequest, period: Period) -> list[Chip]:
    today = timezone.localdate(timezone=period.zone)
    shortcuts: dict[str, tuple[date | None, date | None]] = {
        _("All time"): (None, None),
        _("This year"): (today.replace(month=1, day=1), None),
        _("Last year"): (date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)),
        _("This month"): (today.replace(day=1), None),
        _("Last 7 days"): (today - timedelta(days=6), None),
    }
    return [
        (name, _link(request, first=first, last=last), (first, last) == (period.first, period.last))
        for name, (first, last) in shortcuts.items()
    ]


def _game_chips(request: HttpRequest, season: Season) -> list[Chip]:
    if len(season.games) == 1:
        return []
    games = {"": _("All games"), **season.games} if season.has_money else season.games
    return [(name, _link(request, game=key), key == season.game) for key, name in games.items()]


def _measure_chips(request: HttpRequest, season: Season) -> list[Chip]:
    chips = [
        (one.label, _link(request, by=one.key), one == season.measure) for one in season.measures
    ]
    if season.points_game and not season.is_one_game:
        chips.append((_("Points"), _link(request, by=POINTS, game=season.points_game), False))
    return chips


def _link(request: HttpRequest, **changes: object) -> str:
    """This page with some of its choices changed."""
    query = request.GET.copy()
    for name, value in changes.items():
        query.pop(name, None)
        if value:
            query[name] = str(value)
    return f"?{query.urlencode()}"
