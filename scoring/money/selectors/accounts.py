"""What makes up each player's balance on a tab, so that every row adds up."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from scoring.models import Entry, Movement, Player, Tab

from .state import TabState
from .tabs import explaining

#: More than this many shared costs go under one heading.
_COSTS_BY_NAME = 2


@dataclass(frozen=True)
class Account:
    player: Player
    #: Pairs of a heading and an amount, with the same headings for everyone on the tab.
    parts: list[tuple[str, int]]
    balance: int
    #: What to say in place of a balance of zero.
    word: str
    #: What `parts` come to has moved to the running tab, or to the gathering's.
    is_netted: bool = False

    @property
    def explanation(self) -> list[tuple[str, int]]:
        """The parts that are not zero, unless the first is the balance itself."""
        if not self.is_netted and not any(amount for _heading, amount in self.parts[1:]):
            return []
        return [(heading, amount) for heading, amount in self.parts if amount]


def accounts_of(state: TabState, balances: dict[Player, int]) -> dict[Player, Account]:
    columns, carried = _entries_by_heading(state.tab)
    if carried and any(balances.values()):
        # The first release left later changes here, and the rows must still add up.
        columns.append((_("Netted with other nights"), carried))
        carried = Counter()
    first = _("Nights") if state.tab.is_running else pgettext("money from it", "Play")
    accounts = {}
    for player in state.players:
        balance = balances.get(player, 0)
        parts = [(heading, amounts[player.pk]) for heading, amounts in columns]
        from_play = balance - carried[player.pk] - sum(amount for _heading, amount in parts)
        word = "" if balance else state.word_for(player)
        accounts[player] = Account(
            player, [(first, from_play), *parts], balance, word, bool(carried[player.pk])
        )
    return accounts


def _entries_by_heading(tab: Tab) -> tuple[list[tuple[str, Counter[int]]], Counter[int]]:
    """And what was carried away. What was carried onto a running tab counts there as play."""
    its_own = explaining(tab, "entry__") if tab.is_gathering else Q(entry__tab=tab)
    rows = list(
        Movement.objects.filter(its_own, entry__voided_at=None)
        .order_by("pk")
        .values_list("entry__kind", "entry__purpose", "entry__note", "payer", "payee", "amount")
    )
    costs = {note for _kind, purpose, note, *_rest in rows if purpose == Entry.Purpose.COST}
    # In the order in which they are shown.
    headings: dict[str, str] = {
        Entry.Purpose.OPENING: _("Opening balances"),
        Entry.Purpose.COST: _("Shared costs"),
        Entry.Purpose.REFUND: _("Refunds"),
        Entry.Kind.ADJUSTMENT: _("Adjustments"),
        Entry.Purpose.ROUNDING: _("Rounding"),
        Entry.Kind.PAYMENT: _("Paid so far"),
        Entry.Kind.CARRY: "",
    }
    columns: dict[tuple[int, str], Counter[int]] = defaultdict(Counter)
    for kind, purpose, note, payer, payee, amount in rows:
        key = purpose if purpose in headings else kind
        is_named = purpose == Entry.Purpose.COST and note and len(costs) <= _COSTS_BY_NAME
        column = columns[list(headings).index(key), note if is_named else headings[key]]
        column[payer] += amount
        column[payee] -= amount
    carried = columns.pop((list(headings).index(Entry.Kind.CARRY), ""), Counter())
    return [(heading, columns[order, heading]) for order, heading in sorted(columns)], carried
