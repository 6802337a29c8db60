"""What the app tells the site's gate, and what it learns from it."""

from collections.abc import Callable
from enum import IntEnum
from typing import TypeVar

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


class Role(IntEnum):
    """Each may do all that those before it may. A read-only link is a stranger's."""

    STRANGER = 0
    PLAYER = 1
    TONIGHT = 2
    SCOREKEEPER = 3


def _mark(name: str, value: object) -> Callable[[View], View]:
    def mark(view: View) -> View:
        setattr(view, name, value)
        return view

    return mark


def allow(role: Role) -> Callable[[View], View]:
    """The least role that may use a view. Without this mark, it is any device that keeps score."""
    return _mark("least_role", role)


def least_role(view: Callable[..., object]) -> Role:
    return getattr(view, "least_role", Role.TONIGHT)


def public(view: View) -> View:
    return allow(Role.STRANGER)(view)


def for_players(view: View) -> View:
    """It only reads, or itself checks that what it writes is the player's own."""
    return allow(Role.PLAYER)(view)


def keeps_score(request: HttpRequest) -> bool:
    return getattr(request, "role", Role.STRANGER) >= Role.TONIGHT


def own_player_id(request: HttpRequest) -> int | None:
    """Of the player whose phone is asking. A scorekeeper's can be a player's too."""
    return getattr(request, "player_id", None)


def check_own(request: HttpRequest, player_id: int) -> None:
    if own_player_id(request) != player_id:
        raise PermissionDenied


def check_own_or_keeps_score(request: HttpRequest, player_id: int) -> None:
    if not keeps_score(request):
        check_own(request, player_id)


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
