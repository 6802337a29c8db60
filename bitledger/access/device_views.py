"""The devices page."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from bitledger.models import Device
from scoring.base.names import read_name
from scoring.base.refusals import Refusal
from scoring.formatting.language import translated
from scoring.web.access import Role, allow, for_players

from . import codes, devices, hosts
from .cookies import DeviceRequest


@require_safe
def device_list(request: DeviceRequest) -> HttpResponse:
    return _page(request)


@allow(Role.SCOREKEEPER)
@require_POST
def new_code(request: DeviceRequest) -> HttpResponse:
    tonight_only = "tonight_only" in request.POST
    code = codes.issue(tonight_only=tonight_only)
    origin = hosts.origin_for_others(request)
    path = reverse("pair-by-link", args=[code])
    context = {
        "code": codes.spaced(code),
        "origin": origin,
        "path": path,
        "link": origin + path,
        "tonight_only": tonight_only,
    }
    return render(request, "access/new_code.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def rename(request: DeviceRequest, pk: int) -> HttpResponse:
    if request.method != "POST":
        return redirect("devices")  # Where a change of language comes back to.
    device = get_object_or_404(_managed_by(request.device), pk=pk)
    typed = request.POST.get("name", "")
    try:
        devices.rename(device, read_name(typed))
    except Refusal as refusal:
        return _page(request, 422, refused=device, typed=typed, error=translated(refusal.message))
    return redirect("devices")


@for_players
@require_POST
def revoke(request: DeviceRequest, pk: int) -> HttpResponse:
    if devices.role_of(request.device) < Role.SCOREKEEPER and pk != request.device.pk:
        raise PermissionDenied
    # Someone else may have revoked it first, which is no error.
    if device := Device.objects.filter(pk=pk).first():
        devices.revoke(device)
    return redirect("pair" if pk == request.device.pk else "devices")


def _managed_by(device: Device) -> QuerySet[Device]:
    paired = devices.live().filter(status=Device.Status.ADMITTED)
    return paired.filter(pk=device.pk) if device.tonight_only else paired


def _page(request: DeviceRequest, status: int = 200, **context: object) -> HttpResponse:
    listed = sorted(
        _managed_by(request.device).select_related("player").order_by("-pk"),
        key=request.device.__ne__,
    )
    return render(request, "access/devices.html", {"devices": listed, **context}, status=status)
