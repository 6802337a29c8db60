"""The home page, and opening a table."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.forms.house import terms_of
from scoring.forms.play import SetUpForm
from scoring.models import Change, Player
from scoring.queries.players import lookalikes
from scoring.queries.sessions import (
    latest_seats,
    latest_session,
    newest_session_id,
    open_sessions,
    past_sessions,
)
from scoring.queries.stamps import ledger_stamp
from scoring.reading import limits
from scoring.reading.names import name_key
from scoring.services import sessions

from .live import live
from .lookups import number_in, session_or_404
from .writes import form_view, posted, saved, tap_from, write


@live(ledger_stamp)
def home(request: HttpRequest) -> HttpResponse:
    last = latest_session()
    context = {
        "open_sessions": open_sessions(),
        "past_sessions": past_sessions(6),
        "last": last,
        "last_seats": latest_seats(last) if last else [],
        "version": newest_session_id(),
    }
    return TemplateResponse(request, "setup/home.html", context)


def set_up(request: HttpRequest) -> HttpResponse:
    """With `?after=ID`, the next session at that table: its seats are filled in, and it ends."""
    after = session_or_404(pk=after_id) if (after_id := number_in(request, "after")) else None
    form = SetUpForm(
        posted(request),
        seated=latest_seats(after) if after else (),
        initial=terms_of(after or latest_session()) | {"name": after.name if after else ""},
    )
    replaces = after if after and after.is_open else None
    context = {"replaces": replaces} | ({"version": after.version} if after else {})
    return form_view(
        request,
        form,
        "setup/set_up.html",
        context,
        save=lambda tap: sessions.start_session(
            tap=tap, replaces_id=after_id or None, **form.session()
        ),
        go_to=_table_url,
    )


@write
def start_again(request: HttpRequest, session_id: int) -> HttpResponse:
    change = sessions.start_again(tap=tap_from(request), session_id=session_id)
    return saved(go_to=_table_url(change))


@require_safe
def similar_names(request: HttpRequest) -> HttpResponse:
    name = request.GET.get("new_name", "")[: limits.NAME_LENGTH]
    players = list(Player.current().exclude(pk=number_in(request, "except")))
    is_known = name_key(name) in [player.key for player in players]
    similar = [] if is_known or not name.strip() else lookalikes(name, players)
    context = {"similar": similar, "for_seats": "except" not in request.GET}
    return render(request, "parts/similar_names.html", context)


def _table_url(change: Change) -> str:
    # A key that was used before gives that first change, which may be of any kind.
    return reverse("table", args=[change.session_id]) if change.session_id else reverse("home")
