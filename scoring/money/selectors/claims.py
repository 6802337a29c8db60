"""What players say that they have paid, and where each such debt is now."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet, Sum

from scoring.models import Balance, Claim, Entry, Movement, Player, Tab

from .effects import home_of
from .tabs import Line, newest_first, plan_as_it_would_be, unsettled


@dataclass(frozen=True)
class OpenClaim:
    claim: Claim

    @cached_property
    def tab(self) -> Tab:
        """Where its payment belongs, which a carry, a gathering or their undoing can change."""
        claim = self.claim
        home = home_of(claim.tab)
        owed = unsettled().filter(player=claim.payer_id, amount__lt=0, tab__currency=claim.currency)
        if owed.filter(tab=home).exists():
            return home
        if not home.is_session and (back := self._taken_back_from(home, owed)):
            return back
        if home.currency == claim.currency:
            return home
        # The night's currency was corrected, but this money moved all the same.
        return Tab.objects.get_or_create(currency=claim.currency, is_running=True)[0]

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
        tabs = (self.tab, claim.tab)
        found = later.select_related("entry__tab").order_by("pk")
        return [one for one in found if one.entry.tab in tabs or home_of(one.entry.tab) in tabs]

    @cached_property
    def maybe_recorded(self) -> int:
        """How much of those stands for no other claim."""
        if not self.recorded_since:
            return 0
        entry_ids = [one.entry_id for one in self.recorded_since]
        others = Claim.objects.filter(entry__in=entry_ids, state=Claim.State.CONFIRMED)
        taken = others.exclude(pk=self.claim.pk).aggregate(sum=Sum("amount", default=0))["sum"]
        return max(sum(one.amount for one in self.recorded_since) - int(taken), 0)

    def _taken_back_from(self, home: Tab, owed: QuerySet[Balance]) -> Tab | None:
        undone = Entry.objects.filter(onto=home, voided_at__gt=self.claim.created_at)
        tabs = Tab.objects.filter(pk__in=undone.values("tab")).filter(pk__in=owed.values("tab"))
        return newest_first(tabs).first()


def open_claims(which: Q | None = None) -> list[OpenClaim]:
    """Oldest first."""
    claims = Claim.objects.filter(which or Q(), state=Claim.State.OPEN).order_by("pk")
    return [OpenClaim(one) for one in claims.select_related("payer", "payee", "tab")]


def claims_on(
    tab: Tab, lines: list[Line], known: list[OpenClaim] | None = None
) -> dict[tuple[Player, Player], list[OpenClaim]]:
    """By a line's payer and payee. One whose own line is gone goes to the payer's first."""
    if not (payers := {line.payer for line in lines if line.due}):
        return {}
    claims = open_claims(Q(currency=tab.currency)) if known is None else known
    claims = [one for one in claims if one.claim.payer in payers]
    # A netted night shows the running tab's lines.
    claims = [one for one in claims if one.tab in (tab, home_of(tab))]
    by_line = defaultdict(list)
    for one in claims:
        payer = one.claim.payer
        payees = [line.payee for line in plan_as_it_would_be(one.tab).unpaid if line.payer == payer]
        payee = one.claim.payee if one.claim.payee in payees else next(iter(payees), payer)
        by_line[payer, payee].append(one)
    return by_line


def newest_claim_id(payer_id: int, payee_id: int) -> int:
    claims = Claim.objects.filter(payer=payer_id, payee=payee_id)
    return claims.order_by("pk").values_list("pk", flat=True).last() or 0


def newest_entry_id() -> int:
    return Entry.objects.order_by("pk").values_list("pk", flat=True).last() or 0
