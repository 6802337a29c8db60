"""The tables and columns of a backup, and how their values are written.

They are spelt out, so that a change to a model cannot change the format unnoticed. Derived figures
are left out and rebuilt, so they are free to change; only the balances stay, as a cross-check.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.db import models

from scoring import models as ledger
from scoring.base.names import has_control
from scoring.core.ledger import time_zones
from scoring.parsing.currencies import known_currencies


@dataclass(frozen=True)
class BackupTable:
    model: type[models.Model]
    #: With spaces between them.
    column_names: str

    @property
    def columns(self) -> list[str]:
        return self.column_names.split()

    @property
    def rows(self) -> models.QuerySet[Any]:
        return self.model._default_manager.order_by("pk")


#: A table comes after those that it refers to, except that sessions refer to changes.
TABLES = {
    "ledger": BackupTable(ledger.Ledger, "id time_zone riel_per_dollar merged_games"),
    "players": BackupTable(ledger.Player, "id name key archived merged_into_id uid colour"),
    "payment_qrs": BackupTable(ledger.PaymentQR, "id player_id currency png created_at set_by"),
    "tabs": BackupTable(ledger.Tab, "id currency is_running version is_gathering host_id"),
    "gatherings": BackupTable(ledger.Gathering, "id uid name started_at tab_id"),
    "presences": BackupTable(ledger.Presence, "id tab_id player_id has_left"),
    "cash_steps": BackupTable(ledger.CashStep, "id currency amount"),
    "money_links": BackupTable(ledger.MoneyLink, "id token tab_id player_id"),
    "terms": BackupTable(ledger.Terms, "digest game name rules stake"),
    "sessions": BackupTable(
        ledger.Session,
        "id uid name started_at ended_at voided opening_terms_id tab_id roster next_seats "
        "next_dealer_id next_terms_id version undo_top_id redo_top_id watch_token "
        "gathering_id",
    ),
    "rounds": BackupTable(
        ledger.Round, "id session_id number terms_id seats dealer_id entered voided moves"
    ),
    "incidents": BackupTable(
        ledger.Incident, "id round_id place kind player_id points after voided"
    ),
    "declarations": BackupTable(
        ledger.Declaration, "id round_id place player_id red self_drawn opening cards voided"
    ),
    "balances": BackupTable(ledger.Balance, "id tab_id player_id amount"),
    "plans": BackupTable(ledger.Plan, "id tab_id is_fewest retired"),
    "plan_lines": BackupTable(ledger.PlanLine, "id plan_id payer_id payee_id amount"),
    "entries": BackupTable(
        ledger.Entry,
        "id tab_id kind currency onto_id line_id method note dollar_cents rate "
        "created_at voided_at purpose total",
    ),
    "movements": BackupTable(ledger.Movement, "id entry_id payer_id payee_id amount"),
    "claims": BackupTable(
        ledger.Claim,
        "id tab_id payer_id payee_id currency amount method created_at seen_entry state "
        "denied_at paid_by entry_id",
    ),
    "enquiries": BackupTable(
        ledger.Enquiry,
        "id player_id session_id round_key note created_at answer number digest hundredths money "
        "currency",
    ),
    "sheet_imports": BackupTable(
        ledger.SheetImport, "id name created_at taken_back_at players newcomers"
    ),
    "imported_parts": BackupTable(
        ledger.ImportedPart,
        "id sheet_import_id mark currency games rows session_id added_rounds entry_id",
    ),
    "changes": BackupTable(
        ledger.Change,
        "id key kind at device session_id tab_id details before after previous_id target_id",
    ),
}

#: Text columns that the rest of the program counts on to hold a known word, or nothing.
_KNOWN_WORDS: dict[str, Callable[[], Any]] = {"currency": known_currencies, "time_zone": time_zones}


def written(value: datetime | bytes | memoryview) -> str:
    """For the values that JSON has no type for."""
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()


def reader_for(table: BackupTable, column: str) -> Callable[[Any], Any]:
    """Turns a value back into the column's own, or raises a ValueError or a TypeError.

    SQLite would store a value of any type or length, so the database cannot be left to check.
    """
    field = table.model._meta.get_field(column)
    assert isinstance(field, models.Field)
    read = _reader_by_type(field)
    return (lambda value: None if value is None else read(value)) if field.null else read


def _reader_by_type(field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    match field:
        case models.ForeignKey():
            return _reader_by_type(field.target_field)
        case models.JSONField():
            return _checked(lambda value: isinstance(value, dict | list))
        case models.DateTimeField():
            return _moment
        case models.BinaryField():
            return lambda value: b64decode(value, validate=True)
        case models.BooleanField():
            return _checked(lambda value: type(value) is bool)
        case models.CharField():
            return _text_reader(field)
    return _checked(lambda value: type(value) is int and abs(value) < 2**63)


def _text_reader(field: "models.CharField[Any, Any]") -> Callable[[Any], Any]:
    words = [choice for choice, _label in field.flatchoices]
    if field.name in _KNOWN_WORDS:
        words = _KNOWN_WORDS[field.name]()
    if words:
        allowed = {*words, *[""] * field.blank}
        return _checked(lambda value: value in allowed)
    longest = field.max_length or 0
    return _checked(
        lambda value: isinstance(value, str) and len(value) <= longest and not has_control(value)
    )


def _checked(is_sound: Callable[[Any], bool]) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if not is_sound(value):
            raise ValueError(json.dumps(value)[:40])
        return value

    return read


def _moment(value: Any) -> datetime:
    moment = datetime.fromisoformat(value)
    if moment.tzinfo is None or not 1 < moment.year < 9999:
        raise ValueError(value)
    return moment.astimezone(UTC)
