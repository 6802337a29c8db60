"""Past sessions."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone

from scoring.core.players import merged_players
from scoring.core.rounds import terms_used
from scoring.core.standings import session_chart
from scoring.games.terms import essential_terms
from scoring.models import Change, Ledger, Session
from scoring.money.selectors.results import session_results
from scoring.money.selectors.tabs import changes_on
from scoring.money.views.settle import night_context, night_payments, night_result
from scoring.play.forms.history import HistoryForm
from scoring.play.selectors.history import log_lines
from scoring.play.selectors.score_sheet import rounds_on_sheet, sheet_rows
from scoring.play.selectors.sessions import dated_ahead, find_sessions, summarise
from scoring.web.access import for_players
from scoring.web.etags import ledger_etag, session_etag, session_money_etag
from scoring.web.live import live
from scoring.web.lookups import number_in, session_or_404
from scoring.web.paging import page_of

SESSIONS_ON_A_PAGE = 18
ROUNDS_ON_A_PAGE = 200
CHANGES_ON_A_PAGE = 100


@for_players
@live(ledger_etag)
def history(request: HttpRequest) -> HttpResponse:
    query, ledger = request.GET.copy(), Ledger.load()
    if player_id := number_in(request, "player"):
        query["player"] = str(merged_players([player_id]).get(player_id, player_id))
    form = HistoryForm(query)
    period = form.period(ledger.zone)
    found = find_sessions(period, form.cleaned_data.get("player"), owed=form.cleaned_data["owed"])
    page = page_of(request, found, SESSIONS_ON_A_PAGE)
    context = {
        "form": form,
        "ledger": ledger,
        "page": page,
        "summaries": summarise(page.items),
        "dated_ahead": [] if period.last else dated_ahead()[:SESSIONS_ON_A_PAGE],
    }
    return TemplateResponse(request, "play/history/list.html", context)


@for_players
@live(session_money_etag)
def session_page(request: HttpRequest, session_id: int) -> HttpResponse:
    """A night's Result, or with `?tab=` its rounds or its payments."""
    # Released pages link to later rounds with `?page` alone.
    wanted = request.GET.get("tab", "rounds" if "page" in request.GET else "")
    show = {"rounds": _night_rounds, "payments": night_payments}.get(wanted, night_result)
    return show(request, session_or_404(pk=session_id))


def _night_rounds(request: HttpRequest, session: Session) -> HttpResponse:
    results = session_results(session)
    totals, columns = results.totals, sorted(results.shown, key=lambda total: total.place)
    page = page_of(request, range(1, rounds_on_sheet(session) + 1), ROUNDS_ON_A_PAGE)
    rows = sheet_rows(session, totals, columns, page.items[0], page.items[-1]) if page.items else []
    context = night_context(results, "rounds") | {
        "totals": totals,
        "terms_used": list({essential_terms(one): one for one in terms_used(session)}.values()),
        "columns": columns,
        "rows": rows,
        "just_corrected": _just_corrected(session),
        "page": page,
        "chart": session_chart(session, totals, columns),
    }
    return TemplateResponse(request, "play/history/session_rounds.html", context)


def _just_corrected(session: Session) -> int | None:
    """The round to show open, so that a saved correction does not look like a lost one."""
    last = Change.objects.filter(
        pk=session.undo_top_id or 0,
        kind__in=[Change.Kind.CORRECT_ROUND, Change.Kind.ADD_ROUND],
        at__gt=timezone.now() - timedelta(minutes=1),
    ).first()
    return last.details["round"] if last else None


@live(session_etag)
def session_log(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    page = page_of(request, changes_on(session.tab).order_by("-pk"), CHANGES_ON_A_PAGE)
    context = {"session": session, "page": page, "log": log_lines(page.items)}
    return TemplateResponse(request, "play/history/log.html", context)


@live(ledger_etag)
def ledger_log(request: HttpRequest) -> HttpResponse:
    """What belongs to no session: players, QRs, the rate, gatherings and running tabs."""
    changes = Change.objects.filter(session=None, tab__session=None).order_by("-pk")
    page = page_of(request, changes, CHANGES_ON_A_PAGE)
    return TemplateResponse(
        request, "play/history/log.html", {"page": page, "log": log_lines(page.items)}
    )
