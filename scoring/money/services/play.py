"""Where play meets money."""

from collections import Counter
from collections.abc import Set

from scoring.base.settlement import Transfer
from scoring.core.writes import Write
from scoring.models import Entry, Player, Session, Tab
from scoring.models.totals import Tally

from .balances import raise_version, session_balances, set_balances
from .entries import add_entry, carry_difference, void_entry
from .gathered import carry_to_gathering, date_gathering


def post_play(
    write: Write, session: Session, tally: Tally, changed: Set[str], *, is_in_round: bool
) -> None:
    """Every edit of play ends here. `changed` are the names of the settings that it has changed."""
    owed, tabs = session_balances(session, tally), [session.tab]
    if session.gathering_id:
        has_moved = any(owed.values())
        set_balances(session.tab, dict.fromkeys(owed, 0))
        tabs.append(carry_to_gathering(session, owed))
        if timing := changed & {"started_at", "ended_at", "voided"}:
            # The gathering goes by its tables' rows, and the caller saves this one only later.
            session.save(update_fields=timing)
            date_gathering(tabs[-1].gathering)
    else:
        has_moved = set_balances(session.tab, owed)
    if (has_moved or changed & {"ended_at", "voided"}) and not session.is_open:
        carry_difference(tabs[-1], write.device)
    # Play leaves a tab's version alone, so that a payment can be typed in while it goes on.
    if (has_moved and not is_in_round) or changed & {"currency", "ended_at"}:
        for tab in tabs:
            raise_version(tab)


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
