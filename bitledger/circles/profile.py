"""A circle's name, and what Home reminds its scorekeepers of."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache, partial
from typing import Any

from django.db import Error as DatabaseError
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import SimpleLazyObject

from bitledger.access import hosts, phones
from bitledger.models import Profile
from scoring.models import Balance
from scoring.web.access import Role

from . import size_limit
from .addresses import current_slug


@dataclass(frozen=True)
class Reminders:
    spare_key: bool
    home_screen: bool
    has_something_to_lose: bool
    backed_up_at: datetime | None
    is_full: bool


def context(request: HttpRequest) -> dict[str, Any]:
    """A context processor. Only a template that uses one of these queries it."""
    profile = SimpleLazyObject(Profile.load)
    is_scorekeeper = getattr(request, "role", None) == Role.SCOREKEEPER
    return {
        "circle_slug": current_slug(),
        "is_scorekeeper": is_scorekeeper,
        "profile": profile,
        "phone_requests": SimpleLazyObject(phones.requests),
        "on_home_network": cache(partial(hosts.is_on_home_network, request)),
        "players_address": cache(partial(_players_address, request, profile)),
        "reminders": SimpleLazyObject(lambda: _reminders(profile, is_scorekeeper)),
    }


def _players_address(request: HttpRequest, profile: Any) -> str:
    """It opens a player's own page on their phone, and holds no key of theirs."""
    token = profile.invite_token
    return hosts.origin_for_others(request) + (
        reverse("join", args=[token]) if token else reverse("me")
    )


def _reminders(profile: Any, is_scorekeeper: bool) -> Reminders:
    # The host has a terminal, and so needs no spare key.
    is_organiser = is_scorekeeper and bool(current_slug())
    return Reminders(
        spare_key=is_organiser and not profile.is_spare_key_kept,
        home_screen=is_organiser and not profile.is_on_home_screen,
        has_something_to_lose=is_scorekeeper and Balance.objects.exists(),
        backed_up_at=profile.backed_up_at,
        is_full=size_limit.is_full(),
    )


def note_backup(**signal: Any) -> None:
    """Receives `backup_downloaded`. A full disk must not cost anyone their backup."""
    with suppress(DatabaseError):
        Profile.change(backed_up_at=timezone.now())
