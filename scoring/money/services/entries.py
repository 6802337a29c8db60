"""Putting entries on a tab, and voiding them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer, settle
from scoring.core.expectations import TabVersion
from scoring.core.players import check_not_merged
from scoring.core.writes import Stale, Write, check_expected, idempotent, log_change
from scoring.formatting.entry_words import entry_details
from scoring.models import Change, Claim, Entry, Movement, PlanLine, Player, Tab
from scoring.money.selectors.tabs import (
    balances_of,
    carry_overs,
    changes_on,
    is_in_play,
    onward_tabs,
    stored_plan,
    unsettled,
    valid_plan,
)

from .balances import raise_version, set_balances, shift_balances
from .gathered import carry_to_gathering

_PLANS_TO_TRY = 5


def lock_tab(tab_id: int, write: Write | None = None) -> Tab:
    """`locks.py` gives the order in which to take several."""
    tab = Tab.objects.select_for_update().get(pk=tab_id)
    if write is not None:
        check_expected(write, TabVersion(tab.version), lambda: changes_on(tab))
    return tab


def running_tab(currency: str) -> Tab:
    return Tab.objects.get_or_create(currency=currency, is_running=True)[0]


def lock_onward_tabs(tab: Tab) -> None:
    """For a write that has to lock the players before it posts."""
    for onward in onward_tabs(tab):
        lock_tab(onward.pk)


def add_entry(
    write: Write, tab: Tab, kind: Entry.Kind, transfers: Sequence[Transfer[Player]], **fields: Any
) -> Change:
    """A payment or an adjustment as a player makes it, on a tab that the caller has locked."""
    with _passing_on(tab, write):
        return log_entry(write, record_entry(tab, kind, transfers, created_at=write.at, **fields))


def record_entry(
    tab: Tab, kind: Entry.Kind, transfers: Sequence[Transfer[Player]], **fields: Any
) -> Entry:
    """Store an entry and move the balances. The caller has locked the tab, and logs it.

    `fields` are further columns of `Entry`.
    """
    if not tab.currency:
        raise Refusal(_("This night is for points only, so nobody owes anything."))
    if not transfers:
        raise Refusal(_("That changes nothing."))
    for transfer in transfers:
        if transfer.amount <= 0:
            raise Refusal(_("An amount must be more than zero."))
        if transfer.payer == transfer.payee:
            raise Refusal(_("%(player)s cannot pay themselves.", player=transfer.payer))
    entry = Entry.objects.create(tab=tab, kind=kind, currency=tab.currency, **fields)
    movements = Movement.objects.bulk_create(
        Movement(entry=entry, payer=one.payer, payee=one.payee, amount=one.amount)
        for one in transfers
    )
    if entry.voided_at is None:
        _post(entry, movements, sign=1)
    return entry


@idempotent
def void_entry(*, write: Write, entry_id: int) -> Change:
    """A session's debts have one home, so its carry-overs are all voided together."""
    entry = _lock_entry(entry_id)
    if entry.voided_at is not None:
        raise _overtaken(entry)
    if entry.purpose == Entry.Purpose.GATHERED:
        raise Refusal(_("Part the table from its gathering instead."))
    if entry.kind != Entry.Kind.CARRY:
        with _passing_on(entry.tab, write):
            change = _void(write, entry)
    else:
        for other in carry_overs().filter(tab=entry.tab).exclude(pk=entry.pk).order_by("-pk"):
            other.tab, other.onto = entry.tab, entry.onto
            _void(Write(device=write.device), other)
        change = _void(write, entry)
    for tab in filter(None, [entry.tab, entry.onto]):
        _bring_back_plan(tab)
    return change


@idempotent
def restore_entry(*, write: Write, entry_id: int) -> Change:
    """Take a void back."""
    entry = _lock_entry(entry_id)
    if entry.voided_at is None:
        raise _overtaken(entry)
    if entry.kind == Entry.Kind.CARRY:
        raise Refusal(_("Tap “Settle later” on that night instead."))
    if entry.currency != entry.tab.currency:
        raise Refusal(_("The night’s currency has changed since this was voided."))
    movements = list(entry.movements.select_related("payer", "payee"))
    check_not_merged(player for one in movements for player in (one.payer, one.payee))
    with _passing_on(entry.tab, write):
        entry.voided_at = None
        entry.save(update_fields=["voided_at"])
        _post(entry, movements, sign=1)
        entry.claims.filter(state=Claim.State.OPEN).update(state=Claim.State.CONFIRMED)
        return log_entry(write, entry, Change.Kind.RESTORE_ENTRY)


def carry_difference(tab: Tab, device: str = "") -> None:
    """Whatever becomes owed on a tab follows its carry-overs: to its gathering, and on from there.

    To a running tab, that waits for the end of play, since play is not counted as owed till then.
    """
    if tab.is_session and tab.session.gathering_id:
        owed = dict(tab.balances.values_list("player", "amount"))
        set_balances(tab, {})
        tab = carry_to_gathering(tab.session, owed)
        raise_version(tab)
    if not carry_overs().filter(tab=tab).exists() or is_in_play(tab):
        return
    if transfers := settle(balances_of(tab)):
        onto = lock_tab(running_tab(tab.currency).pk)
        purpose = Entry.Purpose.DIFFERENCE
        entry = record_entry(tab, Entry.Kind.CARRY, transfers, onto=onto, purpose=purpose)
        log_entry(Write(device=device), entry)


def take_back_from_gathering(tab: Tab, onto: Tab) -> None:
    """The caller has locked both tabs, and logs it."""
    for carry in tab.entries.filter(purpose=Entry.Purpose.GATHERED, voided_at=None):
        carry.tab, carry.onto, carry.voided_at = tab, onto, timezone.now()
        carry.save(update_fields=["voided_at"])
        _post(carry, carry.movements.all(), sign=-1)
        _bring_back_plan(tab)


def log_entry(write: Write, entry: Entry, kind: Change.Kind = Change.Kind.ENTRY) -> Change:
    movements = entry.movements.order_by("pk").values_list("payer__name", "payee__name", "amount")
    return log_change(write, kind, tab=entry.tab, details=entry_details(entry, list(movements)))


@contextmanager
def _passing_on(tab: Tab, write: Write) -> Iterator[None]:
    # The first release left corrections on a carried session's own tab. Those are paid there.
    had_no_debts = not unsettled().filter(tab=tab).exists()
    yield
    if had_no_debts:
        carry_difference(tab, write.device)


def _lock_entry(entry_id: int) -> Entry:
    tab = lock_tab(Entry.objects.values_list("tab", flat=True).get(pk=entry_id))
    entry = Entry.objects.get(pk=entry_id)
    entry.tab = tab
    entry.onto = lock_tab(entry.onto_id) if entry.onto_id else None
    return entry


def _overtaken(entry: Entry) -> Stale:
    return Stale(changes_on(entry.tab).filter(details__entry=entry.pk).order_by("pk").last())


def _void(write: Write, entry: Entry) -> Change:
    entry.voided_at = timezone.now()
    entry.save(update_fields=["voided_at"])
    _post(entry, entry.movements.all(), sign=-1)
    entry.claims.filter(state=Claim.State.CONFIRMED).update(state=Claim.State.OPEN)
    return log_entry(write, entry, Change.Kind.VOID_ENTRY)


def _bring_back_plan(tab: Tab) -> None:
    """Voiding an entry that replaced a plan returns to that plan, with what was paid on it."""
    balances = balances_of(tab)
    if valid_plan(tab, balances):
        return
    for plan in tab.plans.filter(retired=True).order_by("-pk")[:_PLANS_TO_TRY]:
        if stored_plan(plan.lines.all()).stands_for(balances, tab.host_id):
            tab.plans.filter(retired=False).update(retired=True)
            tab.plans.filter(pk=plan.pk).update(retired=False)
            return


def _post(entry: Entry, movements: Iterable[Movement], *, sign: int) -> None:
    changes: Counter[int] = Counter()
    for movement in movements:
        changes[movement.payer_id] += sign * movement.amount
        changes[movement.payee_id] -= sign * movement.amount
    shift_balances(entry.tab, changes)
    if entry.onto is not None:
        shift_balances(entry.onto, {player_id: -amount for player_id, amount in changes.items()})
    if entry.line is not None:
        _owe_back_excess(entry.line)


def _owe_back_excess(line: PlanLine) -> None:
    """What is paid over a line becomes a line the other way, so that the rest hold still."""
    payments = Movement.objects.filter(entry__line=line, entry__voided_at=None)
    excess = payments.aggregate(paid=Sum("amount", default=0))["paid"] - line.amount
    reverse = {"plan_id": line.plan_id, "payer_id": line.payee_id, "payee_id": line.payer_id}
    if excess > 0 and not PlanLine.objects.filter(**reverse).exists():
        PlanLine.objects.create(amount=excess, **reverse)
