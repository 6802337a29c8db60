"""A tab's balances and its plan."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain

from django.db.models import Prefetch, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from scoring.base.settlement import settle, settle_through, settles_in_fewest
from scoring.core.players import recent_players
from scoring.formatting.entry_words import labels_of
from scoring.models import (
    Balance,
    Change,
    Entry,
    Gathering,
    Movement,
    PlanLine,
    Player,
    Session,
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

    def stands_for(self, balances: dict[Player, int], host_id: int | None) -> bool:
        """Whether it tells what the balances do: only a host passes money on, or has no balance."""
        left, unpaid = Counter(balances), self.unpaid
        for line in unpaid:
            left[line.payer] += line.due
            left[line.payee] -= line.due
        planned = [line for line in self.lines if not line.is_owed_back]
        go_betweens = {line.payer for line in planned} & {line.payee for line in planned}
        return (
            not any(left.values())
            and all(one.pk == host_id for one in go_betweens)
            and all(balances.get(one) or one.pk == host_id for one in players_in(unpaid))
            and all(host_id in (None, line.payer.pk, line.payee.pk) for line in unpaid)
            and len({(line.payer, line.payee) for line in self.lines}) == len(self.lines)
        )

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
    """The stored plan, as long as it stands for the balances.

    Paying a line or voiding that payment keeps this true; any other change to the tab breaks it.
    """
    plan = last_stored_plan(tab)
    return plan if plan.stands_for(balances, tab.host_id) else None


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


def fresh_plan(balances: dict[Player, int], host: Player | None = None) -> TabPlan:
    transfers = settle_through(host, balances) if host else settle(balances)
    lines = [Line(one.payer, one.payee, one.amount) for one in transfers]
    return TabPlan(lines, not host and settles_in_fewest(balances))


def fresh_plan_for(tab: Tab, balances: dict[Player, int]) -> TabPlan:
    """Ties go by a night's roster, which a device knows even for players who have no id yet."""
    roster = tab.session.roster if tab.is_session else []
    places = {player_id: place for place, player_id in enumerate(roster)}
    in_order = sorted(balances, key=lambda player: (places.get(player.pk, len(places)), player.pk))
    return fresh_plan({player: balances[player] for player in in_order}, tab.host)


def plan_as_it_would_be(tab: Tab, balances: dict[Player, int] | None = None) -> TabPlan:
    """Without storing anything. A plan is repeatable, so this is the one that would be stored."""
    balances = balances or balances_of(tab)
    return valid_plan(tab, balances) or fresh_plan_for(tab, balances)


def carry_overs() -> QuerySet[Entry]:
    """Those onto running tabs that stand. A session or a gathering that has one is carried."""
    standing = Entry.objects.filter(kind=Entry.Kind.CARRY, voided_at=None)
    return standing.exclude(purpose=Entry.Purpose.GATHERED)


def gathering_tab_of(tab: Tab) -> Tab | None:
    """If it is the tab of a gathering's table."""
    return tab.session.settling_tab if tab.is_session and tab.session.gathering_id else None


def onward_tabs(tab: Tab) -> list[Tab]:
    """Those to which its debts go, in order: its gathering's, and then a running tab."""
    onward = list(filter(None, [gathering_tab_of(tab)]))
    if carry_overs().filter(tab=[tab, *onward][-1]).exists():
        onward.append(Tab.objects.get(is_running=True, currency=[tab, *onward][-1].currency))
    return onward


def opening_balances(tab: Tab) -> QuerySet[Entry]:
    """Oldest first. The first release kept no purpose, but filled in the reason."""
    reasons = labels_of(Entry.Purpose.OPENING)
    is_opening = Q(purpose=Entry.Purpose.OPENING) | Q(purpose="", note__in=reasons)
    return tab.entries.filter(is_opening, voided_at=None).order_by("pk")


def unsettled() -> QuerySet[Balance]:
    return Balance.objects.exclude(amount=0)


def hosted_and_unpaid() -> QuerySet[Tab]:
    """Their hosts have transfers to make, even with no balance of their own."""
    return Tab.objects.filter(host__isnull=False, pk__in=unsettled().values("tab"))


def is_in_play(tab: Tab) -> bool:
    return not tab.is_running and tab.owner.is_open


def in_play(field: str = "pk") -> Q:
    """Matches where `field` is the tab of an open session, or of a gathering that has one."""
    tables = Session.still_open()
    gatherings = tables.filter(gathering__isnull=False).values("gathering__tab")
    return Q(**{f"{field}__in": tables.values("tab")}) | Q(**{f"{field}__in": gatherings})


def newest_first(tabs: QuerySet[Tab]) -> QuerySet[Tab]:
    """After the running tabs."""
    started = Coalesce("session__started_at", "gathering__started_at")
    return tabs.order_by("-is_running", started.desc(), "-pk")


def just_paid() -> QuerySet[Entry]:
    """Their lines stay in view for a while, so that the next does not slide under the finger."""
    return Entry.objects.filter(
        pk__in=Entry.objects.order_by("-pk").values("pk")[:_LATEST_ENTRIES],
        line__plan__retired=False,
        voided_at=None,
        created_at__gt=timezone.now() - _JUST_PAID,
    )


def changes_on(tab: Tab) -> QuerySet[Change]:
    """Everything logged about a tab, and about its session or its gathering's tables."""
    if tab.is_gathering:
        tables = tab.gathering.tables
        on_tables = Q(session__in=tables.all()) | Q(tab__in=tables.values("tab"))
        return Change.objects.filter(Q(tab=tab) | on_tables)
    if tab.is_running:
        return Change.objects.filter(Q(tab=tab) | Q(tab__isnull=False, details__onto=tab.pk))
    return Change.objects.filter(Q(tab=tab) | Q(session=tab.session))


def tabs_to_carry(currency: str = "") -> QuerySet[Tab]:
    """Those whose play is over, with something unpaid; in any currency, or in one."""
    tabs = Tab.objects.filter(~in_play(), is_running=False, pk__in=unsettled().values("tab"))
    return tabs.filter(currency=currency) if currency else tabs


def carry_version(tab_versions: Iterable[tuple[int, int]]) -> int:
    """One number for a set of tabs, which changes when any of them does."""
    return zlib.crc32(repr(sorted(tab_versions)).encode())


def explaining(tab: Tab, path: str = "") -> Q:
    """Matches the entries that explain its balances. A gathering's include its tables' own."""
    if not tab.is_gathering:
        return tab.holds(path)
    on_tables = {f"{path}tab__in": tab.gathering.tables.values("tab"), f"{path}onto": None}
    return Q(**{f"{path}tab": tab}) | Q(**on_tables)


def entries_on(tab: Tab) -> QuerySet[Entry]:
    """Newest first, ready for `describe_entry`."""
    movements = Movement.objects.select_related("payer", "payee").order_by("pk")
    entries = Entry.objects.filter(explaining(tab)).exclude(purpose=Entry.Purpose.GATHERED)
    entries = entries.prefetch_related(Prefetch("movements", movements))
    return entries.select_related("tab__session", "tab__gathering").order_by("-pk")


def players_on(tab: Tab) -> QuerySet[Player]:
    """Who an entry on this tab can name."""
    if tab.is_running:
        return Player.current()
    # Not everyone with a `Balance`: that outlasts a seat that was undone, and a parted table.
    rosters = [tab.session.roster] if tab.is_session else _rosters_of(tab.gathering)
    moved = Movement.objects.filter(explaining(tab, "entry__"), entry__voided_at=None)
    return Player.current().filter(
        Q(pk__in=set(chain.from_iterable(rosters)))
        | Q(pk__in=unsettled().filter(tab=tab).values("player"))
        | Q(pk__in=tab.presences.values("player"))
        | Q(pk__in=moved.values("payer"))
        | Q(pk__in=moved.values("payee"))
    )


def _rosters_of(gathering: Gathering) -> list[list[int]]:
    return list(gathering.tables.filter(voided=False).values_list("roster", flat=True))


def players_to_offer(tab: Tab) -> list[Player]:
    """Of those, the few to list: on a running tab, who has a balance there or played lately."""
    players = players_on(tab)
    if tab.is_running:
        lately = [player.pk for player in recent_players()[:_RECENT_PLAYERS]]
        owing = unsettled().filter(tab=tab).values("player")
        players = players.filter(Q(pk__in=lately) | Q(pk__in=owing))
    return list(players)


def players_with_entries(tab: Tab) -> set[int]:
    movements = Movement.objects.filter(explaining(tab, "entry__"), entry__voided_at=None)
    return {one for pair in movements.values_list("payer", "payee").distinct() for one in pair}
