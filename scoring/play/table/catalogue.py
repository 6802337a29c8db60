"""What a device keeps of the ledger, so that it can open or resume a table out of reach."""

from hashlib import sha256
from typing import Any

from django.db.models import Exists, Max, OuterRef, QuerySet

from scoring.base import limits
from scoring.core.players import recent_players
from scoring.formatting.looks import own_colour
from scoring.games.sameness import usual_key
from scoring.models import Ledger, Round, Score, Session, Standing, Terms
from scoring.parsing.dates import horizon

OPEN_TABLES_HELD = limits.OPEN_TABLES_IN_GATHERING
_PLAYERS_HELD = 300
_SESSIONS_WITH_TERMS = 20
_TERMS_HELD = 12
_GAMES_HELD = 30


def _newest_first() -> QuerySet[Session]:
    return Session.objects.filter(voided=False).order_by("-started_at", "-id")


def held_sessions() -> dict[int, str]:
    """The newest open tables and the last session, as uids by id."""
    open_tables = _newest_first().filter(ended_at=None).values_list("pk", "uid")
    last = _newest_first().filter(started_at__lt=horizon()).values_list("pk", "uid")
    return dict([*open_tables[:OPEN_TABLES_HELD], *last[:1]])


def catalogue(*, by_uid: bool) -> dict[str, Any]:
    players = recent_players()[:_PLAYERS_HELD]
    return {
        "players": [(player.uid if by_uid else player.name, player.pk) for player in players],
        "names": [(player.uid, player.name) for player in players if by_uid],
        "colours": [(player.uid, own_colour(player), player.pk) for player in players if by_uid],
        "next_night": _next_session(),
        "recent": _recent_terms(),
        "asks_time_zone": not Ledger.load().time_zone,
    }


def _next_session() -> str:
    """The same on every device until a table is opened, so that two can open one and the same."""
    newest = Session.objects.order_by("pk").values_list("uid", flat=True).last()
    return sha256(f"after {newest}".encode()).hexdigest()[:24]


def _recent_terms() -> list[dict[str, Any]]:
    """Those that were played, newest first: a few, and then each other game's last."""
    sessions = _newest_first().filter(started_at__lt=horizon())
    last_of_each = Standing.objects.values("game").annotate(last=Max("session")).order_by("-last")
    wanted = [*sessions.values_list("pk", flat=True)[:_SESSIONS_WITH_TERMS]]
    wanted += last_of_each.filter(session__voided=False).values_list("last", flat=True)[
        :_GAMES_HELD
    ]
    played = Round.objects.filter(Exists(Score.objects.filter(round=OuterRef("pk"))))
    used = (
        played.filter(session__in=wanted, session__started_at__lt=horizon())
        .values_list("terms", "session__tab__currency", "session__started_at", "session")
        .annotate(last=Max("number"))
        .order_by("-session__started_at", "-session", "-last")
    )
    offers = list(dict.fromkeys((digest, currency) for digest, currency, *_when in used))
    rows, merged = (
        Terms.objects.in_bulk([digest for digest, _ in offers]),
        Ledger.load().merged_games,
    )
    recent: list[dict[str, Any]] = []
    games = set()
    for digest, currency in offers:
        terms = rows[digest].record
        if usual_key(terms) not in merged and (
            len(recent) < _TERMS_HELD or terms.game_key not in games
        ):
            recent.append({"terms": terms.to_json(), "currency": currency})
            games.add(terms.game_key)
    return recent
