"""What everyone owes or is owed now, over all tabs."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet

from scoring.models import Balance, Player, Tab
from scoring.parsing.currencies import OFFERED_FIRST

from .tabs import in_play, unsettled


@dataclass(frozen=True)
class Position:
    player: Player
    total: int


def positions(player: Player | None = None) -> dict[str, list[Position]]:
    """By currency, since currencies are never added together. Whoever is owed most comes first."""
    totals = _totals(unsettled().filter(player=player) if player else unsettled())
    players = Player.objects.in_bulk({player_id for _currency, player_id in totals})
    by_currency = defaultdict(list)
    for key in sorted(totals, key=lambda key: (-totals[key], key)):
        by_currency[key[0]].append(Position(players[key[1]], totals[key]))
    return {currency: by_currency[currency] for currency in sorted(by_currency, key=usual_first)}


def outstanding() -> dict[str, int]:
    """What is unpaid in each currency, without tables in play. It is 0 where debts cancel out."""
    owed: Counter[str] = Counter()
    totals = _totals(unsettled().exclude(in_play("tab")))
    for (currency, _player_id), total in totals.items():
        owed[currency] += max(total, 0)
    return {currency: owed[currency] for currency in sorted(owed, key=usual_first)}


def _totals(rows: QuerySet[Balance]) -> Counter[tuple[str, int]]:
    """By currency and player id. Added up here, where no number of tabs can overflow a sum."""
    totals: Counter[tuple[str, int]] = Counter()
    for currency, player_id, amount in rows.values_list("tab__currency", "player", "amount"):
        totals[currency, player_id] += amount
    return totals


def running_currencies() -> list[str]:
    in_use = Balance.objects.filter(tab__in=Tab.objects.filter(is_running=True))
    return sorted(set(in_use.values_list("tab__currency", flat=True)), key=usual_first)


def currencies_of(player: Player) -> list[str]:
    """Those in which they have a balance come first."""
    ever = set(
        player.balances.exclude(tab__currency="").values_list("tab__currency", flat=True).distinct()
    )
    now = positions(player)
    return sorted(ever, key=lambda currency: (currency not in now, usual_first(currency)))


def usual_first(currency: str) -> tuple[int, str]:
    usual = OFFERED_FIRST.index(currency) if currency in OFFERED_FIRST else len(OFFERED_FIRST)
    return usual, currency
