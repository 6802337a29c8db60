"""Pages that follow the ledger. The other half is `static/scoring/js/live.js`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.views.decorators.http import require_safe

PageView = Callable[..., HttpResponse]
SEEN = "Bitledger-Seen"


def live(stamp_of: Callable[..., str]) -> Callable[[PageView], PageView]:
    """Let a page be polled. `stamp_of` takes the URL's arguments, and changes when the page does.

    A poll names the stamp that it has seen, and gets an empty reply while that is current.
    """

    def decorate(view: PageView) -> PageView:
        @require_safe
        @wraps(view)
        def poll_or_render(request: HttpRequest, **url_arguments: Any) -> HttpResponse:
            # Read first: a write that lands during the render is then fetched by the next poll.
            stamp = stamp_of(**url_arguments)
            if request.headers.get(SEEN) == stamp:
                # Not a 204, after which waitress closes the connection.
                return HttpResponse()
            response = view(request, **url_arguments)
            if isinstance(response, TemplateResponse):
                response.context_data = {**(response.context_data or {}), "stamp": stamp}
            return response

        return poll_or_render

    return decorate
