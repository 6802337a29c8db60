"""Storing the derived figures, in the transaction of the write that changed them."""

from collections.abc import Iterable, Mapping

from django.db import connection

from scoring.models import Balance, Round, Session, Standing, Tab
from scoring.queries.replay import STANDING_FIGURES, Replay
from scoring.queries.sql import update


def store_replay(session: Session, replayed: Replay) -> None:
    """Make the stored figures match. The caller has stored the rounds, and saves the session."""
    session.last_round = len(replayed.rounds)
    session.rounds_played = replayed.rounds_played
    session.standings.exclude(player__in=replayed.standings).delete()
    store_standings(replayed.standings.values())
    store_balances(session.tab, replayed.balances)

    stored = session.rounds.order_by("number").values_list("pk", "brought_forward")
    outdated = [
        Round(pk=pk, brought_forward=right)
        for (pk, found), right in zip(stored, replayed.brought_forward, strict=True)
        if found != right
    ]
    update(outdated, ["brought_forward"])


def store_standings(standings: Iterable[Standing]) -> None:
    Standing.objects.bulk_create(
        standings,
        update_conflicts=True,
        unique_fields=["session", "player"],
        update_fields=STANDING_FIGURES,
    )


def store_balances(tab: Tab, balances: Mapping[int, int]) -> None:
    stored = dict(tab.balances.values_list("player", "amount"))
    right = dict.fromkeys(stored, 0) | dict(balances)
    if right == stored:
        return
    Balance.objects.bulk_create(
        [
            Balance(tab=tab, player_id=player_id, amount=amount)
            for player_id, amount in right.items()
        ],
        update_conflicts=True,
        unique_fields=["tab", "player"],
        update_fields=["amount"],
    )
    raise_version(tab)


def shift_balances(tab: Tab, changes: Mapping[int, int]) -> None:
    """Add to balances that exist."""
    if rows := [(amount, tab.pk, player_id) for player_id, amount in changes.items() if amount]:
        with connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE scoring_balance SET amount = amount + %s"
                " WHERE tab_id = %s AND player_id = %s",
                rows,
            )


def raise_version(tab: Tab) -> None:
    tab.version += 1
    tab.save(update_fields=["version"])
