"""Carrying every ended session at once, in few statements: no table can save meanwhile."""

from collections import Counter, defaultdict

from django.db.models import F

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer, settle
from scoring.core.expectations import TabsToCarry
from scoring.core.writes import Write, check_expected, idempotent, log_change, new_key
from scoring.formatting.entry_words import entry_details
from scoring.models import Change, Entry, Movement, Player, Tab
from scoring.money.selectors.tabs import (
    balances_of,
    carry_version,
    plan_as_it_would_be,
    tabs_to_carry,
    unsettled,
)

from .balances import shift_balances
from .entries import lock_tab, running_tab

#: Pairs of a player's id and their balance.
Debts = tuple[tuple[int, int], ...]
#: By a tab's id and the debts that they clear.
Plans = dict[tuple[int, Debts], list[Transfer[int]]]


def carry_all(*, write: Write, currency: str = "") -> Change:
    """Planning is the slow part, so it is done before any lock is taken."""
    plans: Plans = {}
    for tab in tabs_to_carry(currency).select_related("session", "host"):
        balances = balances_of(tab)
        debts = tuple((player.pk, amount) for player, amount in balances.items() if amount)
        unpaid = plan_as_it_would_be(tab, balances).unpaid
        plans[tab.pk, debts] = [Transfer(one.payer.pk, one.payee.pk, one.due) for one in unpaid]
    return _carry_all(write=write, planned=plans, only=currency)


@idempotent
def _carry_all(*, write: Write, planned: Plans, only: str) -> Change:
    wanted = list(tabs_to_carry(only).values_list("pk", flat=True))
    locked = Tab.objects.select_for_update(of=["self"]).filter(pk__in=wanted)
    tabs = list(locked.order_by("is_gathering", "pk").select_related("session", "gathering"))
    # Read once they are locked, since another writer may just have carried some.
    debts = _debts_by_tab()
    tabs = [tab for tab in tabs if tab.pk in debts]
    version = carry_version((tab.pk, tab.version) for tab in tabs)
    check_expected(
        write, TabsToCarry(version), lambda: Change.objects.exclude(kind=Change.Kind.WIN)
    )
    if not tabs:
        raise Refusal(_("Nothing is left to settle later."))
    for currency in sorted({tab.currency for tab in tabs}):
        plans = {
            tab: planned.get((tab.pk, debts[tab.pk])) or settle(dict(debts[tab.pk]))
            for tab in tabs
            if tab.currency == currency
        }
        _carry(plans, lock_tab(running_tab(currency).pk), write.device)
    return log_change(write, Change.Kind.CARRY_ALL, details={"count": len(tabs)})


def _debts_by_tab() -> dict[int, Debts]:
    rows = unsettled().filter(tab__in=tabs_to_carry()).order_by("tab", "player")
    debts: dict[int, Debts] = defaultdict(tuple)
    for tab_id, player_id, amount in rows.values_list("tab", "player", "amount"):
        debts[tab_id] += ((player_id, amount),)
    return dict(debts)


def _carry(plans: dict[Tab, list[Transfer[int]]], onto: Tab, device: str) -> None:
    names = dict(Player.objects.values_list("pk", "name"))
    entries = Entry.objects.bulk_create(
        Entry(tab=tab, kind=Entry.Kind.CARRY, currency=tab.currency, onto=onto) for tab in plans
    )
    movements, changes = [], []
    carried: Counter[int] = Counter()
    for entry, transfers in zip(entries, plans.values(), strict=True):
        for one in transfers:
            movements.append(
                Movement(entry=entry, payer_id=one.payer, payee_id=one.payee, amount=one.amount)
            )
            carried.update({one.payer: -one.amount, one.payee: one.amount})
        named = [(names[one.payer], names[one.payee], one.amount) for one in transfers]
        change = Change(key=new_key(), kind=Change.Kind.ENTRY, device=device, tab=entry.tab)
        change.details = entry_details(entry, named)
        changes.append(change)
    Movement.objects.bulk_create(movements)
    Change.objects.bulk_create(changes)
    tab_ids = [tab.pk for tab in plans]
    unsettled().filter(tab__in=tab_ids).update(amount=0)
    Tab.objects.filter(pk__in=tab_ids).update(version=F("version") + 1)
    shift_balances(onto, carried)
