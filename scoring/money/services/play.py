"""Where play meets money."""

from collections import Counter
from collections.abc import Mapping

from scoring.base.settlement import Transfer
from scoring.core.writes import Write
from scoring.models import Entry, Player, Session, Tab

from .balances import session_balances, set_balances
from .entries import add_entry, carry_difference, void_entry


def post_play(write: Write, session: Session, money: Mapping[int, int], *, may_end: bool) -> bool:
    """Every edit of play ends here, with each player's money from it. True if a balance changed."""
    has_changed = set_balances(session.tab, session_balances(session, money))
    if (has_changed or may_end) and not session.is_open:
        carry_difference(session.tab, write.device)
    return has_changed


def post_cash(
    write: Write, tab: Tab, was: Counter[Transfer[int]], now: Counter[Transfer[int]]
) -> None:
    """Cash that an edit brings into its rounds becomes a payment. What it takes out is voided."""
    for cash in (was - now).elements():
        paid = tab.entries.filter(
            purpose=Entry.Purpose.CHIPS,
            voided_at=None,
            movements__payer=cash.payer,
            movements__payee=cash.payee,
            movements__amount=cash.amount,
        )
        # Someone may have voided it by hand.
        if entry := paid.order_by("pk").last():
            void_entry(write=Write(device=write.device), entry_id=entry.pk)
            tab.refresh_from_db(fields=["version"])
    for cash in (now - was).elements():
        players = Player.objects.in_bulk([cash.payer, cash.payee])
        add_entry(
            Write(device=write.device, at=write.at),
            tab,
            Entry.Kind.PAYMENT,
            [Transfer(players[cash.payer], players[cash.payee], cash.amount)],
            purpose=Entry.Purpose.CHIPS,
            method=Entry.Method.CASH,
        )
