"""How much a request may send. The server asks before it takes a large body, and the gate again."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import close_old_connections
from django.http.cookie import parse_cookie

from bitledger.circles import addresses, directory
from bitledger.circles.entering import entered
from bitledger.database import file
from scoring.web.access import Role, least_role

from . import cookies, devices

#: What anyone may send.
SMALL_BYTES = 100_000
#: In a circle other than the host's, whatever its view would take.
CIRCLE_UPLOAD_BYTES = 100_000_000
#: The server sets this header on a request whose body it has not taken.
UNREAD = "Bitledger-Unread"


def most_bytes(view: Callable[..., Any] | None, role: Role) -> int:
    if view is None or role == Role.STRANGER or role < least_role(view):
        return SMALL_BYTES
    most: int = getattr(view, "most_bytes", settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return min(most, CIRCLE_UPLOAD_BYTES) if addresses.current_slug() else most


def most_bytes_from(cookie_header: str, slug: str, view: Callable[..., Any] | None) -> int:
    """For a request of which only the headers have come."""
    close_old_connections()
    with suppress(DatabaseError):  # The request itself then meets the failure, and explains it.
        if slug == addresses.HOST or directory.is_open(slug):
            with entered(slug):
                file.follow()
                secret = parse_cookie(cookie_header).get(cookies.name(), "")
                device = devices.recognise(secret) if secret else None
                return most_bytes(view, devices.role_of(device))
    return SMALL_BYTES
