"""Storing a tab's balances, in the transaction of the write that changed them."""

from collections.abc import Mapping

from django.db.models import F

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.refusals import Refusal
from scoring.models import Balance, Session, Tab
from scoring.models.totals import Tally
from scoring.money.selectors.tabs import entry_balances
from scoring.parsing.currencies import major_units


def session_balances(session: Session, tally: Tally) -> dict[int, int]:
    """What the entries and play leave on a session's tab, by player id.

    Cash for chips that are still on the table is not owed back, so it is cancelled until then.
    """
    balances, money = entry_balances(session.tab), tally.money()
    for player_id in session.roster:
        from_play = money.get(player_id, 0) + tally.cash_in_play[player_id]
        balances[player_id] += 0 if session.voided else from_play
    return dict(balances)


def store_balances(tab: Tab, balances: Mapping[int, int]) -> None:
    """For rebuilding a tab from its facts, which stand even where they pass the limit."""
    if changed := _differing(_stored(tab), balances):
        _upsert(tab, changed)
        raise_version(tab)


def set_balances(tab: Tab, balances: Mapping[int, int]) -> bool:
    """The caller has locked the tab. True if a balance changed."""
    return _replace(tab, _stored(tab), balances)


def add_to_balances(tab: Tab, changes: Mapping[int, int]) -> None:
    """The caller has locked the tab."""
    stored = _stored(tab)
    _replace(
        tab, stored, {pk: stored.get(pk, 0) + changes.get(pk, 0) for pk in [*stored, *changes]}
    )


def shift_balances(tab: Tab, changes: Mapping[int, int]) -> None:
    add_to_balances(tab, changes)
    raise_version(tab)


def raise_version(tab: Tab) -> None:
    """In the database, since one write can hold several copies of a tab."""
    Tab.objects.filter(pk=tab.pk).update(version=F("version") + 1)
    tab.version += 1


def _replace(tab: Tab, stored: Mapping[int, int], balances: Mapping[int, int]) -> bool:
    changed = _differing(stored, balances)
    for player_id, amount in changed.items():
        if abs(amount) > max(limits.BALANCE, abs(stored.get(player_id, 0))):
            raise Refusal(
                _(
                    "That would take a balance over the limit of %(most)s %(currency)s.",
                    most=f"{major_units(limits.BALANCE, tab.currency):,f}",
                    currency=tab.currency,
                )
            )
    _upsert(tab, changed)
    return bool(changed)


def _stored(tab: Tab) -> dict[int, int]:
    return dict(Balance.objects.filter(tab=tab).values_list("player", "amount"))


def _differing(stored: Mapping[int, int], balances: Mapping[int, int]) -> dict[int, int]:
    right = dict.fromkeys(stored, 0) | dict(balances)
    return {pk: amount for pk, amount in right.items() if stored.get(pk) != amount}


def _upsert(tab: Tab, balances: Mapping[int, int]) -> None:
    Balance.objects.bulk_create(
        [Balance(tab=tab, player_id=pk, amount=amount) for pk, amount in balances.items()],
        update_conflicts=True,
        unique_fields=["tab", "player"],
        update_fields=["amount"],
    )
