"""What the app tells the site's gate, and what it learns from it."""

from collections.abc import Callable
from enum import IntEnum
from typing import TypeVar

from django.http import HttpRequest, HttpResponseBase

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Role(IntEnum):
    """Each may do all that those before it may. A read-only link is a stranger's."""

    STRANGER = 0
    TONIGHT = 1
    SCOREKEEPER = 2


def _mark(name: str, value: object) -> Callable[[View], View]:
    def mark(view: View) -> View:
        setattr(view, name, value)
        return view

    return mark


def allow(role: Role) -> Callable[[View], View]:
    """The least role that may use a view. Without this mark, it is any paired device."""
    return _mark("least_role", role)


def least_role(view: Callable[..., object]) -> Role:
    return getattr(view, "least_role", Role.TONIGHT)


def public(view: View) -> View:
    return allow(Role.STRANGER)(view)


def takes_upload(most_bytes: int) -> Callable[[View], View]:
    """Every view without this mark takes only a small form."""
    return _mark("most_bytes", most_bytes)


def heavy(*methods: str) -> Callable[[View], View]:
    """With these methods the view can work for many seconds, so the server rations it."""
    return _mark("heavy_methods", methods)


def device_name(request: HttpRequest) -> str:
    """The name of the paired device that is asking; empty for anyone else."""
    device = getattr(request, "device", None)
    return str(device) if device else ""


def origin_for_others(request: HttpRequest) -> str:
    """The start of a link for another device, to which "localhost" would mean itself."""
    return str(request.origin_for_others())  # type: ignore[attr-defined]
