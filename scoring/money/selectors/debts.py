"""For one player: whom they owe and who owes them, over all tabs in a currency."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.formatting.dates import day
from scoring.formatting.entry_words import tab_title
from scoring.formatting.numbers import money, signed_money
from scoring.models import Ledger, Movement, Player, Tab

from .cards import PlanCard, Watcher, plan_cards
from .presence import open_tables_of, undecided_at
from .tabs import (
    Line,
    TabPlan,
    hosted_and_unpaid,
    is_in_play,
    just_paid,
    newest_first,
    plan_as_it_would_be,
    unsettled,
)

#: Each needs a plan of its own.
MOST_TABS = 10


@dataclass(frozen=True)
class TabDebts:
    tab: Tab
    name: str
    balance: int
    lines: list[Line]


@dataclass(frozen=True)
class Debts:
    player: Player
    currency: str
    #: The running tab, and then the newest sessions.
    tabs: list[TabDebts]
    #: The balances of the sessions beyond `MOST_TABS`.
    earlier: list[int]
    has_other_currencies: bool

    @property
    def total(self) -> int:
        return sum(one.balance for one in self.tabs) + sum(self.earlier)

    @property
    def headline(self) -> str:
        values = {"player": self.player, "amount": money(abs(self.total), self.currency)}
        if self.total < 0:
            return _("%(player)s owes %(amount)s in all.") % values
        if self.total:
            return _("%(player)s is owed %(amount)s in all.") % values
        if self.earlier or any(line.due for one in self.tabs for line in one.lines):
            return _("What %(player)s owes equals what they are owed.") % values
        if self.player.pk in undecided_at(open_tables_of(self.player, self.currency)):
            return _("%(leaver)s’s result is not final yet.") % {"leaver": self.player}
        if self.has_other_currencies:
            return _("%(player)s has a balance only in another currency.") % values
        return _("%(leaver)s is square.") % {"leaver": self.player}

    @property
    def notes(self) -> list[str]:
        count = len(self.earlier)
        sentence = ngettext(
            "%(count)s earlier night is counted but not listed. It is under Money.",
            "%(count)s earlier nights are counted but not listed. They are under Money.",
            count,
        )
        notes = [sentence % {"count": count}] if count else []
        if in_play := sum(one.balance for one in self.tabs if is_in_play(one.tab)):
            amount = {"amount": signed_money(in_play, self.currency)}
            notes.append(_("That counts %(amount)s from play that has not ended.") % amount)
        return notes

    def cards_by_tab(
        self, ledger: Ledger, watcher: Watcher | None = None
    ) -> list[tuple[TabDebts, list[PlanCard]]]:
        return [(one, plan_cards(one.tab, one.lines, ledger, watcher)) for one in self.tabs]


def debts_of(
    player: Player, currency: str, plan_of: Callable[[Tab], TabPlan] = plan_as_it_would_be
) -> Debts:
    theirs = unsettled().filter(player=player)
    hosted = dict(hosted_and_unpaid().filter(host=player).values_list("pk", "currency"))
    balances = {tab_id: 0 for tab_id in hosted if hosted[tab_id] == currency}
    balances |= dict(theirs.filter(tab__currency=currency).values_list("tab", "amount"))
    paid = Movement.objects.filter(Q(payer=player) | Q(payee=player), entry__in=just_paid())
    wanted = Q(pk__in=theirs.values("tab")) | Q(pk__in=paid.values("entry__tab"))
    tabs = Tab.objects.filter(wanted | Q(pk__in=hosted), currency=currency)
    ledger = Ledger.load()
    listed = [
        TabDebts(tab, tab_name(tab, ledger), balances.pop(tab.pk, 0), plan_of(tab).lines_of(player))
        for tab in newest_first(tabs).select_related("session", "gathering")[:MOST_TABS]
    ]
    in_others = (
        bool({*hosted.values()} - {currency}) or theirs.exclude(tab__currency=currency).exists()
    )
    return Debts(player, currency, listed, list(balances.values()), in_others)


def tab_name(tab: Tab, ledger: Ledger) -> str:
    if tab.is_running:
        return tab_title(tab)
    name = f"{tab_title(tab)} · {day(tab.owner.started_at, ledger.zone)}"
    # What is due on a voided night is a refund, which would look like a debt the wrong way round.
    return f"{name} · {_('Voided')}" if tab.is_session and tab.session.voided else name
