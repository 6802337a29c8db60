"""Deny by default: a view is for paired devices unless it is marked `@public`."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone

from bitledger import errors
from bitledger.delivery import Handler
from bitledger.models import Device
from scoring.core.http.access import Role
from scoring.core.http.live import SEEN

from . import cookies, devices
from .pairing_views import pairing_page

#: Noting every use would turn each read into a write.
NOTE_USE_EVERY = timedelta(hours=1)
LARGEST_STRANGER_REQUEST_BYTES = 100_000


class Gate:
    """Sets `request.device`, which is None for a stranger, with one query."""

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        secret = cookies.secret_from(request)
        try:
            device = devices.recognise(secret) if secret else None
        except DatabaseError as error:
            return errors.database_failure(request, error)
        request.device = device  # type: ignore[attr-defined]
        if device and cookies.is_from_an_ipad(request):
            with suppress(DatabaseError):
                devices.note_ipad(device)
        renewed = device and SEEN not in request.headers and _renew(device)
        response = self.get_response(request)
        if device and renewed and not cookies.is_set_in(response):
            cookies.remember(response, device, secret)
        return response

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *arguments: Any
    ) -> HttpResponse | None:
        if request.device:  # type: ignore[attr-defined]
            return None
        if getattr(view, "least_role", Role.TONIGHT) > Role.STRANGER:
            return pairing_page(request, status=403)
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > LARGEST_STRANGER_REQUEST_BYTES:
            return errors.too_large(request)
        return None


def _renew(device: Device) -> bool:
    if abs(timezone.now() - device.last_used) > NOTE_USE_EVERY:
        # A ledger on a full disk can still be read.
        with suppress(DatabaseError):
            devices.note_use(device)
            return True
    return False
