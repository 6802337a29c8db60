"""Where play meets money."""

from collections import Counter

from scoring.base.settlement import Transfer
from scoring.core.writes import Write
from scoring.models import Entry, Player, Session, Tab
from scoring.models.totals import Tally

from .balances import session_balances, set_balances
from .entries import add_entry, carry_difference, void_entry


def post_play(write: Write, session: Session, tally: Tally, *, may_end: bool) -> bool:
    """Every edit of play ends here. True if a balance changed."""
    has_changed = set_balances(session.tab, session_balances(session, tally))
    if (has_changed or may_end) and not session.is_open:
        carry_difference(session.tab, write.device)
    return has_changed


def post_cash(
    write: Write,
    tab: Tab,
    was: Counter[Transfer[int]],
    now: Counter[Transfer[int]],
    unseated: set[int],
) -> None:
    """Cash that an edit brings into its rounds becomes a payment. What it takes out is voided.

    `unseated` are the ids of those whose chairs the edit gives to someone else.
    """
    voided_by_hand: list[Transfer[int]] = []
    for cash in (was - now).elements():
        paid = tab.entries.filter(
            purpose=Entry.Purpose.CHIPS,
            voided_at=None,
            movements__payer=cash.payer,
            movements__payee=cash.payee,
            movements__amount=cash.amount,
        )
        if entry := paid.order_by("pk").last():
            void_entry(write=Write(device=write.device), entry_id=entry.pk)
            tab.refresh_from_db(fields=["version"])
        elif unseated & {cash.payer, cash.payee}:
            voided_by_hand.append(cash)
    for cash in (now - was).elements():
        # A correction has put someone else in it. It is that payment still, and stays voided.
        if same := next((one for one in voided_by_hand if one.amount == cash.amount), None):
            voided_by_hand.remove(same)
            continue
        players = Player.objects.in_bulk([cash.payer, cash.payee])
        add_entry(
            Write(device=write.device, at=write.at),
            tab,
            Entry.Kind.PAYMENT,
            [Transfer(players[cash.payer], players[cash.payee], cash.amount)],
            purpose=Entry.Purpose.CHIPS,
            method=Entry.Method.CASH,
        )
