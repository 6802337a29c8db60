"""Backups in the formats of earlier releases."""

from collections.abc import Iterator
from typing import Any

from scoring.exchange.backup.tables import TABLES, reader_for
from scoring.games.registry import DEFAULT_TERMS
from scoring.models import Terms

from .log import with_settings

FIRST_FORMAT = "bitledger-backup/1"
_FIRST = {
    "ledger": "id time_zone riel_per_dollar",
    "players": "id name key archived merged_into_id",
    "payment_qrs": "id player_id currency png created_at retired",
    "tabs": "id currency is_running version",
    "sessions": "id uid name started_at ended_at voided rules tab_id stake roster next_seats "
    "next_dealer_id version undo_top_id redo_top_id watch_token",
    "rounds": "id session_id number seats dealer_id voided",
    "declarations": "id round_id place player_id red self_drawn opening cards voided",
    "balances": "id tab_id player_id amount",
    "plans": "id tab_id is_fewest retired",
    "plan_lines": "id plan_id payer_id payee_id amount",
    "entries": "id tab_id kind currency onto_id line_id method note dollar_cents rate "
    "created_at voided_at",
    "movements": "id entry_id payer_id payee_id amount",
    "changes": "id key kind at device session_id tab_id details before after previous_id target_id",
}
_SECOND = {
    "ledger": _FIRST["ledger"],
    "players": _FIRST["players"],
    "payment_qrs": "id player_id currency png created_at",
    "tabs": _FIRST["tabs"],
    "cash_steps": "id currency amount",
    "money_links": "id token tab_id player_id",
    "terms": "digest game name rules stake",
    "sessions": "id uid name started_at ended_at voided opening_terms_id tab_id roster "
    "next_seats next_dealer_id next_terms_id version undo_top_id redo_top_id "
    "watch_token",
    "rounds": "id session_id number terms_id seats dealer_id entered voided",
    "incidents": "id round_id place kind player_id points after voided",
    "declarations": _FIRST["declarations"],
    "balances": _FIRST["balances"],
    "plans": _FIRST["plans"],
    "plan_lines": _FIRST["plan_lines"],
    "entries": "id tab_id kind currency onto_id line_id method note dollar_cents rate "
    "created_at voided_at purpose total",
    "movements": _FIRST["movements"],
    "sheet_imports": "id name created_at taken_back_at players newcomers",
    "imported_parts": "id sheet_import_id mark currency games rows session_id "
    "added_rounds entry_id",
    "changes": _FIRST["changes"],
}
#: By format, its tables and their columns. A column that was added since takes its default.
COLUMNS = {FIRST_FORMAT: _FIRST, "bitledger-backup/2": _SECOND}

Row = dict[str, Any]


class Upgrader:
    """Turns a backup's rows, table by table, into those of today's format.

    In the first, a session had one set of house rules and one stake.
    """

    def __init__(self, format: str) -> None:
        self.format = format
        self.terms_of_session: dict[int, str] = {}

    def rows(self, table: str, rows: Iterator[Row]) -> Iterator[Row]:
        return self._from_first(table, rows) if self.format == FIRST_FORMAT else rows

    def _from_first(self, table: str, rows: Iterator[Row]) -> Iterator[Row]:
        for row in rows:
            if table == "sessions":
                row["opening_terms_id"] = self.terms_of_session[row["id"]] = _take_terms(row)
            elif table == "rounds":
                row["terms_id"] = self.terms_of_session[row["session_id"]]
            elif table == "payment_qrs" and row.pop("retired"):
                continue
            yield row


def _take_terms(session: Row) -> str:
    given = {key: reader_for(TABLES["terms"], key)(session.pop(key)) for key in ("rules", "stake")}
    terms = with_settings(DEFAULT_TERMS, given)
    Terms.store([terms])
    return terms.digest
