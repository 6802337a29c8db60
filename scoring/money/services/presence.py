"""Who has come, who has left, and who is the host."""

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.players import check_not_merged, players_named
from scoring.core.standings import latest_seats
from scoring.core.writes import Write, idempotent, log_change
from scoring.models import Change, Player, Presence, Session, Tab
from scoring.money.selectors.tabs import players_on

from .balances import add_to_balances, raise_version
from .entries import lock_tab


@idempotent
def add_guest(*, write: Write, tab_id: int, name: str) -> Change:
    """Someone who has come, or come back, whether or not they play."""
    tab = lock_tab(tab_id)
    return set_presence(write, tab, players_named([name])[0], has_left=False)


def set_presence(write: Write, tab: Tab, player: Player, *, has_left: bool) -> Change:
    """The caller has locked the tab."""
    check_not_merged([player])
    is_new = not players_on(tab).filter(pk=player.pk).exists()
    tab.presences.update_or_create(player=player, defaults={"has_left": has_left})
    add_to_balances(tab, {player.pk: 0})
    if is_new:
        check_room(tab)
    raise_version(tab)
    details = {"player": player.name, "has_left": has_left}
    return log_change(write, Change.Kind.PRESENCE, tab=tab, details=details)


@idempotent
def set_host(*, write: Write, tab_id: int, name: str) -> Change:
    """With no `name`, players pay each other again."""
    tab = lock_tab(tab_id)
    host = players_named([name])[0] if name else None
    if host and not players_on(tab).filter(pk=host.pk).exists():
        set_presence(Write(device=write.device), tab, host, has_left=False)
    if host != tab.host:
        add_to_balances(tab, {host.pk: 0} if host else {})
        tab.host = host
        tab.save(update_fields=["host"])
        tab.plans.update(retired=True)
        raise_version(tab)
    return log_change(write, Change.Kind.HOST, tab=tab, details={"player": str(host or "")})


def note_seats(session: Session) -> None:
    """Whoever has a seat is here, whatever was said before."""
    gone = Presence.objects.filter(tab=session.settling_tab.pk, has_left=True)
    if gone.exists():
        gone.filter(player__in=latest_seats(session)).update(has_left=False)


def check_room(tab: Tab) -> None:
    if players_on(tab).count() > limits.PEOPLE_IN_GATHERING:
        raise Refusal(_("At most 60 people can settle together."))
