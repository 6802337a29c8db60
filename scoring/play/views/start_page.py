"""The start page: Home, set-up, the table and settling up, all drawn on the device."""

import json
from urllib.parse import quote

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.base import limits
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.games.registry import DEFAULT_TERMS, KINDS, USUAL_KIND
from scoring.models import Session
from scoring.money.selectors.balances import outstanding
from scoring.money.selectors.claims import open_claims
from scoring.parsing.amounts import read_amount
from scoring.parsing.currencies import read_currency
from scoring.play.forms.terms import StakeForm
from scoring.play.selectors.enquiries import waiting_enquiries
from scoring.play.selectors.sessions import open_gatherings, open_sessions, past_sessions
from scoring.play.table.catalogue import OPEN_TABLES_HELD
from scoring.play.table.page import edition, page_context, start_page_files
from scoring.web.access import for_players, keeps_score
from scoring.web.live import SEEN

EDITION = "Bitledger-Edition"
_FOR_A_YEAR = "private, max-age=31536000, immutable"
_PAST_SESSIONS = 6


def reload_released_page(request: HttpRequest) -> None:
    """A page of the first release polls its own address, and reloads when that is not found."""
    if SEEN in request.headers:
        raise Http404


def start_page(request: HttpRequest, screen: str = "", session_id: int = 0) -> HttpResponse:
    """It opens on `screen`, for an address other than Home's."""
    reload_released_page(request)
    uid = session_id and get_object_or_404(Session.objects.only("uid"), pk=session_id).uid
    opens = f"{screen}/{quote(uid, safe='')}" if uid else screen
    context = page_context() | {
        "opens": opens,
        "is_new_circle": bool(screen) and "started" in request.GET,
        "stake_form": StakeForm(),
        "limits": {
            "stake": limits.STAKE,
            "name_length": limits.NAME_LENGTH,
            "usual_terms": DEFAULT_TERMS.to_json(),
            "named_game": KINDS[USUAL_KIND].key,
        },
        # A token would tie the cached page to a cookie. Scripts fetch one.
        "csrf_token": "",
    }
    return render(request, "play/table/start_page.html", context)


@for_players
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    """Cached, so that it opens with no server in reach."""
    if not keeps_score(request):
        return redirect("me")
    etag = f'"{edition()}"'
    is_current = etag in request.headers.get("If-None-Match", "") and SEEN not in request.headers
    response = HttpResponse(status=304) if is_current else start_page(request)
    for name, value in {"Cache-Control": _FOR_A_YEAR, "ETag": etag, EDITION: edition()}.items():
        response[name] = value
    return response


@for_players
@require_safe
def table(request: HttpRequest, session_id: int) -> HttpResponse:
    if not keeps_score(request):
        return redirect("follow", session_id)
    return start_page(request, "table", session_id)


@require_safe
def add_table(request: HttpRequest, session_id: int) -> HttpResponse:
    return start_page(request, "beside", session_id)


@require_safe
def home_ledger(request: HttpRequest) -> HttpResponse:
    context = {
        "outstanding": outstanding(),
        "enquiries": waiting_enquiries(),
        "claims": open_claims(),
        "gatherings": open_gatherings(),
        "past_sessions": past_sessions(_PAST_SESSIONS),
        "older_tables": open_sessions(after=OPEN_TABLES_HELD),
    }
    return render(request, "play/table/home_ledger.html", context)


@require_safe
def read_stake(request: HttpRequest) -> HttpResponse:
    """For the spellings that a device does not read by itself."""
    try:
        currency = read_currency(request.GET.get("currency", ""))
        amount = read_amount(request.GET.get("text", ""), currency, limit=limits.STAKE)
    except Refusal as refusal:
        return JsonResponse({"problem": translated(refusal.message)})
    return JsonResponse({"amount": amount})


@require_safe
def service_worker(request: HttpRequest) -> HttpResponse:
    files = [reverse("home"), *start_page_files()]
    constants = f"const EDITION = {json.dumps(edition())};\nconst FILES = {json.dumps(files)};\n"
    script = constants + render_to_string("play/table/service_worker.js")
    return HttpResponse(script, "text/javascript; charset=utf-8")
