"""The first page: a name, one tap, and the browser is the scorekeeper of a new circle."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_http_methods

from bitledger.access import cookies, devices, spare_keys
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.web.access import Role, public
from scoring.web.responses import posted

from . import services
from .addresses import current_slug
from .entering import entered
from .forms import NameForm

#: Each seat's name, colour and total, for the picture of a table.
_SAMPLE = [("Dara", 0, "+9"), ("Mei", 2, "+5"), ("Sophea", 1, "−2"), ("Vuthy", 3, "−12")]


@public
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: HttpRequest, invitation: str = "") -> HttpResponse:
    if current_slug():
        raise Http404
    is_host = devices.role_of(request.device) == Role.SCOREKEEPER  # type: ignore[attr-defined]
    if not (invitation or is_host or settings.ANYONE_STARTS_CIRCLES):
        return first_page(request, None, status=403)
    # The CSRF cookie's secret stays the same through a second tap, Back and a lost reply.
    get_token(request)
    browser = request.META["CSRF_COOKIE"]
    form = NameForm(posted(request))
    if form.is_valid():
        address = "" if invitation or is_host else request.META.get("REMOTE_ADDR", "")
        try:
            slug = services.start(
                form.cleaned_data["name"], browser=browser, address=address, invitation=invitation
            )
        except Refusal as refusal:
            form.add_error(None, translated(refusal.message))
        else:
            return _welcome(request, slug, browser)
    if invitation and not form.is_bound:
        try:
            services.check_invitation(invitation, browser)
        except Refusal as refusal:
            return first_page(request, None, status=403, problem=translated(refusal.message))
    return first_page(request, form, status=422 if form.is_bound else 200)


def first_page(
    request: HttpRequest, form: NameForm | None, *, status: int, problem: str = ""
) -> HttpResponse:
    """With no form, for someone who may not start a circle."""
    context = {
        "form": form,
        "action": reverse("start-circle") if request.path == "/" else request.path,
        "problem": problem,
        "sample": _SAMPLE,
    }
    return render(request, "circles/first_page.html", context, status=status)


def _welcome(request: HttpRequest, slug: str, browser: str) -> HttpResponse:
    """A second tap gets the same device and the same spare key as the first."""
    secret = salted_hmac("first device", f"{slug} {browser}", algorithm="sha256").hexdigest()
    with entered(slug):
        device, _ = devices.admit(user_agent=request.headers.get("User-Agent", ""), secret=secret)
        spare_keys.replace(secret, replaces="")
        from_backup = "from_backup" in request.POST
        response = redirect(reverse("data") if from_backup else f"{reverse('set-up')}?started")
        cookies.remember(response, device, secret)
    return response
