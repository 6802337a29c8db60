"""Reading the payments and adjustments of a session file."""

from functools import partial

from scoring.base import limits
from scoring.base.messages import _
from scoring.base.names import read_text
from scoring.base.refusals import Refusal
from scoring.base.settlement import Transfer
from scoring.parsing import json_fields
from scoring.parsing.currencies import DOLLAR, RIEL, read_currency
from scoring.parsing.json_fields import Fields, refusals_in

from .file import FileEntry
from .roster import Roster

_KEYS = (
    *("kind", "at", "movements", "note", "voided_at", "currency"),
    *("method", "dollars", "rate", "purpose", "total"),
)
_PURPOSES = ("forgive", "share", "fine", "opening", "cost", "refund", "rounding", "chips")
_KINDS = ("payment", "adjustment")
_METHODS = ("cash", "qr")
_HIGHEST_RATE = 10**9
# Balances are 64-bit.
_MOST_IN_ALL = 10**18


def read_entries(
    values: list[object], roster: Roster, currency: str, *, limit: int
) -> tuple[FileEntry, ...]:
    entries = []
    for number, value in enumerate(values, 1):
        with refusals_in(_("Entry %(number)s", number=number)):
            entries.append(_entry(Fields(value, _KEYS), roster, currency, limit))
    if sum(one.amount for entry in entries for one in entry.movements) > _MOST_IN_ALL:
        raise Refusal(_("The entries add up to more than a tab can hold."))
    return tuple(entries)


def _entry(found: Fields, roster: Roster, stake_currency: str, limit: int) -> FileEntry:
    voided_at = found.get("voided_at", json_fields.moment)
    currency = (
        found.get("currency", lambda code: read_currency(json_fields.text(code))) or stake_currency
    )
    if not currency or not (stake_currency or voided_at):
        raise Refusal(_("This night is for points only, so nobody owes anything."))
    if currency != stake_currency and not voided_at:
        raise Refusal(_("Only a voided entry can be in another currency than the stake."))
    entry = FileEntry(
        kind=found.need("kind", partial(json_fields.one_of, choices=_KINDS)),
        currency=currency,
        movements=tuple(
            _movement(Fields(value, ("from", "to", "amount")), roster, currency, limit)
            for value in found.need("movements", json_fields.items)
        ),
        at=found.get("at", json_fields.moment),
        voided_at=voided_at,
        method=found.get("method", partial(json_fields.one_of, choices=_METHODS)) or "",
        note=found.get("note", lambda note: read_text(json_fields.text(note))) or "",
        dollar_cents=found.get(
            "dollars", partial(json_fields.amount, currency=DOLLAR, limit=limits.AMOUNT)
        ),
        rate=found.get("rate", partial(json_fields.whole_number, least=1, most=_HIGHEST_RATE)),
        purpose=found.get("purpose", partial(json_fields.one_of, choices=_PURPOSES)) or "",
        total=found.get(
            "total", partial(json_fields.amount, currency=currency, limit=limits.AMOUNT)
        ),
    )
    _check(entry)
    return entry


def _movement(found: Fields, roster: Roster, currency: str, limit: int) -> Transfer[str]:
    payer, payee = found.need("from", roster.find), found.need("to", roster.find)
    if payer == payee:
        raise Refusal(_("%(player)s cannot pay themselves.", player=payer))
    amount = found.need("amount", partial(json_fields.amount, currency=currency, limit=limit))
    return Transfer(payer, payee, amount)


def _check(entry: FileEntry) -> None:
    is_payment = entry.kind == "payment"
    if not entry.movements or (is_payment and len(entry.movements) > 1):
        raise Refusal(_("A payment has one movement, and an adjustment one or more."))
    is_misplaced = entry.purpose and is_payment != (entry.purpose == "chips")
    if is_misplaced or (entry.purpose in ("cost", "refund")) != bool(entry.total):
        raise Refusal(
            _(
                "Only an adjustment has a “purpose”, but for “chips”, "
                "and “total” goes with “cost” and “refund”."
            )
        )
    if entry.dollar_cents is None and entry.rate is None:
        return
    if not (entry.dollar_cents and entry.rate and is_payment and entry.currency == RIEL):
        raise Refusal(_("“dollars” and “rate” go together, on a payment in riel."))
    if entry.dollar_cents * entry.rate // 100 > entry.movements[0].amount:
        raise Refusal(_("The dollars are worth more than the whole payment."))
