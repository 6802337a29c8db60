"""Getting up from a table: to sit at another of the gathering, or to go home."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from django.db import transaction

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.players import check_not_merged
from scoring.core.standings import latest_seats
from scoring.core.writes import Stale, Write, idempotent
from scoring.formatting.entry_words import tab_title
from scoring.games.registry import game_of
from scoring.models import Change, Player, Session, Tab
from scoring.money.selectors.presence import open_round_of, seats_at, tables_on
from scoring.money.services.entries import lock_onward_tabs, lock_tab
from scoring.money.services.presence import set_presence

from .edits import locked_sessions
from .open_round import OpenRound
from .seating import Seating, When, seats_step

_FEWEST_TO_PLAY = 2


@idempotent
def move(*, write: Write, session_id: int, player: Player, in_place_of: Player | None) -> Change:
    """Seat a player at a table of a gathering. Whoever's chair they take goes to its bench."""
    tab = Session.objects.get(pk=session_id).settling_tab
    tables = _lock_tables(tab)
    check_not_merged([player])
    target = next((table for table in tables if table.pk == session_id), None)
    seats = latest_seats(target) if target else []
    if not target or player in seats or (in_place_of and in_place_of not in seats):
        raise Stale(None)
    _get_up(player, tables, write.device)
    if in_place_of:
        return _reseat(write, target, [player if one == in_place_of else one for one in seats])
    return _reseat(write, target, [*seats, player])


@idempotent
def leave(*, write: Write, tab_id: int, player: Player) -> Change:
    """They get up from every table, and share no later cost."""
    _get_up(player, _lock_tables(Tab.objects.get(pk=tab_id)), write.device)
    return set_presence(write, lock_tab(tab_id), player, has_left=True)


@transaction.atomic
def free_other_seats(write: Write, session: Session, players: Collection[Player]) -> list[int]:
    """For players whom a device seated at `write.at`. Gives the ids of the tables that changed.

    A table that has played on since then has the later word, and is left as it is.
    """
    tables = _lock_tables(session.settling_tab)
    seats = seats_at(tables)
    seated_here = seats.pop(session, ())
    players = [player for player in players if player.pk in seated_here]
    changed = []
    for table, seated in seats.items():
        going = [one for one in players if one.pk in seated and not why_stays(one, table)]
        if going and not table.changes.filter(tab=None, at__gt=write.at).exists():
            with suppress(Refusal), transaction.atomic():
                _unseat(Write(device=write.device, at=write.at), table, going)
                changed.append(table.pk)
    return changed


def why_stays(player: Player, table: Session) -> Refusal | None:
    """If they cannot give up their seat there."""
    current = open_round_of(table)
    if current.game.while_in_play() and current.score and player.pk in current.score.undecided_ids:
        return Refusal(
            _(
                "%(player)s has chips at %(table)s. Cash out there first.",
                player=player,
                table=tab_title(table.tab),
            )
        )
    if len(table.next_seats or current.record.seats) <= _FEWEST_TO_PLAY:
        return Refusal(
            _(
                "%(table)s cannot play on with one player. End it, or seat someone else, first.",
                table=tab_title(table.tab),
            )
        )
    return None


def _lock_tables(tab: Tab) -> list[Session]:
    """Those that are open."""
    ids = [table.pk for table in tables_on(tab)]
    tables = [one for one in locked_sessions().filter(pk__in=ids).order_by("pk") if one.is_open]
    lock_tab(tab.pk)
    lock_onward_tabs(tab)
    return tables


def _get_up(player: Player, tables: list[Session], device: str) -> None:
    for table, seats in seats_at(tables).items():
        if player.pk in seats:
            if cause := why_stays(player, table):
                raise cause
            _unseat(Write(device=device), table, [player])


def _unseat(write: Write, table: Session, players: Collection[Player]) -> None:
    _reseat(write, table, [one for one in latest_seats(table) if one not in players])


def _reseat(write: Write, table: Session, seats: Sequence[Player]) -> Change:
    """Whoever deals still does, if they keep a seat."""
    current = OpenRound.read(table)
    when: When = "this" if game_of(current.record.terms).while_in_play() else None
    waits = not when and current.record.has_begun
    dealer_id = table.next_dealer_id if waits else current.record.dealer_id
    dealer = next((one for one in seats if one.pk == dealer_id), None)
    return current.save(write, seats_step(current, Seating(seats, dealer=dealer), when))
