"""Pages that follow the ledger. The other half is `static/scoring/js/live.js`."""

from collections.abc import Callable
from functools import partial, wraps
from hashlib import sha256
from threading import Lock
from typing import Any
from weakref import WeakValueDictionary

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from scoring.core.identity import ledger_id

from .access import device_name

PageView = Callable[..., HttpResponse]
SEEN = "Bitledger-Seen"
#: Long enough for every phone at a table to have polled once.
SHARED_FOR_SECONDS = 3
#: One for each ledger, for as long as a request holds it or waits for it.
_drawing_for_watchers: WeakValueDictionary[str, Any] = WeakValueDictionary()


def live(etag_of: Callable[..., str]) -> Callable[[PageView], PageView]:
    """Let a page be polled. `etag_of` takes the URL's arguments, and changes when the page does.

    A poll names the etag that it has seen, and gets an empty reply while that is current.
    """

    def decorate(view: PageView) -> PageView:
        @require_safe
        @wraps(view)
        def poll_or_render(request: HttpRequest, **url_arguments: Any) -> HttpResponse:
            # Read first: a write that lands during the render is then fetched by the next poll.
            etag = etag_of(**url_arguments)
            seen = request.headers.get(SEEN)
            if seen == etag:
                # Not a 204, after which waitress closes the connection.
                return HttpResponse()
            draw = partial(view, request, **url_arguments)
            if seen and not device_name(request):
                return _drawn_once_for_watchers(request, draw, etag)
            return _with_context(draw(), etag=etag)

        return poll_or_render

    return decorate


def _drawn_once_for_watchers(request: HttpRequest, draw: PageView, etag: str) -> HttpResponse:
    """After a win, every phone that watches the table asks for the same page."""
    # The path has the ledger's own in it.
    key = sha256(f"{etag} {get_language()} {request.get_full_path()}".encode()).hexdigest()
    # One at a time, so that phones which ask together do not each draw it, nor crowd out a win.
    with _drawing_for_watchers.setdefault(ledger_id(), Lock()):
        if page := cache.get(key):
            return HttpResponse(page)
        # A poll keeps only #page. The frame around it must not pass one phone's token to others.
        response = _with_context(draw(), etag=etag, csrf_token="")
        if isinstance(response, TemplateResponse):
            cache.set(key, response.render().content, SHARED_FOR_SECONDS)
        return response


def _with_context(response: HttpResponse, **more: str) -> HttpResponse:
    if isinstance(response, TemplateResponse):
        response.context_data = {**(response.context_data or {}), **more}
    return response
