"""One route for each tap, as the first release had. The table itself now uses `sync`."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from scoring.core.expectations import SessionVersion
from scoring.core.rounds import read_round
from scoring.core.standings import latest_seats
from scoring.games.make_ten.forms import WinForm
from scoring.play.forms.setup import SeatsForm
from scoring.play.selectors.sessions import latest_dealer_id
from scoring.play.services import seating, sessions, steps, undo
from scoring.web.lookups import (
    session_or_404,
)
from scoring.web.responses import action_view, form_view, posted, refused, saved, write_from


@action_view
def declare(request: HttpRequest, session_id: int) -> HttpResponse:
    form = WinForm(request.POST)
    if not form.is_valid():
        return refused(form.first_error())
    steps.record_win(
        write=write_from(request, SessionVersion), session_id=session_id, win=form.win()
    )
    return saved()


@action_view
def self_drawn(request: HttpRequest, session_id: int) -> HttpResponse:
    on = request.POST.get("self_drawn") == "on"
    steps.set_self_drawn(
        write=write_from(request, SessionVersion), session_id=session_id, self_drawn=on
    )
    return saved()


@action_view
def run_out(request: HttpRequest, session_id: int) -> HttpResponse:
    steps.run_out(write=write_from(request, SessionVersion), session_id=session_id)
    return saved()


@action_view
def undo_last(request: HttpRequest, session_id: int) -> HttpResponse:
    undo.undo(write=write_from(request, SessionVersion), session_id=session_id)
    return saved()


@action_view
def redo_last(request: HttpRequest, session_id: int) -> HttpResponse:
    undo.redo(write=write_from(request, SessionVersion), session_id=session_id)
    return saved()


@action_view
def end(request: HttpRequest, session_id: int) -> HttpResponse:
    sessions.end_session(write=write_from(request, SessionVersion), session_id=session_id)
    return saved(go_to=reverse("settle", args=[session_id]))


@action_view
def play_on(request: HttpRequest, session_id: int) -> HttpResponse:
    sessions.play_on(write=write_from(request, SessionVersion), session_id=session_id)
    return saved(go_to=reverse("table", args=[session_id]))


def seats(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    seated, mid_round = (
        latest_seats(session),
        session.is_open and read_round(session, session.last_round).has_begun,
    )
    dealer_id = session.next_dealer_id if mid_round else latest_dealer_id(session)
    dealer = next((player.name for player in seated if player.pk == dealer_id), "")
    form = SeatsForm(posted(request), seated=seated, initial={"dealer": dealer})
    return form_view(
        request,
        form,
        "play/table/released_form.html",
        {},
        expected=SessionVersion(session.version),
        save=lambda write: seating.change_seats(
            write=write, session_id=session_id, **form.seating()
        ),
        go_to=lambda change: reverse("table", args=[session_id]) if "then" in request.GET else "",
    )
