"""Deny by default: a view is for scorekeepers unless `@allow` or `@public` says otherwise."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from bitledger import errors
from bitledger.circles.forms import NameForm
from bitledger.circles.start_views import first_page
from bitledger.delivery import Handler
from bitledger.models import Device
from scoring.web.access import Role, least_role
from scoring.web.live import SEEN

from . import cookies, devices, request_size
from .pairing_views import pairing_page

#: Noting every use would turn each read into a write.
NOTE_USE_EVERY = timedelta(hours=1)


class Gate:
    """With one query, sets `request.device`, `.role` and `.player_id`.

    A stranger has no device. A phone that is yet to be let in is `request.asking` instead.
    """

    def __init__(self, get_response: Handler) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        secret = cookies.secret_from(request)
        try:
            device = devices.recognise(secret) if secret else None
            if not device and (secret := cookies.take_up_set_aside(request)):
                device = devices.recognise(secret)
        except DatabaseError as error:
            return errors.database_failure(request, error)
        role, asking = devices.role_of(device), None
        if role == Role.STRANGER:
            device, asking = None, device
        player_id = devices.player_id_of(device) if device else None
        vars(request).update(device=device, asking=asking, role=role, player_id=player_id)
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
        role = request.role  # type: ignore[attr-defined]
        if role < least_role(view):
            if role == Role.STRANGER:
                return _meet_stranger(request)
            refusal = errors.forbidden(request, PermissionDenied())
            # A table's page in its cache, from when it kept score, then gives way.
            return errors.not_paired(refusal) if role == Role.PLAYER else refusal
        length = request.META.get("CONTENT_LENGTH") or ""
        most_bytes = request_size.most_bytes(view, role)
        if length.isdecimal() and int(length) > most_bytes:
            return errors.too_large(request, most_bytes)
        return errors.busy(request) if request_size.UNREAD in request.headers else None


def _meet_stranger(request: HttpRequest) -> HttpResponse:
    if getattr(request, "asking", None):
        if request.method == "GET" and "HX-Request" not in request.headers:
            return errors.not_paired(redirect("waiting"))
        return errors.not_paired(errors.forbidden(request, PermissionDenied()))
    if settings.ANYONE_STARTS_CIRCLES and request.path == "/" and request.method in ("GET", "HEAD"):
        return errors.not_paired(first_page(request, NameForm(), status=200))
    return pairing_page(request, status=403)


def _renew(device: Device) -> bool:
    if abs(timezone.now() - device.last_used) > NOTE_USE_EVERY:
        # A ledger on a full disk can still be read.
        with suppress(DatabaseError):
            devices.note_use(device)
            return True
    return False
