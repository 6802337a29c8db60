"""What state a tab is in. Every screen, text and picture takes its words for that from here.

"Square" is said only of those who have no debt anywhere in the ledger.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.formatting.names import listed
from scoring.models import Balance, Player, Tab

from .netted import unpaid_shares
from .presence import tables_on, undecided_at
from .tabs import Line, TabPlan, carry_overs, hosted_and_unpaid, plan_as_it_would_be, unsettled


class Status(Enum):
    OWED = auto()
    ON_RUNNING_TAB = auto()
    #: It is a gathering's table, so only the gathering can say who is square.
    WITH_GATHERING = auto()
    #: Nothing is owed so far, but a round or a match that has begun can change that.
    UNDECIDED = auto()
    #: Nothing is owed on this tab, but something is on another.
    SETTLED = auto()
    SQUARE = auto()


@dataclass(frozen=True)
class TabState:
    tab: Tab
    plan: TabPlan
    #: Whose debts elsewhere count. For a running tab everyone's do, and this is ignored.
    players: list[Player]

    @cached_property
    def is_carried(self) -> bool:
        return not self.tab.is_running and bool(carried_tabs([self.tab.pk]))

    @property
    def is_gathered(self) -> bool:
        return self.tab.is_session and self.tab.session.gathering_id is not None

    @cached_property
    def status(self) -> Status:
        if self.plan.unpaid:
            return Status.OWED
        status = self._once_paid(self._players_in_debt_elsewhere, self._undecided)
        is_nobodys = self.tab.is_gathering and not self.players
        return Status.SETTLED if is_nobodys else status

    @property
    def headline(self) -> str:
        count = len(self.plan.lines)
        match self.status:
            case Status.OWED if not self.tab.currency:
                return _("In points, this is who pays whom.")
            case Status.OWED:
                return ngettext(
                    "%(count)s transfer clears it all.",
                    "%(count)s transfers clear it all.",
                    count,
                ) % {"count": count}
            case Status.ON_RUNNING_TAB:
                return _("Unpaid, netted with other nights.")
            case Status.WITH_GATHERING:
                return _("This table settles with the whole gathering.")
            case Status.UNDECIDED:
                return _("Nothing is owed so far, but the result is not final yet.")
            case Status.SQUARE if self.tab.currency:
                return _("Everyone is square.")
        # With no currency and several games there is no plan, however uneven the points are.
        if self.tab.is_running:
            return _("Nothing is owed for the netted nights.")
        if self.tab.is_gathering:
            return _("Nothing is owed for this gathering.")
        return _("Nothing is owed for this night.")

    @cached_property
    def notes(self) -> list[str]:
        """Where debts are that the plan does not show."""
        notes = []
        if self.status is Status.OWED and self.is_carried:
            notes.append(_("This night changed after it was netted. Only the change is here."))
        if self.status is Status.SETTLED:
            currencies = {currency for currency, _player in self._on_running_tabs}
            # A netted night that is paid must not read as one of those that are not.
            later = currencies & {self.tab.currency} if self.is_carried else set()
            if currencies - later:
                where = {"currency": listed(sorted(currencies - later))}
                notes.append(_("Netted nights in %(currency)s are still unpaid.") % where)
            if later or self._in_other_sessions:
                notes.append(_("Other nights have debts of their own."))
        elif (
            self.tab.is_running
            and self._in_sessions().filter(tab__currency=self.tab.currency).exists()
        ):
            notes.append(_("Other nights have debts of their own."))
        return notes

    def status_of(self, player: Player) -> Status:
        if any(line.due for line in self.plan.lines_of(player)):
            return Status.OWED
        return self._once_paid(
            self._players_in_debt_elsewhere & {player.pk}, self._undecided & {player.pk}
        )

    def headline_for(self, player: Player) -> str:
        return {
            Status.OWED: _("What %(leaver)s has to settle"),
            Status.ON_RUNNING_TAB: _("%(leaver)s’s balance is netted with other nights."),
            Status.WITH_GATHERING: _("This table settles with the whole gathering."),
            Status.UNDECIDED: _("%(leaver)s’s result is not final yet."),
            Status.SETTLED: _("%(leaver)s has settled here, but has a balance elsewhere."),
            Status.SQUARE: _("%(leaver)s is square."),
        }[self.status_of(player)] % {"leaver": player}

    def word_for(self, player: Player) -> str:
        """To stand in place of a balance of zero."""
        return {
            Status.OWED: _("Collects and pays out"),
            Status.ON_RUNNING_TAB: _("Unpaid, netted"),
            Status.WITH_GATHERING: _("With the gathering"),
            Status.UNDECIDED: _("Still in play"),
            Status.SQUARE: f"✓ {_('Square')}",
        }.get(self.status_of(player), f"✓ {_('Settled here')}")

    def on_running_tab(self) -> tuple[list[Line], list[str]]:
        """For a carried session: the running tab's transfers among its players, and their notes.

        Transfers with anyone else are left out, as a session's watchers may not know of them.
        """
        if self.status is not Status.ON_RUNNING_TAB:
            return [], []
        running = Tab.objects.get(is_running=True, currency=self.tab.currency)
        here = set(self.players)
        theirs = [
            one
            for one in plan_as_it_would_be(running).unpaid
            if {one.payer.pk, one.payee.pk} & self._still_netted
        ]
        among = [one for one in theirs if {one.payer, one.payee} <= here]
        notes = [_("These transfers are for all the netted nights together.")] if among else []
        if among != theirs:
            notes.append(_("Transfers with players who were not at this table are not shown."))
        return among, notes

    def _once_paid(self, in_debt_elsewhere: set[int], undecided: set[int]) -> Status:
        if self.is_gathered:
            return Status.WITH_GATHERING
        if self._still_netted & in_debt_elsewhere:
            return Status.ON_RUNNING_TAB
        if undecided:
            return Status.UNDECIDED
        return Status.SETTLED if in_debt_elsewhere else Status.SQUARE

    @cached_property
    def _undecided(self) -> set[int]:
        is_for_money = self.tab.currency and not self.tab.is_running
        return undecided_at(tables_on(self.tab)) if is_for_money else set()

    @cached_property
    def _still_netted(self) -> set[int]:
        if not self.is_carried:
            return set()
        running = Tab.objects.filter(is_running=True, currency=self.tab.currency)
        rows = unsettled().filter(tab__in=running).values_list("tab", "player", "amount")
        return unpaid_shares([self.tab.pk], rows).get(self.tab.pk, set())

    @property
    def _players_in_debt_elsewhere(self) -> set[int]:
        return {player for _currency, player in self._on_running_tabs} | self._in_other_sessions

    @cached_property
    def _on_running_tabs(self) -> set[tuple[str, int]]:
        others = Tab.objects.filter(is_running=True).exclude(pk=self.tab.pk)
        rows = unsettled().filter(tab__in=others, player__in=self._concerned())
        return set(rows.values_list("tab__currency", "player"))

    @cached_property
    def _in_other_sessions(self) -> set[int]:
        theirs = self._in_sessions().filter(player=OuterRef("pk"))
        hosts = Q(pk__in=hosted_and_unpaid().exclude(pk=self.tab.pk).values("host"))
        return set(self._concerned().filter(Exists(theirs) | hosts).values_list("pk", flat=True))

    def _in_sessions(self) -> QuerySet[Balance]:
        return unsettled().filter(tab__is_running=False).exclude(tab=self.tab)

    def _concerned(self) -> QuerySet[Player]:
        if self.tab.is_running:
            return Player.objects.all()
        return Player.objects.filter(pk__in=[player.pk for player in self.players])


def carried_tabs(tab_ids: Iterable[int]) -> set[int]:
    return set(carry_overs().filter(tab__in=list(tab_ids)).values_list("tab", flat=True))


def owed_tabs(tab_ids: list[int]) -> dict[int, Status]:
    """For a list of sessions: those whose status is `OWED` or `ON_RUNNING_TAB`."""
    wanted = Q(tab__in=tab_ids) | Q(tab__in=Tab.objects.filter(is_running=True))
    rows = list(unsettled().filter(wanted).values_list("tab", "player", "amount"))
    owed = {tab for tab, _player, _amount in rows}.intersection(tab_ids)
    netted = unpaid_shares(tab_ids, (row for row in rows if row[0] not in owed))
    return dict.fromkeys(netted, Status.ON_RUNNING_TAB) | dict.fromkeys(owed, Status.OWED)
