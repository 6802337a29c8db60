"""Everything that is unpaid in one currency, wherever it lives, in a fixed number of queries.

A ledger can have hundreds of unpaid nights, so they are read as bare rows.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from django.db.models import BooleanField, ExpressionWrapper, Q

from scoring.base.settlement import settle
from scoring.models import PlanLine, Player, Tab

from .balances import usual_first
from .tabs import TabPlan, carry_version, in_play, just_paid, newest_first, stored_plans, unsettled


@dataclass(frozen=True)
class UnpaidTab:
    pk: int
    version: int
    is_running: bool
    host_id: int | None
    #: By player id, without the zeros.
    balances: dict[int, int]
    #: The stored one, if it still stands. It is read only for the tabs on the page.
    plan: TabPlan | None = None

    @property
    def transfers(self) -> int:
        if self.plan:
            return len(self.plan.unpaid)
        if self.host_id:
            return len(self.balances.keys() - {self.host_id})
        return _transfers_to_clear(self.balances)


@dataclass(frozen=True)
class Unpaid:
    #: Blank when nothing is unpaid in any.
    currency: str
    currencies: list[str]
    #: The running tab, and then the newest nights. One that was just paid off is still here.
    tabs: list[UnpaidTab]
    #: The ids of tabs in any currency. What is owed on them does not count yet.
    in_play: list[int]
    is_everyone_square: bool

    @cached_property
    def owing(self) -> list[UnpaidTab]:
        return [one for one in self.tabs if one.balances]

    @cached_property
    def nights(self) -> list[UnpaidTab]:
        """Those that can be netted."""
        return [one for one in self.owing if not one.is_running]

    @property
    def netted(self) -> UnpaidTab | None:
        return next((one for one in self.owing if one.is_running), None)

    @property
    def version(self) -> int:
        return carry_version((one.pk, one.version) for one in self.nights)

    @cached_property
    def balances(self) -> dict[int, int]:
        """By player id, with a zero for someone whose debts cancel out."""
        totals: Counter[int] = Counter()
        for one in self.owing:
            totals.update(one.balances)
        return dict(totals)

    @cached_property
    def transfers(self) -> int:
        return sum(one.transfers for one in self.owing)

    @cached_property
    def transfers_if_netted(self) -> int:
        left = {player_id: amount for player_id, amount in self.balances.items() if amount}
        # Nights that cancel out leave the running tab's plan standing.
        if self.netted and self.netted.balances == left:
            return self.netted.transfers
        return _transfers_to_clear(left)

    @property
    def saved_by_netting(self) -> int:
        if len(self.owing) == 1:
            return 0
        return max(self.transfers - self.transfers_if_netted, 0)

    def with_plans(self, tab_ids: list[int]) -> "Unpaid":
        """With the stored plans of these tabs. Any other is counted at its fewest transfers."""
        plans = stored_plans(PlanLine.objects.filter(plan__tab__in=tab_ids, plan__retired=False))

        def planned(one: UnpaidTab) -> UnpaidTab:
            plan = plans[one.pk]
            balances = {Player(pk=pk): due for pk, due in one.balances.items()}
            return replace(one, plan=plan) if plan.stands_for(balances, one.host_id) else one

        return replace(self, tabs=[planned(one) if one.pk in plans else one for one in self.tabs])


def unpaid_in(wanted: str) -> Unpaid:
    """In the `wanted` currency, or else in the first that has anything to show."""
    balances: dict[int, dict[int, int]] = defaultdict(dict)
    for tab_id, player_id, amount in unsettled().values_list("tab", "player", "amount"):
        balances[tab_id][player_id] = amount
    listed = Q(pk__in=unsettled().values("tab")) | Q(pk__in=just_paid().values("tab"))
    rows = newest_first(Tab.objects.filter(listed)).values_list(
        "pk",
        "currency",
        ExpressionWrapper(in_play(), BooleanField()),
        "version",
        "is_running",
        "host",
    )
    by_currency, playing = defaultdict(list), []
    for pk, currency, is_in_play, version, is_running, host_id in rows:
        if not is_in_play:
            owed = balances.get(pk, {})
            by_currency[currency].append(UnpaidTab(pk, version, is_running, host_id, owed))
        elif pk in balances:
            playing.append(pk)
    currencies = sorted(by_currency, key=usual_first)
    shown = wanted if wanted in currencies else next(iter(currencies), "")
    return Unpaid(shown, currencies, by_currency[shown], playing, is_everyone_square=not balances)


def _transfers_to_clear(balances: Mapping[int, int]) -> int:
    return _count_transfers(tuple(balances[player_id] for player_id in sorted(balances)))


@lru_cache(maxsize=4096)
def _count_transfers(amounts: tuple[int, ...]) -> int:
    """Kept, since the search is slow for many players, and every look asks about every night."""
    return len(settle(dict(enumerate(amounts))))
