"""How a view answers a write. The other half is `static/scoring/js/outbox.js`.

The browser keeps and retries a tap until a reply names its outcome in a header, so that no proxy's
or error page's reply can pass for "saved".
"""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import BadRequest, ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from scoring.base.refusals import Refusal
from scoring.core.expectations import Expectation
from scoring.core.writes import Stale, Write, landed, new_key
from scoring.formatting.change_log import describe
from scoring.formatting.language import translated
from scoring.models import Change
from scoring.web.forms import Form

from .access import device_name

OUTCOME = "Bitledger-Outcome"


def write_from(request: HttpRequest, expects: type[Expectation] | None = None) -> Write:
    """The posted field "version" holds the value of whatever the view `expects`."""
    key = request.POST.get("key") or new_key()
    version = request.POST.get("version", "")
    if not re.fullmatch(r"[\w-]{1,64}", key, re.ASCII):
        raise BadRequest("The key is malformed.")
    if expects and not re.fullmatch(r"[0-9]{1,18}", version):
        raise BadRequest("The version is missing.")
    return Write(key, device_name(request), expects(int(version)) if expects else None)


def saved(response: HttpResponse | None = None, *, go_to: str = "") -> HttpResponse:
    """The browser then shows the response's page region, follows `go_to`, or refreshes."""
    response = response or HttpResponse()
    response[OUTCOME] = "saved"
    if go_to:
        response["HX-Redirect"] = go_to
    return response


def refused(sentence: str) -> HttpResponse:
    return HttpResponse(sentence, "text/plain; charset=utf-8", 409, headers={OUTCOME: "refused"})


def invalid(response: HttpResponse) -> HttpResponse:
    """The form again, with what was typed and what is wrong."""
    response.status_code = 422
    response[OUTCOME] = "invalid"
    return response


def explain(refusal: Refusal) -> str:
    if not (isinstance(refusal, Stale) and (change := refusal.overtaken_by)):
        return translated(refusal.message)
    what = describe(change)
    if change.device:
        return _("This came first, from %(device)s: %(what)s") % {
            "device": change.device,
            "what": what,
        }
    return _("This came first: %(what)s") % {"what": what}


def action_view(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a one-tap action: POST only, and a refusal becomes its sentence."""

    @require_POST
    @wraps(view)
    def answer(request: HttpRequest, **url_arguments: Any) -> HttpResponse:
        try:
            return view(request, **url_arguments)
        except Refusal as refusal:
            return refused(explain(refusal))
        except ObjectDoesNotExist:
            raise Http404 from None

    return answer


def posted(request: HttpRequest) -> Any:
    """The data to bind a form to: none until it is posted."""
    return request.POST if request.method == "POST" else None


def form_view(
    request: HttpRequest,
    form: Form,
    template: str,
    context: dict[str, Any],
    *,
    save: Callable[[Write], Change],
    expected: Expectation | None = None,
    go_to: Callable[[Change], str] = lambda change: "",
) -> HttpResponse:
    """Show a form, and save it when posted. `expected` is what a new form would show.

    A refused form comes back as typed. Only once it has been told that its version is old does it
    get the current one, so that it can be sent again.
    """
    context = {"form": form, "basis": form.basis_mark(), **context}
    if expected:
        context["version"] = expected.value
    if request.method != "POST":
        return render(request, template, context)
    write = write_from(request, type(expected) if expected else None)
    is_outdated = request.POST.get("basis", context["basis"]) != context["basis"]
    # Saving can itself make a form outdated or invalid, and the reply can then be lost.
    if (is_outdated or not form.is_valid()) and (first := landed(write)):
        return saved(go_to=go_to(first))
    if is_outdated:
        return refused(_("What this screen showed has changed since. Look at it again."))
    if form.is_valid():
        try:
            return saved(go_to=go_to(save(write)))
        except Refusal as refusal:
            form.add_error(None, explain(refusal))
            context["refusal"] = refusal
    if write.expected and not isinstance(context.get("refusal"), Stale):
        context["version"] = write.expected.value
    return invalid(render(request, template, context))
