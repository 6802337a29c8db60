"""Finding sessions."""

from scoring.models import Player, Session
from scoring.rules.seating import MAX_SEATS


def newest_session_id() -> int:
    return Session.objects.order_by("pk").values_list("pk", flat=True).last() or 0


def latest_seats(session: Session) -> list[Player]:
    """Who would sit down for one more round."""
    seats = (
        session.next_seats
        or session.rounds.order_by("number").values_list("seats", flat=True).last()
        or session.roster[:MAX_SEATS]
    )
    players = Player.objects.in_bulk(seats)
    return [players[seat] for seat in seats]
