"""Whose share of a netted night is still unpaid.

Payments on a running tab name no night. So a player's share counts as paid once their balance
there has been zero since it was netted, whatever they have come to owe for later nights.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter

from django.db.models import Q

from scoring.models import Movement, Tab

from .tabs import carry_overs


def unpaid_shares(
    tab_ids: Collection[int], running_balances: Iterable[tuple[int, int, int]]
) -> dict[int, set[int]]:
    """The ids of those players, by the id of each of these sessions' tabs that has any.

    Each of `running_balances` is a running tab's id, a player's id and an amount other than zero.
    """
    balances = {(running, player): amount for running, player, amount in running_balances}
    if not balances:
        return {}
    carried = carry_overs().filter(tab__in=tab_ids)
    running_tabs = Tab.objects.filter(is_running=True)
    newest_first = (
        Movement.objects.filter(
            Q(entry__tab__in=running_tabs) | Q(entry__onto__isnull=False),
            entry__gte=carried.order_by("pk").values("pk")[:1],
            entry__voided_at=None,
        )
        .order_by("-entry")
        .values_list("entry", "entry__tab", "entry__onto", "payer", "payee", "amount")
    )
    # Each balance is wound back, entry by entry, to when it was last zero.
    shares: dict[int, Counter[int]] = defaultdict(Counter)
    for _entry, movements in groupby(newest_first, itemgetter(0)):
        for _same, tab, onto, payer, payee, amount in movements:
            for player, moved in ((payer, amount), (payee, -amount)):
                if (key := (onto or tab, player)) in balances:
                    balances[key] += moved if onto else -moved
                    shares[tab][player] += moved
        if not (balances := {key: amount for key, amount in balances.items() if amount}):
            break
    unpaid = {tab: {player for player, share in shares[tab].items() if share} for tab in tab_ids}
    return {tab: players for tab, players in unpaid.items() if players}
