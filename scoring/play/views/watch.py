"""A read-only view of one session, for whoever has its link."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.models import Session
from scoring.money.selectors.watching import watch_context, watched_qr
from scoring.money.views.qrs import qr_picture
from scoring.play.services import sessions
from scoring.play.table.page import edition, page_context
from scoring.play.table.snapshot import snapshot_of
from scoring.web.access import for_players, origin_for_others, public
from scoring.web.etags import session_money_etag, watch_etag
from scoring.web.live import live
from scoring.web.lookups import session_or_404
from scoring.web.responses import action_view, saved, write_from

from .start_page import reload_released_page


@public
@require_safe
def watch(request: HttpRequest, token: str) -> HttpResponse:
    reload_released_page(request)
    context = {"etag": watch_etag(token), "news_url": reverse("watch-news", args=[token])}
    return _page(request, context | _news(session_or_404(watch_token=token), token))


@for_players
@require_safe
def follow(request: HttpRequest, session_id: int) -> HttpResponse:
    """The same, for a player's phone, which needs no link."""
    news_url = reverse("follow-news", args=[session_id])
    context = {"etag": session_money_etag(session_id), "news_url": news_url, "has_way_back": True}
    return _page(request, context | _news(session_or_404(pk=session_id)))


@for_players
@live(session_money_etag)
def follow_news(request: HttpRequest, session_id: int) -> HttpResponse:
    return TemplateResponse(request, "play/watch/news.html", _news(session_or_404(pk=session_id)))


def _page(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    context = page_context() | context | {"is_tv": "tv" in request.GET}
    return render(request, "play/watch/page.html", context)


@public
@live(watch_etag)
def news(request: HttpRequest, token: str) -> HttpResponse:
    return TemplateResponse(
        request, "play/watch/news.html", _news(session_or_404(watch_token=token), token)
    )


def _news(session: Session, token: str = "") -> dict[str, Any]:
    night = snapshot_of(session.pk, for_watcher=True)
    return watch_context(session, token) | {
        "edition": edition(),
        "session": session,
        "night": night,
    }


@public
@require_safe
def payee_qr(request: HttpRequest, token: str, qr_id: int) -> HttpResponse:
    return qr_picture(watched_qr(session_or_404(watch_token=token), qr_id))


def share_link(request: HttpRequest, session_id: int) -> HttpResponse:
    """Shows the link; a POST makes it first, so that the button is one tap."""
    session = session_or_404(pk=session_id)
    if session.watch_token is None and request.method == "POST":
        sessions.set_watch_link(write=write_from(request), session_id=session_id, on=True)
        session.refresh_from_db()
    if session.watch_token is None:
        raise Http404
    path = reverse("watch", args=[session.watch_token])
    context = {"path": path, "address": origin_for_others(request) + path}
    return render(request, "play/watch/share.html", context)


@action_view
def revoke_link(request: HttpRequest, session_id: int) -> HttpResponse:
    sessions.set_watch_link(write=write_from(request), session_id=session_id, on=False)
    return saved()
