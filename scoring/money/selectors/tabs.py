"""A tab's balances and its plan."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta

from django.conf import settings
from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone, translation

from scoring.base.settlement import settle, settles_in_fewest
from scoring.core.players import recent_players
from scoring.models import (
    Balance,
    Change,
    Entry,
    Movement,
    PlanLine,
    Player,
    Tab,
)

_RECENT_PLAYERS = 20
_JUST_PAID = timedelta(hours=1)
#: Entries have no index by time, so only this many are looked through.
_LATEST_ENTRIES = 100


def entry_balances(tab: Tab) -> Counter[int]:
    """What the entries that stand come to on a tab, by player id."""
    movements = Movement.objects.filter(tab.holds("entry__"), entry__voided_at=None)
    balances: Counter[int] = Counter()
    for tab_id, payer, payee, amount in movements.values_list(
        "entry__tab", "payer", "payee", "amount"
    ):
        moved = amount if tab_id == tab.pk else -amount
        balances[payer] += moved
        balances[payee] -= moved
    return balances


@dataclass(frozen=True)
class Line:
    """One transfer of a plan, and how far it has been paid."""

    payer: Player
    payee: Player
    amount: int
    #: None in a plan that is not stored.
    pk: int | None = None
    paid: int = 0
    last_payment: Entry | None = None
    #: It returns what was paid over an earlier line.
    is_owed_back: bool = False

    @property
    def due(self) -> int:
        return max(self.amount - self.paid, 0)


@dataclass(frozen=True)
class TabPlan:
    lines: list[Line]
    is_fewest: bool

    @property
    def unpaid(self) -> list[Line]:
        return [line for line in self.lines if line.due]

    @property
    def owed_back(self) -> list[Line]:
        return [line for line in self.lines if line.is_owed_back]

    @property
    def paid_count(self) -> int:
        return len(self.lines) - len(self.unpaid)

    def clears(self, balances: dict[Player, int]) -> bool:
        left = Counter(balances)
        for line in self.lines:
            left[line.payer] += line.due
            left[line.payee] -= line.due
        return not any(left.values())

    def line(self, line_id: int) -> Line | None:
        return next((line for line in self.lines if line.pk == line_id), None)

    def lines_of(self, player: Player) -> list[Line]:
        return [line for line in self.lines if player in (line.payer, line.payee)]


def players_in(lines: Iterable[Line]) -> set[Player]:
    return {player for line in lines for player in (line.payer, line.payee)}


def balances_of(tab: Tab) -> dict[Player, int]:
    """Everyone who has been on the tab, in a fixed order so that a plan is repeatable."""
    rows = Balance.objects.filter(tab=tab).select_related("player").order_by("player")
    return {row.player: row.amount for row in rows}


def valid_plan(tab: Tab, balances: dict[Player, int]) -> TabPlan | None:
    """The stored plan, as long as what is unpaid on its lines still clears the tab exactly.

    Paying a line or voiding that payment keeps this true; any other change to the tab breaks it.
    """
    plan = last_stored_plan(tab)
    return plan if plan.clears(balances) else None


def last_stored_plan(tab: Tab) -> TabPlan:
    """It may no longer clear the tab."""
    return stored_plan(PlanLine.objects.filter(plan__tab=tab, plan__retired=False))


def stored_plan(rows: QuerySet[PlanLine]) -> TabPlan:
    """From the lines of one plan."""
    return next(iter(stored_plans(rows).values()), TabPlan([], is_fewest=True))


def stored_plans(rows: QuerySet[PlanLine]) -> dict[int, TabPlan]:
    """By tab id, in two queries, from the lines of one plan for each tab."""
    by_tab = defaultdict(list)
    for row in rows.select_related("plan", "payer", "payee").order_by("pk"):
        by_tab[row.plan.tab_id].append(row)
    if not by_tab:
        return {}
    payments = Movement.objects.filter(entry__line__in=rows, entry__voided_at=None)
    paid: Counter[int | None] = Counter()
    latest = {}
    for movement in payments.select_related("entry").order_by("pk"):
        paid[movement.entry.line_id] += movement.amount
        latest[movement.entry.line_id] = movement.entry
    return {tab_id: _plan_of(stored, paid, latest) for tab_id, stored in by_tab.items()}


def _plan_of(
    stored: list[PlanLine], paid: Counter[int | None], latest: dict[int | None, Entry]
) -> TabPlan:
    by_players = {(row.payer_id, row.payee_id): row for row in stored}
    lines = []
    for row in stored:
        line = Line(row.payer, row.payee, row.amount, row.pk, paid[row.pk], latest.get(row.pk))
        # A line and its reverse absorb whatever passes between their two players.
        reverse = by_players.get((row.payee_id, row.payer_id))
        if reverse and reverse.pk > row.pk:
            line = replace(line, amount=row.amount + paid[reverse.pk])
        elif reverse:
            line = replace(line, amount=paid[reverse.pk] - reverse.amount, is_owed_back=True)
        if line.due or line.paid:
            lines.append(line)
    is_fewest = stored[0].plan.is_fewest and not any(line.is_owed_back for line in lines)
    return TabPlan(lines, is_fewest)


def fresh_plan(balances: dict[Player, int]) -> TabPlan:
    lines = [Line(one.payer, one.payee, one.amount) for one in settle(balances)]
    return TabPlan(lines, settles_in_fewest(balances))


def fresh_plan_for(tab: Tab, balances: dict[Player, int]) -> TabPlan:
    """Ties go by a night's roster, which a device knows even for players who have no id yet."""
    roster = [] if tab.is_running else tab.session.roster
    places = {player_id: place for place, player_id in enumerate(roster)}
    in_order = sorted(balances, key=lambda player: (places.get(player.pk, len(places)), player.pk))
    return fresh_plan({player: balances[player] for player in in_order})


def plan_as_it_would_be(tab: Tab, balances: dict[Player, int] | None = None) -> TabPlan:
    """Without storing anything. A plan is repeatable, so this is the one that would be stored."""
    balances = balances or balances_of(tab)
    return valid_plan(tab, balances) or fresh_plan_for(tab, balances)


def carry_overs() -> QuerySet[Entry]:
    """Those that stand. A session that has one is carried."""
    return Entry.objects.filter(kind=Entry.Kind.CARRY, voided_at=None)


def opening_balances(tab: Tab) -> QuerySet[Entry]:
    """Oldest first. The first release kept no purpose, but filled in the reason."""
    reasons = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            reasons.append(str(Entry.Purpose.OPENING.label))
    is_opening = Q(purpose=Entry.Purpose.OPENING) | Q(purpose="", note__in=reasons)
    return tab.entries.filter(is_opening, voided_at=None).order_by("pk")


def unsettled() -> QuerySet[Balance]:
    return Balance.objects.exclude(amount=0)


def is_in_play(tab: Tab) -> bool:
    return not tab.is_running and tab.session.is_open


def just_paid() -> QuerySet[Entry]:
    """Their lines stay in view for a while, so that the next does not slide under the finger."""
    return Entry.objects.filter(
        pk__in=Entry.objects.order_by("-pk").values("pk")[:_LATEST_ENTRIES],
        line__plan__retired=False,
        voided_at=None,
        created_at__gt=timezone.now() - _JUST_PAID,
    )


def changes_on(tab: Tab) -> QuerySet[Change]:
    """Everything logged about a tab, and about its session if it has one."""
    if tab.is_running:
        return Change.objects.filter(Q(tab=tab) | Q(tab__isnull=False, details__onto=tab.pk))
    return Change.objects.filter(Q(tab=tab) | Q(session=tab.session))


def tabs_to_carry(currency: str = "") -> QuerySet[Tab]:
    """The tabs of sessions that are over, with something unpaid; in any currency, or in one."""
    is_over = Q(session__ended_at__isnull=False) | Q(session__voided=True)
    tabs = Tab.objects.filter(is_over, pk__in=unsettled().values("tab"))
    return tabs.filter(currency=currency) if currency else tabs


def carry_version(tab_versions: Iterable[tuple[int, int]]) -> int:
    """One number for a set of tabs, which changes when any of them does."""
    return zlib.crc32(repr(sorted(tab_versions)).encode())


def entries_on(tab: Tab) -> QuerySet[Entry]:
    """Newest first, ready for `describe_entry`."""
    movements = Movement.objects.select_related("payer", "payee").order_by("pk")
    entries = Entry.objects.filter(tab.holds()).prefetch_related(Prefetch("movements", movements))
    return entries.select_related("tab__session").order_by("-pk")


def players_on(tab: Tab) -> QuerySet[Player]:
    """Who an entry on this tab can name."""
    if tab.is_running:
        return Player.current()
    return Player.current().filter(pk__in=tab.balances.values("player"))


def players_to_offer(tab: Tab) -> list[Player]:
    """Of those, the few to list: on a running tab, who has a balance there or played lately."""
    players = players_on(tab)
    if tab.is_running:
        lately = [player.pk for player in recent_players()[:_RECENT_PLAYERS]]
        owing = unsettled().filter(tab=tab).values("player")
        players = players.filter(Q(pk__in=lately) | Q(pk__in=owing))
    return list(players)


def players_with_entries(tab: Tab) -> set[int]:
    movements = Movement.objects.filter(entry__tab=tab, entry__voided_at=None)
    return {one for pair in movements.values_list("payer", "payee").distinct() for one in pair}
