"""Changing who owes what, with no money moving."""

from collections.abc import Mapping, Sequence

from scoring.models import Change, Entry, Player, Tab
from scoring.queries.tabs import (
    carry_version,
    plan_as_it_would_be,
    tabs_to_carry,
)
from scoring.rules import Refusal, Transfer, settle
from scoring.rules.words import _

from .entries import lock_tab, log_entry, record_entry, running_tab
from .players import check_not_merged
from .taps import Tap, check_version, log, once


@once
def adjust(*, tap: Tap, tab_id: int, changes: Mapping[Player, int], note: str) -> Change:
    """Add `changes`, which sum to zero, to the balances."""
    if not note:
        raise Refusal(_("An adjustment needs a note."))
    if sum(changes.values()):
        raise Refusal(_("An adjustment must add up to zero."))
    # Whoever gains is counted as having paid.
    transfers = settle({player: -amount for player, amount in changes.items()})
    tab = lock_tab(tab_id, tap)
    check_not_merged(changes)
    return log_entry(tap, record_entry(tab, Entry.Kind.ADJUSTMENT, transfers, note=note))


def each_gives(player: Player, others: Sequence[Player], amount: int) -> dict[Player, int]:
    """The changes by which each of `others` gives `player` an amount, which may be negative."""
    return dict.fromkeys(others, -amount) | {player: amount * len(others)}


@once
def carry(*, tap: Tap, tab_id: int) -> Change:
    """Move what is unpaid on a session's tab to the running tab for its currency."""
    tab = lock_tab(tab_id, tap)
    if tab.is_running:
        raise Refusal(_("This is the running tab already."))
    if tab.session.is_open:
        raise Refusal(_("End the session before carrying what is unpaid."))
    return log_entry(tap, _carry(tab))


@once
def carry_all(*, tap: Tap) -> Change:
    """Carry every session that is over. The tap's version is the `carry_version` that it saw."""
    wanted = list(tabs_to_carry().values_list("pk", flat=True))
    locked = Tab.objects.select_for_update().filter(pk__in=wanted).order_by("pk")
    # Asked again once they are locked, since another writer may just have carried some.
    still_wanted = {tab.pk for tab in locked} & set(tabs_to_carry().values_list("pk", flat=True))
    tabs = [tab for tab in locked if tab.pk in still_wanted]
    version = carry_version((tab.pk, tab.version) for tab in tabs)
    check_version(tap, version, lambda: Change.objects.exclude(kind=Change.Kind.WIN))
    if not tabs:
        raise Refusal(_("Nothing is left to carry."))
    for tab in sorted(tabs, key=lambda tab: tab.currency):
        log_entry(Tap(device=tap.device), _carry(tab))
    return log(tap, Change.Kind.CARRY_ALL, details={"count": len(tabs)})


def _carry(tab: Tab) -> Entry:
    unpaid = plan_as_it_would_be(tab).unpaid
    if not unpaid:
        raise Refusal(_("Nothing is left to carry."))
    transfers = [Transfer(line.payer, line.payee, line.due) for line in unpaid]
    onto = lock_tab(running_tab(tab.currency).pk)
    return record_entry(tab, Entry.Kind.CARRY, transfers, onto=onto)
