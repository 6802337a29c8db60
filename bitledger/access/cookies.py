"""The cookie by which a paired browser is known."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import get_script_prefix

from bitledger.circles.addresses import current_slug
from bitledger.models import Device


class DeviceRequest(HttpRequest):
    """A request that has passed the gate of a view for scorekeepers."""

    device: Device


def name() -> str:
    """The host's cookie goes to every circle's path too, so theirs need other names."""
    return "-".join(filter(None, [settings.DEVICE_COOKIE_NAME, current_slug()]))


def secret_from(request: HttpRequest) -> str:
    return request.COOKIES.get(name(), "")


def is_from_an_ipad(request: HttpRequest) -> bool:
    """`ipad.js` sets this cookie."""
    return "bitledger-ipad" in request.COOKIES


def remember(response: HttpResponseBase, device: Device, secret: str) -> None:
    response.set_cookie(
        name(),
        secret,
        path=get_script_prefix(),
        expires=device.expires_at,
        secure=settings.BEHIND_HTTPS,
        httponly=True,
        # "Strict" would hold it back on arriving from a QR scanner or a chat.
        samesite="Lax",
    )


def is_set_in(response: HttpResponseBase) -> bool:
    return name() in response.cookies
