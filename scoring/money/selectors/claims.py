"""What players say that they have paid, and where each such debt is now."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from scoring.models import Claim, Entry, Movement, Player, Session, Tab

from .effects import home_of
from .tabs import Line, balances_of, newest_first, plan_as_it_would_be


@dataclass(frozen=True)
class OpenClaim:
    claim: Claim

    @cached_property
    def sources(self) -> list[Tab]:
        """The tab that it was said on, and those that were part of that then and are no longer."""
        found, said_at = [self.claim.tab], self.claim.created_at
        for tab in found:
            if not tab.is_session:
                undone = Entry.objects.filter(
                    onto=tab, created_at__lte=said_at, voided_at__gt=said_at
                )
                back = newest_first(Tab.objects.filter(pk__in=undone.values("tab")))
                found += [one for one in back if one not in found]
        return found

    @cached_property
    def homes(self) -> list[Tab]:
        """Where their debts are now, which a carry, a gathering or their undoing can change."""
        currency = self.claim.currency
        homes = dict.fromkeys(home_of(tab) for tab in self.sources)
        found = [tab for tab in homes if tab.currency == currency and not _is_dissolved(tab)]
        # If the night's currency was corrected, this money moved all the same.
        return found or [Tab.objects.get_or_create(currency=currency, is_running=True)[0]]

    @cached_property
    def shares(self) -> dict[Tab, int]:
        return self.spread(self.claim.amount)

    def spread(self, amount: int) -> dict[Tab, int]:
        """Over `homes`: to what the payer owes the payee, and then to their other debts."""
        if len(self.homes) == 1:
            return {self.homes[0]: amount}
        payer, payee = self.claim.payer, self.claim.payee
        balances = {tab: balances_of(tab) for tab in self.homes}
        owes = {tab: max(-found.get(payer, 0), 0) for tab, found in balances.items()}
        to_payee = {tab: min(owes[tab], max(balances[tab].get(payee, 0), 0)) for tab in owes}
        shares: Counter[Tab] = Counter()
        for room in (to_payee, owes):
            for tab, most in room.items():
                shares[tab] += max(min(most - shares[tab], amount - shares.total()), 0)
        paid_on = [home_of(one.entry.tab) for one in self.recorded_since]
        first = next(tab for tab in (*+shares, *paid_on, *self.homes) if tab in self.homes)
        shares[first] += amount - shares.total()
        return +shares

    @cached_property
    def recorded_since(self) -> list[Movement]:
        """Payments between the two, for this debt, that the payer did not know of."""
        claim = self.claim
        later = Movement.objects.filter(
            payer=claim.payer_id,
            payee=claim.payee_id,
            entry__gt=claim.seen_entry,
            entry__kind=Entry.Kind.PAYMENT,
            entry__purpose="",
            entry__currency=claim.currency,
            entry__voided_at=None,
        )
        tabs = {*self.sources, *self.homes}
        found = later.select_related("entry__tab").order_by("pk")
        return [one for one in found if one.entry.tab in tabs or home_of(one.entry.tab) in tabs]

    @cached_property
    def free(self) -> Counter[int]:
        """By the entry's id, how much of each of those stands for no other claim."""
        free = Counter({one.entry_id: one.amount for one in self.recorded_since})
        if free:
            others = Claim.objects.filter(entry__gte=min(free), state=Claim.State.CONFIRMED)
            for paid_by in others.exclude(pk=self.claim.pk).values_list("paid_by", flat=True):
                free -= Counter(dict(paid_by))
        return free

    @property
    def maybe_recorded(self) -> int:
        return self.free.total()

    @property
    def covered(self) -> Counter[int]:
        """As much of `free` as this claim takes, oldest first."""
        taken: Counter[int] = Counter()
        for entry_id, amount in self.free.items():
            taken[entry_id] = min(amount, self.claim.amount - taken.total())
        return +taken

    @cached_property
    def excess(self) -> int:
        """How much more than the payer owes confirming it would record, at the least."""
        owed = sum(max(-balances_of(tab).get(self.claim.payer, 0), 0) for tab in self.homes)
        return max(self.claim.amount - self.maybe_recorded - owed, 0)


def _is_dissolved(tab: Tab) -> bool:
    return tab.is_gathering and not Session.objects.filter(gathering__tab=tab).exists()


def open_claims(which: Q | None = None) -> list[OpenClaim]:
    """Oldest first."""
    claims = Claim.objects.filter(which or Q(), state=Claim.State.OPEN).order_by("pk")
    return [OpenClaim(one) for one in claims.select_related("payer", "payee", "tab")]


def claims_on(
    tab: Tab, lines: list[Line], known: list[OpenClaim] | None = None
) -> dict[tuple[Player, Player], dict[OpenClaim, int]]:
    """By a line's payer and payee, with each one's share of it.

    One whose own line is gone goes to the payer's first.
    """
    if not (payers := {line.payer for line in lines if line.due}):
        return {}
    claims = open_claims(Q(currency=tab.currency)) if known is None else known
    by_line: dict[tuple[Player, Player], dict[OpenClaim, int]] = defaultdict(dict)
    for one in (one for one in claims if one.claim.payer in payers):
        # A netted night shows the running tab's lines.
        if home := next((place for place in (tab, home_of(tab)) if place in one.shares), None):
            payer, unpaid = one.claim.payer, plan_as_it_would_be(home).unpaid
            payees = [line.payee for line in unpaid if line.payer == payer]
            payee = one.claim.payee if one.claim.payee in payees else next(iter(payees), payer)
            by_line[payer, payee][one] = one.shares[home]
    return by_line


def newest_claim_id(payer_id: int, payee_id: int) -> int:
    claims = Claim.objects.filter(payer=payer_id, payee=payee_id)
    return claims.order_by("pk").values_list("pk", flat=True).last() or 0


def newest_entry_id() -> int:
    return Entry.objects.order_by("pk").values_list("pk", flat=True).last() or 0
