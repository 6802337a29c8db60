"""Undo, Redo and Play on, from a night's own page. The table sends them through `sync`."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from scoring.core.expectations import SessionVersion
from scoring.play.services import sessions, undo
from scoring.web.responses import action_view, saved, write_from


@action_view
def undo_last(request: HttpRequest, session_id: int) -> HttpResponse:
    undo.undo(write=write_from(request, SessionVersion), session_id=session_id)
    return saved()


@action_view
def redo_last(request: HttpRequest, session_id: int) -> HttpResponse:
    undo.redo(write=write_from(request, SessionVersion), session_id=session_id)
    return saved()


@action_view
def play_on(request: HttpRequest, session_id: int) -> HttpResponse:
    sessions.play_on(write=write_from(request, SessionVersion), session_id=session_id)
    return saved(go_to=reverse("table", args=[session_id]))
