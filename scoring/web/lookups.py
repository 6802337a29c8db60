"""The rows that URLs name."""

from typing import Any

from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from scoring.models import Gathering, PlanLine, Player, Session, Tab


def session_or_404(**lookup: Any) -> Session:
    return get_object_or_404(Session.objects.select_related("tab"), **lookup)


def gathering_or_404(gathering_id: int) -> Gathering:
    """One whose tables have all been parted from it is no more."""
    with_tables = Gathering.objects.filter(Exists(Session.objects.filter(gathering=OuterRef("pk"))))
    return get_object_or_404(with_tables.select_related("tab"), pk=gathering_id)


def tab_or_404(tab_id: int) -> Tab:
    tabs = Tab.objects.select_related("session", "gathering").exclude(currency="")
    return get_object_or_404(tabs, pk=tab_id)


def line_or_404(line_id: int) -> PlanLine:
    lines = PlanLine.objects.select_related("payer", "payee", "plan__tab")
    return get_object_or_404(lines, pk=line_id)


def player_or_404(player_id: int) -> Player:
    return get_object_or_404(Player.current(), pk=player_id)


def number_in(request: HttpRequest, name: str, default: int = 0) -> int:
    """A positive whole number from the query string; anything else is the default."""
    text = request.GET.get(name, "")
    is_number = text.isascii() and text.isdigit() and len(text) <= 9
    return int(text) if is_number and int(text) else default
