"""The site's own small pages: the health check, the web manifest and More."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.templatetags.static import static
from django.urls import reverse
from django.views.decorators.http import require_safe

from scoring.web.access import device_name, for_players, keeps_score, public

from .models import Device, Profile

FELT = "#0c2a21"


@public
@require_safe
def health(request: HttpRequest) -> HttpResponse:
    Device.objects.exists()  # A real table: SQLite answers "SELECT 1" without reading its file.
    return HttpResponse("ok\n", "text/plain")


@public
@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    icons = [
        {
            "src": static(f"bitledger/icon-{size}.png"),
            "sizes": f"{size}x{size}",
            "type": "image/png",
            "purpose": "any maskable",
        }
        for size in (192, 512)
    ]
    name = str(Profile.load()) if device_name(request) else "Bitledger"
    description = {
        "name": name,
        "short_name": name,
        "start_url": reverse("me" if device_name(request) and not keeps_score(request) else "home"),
        "scope": reverse("home"),
        "display": "standalone",
        "background_color": FELT,
        "theme_color": FELT,
        "icons": icons,
    }
    return JsonResponse(description, content_type="application/manifest+json")


@for_players
@require_safe
def more(request: HttpRequest) -> HttpResponse:
    return render(request, "more.html")
