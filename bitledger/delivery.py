"""Middleware for how replies travel: compression, caching and the content security policy."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

Handler = Callable[[HttpRequest], HttpResponseBase]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)
_TEXT = ("text/", "image/svg+xml", "application/json", "application/manifest+json")


class CompressText(GZipMiddleware):
    """Leaves alone pictures and fonts, which are compressed already, and downloads."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> Any:
        is_text = response.get("Content-Type", "").startswith(_TEXT)
        if response.streaming or response.status_code == 206 or not is_text:
            return response
        return super().process_response(request, response)


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    """Replies in one piece, for `CompressText`. WhiteNoise compresses only in `collectstatic`."""

    @staticmethod
    def serve(static_file: Any, request: HttpRequest) -> HttpResponse:
        found = static_file.get_response(request.method, request.META)
        response = HttpResponse(status=found.status, headers=dict(found.headers))
        if found.file:
            with found.file:
                response.content = found.file.read()
        return response


def page_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # The back button must never show old scores as current.
        response.setdefault("Cache-Control", "no-store")
        response["X-Robots-Tag"] = "noindex"
        if isinstance(response, HttpResponse):
            # Without it, waitress closes the connection after each reply.
            response["Content-Length"] = len(response.content)
        return response

    return middleware
