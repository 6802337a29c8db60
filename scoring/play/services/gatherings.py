"""Joining sessions into a gathering, and parting them again."""

from collections.abc import Collection

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.core.writes import Stale, Write, idempotent, log_change
from scoring.formatting.entry_words import tab_title
from scoring.models import Change, Gathering, MoneyLink, Presence, Session, Tab
from scoring.money.selectors.tabs import carry_overs, changes_on, players_on
from scoring.money.services.balances import add_to_balances, raise_version
from scoring.money.services.entries import carry_difference, take_back_from_gathering
from scoring.money.services.gathered import date_gathering, lock_gathering_tab
from scoring.money.services.presence import check_room

from .edits import locked_sessions


@idempotent
def gather(*, write: Write, session_ids: Collection[int], name: str = "") -> Change:
    """They join the gathering that one of them is in, or else make a new one."""
    sessions = list(locked_sessions().filter(pk__in=session_ids).order_by("pk"))
    known = {session.gathering_id for session in sessions} - {None}
    if len(known) > 1:
        raise Refusal(_("Those nights are in two different gatherings. Part one first."))
    joining = [session for session in sessions if not session.gathering_id]
    if not joining or len(sessions) < 2:
        raise Refusal(_("That changes nothing."))
    gathering = lock_gathering_tab(known.pop()).gathering if known else new_gathering(name=name)
    for session in joining:
        change = join(write, session, gathering)
        write = Write(device=write.device)
    return change


def new_gathering(**fields: str) -> Gathering:
    return Gathering.objects.create(tab=Tab.objects.create(is_gathering=True), **fields)


def join(write: Write, session: Session, gathering: Gathering) -> Change:
    """The caller has locked the session and the gathering's tab."""
    tab = gathering.tab
    if carry_overs().filter(tab=session.tab).exists():
        raise Refusal(
            _(
                "%(night)s is netted with other nights. Undo its “Settle later” first.",
                night=tab_title(session.tab),
            )
        )
    check_one_currency(tab.currency, session.currency)
    tab.currency = tab.currency or session.currency
    tab.host_id = tab.host_id or session.tab.host_id
    tab.save(update_fields=["currency", "host"])
    # What was said of a night's people now holds for the day, unless they sat at another table.
    elsewhere = set(players_on(tab).values_list("pk", flat=True))
    for one in session.tab.presences.exclude(player__in=elsewhere):
        Presence.objects.create(tab=tab, player_id=one.player_id, has_left=one.has_left)
        add_to_balances(tab, {one.player_id: 0})
    gone = session.tab.presences.filter(has_left=True).values_list("player", flat=True)
    stayed = set(session.roster) - set(gone)
    tab.presences.filter(player__in=stayed).update(has_left=False)
    session.gathering = gathering
    session.save(update_fields=["gathering"])
    if session.is_open and gathering.open_tables.count() > limits.OPEN_TABLES_IN_GATHERING:
        raise Refusal(_("A gathering has at most 10 open tables."))
    check_room(tab)
    carry_difference(session.tab, write.device)
    return _note(write, session, gathering, on=True)


def check_one_currency(currency: str, other: str) -> None:
    """A table for points alone fits any gathering."""
    if currency and other and currency != other:
        raise Refusal(
            _(
                "A gathering has one currency, so %(other)s cannot join %(currency)s.",
                other=other,
                currency=currency,
            )
        )


@idempotent
def part(*, write: Write, session_id: int) -> Change:
    """A gathering that is left with one table, and nothing of its own, lets that one go too."""
    tables = Session.objects.filter(gathering__tables=session_id).values("pk")
    locked = locked_sessions().filter(pk__in=[session_id, *(one["pk"] for one in tables)])
    others = {session.pk: session for session in locked.order_by("pk")}
    session = others.pop(session_id, None) or Session.objects.get(pk=session_id)
    if not session.gathering_id:
        raise Stale(changes_on(session.tab).filter(kind=Change.Kind.GATHER).order_by("pk").last())
    gathering = lock_gathering_tab(session.gathering_id).gathering
    rest = list(gathering.tables.exclude(pk=session_id))
    has_its_own = gathering.tab.entries.filter(voided_at=None).exists()
    if has_its_own and not rest:
        raise Refusal(_("The gathering has payments or costs of its own, so its last table stays."))
    change = _leave(write, session, gathering)
    if len(rest) == 1 and rest[0].pk in others and not has_its_own:
        _leave(Write(device=write.device), others[rest[0].pk], gathering)
    return change


@idempotent
def name_gathering(*, write: Write, gathering_id: int, name: str) -> Change:
    tab = lock_gathering_tab(gathering_id)
    Gathering.objects.filter(pk=gathering_id).update(name=name)
    raise_version(tab)
    return log_change(write, Change.Kind.NAME_GATHERING, tab=tab, details={"now": name})


def _leave(write: Write, session: Session, gathering: Gathering) -> Change:
    take_back_from_gathering(session.tab, gathering.tab)
    session.gathering = None
    session.save(update_fields=["gathering"])
    tab = gathering.tab
    carry_difference(tab, write.device)
    if tab.host_id and not players_on(tab).filter(pk=tab.host_id).exists():
        tab.host = None
        tab.save(update_fields=["host"])
    if not gathering.tables.exists():
        MoneyLink.objects.filter(tab=tab).delete()
    return _note(write, session, gathering, on=False)


def _note(write: Write, session: Session, gathering: Gathering, *, on: bool) -> Change:
    date_gathering(gathering)
    raise_version(session.tab)
    raise_version(gathering.tab)
    # With its tab, the log does not take it for a change to the play.
    return log_change(write, Change.Kind.GATHER, tab=session.tab, details={"on": on})
