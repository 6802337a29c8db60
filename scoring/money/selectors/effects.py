"""Before and after: what a write would do to a tab."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from scoring.models import Entry, Movement, Player, Tab

from .state import carried_tabs
from .tabs import balances_of, is_in_play


@dataclass(frozen=True)
class Shift:
    player: Player
    before: int
    after: int

    @property
    def becomes_debtor(self) -> bool:
        return self.after < 0 < self.before


@dataclass(frozen=True)
class Effect:
    shifts: list[Shift]
    #: The session was carried, so these are the running tab's balances.
    is_passed_on: bool


def effect_of(tab: Tab, changes: Mapping[Player, int]) -> Effect:
    balances, carried = balances_of(tab), running_balances(tab)
    if carried and not any(balances.values()) and not is_in_play(tab):
        return _effect(carried, changes, is_passed_on=True)
    return _effect(balances, changes, is_passed_on=False)


def running_balances(tab: Tab) -> dict[Player, int]:
    """Those of the running tab that a session's `tab` was carried to, if it was."""
    if not carried_tabs([tab.pk]):
        return {}
    return balances_of(Tab.objects.get(is_running=True, currency=tab.currency))


def passed_on(before: Mapping[Player, int], after: Mapping[Player, int]) -> Effect:
    """From the `running_balances` on each side of a write."""
    changes = {player: amount - before.get(player, 0) for player, amount in after.items()}
    return _effect(before, changes, is_passed_on=True)


def _effect(
    balances: Mapping[Player, int], changes: Mapping[Player, int], *, is_passed_on: bool
) -> Effect:
    shifts = [
        Shift(player, balances.get(player, 0), balances.get(player, 0) + change)
        for player, change in changes.items()
        if change
    ]
    return Effect(shifts, is_passed_on)


def changes_from(entries: Iterable[Entry]) -> Counter[Player]:
    """What these entries do to their own tab."""
    changes: Counter[Player] = Counter()
    movements = Movement.objects.filter(entry__in=entries).select_related("payer", "payee")
    for one in movements.order_by("pk"):
        changes[one.payer] += one.amount
        changes[one.payee] -= one.amount
    return changes
