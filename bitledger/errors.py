"""Error pages in the app's style. None of them needs the database."""

import sys
from contextlib import suppress

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.log import log_response
from django.utils.translation import gettext as _
from django.views.decorators.csrf import requires_csrf_token

from scoring.base.refusals import Refusal
from scoring.core.identity import ledger_id
from scoring.formatting.language import translated
from scoring.models import Ledger

from .circles.addresses import current_slug, prefix_of
from .database import failures


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return too_large(request)
    advice = _("The server could not use this. Reload the page and try again.")
    return _page(request, 400, _("That did not work"), advice)


def wrong_host(request: HttpRequest) -> HttpResponse:
    advice = _(
        "Bitledger does not answer to this name. Use the address that it printed when it started, "
        "or set BITLEDGER_URL on the server."
    )
    return _page(request, 400, _("Wrong address"), advice)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 403, _("Not allowed"), _("This device may not do that."))


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = _(
        "The page was too old, or cookies are blocked. Nothing was saved. "
        "Reload the page and try again."
    )
    return _page(request, 403, _("That did not work"), advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    advice = _("There is nothing at this address. The link may be mistyped, or no longer in use.")
    return _page(request, 404, _("Page not found"), advice)


def not_paired(response: HttpResponse) -> HttpResponse:
    """By this a page's script tells a revoked pairing from the 403 of a hotel's Wi-Fi."""
    response["Bitledger-Paired"] = "no"
    return response


@requires_csrf_token
def no_such_circle(request: HttpRequest, slug: str) -> HttpResponse:
    """The same for a circle that was deleted and one that never was."""
    prefix = prefix_of(slug)
    context = {"prefix": prefix, "storage_prefix": ledger_id(prefix)}
    return not_paired(render(request, "circles/gone.html", context, status=404))


def being_upgraded(request: HttpRequest) -> HttpResponse:
    advice = _("The server is bringing this group up to date. Try again in a moment.")
    response = _unavailable(request, advice)
    if request.method == "GET":
        response["Refresh"] = 3
    return response


def not_upgraded(request: HttpRequest) -> HttpResponse:
    advice = _("This group could not be brought up to date. Tell whoever runs the server.")
    return _unavailable(request, advice)


def busy(request: HttpRequest) -> HttpResponse:
    advice = _("The server is busy with other uploads. Nothing was saved. Try again in a moment.")
    return _unavailable(request, advice)


def full(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return _page(request, 413, _("Too large"), translated(refusal.message))


def too_large(request: HttpRequest, most_bytes: int = 0) -> HttpResponse:
    advice = _("That is more than the server takes at once. Nothing was saved.")
    if megabytes := most_bytes // 1_000_000:
        advice = f"{advice} {_('The limit is %(size)s MB.') % {'size': megabytes}}"
    return _page(request, 413, _("Too large"), advice)


def server_error(request: HttpRequest) -> HttpResponse:
    if (error := sys.exception()) and failures.is_failure(error):
        return database_failure(request, error)
    advice = _("This is a fault in Bitledger. The server’s log has the details.")
    return _page(request, 500, _("Something went wrong"), advice)


def database_failure(request: HttpRequest, error: BaseException) -> HttpResponse:
    with suppress(DatabaseError):
        connection.close()  # The next request starts afresh, and finds a mended or replaced file.
    response = _unavailable(request, translated(failures.cause_of(error)))
    detail = " ".join(str(error).split())
    if slug := current_slug():
        detail += f" (circle {slug})"
    log_response("Database failure: %s", detail, response=response, request=request)
    return response


def _unavailable(request: HttpRequest, advice: str) -> HttpResponse:
    response = _page(request, 503, _("The ledger is not available"), advice)
    response["Retry-After"] = 1
    return response


def _page(request: HttpRequest, status: int, title: str, advice: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(advice, "text/plain; charset=utf-8", status)
    context = {
        "title": title,
        "advice": advice,
        "may_retry": status == 503 and request.method == "GET",
        "ledger": Ledger(time_zone="UTC"),  # In place of the one that the frame would query.
    }
    return render(request, "errors/error.html", context, status=status)
