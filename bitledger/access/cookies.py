"""The cookie by which a paired browser is known."""

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.urls import get_script_prefix
from django.utils import timezone

from bitledger.circles.addresses import current_slug
from bitledger.models import Device

from .devices import YEAR

_SET_ASIDE = "-own"


class DeviceRequest(HttpRequest):
    """A request that has passed the gate of a view for paired devices."""

    device: Device


def name() -> str:
    """The host's cookie goes to every circle's path too, so theirs need other names."""
    return "-".join(filter(None, [settings.DEVICE_COOKIE_NAME, current_slug()]))


def secret_from(request: HttpRequest) -> str:
    return request.COOKIES.get(name(), "")


def take_up_set_aside(request: HttpRequest) -> str:
    """The secret of a player's phone from before it kept score, which is its secret again."""
    request.COOKIES[name()] = request.COOKIES.get(name() + _SET_ASIDE, "")
    return secret_from(request)


def is_from_an_ipad(request: HttpRequest) -> bool:
    """`ipad.js` sets this cookie."""
    return "bitledger-ipad" in request.COOKIES


def remember(
    response: HttpResponseBase, device: Device, secret: str, *, is_set_aside: bool = False
) -> None:
    response.set_cookie(
        name() + _SET_ASIDE * is_set_aside,
        secret,
        path=get_script_prefix(),
        # A phone that is let in later must still have it, so it outlasts the request.
        expires=device.expires_at if device.keeps_score else timezone.now() + YEAR,
        secure=settings.BEHIND_HTTPS,
        httponly=True,
        # "Strict" would hold it back on arriving from a QR scanner or a chat.
        samesite="Lax",
    )


def is_set_in(response: HttpResponseBase) -> bool:
    return name() in response.cookies
