"""Who is at a night or a gathering: where they sit, and who has gone home."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, QuerySet

from scoring.core.standings import latest_seats
from scoring.games.rounds import ScoredRound, stored_rounds
from scoring.models import Change, Entry, Movement, Player, Round, Session, Standing, Tab

from .tabs import balances_of, explaining, players_on


@dataclass(frozen=True)
class Company:
    #: Everyone who came.
    here: list[Player]
    gone: list[Player]
    #: The open tables at which each sits, by player id.
    tables_of: dict[int, list[Session]]


def tables_on(tab: Tab) -> list[Session]:
    """The sessions that settle on it, oldest first."""
    if not tab.is_gathering:
        return [tab.session]
    return list(tab.gathering.tables.filter(voided=False).select_related("tab").order_by("pk"))


def seats_at(tables: list[Session]) -> dict[Session, list[int]]:
    """For each open one, the ids of those who will play on there."""
    by_id = {table.pk: table for table in tables if table.is_open}
    last = Round.objects.filter(session__in=by_id, number=F("session__last_round"))
    seats = {}
    for session_id, seated, moves in last.order_by("session").values_list(
        "session", "seats", "moves"
    ):
        table = by_id[session_id]
        score = open_round_of(table).score if moves else None
        done = score.done_ids if score else ()
        seats[table] = [one for one in table.next_seats or seated if one not in done]
    return seats


def open_round_of(table: Session) -> ScoredRound:
    return stored_rounds(table, table.last_round)[0]


def open_rounds(tables: Iterable[Session]) -> dict[Session, ScoredRound]:
    return {table: open_round_of(table) for table in tables if table.is_open}


def undecided_at(tables: Iterable[Session]) -> set[int]:
    """The ids of those who can still win or lose by what has begun, even if they get up."""
    scores = (current.score for current in open_rounds(tables).values())
    return {player_id for score in scores if score for player_id in score.undecided_ids}


def open_tables_of(player: Player, currency: str) -> QuerySet[Session]:
    tables = Session.still_open().filter(tab__currency=currency)
    return tables.filter(tab__balances__player=player).select_related("tab")


def company_on(tab: Tab) -> Company:
    """Someone has gone if that was said, if they gave up their seat and settled, or never came."""
    tables = tables_on(tab)
    tables_of = defaultdict(list)
    for table, seats in seats_at(tables).items():
        for player_id in seats:
            tables_of[player_id].append(table)
    said = dict(tab.presences.values_list("player", "has_left"))
    presumed = _settled_early(tab, tables) | _entered_by_mistake(tables)
    here: list[Player] = []
    gone: list[Player] = []
    for player in players_on(tab):
        has_gone = player.pk not in tables_of and said.get(player.pk, player.pk in presumed)
        (gone if has_gone else here).append(player)
    return Company(here, gone, dict(tables_of))


def _entered_by_mistake(tables: list[Session]) -> set[int]:
    """Those whom a correction replaced, and who are left with no round."""
    corrections = Change.objects.filter(session__in=tables, kind=Change.Kind.REPLACE_PLAYER)
    replaced = {
        int(pk)
        for details in corrections.values_list("details", flat=True)
        for pk, name in details.get("names", {}).items()
        if name == details.get("was")
    }
    played = Standing.objects.filter(session__in=tables, player__in=replaced)
    return replaced - set(played.values_list("player", flat=True))


def _settled_early(tab: Tab, tables: list[Session]) -> set[int]:
    """Those with no balance who paid or were paid while play went on, and did not see it out."""
    payments = Movement.objects.filter(
        explaining(tab, "entry__"),
        entry__kind=Entry.Kind.PAYMENT,
        entry__purpose="",
        entry__voided_at=None,
    )
    last_paid: dict[int, datetime] = {}
    for at, *both in payments.order_by("pk").values_list("entry__created_at", "payer", "payee"):
        last_paid |= dict.fromkeys(both, at)
    ends = [table.ended_at for table in tables if table.ended_at]
    is_over = bool(ends) and len(ends) == len(tables)
    early = {pk for pk, at in last_paid.items() if not is_over or at < max(ends)}
    for table in (one for one in tables if early and one.ended_at):
        early -= {player.pk for player in latest_seats(table)}
    for current in open_rounds(tables).values():
        early.update(current.score.settled_ids if current.score else ())
    owing = {player.pk for player, amount in balances_of(tab).items() if amount}
    return early - owing - {tab.host_id}
