"""What a circle's scorekeepers do with the circle itself."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from bitledger.access import cookies, hosts, spare_keys
from bitledger.access.cookies import DeviceRequest
from bitledger.models import Profile
from scoring.web.access import Role, allow
from scoring.web.responses import posted

from . import services
from .addresses import current_slug
from .forms import DeleteForm, NameForm


@allow(Role.SCOREKEEPER)
@require_http_methods(["GET", "HEAD", "POST"])
def circle_page(request: DeviceRequest) -> HttpResponse:
    form = NameForm(posted(request), initial={"name": Profile.load().name})
    if form.is_valid():
        Profile.change(name=form.cleaned_data["name"])
        return redirect("circle")
    status = 422 if form.is_bound else 200
    return render(request, "circles/page.html", {"form": form}, status=status)


@allow(Role.SCOREKEEPER)
@require_http_methods(["GET", "HEAD", "POST"])
def spare_key(request: DeviceRequest) -> HttpResponse:
    """A post names the key that its page was about, which may have been replaced since."""
    secret, about = cookies.secret_from(request), request.POST.get("about", "")
    if request.method == "POST" and "kept" not in request.POST:
        spare_keys.replace(secret, replaces=about)
        return redirect("spare-key")
    if request.method == "POST" and spare_keys.mark_kept(about):
        return redirect("home")
    key = spare_keys.to_show(secret)
    context = {
        "link": key and hosts.origin_for_others(request) + reverse("use-spare-key", args=[key]),
        "was_replaced": request.method == "POST",
    }
    return render(request, "circles/spare_key.html", context)


@allow(Role.SCOREKEEPER)
@require_http_methods(["GET", "HEAD", "POST"])
def home_screen(request: DeviceRequest) -> HttpResponse:
    if request.method == "POST":
        Profile.change(is_on_home_screen=True)
        return redirect("home")
    return render(request, "circles/home_screen.html")


@allow(Role.SCOREKEEPER)
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: DeviceRequest) -> HttpResponse:
    if not (slug := current_slug()):
        raise Http404
    form = DeleteForm(posted(request), circle_name=str(Profile.load()))
    if form.is_valid():
        services.delete(slug)
        return redirect("pair")  # Not Home, which the browser would take from its cache.
    context = {"form": form, "kept_until": timezone.now() + services.GRACE}
    return render(request, "circles/delete.html", context, status=422 if form.is_bound else 200)
