"""The table screen, and each tap on it."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import reverse

from scoring.forms.play import DeclarationForm, SeatsForm
from scoring.queries.board import board_of
from scoring.queries.sessions import is_mid_round, latest_dealer_id, latest_seats
from scoring.queries.stamps import session_stamp
from scoring.services import play, sessions, undo

from .live import live
from .lookups import session_at_table, session_or_404
from .pad import pad_for
from .writes import form_view, posted, refused, saved, tap_from, write


@live(session_stamp)
def table(request: HttpRequest, session_id: int) -> HttpResponse:
    return TemplateResponse(request, "table/table.html", _context(session_id))


@write
def declare(request: HttpRequest, session_id: int) -> HttpResponse:
    form = DeclarationForm(request.POST)
    if not form.is_valid():
        return refused(form.first_error())
    play.declare(tap=tap_from(request), session_id=session_id, **form.declaration())
    return _updated_table(request, session_id)


@write
def self_drawn(request: HttpRequest, session_id: int) -> HttpResponse:
    on = request.POST.get("self_drawn") == "on"
    play.set_self_drawn(tap=tap_from(request), session_id=session_id, self_drawn=on)
    return _updated_table(request, session_id)


@write
def run_out(request: HttpRequest, session_id: int) -> HttpResponse:
    play.run_out(tap=tap_from(request), session_id=session_id)
    return _updated_table(request, session_id)


@write
def undo_last(request: HttpRequest, session_id: int) -> HttpResponse:
    undo.undo(tap=tap_from(request), session_id=session_id)
    return saved()


@write
def redo_last(request: HttpRequest, session_id: int) -> HttpResponse:
    undo.redo(tap=tap_from(request), session_id=session_id)
    return saved()


@write
def end(request: HttpRequest, session_id: int) -> HttpResponse:
    sessions.end_session(tap=tap_from(request), session_id=session_id)
    return saved(go_to=reverse("settle", args=[session_id]))


@write
def play_on(request: HttpRequest, session_id: int) -> HttpResponse:
    sessions.play_on(tap=tap_from(request), session_id=session_id)
    return saved(go_to=reverse("table", args=[session_id]))


def seats(request: HttpRequest, session_id: int) -> HttpResponse:
    session = session_or_404(pk=session_id)
    seated, mid_round = latest_seats(session), is_mid_round(session)
    dealer_id = session.next_dealer_id if mid_round else latest_dealer_id(session)
    dealer = next((player.name for player in seated if player.pk == dealer_id), "")
    form = SeatsForm(posted(request), seated=seated, initial={"dealer": dealer})
    return form_view(
        request,
        form,
        "table/seats.html",
        {"session": session, "version": session.version, "mid_round": mid_round},
        save=lambda tap: play.change_seats(tap=tap, session_id=session_id, **form.seating()),
        go_to=lambda change: reverse("table", args=[session_id]) if "then" in request.GET else "",
    )


def _updated_table(request: HttpRequest, session_id: int) -> HttpResponse:
    """The reply to a tap carries the new table, which saves the browser a second request."""
    context = {"stamp": session_stamp(session_id), **_context(session_id)}
    return saved(render(request, "table/table.html#page", context))


def _context(session_id: int) -> dict[str, Any]:
    session = session_at_table(pk=session_id)
    board = board_of(session)
    current = board.current
    pads = [pad_for(current, player) for player in current.result.still_in] if current else []
    return {"session": session, "rules": session.house_rules, "board": board, "pads": pads}
