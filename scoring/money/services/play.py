"""Where play meets money."""

from collections.abc import Mapping

from scoring.core.writes import Write
from scoring.models import Session

from .balances import session_balances, set_balances
from .entries import carry_difference


def post_play(write: Write, session: Session, money: Mapping[int, int], *, may_end: bool) -> bool:
    """Every edit of play ends here, with each player's money from it. True if a balance changed."""
    has_changed = set_balances(session.tab, session_balances(session, money))
    if (has_changed or may_end) and not session.is_open:
        carry_difference(session.tab, write.device)
    return has_changed
