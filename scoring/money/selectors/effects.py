"""Before and after: what a write would do to a tab."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from scoring.models import Entry, Movement, Player, Tab

from .tabs import balances_of, is_in_play, onward_tabs, unsettled


@dataclass(frozen=True)
class Shift:
    player: Player
    before: int
    after: int

    @property
    def becomes_debtor(self) -> bool:
        return self.after < 0 < self.before


@dataclass(frozen=True)
class TabEffect:
    shifts: list[Shift]
    #: Where the change ends up, if not on the tab that it is made on. The balances are that one's.
    passed_to: Tab | None


def effect_of(tab: Tab, changes: Mapping[Player, int]) -> TabEffect:
    home = home_of(tab)
    return _effect(balances_of(home), changes, home if home != tab else None)


def home_of(tab: Tab) -> Tab:
    """Where a change to its balances ends up."""
    for onward in onward_tabs(tab):
        if onward.is_running and (is_in_play(tab) or unsettled().filter(tab=tab).exists()):
            break
        tab = onward
    return tab


def onward_balances(tab: Tab) -> dict[Tab, dict[Player, int]]:
    return {onward: balances_of(onward) for onward in onward_tabs(tab)}


def passed_on(
    before: Mapping[Tab, Mapping[Player, int]], after: Mapping[Tab, Mapping[Player, int]]
) -> TabEffect:
    """From the `onward_balances` on each side of a write."""
    for tab in reversed(list(before)):
        was = before[tab]
        changes = {player: amount - was.get(player, 0) for player, amount in after[tab].items()}
        if any(changes.values()):
            return _effect(was, changes, tab)
    return TabEffect([], None)


def _effect(
    balances: Mapping[Player, int], changes: Mapping[Player, int], passed_to: Tab | None
) -> TabEffect:
    shifts = [
        Shift(player, balances.get(player, 0), balances.get(player, 0) + change)
        for player, change in changes.items()
        if change
    ]
    return TabEffect(shifts, passed_to)


def changes_from(entries: Iterable[Entry]) -> Counter[Player]:
    """What these entries do to their own tab."""
    changes: Counter[Player] = Counter()
    movements = Movement.objects.filter(entry__in=entries).select_related("payer", "payee")
    for one in movements.order_by("pk"):
        changes[one.payer] += one.amount
        changes[one.payee] -= one.amount
    return changes
