"""Changing who owes what, with no money moving."""

from collections.abc import Mapping, Sequence

from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer, settle
from scoring.core.expectations import Rounding
from scoring.core.players import check_not_merged
from scoring.core.writes import Write, check_expected, idempotent
from scoring.models import Change, Entry, Player
from scoring.money.cash import checksum, rounding
from scoring.money.selectors.cash import cash_step
from scoring.money.selectors.tabs import balances_of, changes_on, is_in_play, plan_as_it_would_be

from .entries import add_entry, lock_tab, log_entry, record_entry, running_tab


@idempotent
def adjust(
    *,
    write: Write,
    tab_id: int,
    changes: Mapping[Player, int],
    note: str,
    purpose: str = "",
    total: int | None = None,
) -> Change:
    """Add `changes`, which sum to zero, to the balances. A shared cost also has its `total`."""
    if not note:
        raise Refusal(_("An adjustment needs a note."))
    if sum(changes.values()):
        raise Refusal(_("An adjustment must add up to zero."))
    transfers = _as_transfers(changes)
    tab = lock_tab(tab_id, write)
    check_not_merged(changes)
    fields = {"note": note, "purpose": purpose, "total": total}
    return add_entry(write, tab, Entry.Kind.ADJUSTMENT, transfers, **fields)


@idempotent
def round_for_cash(*, write: Write, tab_id: int) -> Change:
    tab = lock_tab(tab_id)
    changes = rounding(balances_of(tab), cash_step(tab.currency))
    check_expected(write, Rounding(checksum(changes)), lambda: changes_on(tab))
    transfers = _as_transfers(changes)
    return add_entry(write, tab, Entry.Kind.ADJUSTMENT, transfers, purpose=Entry.Purpose.ROUNDING)


def each_gives(player: Player, others: Sequence[Player], amount: int) -> dict[Player, int]:
    """The changes by which each of `others` gives `player` an amount, which may be negative."""
    return dict.fromkeys(others, -amount) | {player: amount * len(others)}


@idempotent
def carry(*, write: Write, tab_id: int) -> Change:
    """Move what is unpaid for a session or a gathering to the running tab for its currency."""
    tab = lock_tab(tab_id, write)
    if tab.is_running:
        raise Refusal(_("These nights are netted already."))
    if is_in_play(tab):
        raise Refusal(_("End the night before leaving it to settle later."))
    unpaid = plan_as_it_would_be(tab).unpaid
    if not unpaid:
        raise Refusal(_("Nothing is left to settle later."))
    transfers = [Transfer(line.payer, line.payee, line.due) for line in unpaid]
    onto = lock_tab(running_tab(tab.currency).pk)
    return log_entry(write, record_entry(tab, Entry.Kind.CARRY, transfers, onto=onto))


def _as_transfers(changes: Mapping[Player, int]) -> list[Transfer[Player]]:
    """Whoever gains is counted as having paid."""
    return settle({player: -amount for player, amount in changes.items()})
