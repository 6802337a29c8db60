"""What a device keeps of the ledger, so that it can open or resume a table out of reach."""

from hashlib import sha256
from typing import Any

from django.db.models import QuerySet

from scoring.core.parsing.dates import horizon
from scoring.core.players import recent_players
from scoring.models import Ledger, Round, Session, Terms

OPEN_TABLES_HELD = 8
_PLAYERS_HELD = 300
_NIGHTS_WITH_TERMS = 20
_TERMS_HELD = 12


def _newest_first() -> QuerySet[Session]:
    return Session.objects.filter(voided=False).order_by("-started_at", "-id")


def held_sessions() -> dict[int, str]:
    """The newest open tables and the last night, as uids by id."""
    open_tables = _newest_first().filter(ended_at=None).values_list("pk", "uid")
    last = _newest_first().filter(started_at__lt=horizon()).values_list("pk", "uid")
    return dict([*open_tables[:OPEN_TABLES_HELD], *last[:1]])


def catalogue(*, by_uid: bool) -> dict[str, Any]:
    players = recent_players()[:_PLAYERS_HELD]
    return {
        "players": [(player.uid if by_uid else player.name, player.pk) for player in players],
        "names": [(player.uid, player.name) for player in players if by_uid],
        "next_night": _next_night(),
        "recent": _recent_terms(),
        "asks_time_zone": not Ledger.load().time_zone,
    }


def _next_night() -> str:
    """The same on every device until a table is opened, so that two can open one and the same."""
    newest = Session.objects.order_by("pk").values_list("uid", flat=True).last()
    return sha256(f"after {newest}".encode()).hexdigest()[:24]


def _recent_terms() -> list[dict[str, Any]]:
    nights = _newest_first().filter(started_at__lt=horizon())
    currencies = dict(nights.values_list("pk", "tab__currency")[:_NIGHTS_WITH_TERMS])
    used = Round.objects.filter(session__in=list(currencies)).values_list("session", "terms")
    places = {pk: place for place, pk in enumerate(currencies)}
    newest_first = sorted(used.distinct(), key=lambda row: (places[row[0]], row[1]))
    offers = list(dict.fromkeys((terms, currencies[pk]) for pk, terms in newest_first))[
        :_TERMS_HELD
    ]
    rows = Terms.objects.in_bulk([terms for terms, _currency in offers])
    return [{"terms": rows[pk].record.to_json(), "currency": currency} for pk, currency in offers]
