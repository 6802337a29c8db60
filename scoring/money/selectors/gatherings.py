"""A gathering's page: its tables, and everyone's total over them."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from scoring.core.rounds import latest_terms
from scoring.core.standings import PlayerTotal, ranked
from scoring.formatting.entry_words import tab_title
from scoring.games.terms import game_name
from scoring.models import Player, Session

from .presence import company_on, seats_at
from .results import Results


@dataclass(frozen=True)
class TableRow:
    session: Session
    game: str
    seated: list[Player]


def gathering_context(results: Results) -> dict[str, Any]:
    """For `money/gathering.html`."""
    tab = results.state.tab
    company = company_on(tab)
    players = {player.pk: player for player in [*company.here, *company.gone]}
    tables = list(tab.gathering.tables.select_related("tab").order_by("started_at", "pk"))
    seats = seats_at(tables)
    known = results.totals.players

    def place_of(player: Player) -> str:
        if at := company.tables_of.get(player.pk):
            return " · ".join(tab_title(table.tab) for table in at)
        if player in company.gone:
            return _("Has left")
        return _("Resting") if seats and player.pk in known else ""

    totals = (known.get(pk) or PlayerTotal(one, len(known) + pk) for pk, one in players.items())
    return {
        "gathering": tab.gathering,
        "tab": tab,
        "currency": tab.currency,
        "results": results,
        "everyone": list(players.values()),
        "is_open": bool(seats),
        "tables": [
            TableRow(
                table,
                game_name(latest_terms(table)),
                [players[pk] for pk in seats.get(table, ()) if pk in players],
            )
            for table in sorted(tables, key=lambda table: not table.is_open)
        ],
        "people": [(total, place_of(total.player)) for total in ranked(totals)],
    }
